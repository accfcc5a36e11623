import { normalQuantile } from "../stats/distributions.ts";
import type { Interval } from "../stats/estimate.ts";
import { sumOf } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { SHORT_BASELINE } from "./design.ts";
import { around, halfWidth, samplesAveraged, varianceOfSurprise } from "./estimate.ts";
import type { Settings } from "./evidence.ts";
import { noiseOf, shiftVariance } from "./noise.ts";
import { available, isPaired, meanOfFirst, type Series, varianceOfFirst, varies } from "./series.ts";

/** A pass rate that is estimated to be under `min_pass_rate`. */
export interface Shortfall {
  rate: number;
  /** For these cases, at the test's own level, so that it lies under the minimum exactly when that is proven. */
  interval: Interval;
  proven: boolean;
  wanted: Map<Series, number>;
}

/** The candidate's own pass rate, unpaired cases included, if it is under the minimum. Two looks share `alpha`. */
export function againstMinimum(
  checked: readonly Series[],
  { min_pass_rate: minimum }: Settings,
  alpha: number,
): Shortfall | undefined {
  const cases = checked.filter(({ initial }) => initial > 0);
  if (minimum === undefined || cases.length === 0) return undefined;
  const test = { minimum, z: -normalQuantile(alpha / 2) };
  const first = shortfallAt(cases, 1, test);
  if (first === undefined || first.proven) return first;

  const look = SHORT_BASELINE.looks.at(-1)!.samples;
  const lacking = cases.filter((series) => isInDoubt(series) && series.candidate.length < available(series, look));
  if (lacking.length === 0) return shortfallAt(cases, look, test);
  return { ...first, wanted: new Map(lacking.map((series) => [series, look])) };
}

/** Its initial samples may not be typical of it. */
const isInDoubt = ({ mixed, baseline, candidate }: Series): boolean =>
  mixed || (baseline.length === 0 && candidate[0] === 0);

function shortfallAt(
  cases: readonly Series[],
  look: number,
  { minimum, z }: { minimum: number; z: number },
): Shortfall | undefined {
  const rate = sumOf(cases, (series) => meanOfFirst(series.candidate, samplesAveraged(series, look))) / cases.length;
  if (rate >= minimum - ROUNDING) return undefined;
  const sampling = sumOf(cases.filter(isInDoubt), (series) => varianceOfRate(series, look));
  const paired = cases.filter(isPaired), noise = noiseOf(paired);
  const variances = {
    sampling: sampling * noise.designEffect / cases.length ** 2,
    shifts: shiftVariance(paired, noise),
  };
  const [low, high] = around(rate, halfWidth(variances, noise, cases.length, z));
  return { rate, interval: [Math.max(0, low), Math.min(1, high)], proven: high < minimum, wanted: new Map() };
}

function varianceOfRate(series: Series, look: number): number {
  const { baseline, candidate } = series, averaged = samplesAveraged(series, look);
  if (averaged > 1) return varianceOfFirst(candidate, averaged) / averaged;
  if (varies(baseline)) return varianceOfFirst(baseline);
  return varianceOfSurprise(candidate.slice(0, available(series, look)), baseline[0] ?? 1);
}
