// Turns the result of a test into the figures that are reported.
import { signOf } from "../core/score.ts";
import type { Interval } from "../stats/estimate.ts";
import { sumOf } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { around, caseChange, samplesAveraged } from "./estimate.ts";
import type { Comparison } from "./evidence.ts";
import { clusteredMean, meanPassRate, meanScore, studentHalfWidth } from "./mean.ts";
import { floorDepth, shiftHalfWidth, shiftVariance } from "./noise.ts";
import type { Tested } from "./score_tests.ts";
import { isAccepted, type ScoreContext } from "./sequential.ts";
import { varianceOfFirst } from "./series.ts";

export const NO_COMPARISON: Comparison = {
  cases: 0,
  baseline: null,
  candidate: null,
  change: null,
  baseline_interval: null,
  candidate_interval: null,
  change_interval: null,
  population_interval: null,
  direction: "unclear",
  floor: null,
  p_value: null,
  detectable_drop: null,
  status: "same",
};

/** `suspectAt` is the p-value at which a loss that is not proven still counts as `unproven` and not as `same`. */
export function comparisonOf(
  tested: Tested,
  context: ScoreContext,
  { suspectAt, detectable_drop }: { suspectAt: number; detectable_drop: number | null },
): Comparison {
  const { scope: { cases }, result } = tested, { noise, isRate, better } = context;
  const sign = -signOf(better), change = sign * result.loss || 0, p = result.p();
  const floor = result.baseline + sign * floorDepth(cases, noise, ({ initial }) => initial);
  const samplingFloor = floorDepth(cases, { ...noise, runShift: 0 }, (series) => samplesAveraged(series, result.look));
  const isSuspect = !isAccepted(result) && p <= suspectAt &&
    (result.direction === "worse" || result.loss > samplingFloor);
  return {
    cases: cases.length,
    baseline: result.baseline,
    candidate: isRate ? Math.min(1, Math.max(0, result.baseline + change)) : result.baseline + change,
    change,
    baseline_interval: meanInterval(tested, context, "baseline"),
    candidate_interval: meanInterval(tested, context, "candidate"),
    ...changeIntervals(tested, context),
    direction: result.direction,
    floor: noise.runs < 2 ? null : isRate ? Math.min(1, Math.max(0, floor)) : floor,
    p_value: p,
    detectable_drop,
    status: result.blocks ? "worse" : result.direction === "better" ? "better" : isSuspect ? "unproven" : "same",
  };
}

/** The interval of one side's mean for other cases like these, widened by any shifts of whole runs. */
function meanInterval(
  { scope, result }: Tested,
  context: ScoreContext,
  side: "baseline" | "candidate",
): Interval | null {
  const { isRate, noise } = context;
  const values = scope.cases.map((series) => ({
    group: series.info.group,
    values: side === "baseline" ? series.baseline : series.candidate.slice(0, samplesAveraged(series, result.look)),
  }));
  const { mean, interval } = isRate ? meanPassRate(values, noise.designEffect)! : meanScore(values)!;
  if (interval === null) return null;
  const shifts = shiftVariance(scope.cases, noise) / (side === "baseline" ? noise.runs + 1 : 1);
  // Whether sampling went on depended on the candidate's mean, which adds about one standard error of sampling.
  const stopping = side === "baseline" ? 0 : Math.sqrt(
    sumOf(scope.cases, (series) => varianceOfFirst(series.baseline) / samplesAveraged(series, result.look)),
  ) / values.length;
  // Wilson's interval is too short next to 0 and 1, where the candidate has only a failure or two to go by.
  const halfUnit = isRate && side === "candidate" ? 0.5 * noise.designEffect / values.length : 0;
  const widened = (end: number) => Math.hypot(end - mean, shiftHalfWidth(shifts, noise), stopping, halfUnit);
  const [low, high] = [mean - widened(interval[0]), mean + widened(interval[1])];
  return isRate ? [Math.max(0, low), Math.min(1, high)] : [low, high];
}

/** An interval that says nothing, because it has no width or takes in every possible change, is null. */
function changeIntervals({ scope: { cases }, result }: Tested, { better, isRate, noise }: ScoreContext) {
  const [least, most] = result.interval;
  const these: Interval = better === "higher" ? [-most || 0, -least || 0] : [least, most];
  const changes = cases.map((series) => ({ group: series.info.group, values: [caseChange(series, result.look)] }));
  const acrossCases = clusteredMean(changes);
  const [low, high] = around(
    acrossCases.mean,
    Math.hypot(studentHalfWidth(acrossCases), shiftHalfWidth(shiftVariance(cases, noise), noise)),
  );
  const others: Interval = [Math.min(low, these[0]), Math.max(high, these[1])];
  const informative = ([low, high]: Interval): Interval | null => {
    if (high - low <= ROUNDING * Math.abs(high) || (isRate && low <= -1 && high >= 1)) return null;
    return isRate ? [Math.max(-1, low), Math.min(1, high)] : [low, high];
  };
  return { change_interval: informative(these), population_interval: informative(others) };
}
