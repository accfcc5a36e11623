import type { Score, ScoreDefinition } from "../core/score.ts";
import type { Interval } from "../stats/estimate.ts";

/** What the decision needs to know of one graded sample. */
export interface Outcome {
  /** Null where the case has no exact check. */
  passed: boolean | null;
  /** Whether the structured output was valid. Absent where the case asks for none. */
  valid_structure?: boolean;
  /** Whether every tool call named a known tool with valid arguments. Absent where there was no call. */
  valid_tool_calls?: boolean;
  /** The metrics among these are compared, as `Settings.scores` defines them. */
  scores?: readonly Score[];
}

/** One case with an exact check or a metric, and its samples on both sides in sample order. */
export interface Evidence {
  id: string;
  tags: readonly string[];
  group?: string;
  critical: boolean;
  high_risk: boolean;
  /** The suite lists it as a known failure, with a reason. */
  known_failure: boolean;
  /** Candidate samples that every gate takes of it, whatever they show. */
  first_samples: number;
  /** Empty for an unpaired case. Sample `j` belongs to run `floor(j / baseline_per_run)`. */
  baseline: readonly Outcome[];
  baseline_per_run: number;
  candidate: readonly Outcome[];
  /** Why no further sample can be had: a recording has no more, or the budget ran out. */
  closed?: "exhausted" | "budget";
}

/** Whether a case has baseline samples that an exact check has passed or failed. */
export function hasCheckedBaseline({ baseline }: Evidence): boolean {
  return typeof baseline[0]?.passed === "boolean";
}

/** The parts of a suite's policy that the decision reads. Rates and drops are fractions. */
export interface Settings {
  alpha: number;
  /** The drop that a suite must be able to flag for `pass`. */
  detect: number;
  /** The soft rule on the pass rate. */
  pass_rate_drop: number;
  /** The contracts: the least share of valid samples. */
  structured_output: number;
  tool_calls: number;
  /** A fixed design: `first_samples` and no more. */
  fixed: boolean;
  /** The candidate is provably the baseline's own system. */
  same_system: boolean;
  /** The metrics that can block. They share `alpha` with the pass rate. */
  scores?: readonly ScoreDefinition[];
  /** A loss of pass rate that is accepted. Default 0. */
  margin?: number;
  min_pass_rate?: number;
  /** The rules that the policy sets to block, which sampling must settle before it stops. */
  blocking_rules?: readonly string[];
}

/** Baseline against candidate on the paired cases of the suite or of one slice. Null where there are none. */
export interface Comparison {
  cases: number;
  baseline: number | null;
  candidate: number | null;
  /** Candidate minus baseline. */
  change: number | null;
  baseline_interval: Interval | null;
  candidate_interval: Interval | null;
  /** For the change on these cases. It leaves out 0 exactly when `direction` is clear. Null if it says nothing. */
  change_interval: Interval | null;
  /** The wider interval, for the change on other cases like these. */
  population_interval: Interval | null;
  /** Which way these cases are proven to have moved. */
  direction: Direction;
  /** The worst mean that one run of an unchanged system shows 95% of the time. Null for a baseline of one run. */
  floor: number | null;
  /** One-sided, for a drop, at the last look. The bar that it had to clear is stricter than alpha. */
  p_value: number | null;
  /** The smallest drop that would be flagged four times in five. Null where not even a total collapse would. */
  detectable_drop: number | null;
  /** `worse` blocks. `unproven` is a loss that is suspect or real, but not proven to be one that blocks. */
  status: "worse" | "better" | "unproven" | "same";
}

export type Direction = "better" | "worse" | "unclear";

/** One numeric score. Its `status` is `worse` when it is worse beyond chance and by over its tolerance. */
export interface ScoreComparison extends Comparison, ScoreDefinition {
  slices: (Comparison & { name: string })[];
}
