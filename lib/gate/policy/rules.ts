import type { Comparison } from "../../compare/evidence.ts";
import type { Needed } from "../../compare/preview.ts";
import type { FindingOf } from "../../core/finding.ts";
import type { Interval } from "../../stats/estimate.ts";

/** A mean that moved, in the suite or in the named slice. */
export interface Move extends Pick<Comparison, "change_interval"> {
  slice?: string;
  baseline: number;
  candidate: number;
  p_value: number;
}

/** A proven loss of pass rate, and why it blocks or does not. */
export interface ProvenLoss extends Move {
  reason: "large" | "general" | "few_cases" | "few_groups";
  margin: number;
}

export interface ScoreMove extends Move {
  score: string;
  tolerance: number;
}

/** What it would take to flag a drop four times in five, beside the cases and initial samples that there are. */
export interface Remedy extends Needed {
  present: { cases: number; samples: number };
}

/** Some critical cases' failed samples, out of all that they have. */
export interface Failures {
  cases: number;
  failed: number;
  samples: number;
}

export interface ContractBreach {
  invalid: number;
  samples: number;
  required: number;
  detail: "confirmed" | "baseline" | "same_system" | null;
}

/** The rules that follow from comparing checks and metrics with the baseline, and the figures of each. */
export interface PolicyRules {
  critical: Failures;
  critical_new: Failures;
  critical_confirmed: Failures;
  critical_excused: Failures & { excuse: "baseline" | "same_system" };
  structured_output: ContractBreach;
  tool_calls: ContractBreach;
  high_risk: { cases: number };
  drift: ProvenLoss;
  slice_drift: ProvenLoss;
  broken: { broken: number; fixed: number };
  new_failures: { cases: number };
  pass_rate_drop: Move & { allowed: number };
  min_pass_rate: { rate: number; interval: Interval; minimum: number };
  score_drop: ScoreMove;
  // The rest keep "not proven" from passing as "fine".
  margin: Move & { margin: number };
  unproven_drop: Move & { remedy: Remedy };
  slice_unproven_drop: Move;
  score_unproven_drop: ScoreMove;
  score_missing: { score: string; cases: number };
  unconfirmed: { cases: number; baseline_samples: number; candidate_samples: number };
  too_small: { cases: number; baseline: number; detectable_drop: number | null; detect: number; remedy: Remedy };
  score_too_small: { score: string; cases: number; detectable_drop: number | null; wanted: number };
  budget: { cases: number };
  nothing_paired: Record<string, never>;
}

export type PolicyFinding = FindingOf<PolicyRules>;

export function moveOf(row: Comparison, slice?: string): Move {
  const { baseline, candidate, change_interval, p_value } = row;
  return { slice, baseline: baseline!, candidate: candidate!, change_interval, p_value: p_value! };
}
