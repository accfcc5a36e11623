import { MASKED, redactor } from "../util/secrets.ts";
import { isRecord } from "../util/values.ts";

const NAMES = String
  .raw`(?:api|access|secret|private|account|subscription)[-_ ]?key|secret|passw(?:or)?d|passphrase|pwd`;

const SHORTEST_KEY = 10;

/** The token of a next page is no secret. */
const TOKEN = "(?<!(?:page|next|continuation|sync|stop)[-_]?)token";
/** Quotes, Markdown's emphasis and spaces, on either side of what joins a name to its value. */
const MARKUP = String.raw`[\s*\x60"'\\]{0,6}`;
const UNQUOTED = String.raw`[^\s"'\\]`;
/** A value starts with no markup, and is no structure, placeholder, price, address, call or index. */
const VALUE = String.raw`(?![*\x60{[<]|\$\{|\$[\d.,]+(?!\w)|\w{1,10}://|[\w.]{1,80}(?:\(\)|\[\d+\]))`;
const LAST = String.raw`(?![,;&.)}*\x60])${UNQUOTED}`;
const JOINT = `(?:${MARKUP}[:=]| (?:is|was):?)${MARKUP}`;

/** A field that holds a secret. */
export const SECRET_FIELD = new RegExp(
  String.raw`(?:(?:${NAMES})s?|password_?confirm\w*|authorization|cookie|credentials?|${TOKEN})$`,
  "i",
);

/** The forms of issued keys. It takes in more than `redactor` does, since a mistake here changes no answer's grade. */
const KEYS = new RegExp(
  [
    String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\]*(?:-----END [A-Z ]*PRIVATE KEY-----)?`,
    String.raw`(?<![\w-])(?:sk|xai|pplx|glpat|xox[abeprs])-(?=[a-z_-]*[A-Z\d])[\w-]{16,}`,
    String.raw`\b(?:[sr]k_(?:live|test)|whsec|gh[oprsu]|github_pat|hf|gsk|npm|r8)_(?=[a-z_]*[A-Z\d])\w{16,}`,
    String.raw`\b(?:AKIA|ASIA)[A-Z\d]{16}\b`,
    String.raw`\bAIza[\w-]{30,}`,
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
  ].join("|"),
  "g",
);

/** Secrets that are recognised by the text before them. A digit tells them from prose and from names of variables. */
const INTRODUCED = new RegExp(
  [
    String.raw`(\b(?:bearer|authorization\W{1,6}basic) )(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{10,}`,
    String.raw`(://[^\s/:@]{0,200}:)[^\s/@]{1,200}(?=@)`,
    String.raw`([?&](?:key|sig|signature|(?:\w{1,20}[-_])?token)=)[\w%.~+/-]{8,}`,
    String
      .raw`((?:${NAMES}|(?:access|auth|api|refresh|session|bot)[-_ ]?token|(?<!boarding|day|season)_pass)${JOINT}|` +
    String
      .raw`${TOKEN}${JOINT}(?=[\w.:/+|=-]{16}))${VALUE}(?=${UNQUOTED}{0,200}\d)(?:(?![,;&]\w{1,40}=)${UNQUOTED}){5,}${LAST}`,
    // A password needs no digit where it is set out as a value, with nothing after it.
    String
      .raw`(passw(?:or)?d${MARKUP}[:=]${MARKUP})${VALUE}(?!required|optional|incorrect)${UNQUOTED}{7,200}${LAST}(?=["'\\*\x60\n]|$)`,
  ].join("|"),
  "gi",
);

/** The values of all the fields that are named as secrets, however deep they lie. */
export function secretFieldValues(value: unknown, isSecret = false): string[] {
  if (typeof value === "string") return isSecret && !value.includes("{{") ? [value, value.replace(/^\w+ /, "")] : [];
  if (Array.isArray(value)) return value.flatMap((item) => secretFieldValues(item, isSecret));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => secretFieldValues(item, SECRET_FIELD.test(key)));
}

/** Makes a function that blanks the `known` secrets, the environment's, and whatever has the form of one. */
export function secretMasker(known: readonly string[] = []): (text: string) => string {
  const redact = redactor(known);
  // The redactor spares plain words. One that a config calls a key is still no text to commit.
  const words = [...new Set(known)].filter((secret) => secret.length >= SHORTEST_KEY);
  return (text) =>
    words.reduce((rest, secret) => rest.replaceAll(secret, MASKED), redact(text)).replace(KEYS, MASKED)
      .replace(INTRODUCED, (_, ...groups: (string | undefined)[]) => groups.slice(0, 5).join("") + MASKED);
}
