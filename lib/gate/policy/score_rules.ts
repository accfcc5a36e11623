// The rules on metrics.
import type { Comparison, Evidence, ScoreComparison, Settings } from "../../compare/evidence.ts";
import { signOf } from "../../core/score.ts";
import { moveOf, type PolicyFinding } from "./rules.ts";

/** For the suite, or failing that for its slices: when everything falls, so does every slice. */
export function scoreFindings(score: ScoreComparison, unscored: readonly Evidence[]): PolicyFinding[] {
  const { name, tolerance } = score;
  const findingOn = (row: Comparison, slice?: string): PolicyFinding[] => {
    const figures = { ...moveOf(row, slice), score: name, tolerance };
    if (row.status === "worse") return [{ rule: "score_drop", verdict: "regression", figures }];
    return row.status === "unproven" ? [{ rule: "score_unproven_drop", verdict: "inconclusive", figures }] : [];
  };
  const slices = score.status === "worse" ? [] : score.slices.filter(({ cases }) => cases < score.cases);
  const cases = unscored.map(({ id }) => id);
  const missing: PolicyFinding = {
    rule: "score_missing",
    verdict: "inconclusive",
    cases,
    figures: { score: name, cases: cases.length },
  };
  return [
    ...findingOn(score),
    ...slices.flatMap((row) => findingOn(row, row.name)),
    ...(cases.length > 0 ? [missing] : []),
  ];
}

/**
 * Whether the suite would miss a loss of `detect` of this metric, and has not ruled one out. Beside a pass rate that
 * matters only if the metric seems to have lost that much.
 */
export function scoreTooSmall(score: ScoreComparison, { detect }: Settings, hasPassRate: boolean): PolicyFinding[] {
  const { name, cases, baseline, better, tolerance, detectable_drop, change_interval } = score;
  if (baseline === null) return [];
  // No loss under the tolerance is ever flagged, so a wide tolerance raises what is asked for.
  const wanted = Math.max(detect, 2 * tolerance) * Math.abs(baseline);
  if (hasPassRate && -signOf(better) * score.change! <= wanted) return [];
  const mostLost = change_interval === null ? Infinity : better === "higher" ? -change_interval[0] : change_interval[1];
  if (detectable_drop !== null && Math.min(detectable_drop, mostLost) <= wanted) return [];
  return [{
    rule: "score_too_small",
    verdict: "inconclusive",
    figures: { score: name, cases, detectable_drop, wanted },
  }];
}
