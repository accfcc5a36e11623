import type { ScoreDefinition } from "../core/score.ts";
import { sortedById } from "../util/lists.ts";
import { type Breach, breachesOf, hasContracts } from "./contracts.ts";
import { ALPHA_SHARE } from "./design.ts";
import { type Evidence, hasCheckedBaseline, type Settings } from "./evidence.ts";
import { metricSeries } from "./metrics.ts";
import { againstMinimum, type Shortfall } from "./minimum.ts";
import { type PassRateTests, testPassRate } from "./pass_rate.ts";
import { termsFor } from "./permutation.ts";
import { type ScoreTests, testScore } from "./score_tests.ts";
import { alwaysPassed, isPaired, passSeries, type Series } from "./series.ts";
import { type Confirmation, confirmWorse } from "./single_cases.ts";

/** Every test, run on the samples so far. The plan reads from it what is still open, and the policy what is settled. */
export interface Analysis {
  /** The cases that have an exact check, paired or not. */
  checked: Series<Evidence>[];
  /** Tests are absent where no case is paired. */
  passRate?: PassRateTests;
  metrics: { definition: ScoreDefinition; unscored: Evidence[]; tests?: ScoreTests }[];
  /** The critical cases that do not block at once, tested against their baseline. */
  critical: Omit<Confirmation, "fixed">;
  breaches: Breach[];
  shortfall?: Shortfall;
}

export function analyse(evidence: readonly Evidence[], settings: Settings): Analysis {
  const cases = sortedById(evidence), checked = passSeries(cases, settings.fixed), paired = checked.filter(isPaired);
  const alpha = alphaAllocation(cases, settings);
  const excused = checked.filter((series) => series.info.critical && !blocksAtOnce(series, settings));
  return {
    checked,
    passRate: paired.length > 0 ? testPassRate(paired, settings, alpha.eachScore) : undefined,
    metrics: (settings.scores ?? []).map((definition) => {
      const { cases: series, unscored } = metricSeries(cases, definition, settings.fixed);
      const paired = series.filter(isPaired);
      const tests = paired.length > 0 ? testScore(paired, definition, alpha.eachScore) : undefined;
      return { definition, unscored, tests };
    }),
    critical: confirmWorse(excused, { termsOf: termsFor(excused), alpha: alpha.critical }),
    breaches: breachesOf(cases, settings, alpha.contracts),
    shortfall: againstMinimum(checked, settings, alpha.minimum),
  };
}

/** Divides alpha among the tests that can block (Bonferroni). It depends on the suite and baseline alone. */
export function alphaAllocation(cases: readonly Evidence[], { alpha, scores = [], min_pass_rate }: Settings) {
  const critical = cases.some((one) => one.critical) ? alpha * ALPHA_SHARE.critical : 0;
  const contracts = hasContracts(cases) ? alpha * ALPHA_SHARE.contracts : 0;
  const minimum = min_pass_rate === undefined ? 0 : alpha * ALPHA_SHARE.minimum;
  const hasPassRate = cases.some(hasCheckedBaseline);
  const eachScore = (alpha - critical - contracts - minimum) / Math.max(1, scores.length + Number(hasPassRate));
  return { critical, contracts, minimum, eachScore };
}

/** Whether one failed sample of this case blocks, with no statistics. */
export function blocksAtOnce(series: Series<Evidence>, { same_system }: Settings): boolean {
  const { critical, known_failure } = series.info;
  return critical && !known_failure && (series.baseline.length === 0 || (alwaysPassed(series) && !same_system));
}

/** A high-risk case with no failure in the baseline has failed an initial sample. Critical ones have their own rule. */
export function isNewHighRiskFailure({ info, baseline, candidate, initial }: Series<Evidence>): boolean {
  return info.high_risk && !info.critical && !info.known_failure && !baseline.includes(0) &&
    candidate.slice(0, initial).includes(0);
}
