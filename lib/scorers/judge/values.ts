import { mean } from "../../stats/moments.ts";
import { InputError, type Place } from "../../util/errors.ts";

export type Kind = "pass_fail" | "scale" | "pairwise";

/** A label or grade as a number: a pass and output `a` are 1, a fail and output `b` are 0, a tie is a half. */
export interface Value {
  score: number;
  /** Absent for a bare 0 or 1, which may be a grade or the bottom of a scale. */
  kind?: Kind;
}

export const TIE = 0.5;

const wordsFor = (kind: Kind, score: number, words: string) =>
  words.split(" ").map((word): [string, Value] => [word, { score, kind }]);

const WORDS = new Map([
  ...wordsFor("pass_fail", 1, "pass passed yes y true correct"),
  ...wordsFor("pass_fail", 0, "fail failed no n false incorrect"),
  ...wordsFor("pairwise", 1, "a"),
  ...wordsFor("pairwise", 0, "b"),
  ...wordsFor("pairwise", TIE, "tie"),
]);

const NO_VALUE = new Set(["", "null", "none", "n/a", "#n/a", "na", "nan", "skip", "unsure", "unscored", "error"]);

/** Reads a label or grade. Null is an empty one, and undefined is something that is neither. */
export function parseValue(written: unknown): Value | null | undefined {
  if (typeof written === "object" && written !== null) return undefined;
  const text = String(written ?? "").trim().toLowerCase();
  if (NO_VALUE.has(text)) return null;
  // A comma before exactly three digits might be a thousands separator.
  if (!/^[+-]?(\d+|\d*\.\d+|\d+,(?!\d{3}$)\d+)(e[+-]?\d{1,2})?$/.test(text)) return WORDS.get(text);
  const score = Number(text.replace(",", "."));
  return score === 0 || score === 1 ? { score } : { score, kind: "scale" };
}

/** The one kind that some values are of. */
export function kindOf(rows: readonly { value: Value | null; place: () => Place }[]): Kind {
  const withKind = rows.filter(({ value }) => value?.kind);
  const kind = withKind[0]?.value?.kind ?? "pass_fail";
  const odd = rows.find(({ value }) => value && (value.kind ? value.kind !== kind : kind === "pairwise"));
  if (!odd) return kind;
  const first = withKind[0]!.place().line;
  throw new InputError(
    `this is ${KIND_NAMES[odd.value!.kind ?? "scale"]}, but row ${first} is ${KIND_NAMES[kind]}: keep to one kind`,
    odd.place(),
  );
}

export const KIND_NAMES: Record<Kind, string> = {
  pass_fail: "a pass or fail",
  scale: "a number on a scale",
  pairwise: "a choice of a or b",
};

/** A score as people write it. */
export function toLabel(score: number, kind: Kind): string | number {
  if (kind === "scale") return score;
  if (kind === "pass_fail") return score > TIE ? "pass" : "fail";
  return score === TIE ? "tie" : score > TIE ? "a" : "b";
}

/** The side that most votes are on, or a tie. */
export function majority(votes: readonly number[]): number {
  return TIE + Math.sign(votes.reduce((lead, vote) => lead + vote - TIE, 0)) / 2;
}

/** One output's scores on several criteria as one: it passes when all pass, and ratings are averaged. */
export function overall(scores: readonly number[], kind: Kind): number {
  return kind === "pass_fail" ? Math.min(...scores) : mean(scores);
}

/** A mean of whole ratings passes when it rounds to `passAt` or more. */
export function passFrom(passAt: number): number {
  return Number.isInteger(passAt) ? passAt - 0.5 : passAt;
}
