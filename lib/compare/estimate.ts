// The one estimate of a change, and its interval for these cases.
import type { Interval } from "../stats/estimate.ts";
import { sumOf } from "../stats/moments.ts";
import { type Noise, shiftHalfWidth, shiftVariance } from "./noise.ts";
import { available, meanOfFirst, type Series, varianceOfFirst, varies } from "./series.ts";

/** Wider than the usual 1.96, because sampling stops when the estimate is extreme or near 0. */
export const Z = 2.24;

/** The variance of a mean from sampling these same cases again, and that from shifts of whole runs. */
export interface Variances {
  sampling: number;
  shifts: number;
}

/** The candidate samples that a look reads of a case. Against a single baseline sample, more would add nothing. */
export function samplesRead(series: Series, look: number): number {
  return series.mixed && series.baseline.length > 1 ? available(series, look) : series.initial;
}

/**
 * The samples that the case's mean is taken over. Later ones count only where the baseline made the case mixed: where
 * its own initial sample did, they would pull the mean back towards the baseline.
 */
export function samplesAveraged(series: Series, look: number): number {
  return varies(series.baseline) ? available(series, look) : series.initial;
}

export function caseChange(series: Series, look: number): number {
  return meanOfFirst(series.candidate, samplesAveraged(series, look)) - meanOfFirst(series.baseline);
}

/** The change in the mean over cases, candidate minus baseline. */
export function changeOf(cases: readonly Series[], look: number, noise: Noise): Variances & { value: number } {
  const mixed = cases.filter((series) => series.mixed), change = (series: Series) => caseChange(series, look);
  // A surprise that was not sampled again counts as noise, except for the part that all cases share.
  const unrepeated = mixed.filter((series) => !varies(series.baseline) && samplesRead(series, look) === 1);
  const shared = sumOf(unrepeated, change) ** 2 / (cases.length + 1);
  const variance = sumOf(mixed, (series) => caseVariance(series, look)) - shared;
  return {
    value: sumOf(mixed, change) / cases.length,
    sampling: variance * noise.designEffect / cases.length ** 2,
    shifts: shiftVariance(cases, noise),
  };
}

function caseVariance(series: Series, look: number): number {
  const { baseline, candidate } = series, before = varianceOfFirst(baseline);
  const averaged = samplesAveraged(series, look), read = samplesRead(series, look);
  if (averaged > 1) return before / baseline.length + varianceOfFirst(candidate, read) / averaged;
  if (before > 0) return before / baseline.length + before;
  return varianceOfSurprise(candidate.slice(0, read), baseline[0]!);
}

/**
 * The variance of a first sample that was followed up only because it differed from `usual`. What the later samples do
 * not repeat of that difference is noise. This also allows for the cases like it that happened to agree.
 */
export function varianceOfSurprise([first, ...later]: readonly number[], usual: number): number {
  return Math.abs((first! - usual) * (first! - (later.length > 0 ? meanOfFirst(later) : usual)));
}

/**
 * Half the width of a 95% interval. That no case of a rate was seen to move does not mean that none does, so its
 * variance gets one more case, and the result is at least 3 / cases (the rule of three).
 */
export function halfWidth({ sampling, shifts }: Variances, noise: Noise, rateOver?: number, z = Z): number {
  const oneCase = rateOver === undefined ? 0 : 1 / rateOver;
  return Math.max(Math.hypot(z * Math.sqrt(sampling + oneCase ** 2), shiftHalfWidth(shifts, noise)), 3 * oneCase);
}

export const around = (value: number, halfWidth: number): Interval => [value - halfWidth, value + halfWidth];
