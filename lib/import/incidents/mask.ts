import { tooDeep } from "../../util/limits.ts";
import { MASKED } from "../../util/secrets.ts";
import { fromCell } from "../../util/value_schemas.ts";
import { isRecord } from "../../util/values.ts";
import { SECRET_FIELD, secretMasker } from "../secrets.ts";
import { cardsIn, cardStandIn } from "./cards.ts";
import { digitsOf, phonesIn, replaceNumbers } from "./phones.ts";

/** How many different values of each kind were masked. Secrets are counted by the texts that held one. */
export interface Masked {
  secrets: number;
  emails: number;
  phones: number;
  cards: number;
}

export const NOTHING_MASKED: Masked = { secrets: 0, emails: 0, phones: 0, cards: 0 };

/** In Latin letters, since a script without spaces would lose the words around it. `logo@2x.png` is a picture. */
const EMAIL =
  /(?<![a-z\d])[\p{sc=Latin}\d_.%+'-]{1,64}(?:@|%40)(?!\dx\.)(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[a-z]{2,24}/giu;
/** Every spelling of a phone number ends in the same digits, whatever codes come before them. */
const OWN_DIGITS = 7;
/** 555-0100 and the numbers after it are set aside for fiction. */
const FIRST_STAND_IN = 5_550_100;

/**
 * Masks secrets, e-mail addresses, and phone and card numbers throughout a value.
 *
 * A stand-in has the form of what it replaces, and is the same wherever that appeared, so a model that copies it from
 * the input into a tool's arguments makes the recorded call. Addresses and numbers in `published` are left as they are.
 */
export function mask<T>(value: T, published: unknown): { value: T; masked: Masked } {
  const [emails, phones] = [new Map<string, string>(), new Map<string, string>()];
  const [known, found] = [sensitiveIn(published), sensitiveIn(value)];
  for (const email of found.emails.difference(known.emails)) emails.set(email, `person${emails.size + 1}@example.com`);
  const numbers = [...found.phones].filter((digits) => !known.phones.values().some((one) => isSame(one, digits)));
  const byEnding = Map.groupBy(numbers, (digits) => digits.slice(-OWN_DIGITS));
  for (const ending of byEnding.keys()) phones.set(ending, String(FIRST_STAND_IN + phones.size));
  const cards = new Map(
    [...found.cards.difference(known.cards)].map((digits, index) => [digits, cardStandIn(digits, index + 1)]),
  );

  const maskCard = (text: string, number: string) =>
    text.replaceAll(number, withDigits(number, cards.get(digitsOf(number)) ?? digitsOf(number)));
  const maskNumber = (number: string) => {
    const digits = digitsOf(number);
    const ending = digits.slice(-OWN_DIGITS);
    if (!byEnding.get(ending)?.some((phone) => isSame(phone, digits))) return undefined;
    return withDigits(number, digits.slice(0, -OWN_DIGITS) + phones.get(ending));
  };
  // The value of a secret field is masked wherever else that appears, however short it is.
  const named = [...found.secrets].sort((a, b) => b.length - a.length).map(RegExp.escape).join("|");
  const elsewhere = named && new RegExp(`(?<![\\p{L}\\p{N}])(?:${named})(?![\\p{L}\\p{N}])`, "gu");
  const blank = secretMasker();
  const secrets = new Set<string>();
  const masked = mapScalars(value, "", (text, key) => {
    const blanked = isSecret(key, text) ? MASKED : blank(elsewhere ? text.replace(elsewhere, MASKED) : text);
    if (blanked !== text) secrets.add(text);
    const unmailed = blanked.replace(EMAIL, (email) => {
      const standIn = emails.get(addressOf(email));
      return standIn?.replace("@", email.includes("@") ? "@" : "%40").replace(/^/, /^'*/.exec(email)![0]) ?? email;
    });
    return replaceNumbers(cardsIn(unmailed).reduce(maskCard, unmailed), maskNumber);
  });
  return {
    value: masked as T,
    masked: { secrets: secrets.size, emails: emails.size, phones: phones.size, cards: cards.size },
  };
}

/** A number as it is written, with other digits. */
function withDigits(number: string, digits: string): string {
  let at = 0;
  return number.replace(/\d/g, () => digits[at++]!);
}

/**
 * A short token may be a word or a currency, and a short password is still a password. A payment's authorization is a
 * status.
 */
function isSecret(key: string, text: string): boolean {
  if (!SECRET_FIELD.test(key) || (/authorization$/i.test(key) && /^[a-z_]+$/i.test(text))) return false;
  return text.length >= (/pass|pwd/i.test(key) ? 4 : 8);
}

/**
 * The name that says what a field holds: `old` under `password` is a password, and so is `pass` under `credentials`.
 */
function fieldName(name: string, above: string): string {
  return SECRET_FIELD.test(above) && /^(old|new|current|value|pass|key)$/i.test(name) ? `${name} ${above}` : name;
}

function addressOf(email: string): string {
  return email.toLowerCase().replace("%40", "@").replace(/^'+/, "");
}

/** Whether two runs of digits are one number, the shorter without its country's code or with a zero in its place. */
function isSame(a: string, b: string): boolean {
  const [first, second] = [a, b].map((digits) => digits.replace(/^0+/, "")) as [string, string];
  return first.endsWith(second) || second.endsWith(first) || (a.length > 9 && a.slice(-9) === b.slice(-9));
}

function sensitiveIn(value: unknown): Record<keyof Masked, Set<string>> {
  const [secrets, emails, phones, cards] = [new Set<string>(), new Set<string>(), new Set<string>(), new Set<string>()];
  mapScalars(value, "", (text, key) => {
    if (isSecret(key, text)) secrets.add(text);
    for (const [email] of text.matchAll(EMAIL)) emails.add(addressOf(email));
    // A field's name tells as much as a word before the number does.
    for (const number of phonesIn(`${key}: ${text}`)) phones.add(digitsOf(number));
    for (const number of cardsIn(text)) cards.add(digitsOf(number));
    return text;
  });
  return { secrets, emails, phones, cards };
}

/** Changes each text, whole number and key. Text that holds JSON is changed inside, where escapes hide nothing. */
function mapScalars(value: unknown, key: string, change: (text: string, key: string) => string): unknown {
  if (Number.isSafeInteger(value)) {
    const changed = change(String(value), key);
    return Number.isNaN(Number(changed)) ? changed : Number(changed);
  }
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, key, change));
  if (isRecord(value)) {
    const entries = Object.entries(value).map((
      [name, item],
    ) => [/[\d@]/.test(name) ? change(name, "") : name, mapScalars(item, fieldName(name, key), change)]);
    return Object.fromEntries(entries);
  }
  if (typeof value !== "string") return value;
  const parsed = fromCell(value);
  if (typeof parsed === "string" || tooDeep(parsed)) return change(value, key);
  const changed = JSON.stringify(mapScalars(parsed, key, change));
  return changed === JSON.stringify(parsed) ? value : changed;
}
