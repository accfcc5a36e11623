import { InputError, unknownName } from "../../util/errors.ts";
import { isRecord } from "../../util/values.ts";
import type { OutputRow } from "../column.ts";
import type { Notes } from "../notes.ts";

export interface ScoreOptions {
  /** The Inspect scorer whose grades count, or `SCORER.KEY` for one that gives several. Default: the log's first. */
  scorer?: string;
  /** The least Inspect score that is a pass. Without it, numbers other than 0 and 1 are compared as numbers. */
  passAt?: number;
}

export type Scores = Record<string, { value?: unknown; explanation?: string | null }>;

const LETTERS = new Map([["C", 1], ["P", 0.5], ["I", 0], ["N", 0]]);

/** A sample's scores, with a scorer that gives several values split into one for each. */
export function flatten(scores: Scores): Scores {
  return Object.fromEntries(
    Object.entries(scores).flatMap(([name, score]) =>
      isRecord(score.value)
        ? Object.entries(score.value).map(([key, value]) => [`${name}.${key}`, { ...score, value }])
        : [[name, score]]
    ),
  );
}

/** The scorer to grade by. None if no sample has a score. */
export function chooseScorer(all: readonly Scores[], { scorer }: ScoreOptions, file: string, notes: Notes) {
  const given = all.flatMap((scores) => Object.keys(scores).filter((name) => scores[name]!.value !== null));
  const names = [...new Set(given)];
  if (scorer !== undefined && !names.includes(scorer)) {
    throw new InputError(unknownName("scorer", scorer, names), { file });
  }
  const isNumeric = (name: string) => all.some((scores) => isBeyondPassFail(scores[name]?.value));
  const others = names.filter((name) => name !== (scorer ?? names[0]) && !isNumeric(name));
  if (others.length > 0) notes.add(`Left out the grades of ${others.join(", ")}: --scorer picks one of them`);
  return scorer ?? names[0];
}

/** A score as a grade. What is no number to Inspect is unscored here, where Inspect would count it as zero. */
export function gradeOf(score: Scores[string] | undefined, { passAt }: ScoreOptions): OutputRow {
  const number = numberOf(score?.value);
  if (!score || number === undefined || (passAt === undefined && isBeyondPassFail(score.value))) return {};
  const passed = number >= (passAt ?? 1);
  const why = score.explanation ? `: ${score.explanation}` : "";
  return { passed, reason: passed ? undefined : `scored ${score.value}${why}` };
}

/** A sample's scores that are numbers, and not letters or words. */
export function numbersIn(scores: Scores): [name: string, value: number][] {
  return Object.entries(scores).flatMap(([name, { value }]) => {
    const number = isNumeral(value) ? numberOf(value) : undefined;
    return number === undefined ? [] : [[name, number]];
  });
}

function isNumeral(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && /\d/.test(value));
}

/** Whether a score is a number other than 0 and 1. */
function isBeyondPassFail(value: unknown): boolean {
  return isNumeral(value) && ![0, 1, undefined].includes(numberOf(value));
}

function numberOf(value: unknown): number | undefined {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  if (typeof value !== "string" || value.trim() === "") return undefined;
  if (/^(yes|true|no|false)$/i.test(value)) return Number(/^[yt]/i.test(value));
  return LETTERS.get(value) ?? (Number.isFinite(Number(value)) ? Number(value) : undefined);
}
