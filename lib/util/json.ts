import { isLongInteger } from "./exact_json.ts";
import { fieldsOf, isRecord } from "./values.ts";

const QUOTED_CHARACTERS = 80;

/** A value as a reason shows it: JSON, cut short. */
export function quote(value: unknown): string {
  const json = JSON.stringify(typeof value === "string" ? value.slice(0, 2 * QUOTED_CHARACTERS) : value) ?? "nothing";
  return json.length > QUOTED_CHARACTERS ? `${json.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : json;
}

export function quoteAll(values: readonly unknown[]): string {
  return values.map(quote).join(", ");
}

/** The digits of a whole number that is too long for a `number`. It may be given as text, or be round, as 6e23 is. */
function longDigits(value: unknown): string | undefined {
  const isRound = typeof value === "number" && !Number.isSafeInteger(value) && Number.isInteger(value);
  const text = isRound ? value.toLocaleString("en", { useGrouping: false }) : fieldsOf(value).rawJSON ?? value;
  return isLongInteger(text) ? text : undefined;
}

/** The first way in which a value departs from the expected one. For a subset, objects may have further keys. */
export function difference(actual: unknown, expected: unknown, subset: boolean, path = ""): string | undefined {
  const where = path || "the value";
  const digits = longDigits(actual);
  if (digits !== undefined) {
    return digits === longDigits(expected) ? undefined : `${where} is ${digits}, not ${quote(expected)}`;
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    if (actual.length !== expected.length) return `${where} has ${actual.length} items, not ${expected.length}`;
    return expected.values().map((item, index) => difference(actual[index], item, subset, `${path}[${index}]`))
      .find(Boolean);
  }
  if (isRecord(expected) && isRecord(actual)) {
    const inside = (key: string) => path ? `${path}.${key}` : key;
    for (const [key, value] of Object.entries(expected)) {
      if (!Object.hasOwn(actual, key)) return `${inside(key)} is missing; expected ${quote(value)}`;
      const found = difference(actual[key], value, subset, inside(key));
      if (found) return found;
    }
    const extra = subset ? undefined : Object.keys(actual).find((key) => !Object.hasOwn(expected, key));
    return extra === undefined ? undefined : `${inside(extra)} is not expected`;
  }
  return actual === expected ? undefined : `${where} is ${quote(actual)}, not ${quote(expected)}`;
}

/**
 * The part of a value at a path such as `items[0].sku`, `$.a.b` or `/a/0`. Undefined where there is none.
 * `items[*].sku` is the list of every item's, and unless `some` will do there is none where an item lacks it.
 */
export function valueAt(value: unknown, path: string, { some = false } = {}): unknown {
  const steps = path.startsWith("/") ? path.split("/").slice(1) : path.replace(/^\$(?!\w)/, "").match(/[^.[\]"']+/g);
  return follow(value, steps ?? [], some);
}

function follow(value: unknown, [step, ...rest]: readonly string[], some: boolean): unknown {
  if (step === undefined) return value;
  if (!Array.isArray(value)) {
    return isRecord(value) && Object.hasOwn(value, step) ? follow(value[step], rest, some) : undefined;
  }
  if (step !== "*") return /^-?\d+$/.test(step) ? follow(value.at(Number(step)), rest, some) : undefined;
  const parts = value.map((item) => follow(item, rest, some));
  const found = parts.filter((part) => part !== undefined);
  return some || found.length === parts.length ? found : undefined;
}

/** A copy in which every piece of text, keys included, has been through `change`. */
export function mapText<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapText(item, change)) as T;
  if (!isRecord(value) || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapText(item, change)])) as T;
}

/** Where the brace at `start` closes, or the end of the text. Braces in strings do not count. */
export function closingBrace(text: string, start: number): number {
  let depth = 0, inString = false;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '"') inString = !inString;
    else if (inString) at += Number(text[at] === "\\");
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return at;
  }
  return text.length;
}
