import { InputError, messageOf } from "../files/errors.ts";
import { LIMITS, tooDeep } from "../files/limits.ts";
import { type Fields, isRecord } from "../files/rows.ts";

export type { Fields };

/** The fields of a value, or none if it is no object. Other tools leave out and null whatever they like. */
export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** A list as it is, one value as a list of it, and nothing as an empty list. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** A value as text, if it is text or a number and not empty. */
export function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value !== "") || typeof value === "number" ? String(value) : undefined;
}

/** A few lower-case words of a text, fit for an id or a file's name. */
export function slug(text: string, most = 32): string {
  const words = text.slice(0, 10 * most).toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const joined = [...words.join("-")];
  return joined.length <= most ? joined.join("") : joined.slice(0, most + 1).join("").replace(/-[^-]*$/, "");
}

/** Parses JSON as Python writes it, in which a bare `NaN` or `Infinity` is read as null. */
export function parsePythonJson(text: string, file: string): unknown {
  const strict = /\bNaN\b|\bInfinity\b/.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g, (token) => token[0] === '"' ? token : "null")
    : text;
  let value: unknown;
  try {
    value = JSON.parse(strict);
  } catch (error) {
    // V8 quotes the text around the fault, which could be part of a key.
    throw new InputError(`not valid JSON: ${messageOf(error).replace(/, (\.\.\.)?".*/s, "")}`, { file });
  }
  if (tooDeep(value)) throw new InputError(`it is nested over ${LIMITS.nesting} levels deep`, { file });
  return value;
}
