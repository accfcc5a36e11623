import { closest, distance } from "fastest-levenshtein";
import { listNames } from "./words.ts";

/** Where something is in a user's file. Values built in code have no place. */
export interface Place {
  file?: string;
  line?: number;
}

/** Something that the user can fix in a file, a value or a command line. Commands print it and exit 2. */
export class InputError extends Error {
  override name = "InputError";

  constructor(message: string, place: Place = {}) {
    super(placed(message, place));
  }
}

/** An `InputError` with words before its message, or with a place. Any other error is given back as it is. */
export function withContext(error: unknown, prefix: string, place?: Place): unknown {
  return error instanceof InputError ? new InputError(prefix + error.message, place) : error;
}

/** Puts `file:line: ` before a message, as compilers do. */
export function placed(message: string, { file, line }: Place): string {
  if (file === undefined) return message;
  return `${file}${line === undefined ? "" : `:${line}`}: ${message}`;
}

/** The text of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The valid name that is nearest to `name`, if it is within so many edits. */
export function nearestName(name: string, valid: readonly string[], edits = 2): string | undefined {
  if (valid.length === 0) return undefined;
  const nearest = closest(name.toLowerCase(), valid);
  return distance(name.toLowerCase(), nearest) <= edits ? nearest : undefined;
}

/** The valid name that `name` is a typing mistake for: a few edits away, or its letters in another order. */
export function intendedName(name: string, valid: readonly string[], edits: number): string | undefined {
  const letters = (word: string) => [...word.toLowerCase()].sort().join("");
  return nearestName(name, valid, edits) ?? valid.find((word) => letters(word) === letters(name));
}

/** Says that a name is unknown, and which valid one is like it. A far-fetched guess would mislead, so none is made. */
export function unknownName(kind: string, name: string, valid: readonly string[]): string {
  const unknown = `unknown ${kind} ${JSON.stringify(name)}`;
  if (valid.length === 0) return unknown;
  const nearest = closest(name.toLowerCase(), valid);
  const edits = distance(name.toLowerCase(), nearest.toLowerCase());
  const all = `Valid names: ${listNames(valid, 40)}`;
  if (valid.length > 1 && edits > Math.max(2, name.length / 2, nearest.length / 2)) return `${unknown}. ${all}`;
  return `${unknown}; did you mean "${nearest}"?${edits > 3 ? ` ${all}` : ""}`;
}

/** A failure that is not in the user's input: an endpoint, the disk, the store. Commands print it and exit 3. */
export class InfraError extends Error {
  override name = "InfraError";
}

/** Whether errorbar raised an error on purpose, so that its message is all that the user needs. */
export function isExpected(error: unknown): error is InputError | InfraError {
  return error instanceof InputError || error instanceof InfraError;
}

/** Refuses a percentage, or anything else, where a fraction is meant. */
export function requireFraction(name: string, value: number): void {
  if (typeof value === "number" && value > 0 && value <= 1) return;
  const meant = value > 1 && value <= 100 ? `: for ${value}%, write ${value / 100}` : "";
  throw new InputError(`${name} must be a fraction above 0 and at most 1, not ${JSON.stringify(value)}${meant}`);
}

/** Refuses any of these options that is given and is no whole number from 1. */
export function requireCounts(options: Record<string, number | undefined>): void {
  for (const [name, given] of Object.entries(options)) {
    const value = given ?? 1;
    if (!Number.isInteger(value) || value < 1) throw new InputError(`${name} must be a whole number, 1 or more`);
  }
}
