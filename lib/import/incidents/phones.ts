/** Digits with the marks that people put between them, standing free of any word, path or code. */
const DIGITS =
  /(?<![\p{L}\p{N}_#$€£¥+/]|[\p{L}\p{N}][-.]|\d[:,])(?:\+ ?)?\(?\d(?:[ \u00A0]?[-./()]?[ \u00A0]?\d){6,22}(?![\p{L}\p{N}_]|[-:,]\d)/gu;

const INTERNATIONAL = /^\+ ?\(?[1-9]/;
const NORTH_AMERICAN = /^(1[ .-]?)?(\(\d{3}\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}$/;
/** Most countries dial a zero first, as in 020 7946 0958 and 06.12.34.56.78. Chinese and Indian mobiles go without. */
const NATIONAL = /^\(?0\d{1,4}\)?([ ./-]+\d{2,8}){1,4}$|^1[3-9]\d[ -]\d{4}[ -]\d{4}$|^[6-9]\d{4} \d{5}$/;

const DATE = /^(\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](19|20)\d\d)(?!\d)/;
const AMOUNT = /^\+?[\d ]+\.\d+$|^\+?[1-9]\d{0,2}(\.\d{3})+$/;
const ADDRESS = /^\d{1,3}(\.\d{1,3}){3}$/;
const CURRENCY_AFTER = /^ ?(€|£|%|USD|EUR|GBP|dollars|euros)/i;

const PHONE_WORDS = "(?:tele?)?phone|t[eé]l(?:[eé]fono?)?|mobile?|cell|fax|whatsapp|sms|msisdn|call(?:ed|er)?|dial|" +
  "(?:reach|text|ring|contact) (?:me|us|him|her|them)|my number";
const OTHER_WORDS = "order|invoice|ticket|tracking|account|acct|ref(?:erence)?|booking|confirmation|case|id|sku|isbn|" +
  "serial|part|policy|claim|card|iban|amount|total|price|cost|balance|transaction|model|code|time(?:stamp)?|date";
const WORDS = new RegExp(String.raw`(?<!\p{L})(?:(${PHONE_WORDS})|${OTHER_WORDS})s?(?!\p{L})`, "giu");
const WORDS_REACH = 28;

export function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

/**
 * Replaces each run of digits in a text by what `change` makes of it, given whether it reads as a phone number.
 *
 * It does where its form is a phone number's alone, or where the nearest telling word before it is one such as "phone".
 * A word such as "order" rules it out, and so does the form of a date or an amount.
 */
export function replaceNumbers(text: string, change: (number: string, isPhone: boolean) => string): string {
  return text.replace(DIGITS, (run: string, offset: number) => {
    let rest = run;
    let changed = "";
    // A run can go on past the number, as in "415-555-2671 3 times", so words are taken off its end until one fits.
    for (let at = offset; rest !== "";) {
      const ends = [...rest.matchAll(/[ \u00A0]|$/g)].map((gap) => gap.index).reverse();
      const fitting = ends.filter((end) => isPhone(rest.slice(0, end), text, at));
      const end = fitting.find((end) => NORTH_AMERICAN.test(rest.slice(0, end).replace("+", ""))) ?? fitting[0];
      const taken = rest.slice(0, end ?? ends.at(-1));
      if (end === undefined && changed === "" && change(run, false) !== run) return change(run, false);
      changed += change(taken, end !== undefined) + rest.charAt(taken.length);
      rest = rest.slice(taken.length + 1);
      at += taken.length + 1;
    }
    return changed;
  });
}

function isPhone(spelt: string, text: string, at: number): boolean {
  const number = spelt.replaceAll("\u00A0", " ").replace(/^\((?!.*\))/, "");
  const { length } = digitsOf(number);
  if (length < 7 || length > 15 || !/\d$/.test(number) || DATE.test(number) || ADDRESS.test(number)) return false;
  if (CURRENCY_AFTER.test(text.slice(at + spelt.length, at + spelt.length + 9))) return false;
  if (AMOUNT.test(number) && !/^\+\d{1,3}\.\d{9,}$/.test(number)) return false;
  if (INTERNATIONAL.test(number)) return length >= (/^\+\d+$/.test(number) ? 10 : 8);
  const before = text.slice(Math.max(0, at - WORDS_REACH), at).replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ");
  const word = [...before.replace(/^.*[.?!] (?=[A-Z])/s, "").matchAll(WORDS)].at(-1);
  if (word?.[1]) return true;
  // "Order 415-555-2671" is an order's, but in "my order is late, 415-555-2671" the word is too far off.
  const isNamed = word && /^\W*(number|no|nr|id)?\W*(is|was)?\W*$/i.test(word.input.slice(word.index + word[0].length));
  return !isNamed && (NORTH_AMERICAN.test(number) || (NATIONAL.test(number) && length >= 10 && length <= 12));
}
