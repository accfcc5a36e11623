import * as z from "zod";

/** One measurement of one sample. A check, a metric and a judge each give these. */
export const scoreSchema = z.object({
  name: z.string(),
  kind: z.enum(["check", "metric", "judge"]),
  /** A check's is 1 for a pass and 0 for a failure. */
  value: z.number(),
  /** Absent where the number is neither a pass nor a failure. */
  passed: z.boolean().optional(),
  reason: z.string().optional(),
  /** The part of the output that an `extract` check compared with the case's `expected`. */
  extracted: z.string().optional(),
});

/** What a check, a metric or a judge made of an answer. */
export type Score = z.output<typeof scoreSchema>;

/** The scores that errorbar defines itself. A suite cannot give a metric one of these names. */
export const BUILT_IN_SCORES: readonly string[] = ["pass_rate", "cost", "latency", "judge"];

/** How two runs are compared on one score. */
export interface ScoreDefinition {
  name: string;
  better: "higher" | "lower";
  /** How much worse it may get, as a share of the baseline's value. */
  tolerance: number;
}

/** The pass rate as a score, for code that treats it like any other. */
export const PASS_RATE: ScoreDefinition = { name: "pass_rate", better: "higher", tolerance: 0 };

/** The judge's score, where no policy gives it a tolerance. */
export const JUDGE_SCORE: ScoreDefinition = { name: "judge", better: "higher", tolerance: 0 };

export function checkScore(name: string, passed: boolean, reason: string): Score {
  return { name, kind: "check", value: Number(passed), passed, reason };
}

/** Multiplied by this, a score's better values are the greater ones. */
export function signOf(better: "higher" | "lower"): 1 | -1 {
  return better === "higher" ? 1 : -1;
}

/** The name of the score that a judge gives on one criterion. */
export function criterionScoreName(criterion: string): string {
  return `judge.${criterion}`;
}

/** The criterion that a score is of. Undefined for any other score. */
export function criterionOf(scoreName: string): string | undefined {
  return /^judge\.(.+)/.exec(scoreName)?.[1];
}
