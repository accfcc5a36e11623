/** What stands in a secret's place. */
export const MASKED = "[secret]";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$/i;
/** `SORT_KEY=customer_name` is no secret, and blanking it would fail every answer that is right to hold it. */
const LOOKUP_KEY = /(^|_)(SORT|PARTITION|PRIMARY|CACHE|PROJECT|SPACE|ROUTING|OBJECT)_KEY$/i;
const WORDS = /^[a-z_./-]+$/i;
/** `API_KEY_PROD` holds a key and `API_KEY_FILE` does not, which only their values show. */
const QUALIFIED_NAME = /(API_?KEY|TOKEN|SECRET|PASSWORD)_/i;
const RANDOM = /^(?=.*\d)[\w-]{20,}$/;
/** Local servers take keys such as "none" or "ollama", which are ordinary words in an answer. */
const SHORTEST_SECRET = 10;

/** Makes a function that blanks the environment's secrets, and any `others`, wherever they stand in a text. */
export function redactor(others: readonly string[] = []): (text: string) => string {
  const named = Object.entries(Deno.env.toObject())
    .filter(([name, value]) => isSecret(name, value.trim()));
  const secrets = [...named.map(([, value]) => value.trim()), ...others]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((
      secret,
    ) => [...new Set([secret, encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)])])
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASKED), text);
}

function isSecret(name: string, value: string): boolean {
  if (LOOKUP_KEY.test(name) && WORDS.test(value)) return false;
  return SECRET_NAME.test(name) || (QUALIFIED_NAME.test(name) && RANDOM.test(value));
}
