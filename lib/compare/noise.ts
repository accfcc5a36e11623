// How much an unchanged system varies: by sampling, by whole runs, and by groups of cases that move together.
import { normalCdf, tQuantile } from "../stats/distributions.ts";
import { sampleVariance, sum, sumOf } from "../stats/moments.ts";
import { groupsOf } from "../util/lists.ts";
import { LONG_BASELINE_RUNS } from "./design.ts";
import { isBinary, meanOfFirst, runsOf, runsOfCase, type Series, varianceOfFirst, varies } from "./series.ts";

/**
 * The floor is a one-sided 95% bound, whatever alpha is. Shifts get more: a bad run falls further than a good one
 * rises.
 */
const FLOOR_Z = 1.645;
const SHIFT_Z = 2.3;

/** The p-values at which a difference between runs is certain, and suspected. */
const SHIFT_LEVEL = { certain: 0.01, suspected: 0.05 };

/**
 * A few runs of passes and failures hide a shift easily. So no test is asked for there, and each run lets only this
 * share of the expected sampling variance be taken off the variance between runs.
 */
const SAMPLING_SHARE_PER_RUN = 0.2;

/** Shifts are skewed, and some go unseen, so their interval is at least this many standard deviations wide. */
const LEAST_SHIFT_T = 3;

/** The noise of one score in one suite. */
export interface Noise {
  runs: number;
  /**
   * The standard deviation of a shift that all cases of a run share, such as a provider's bad hour, for each unit of
   * within-case variance: cases that never vary do not shift either. 0 unless the baseline's runs suggest one.
   */
  runShift: number;
  /** A shift that is only suspected can keep a loss from being proven, but not from asking for a review. */
  isShiftCertain: boolean;
  /** How many cases make one independent piece of evidence: 1, unless the cases of a group move together. */
  designEffect: number;
}

export interface NoiseOptions {
  /** Whether to allow for a shift that a short baseline of passes and failures does not prove. Default true. */
  cautious?: boolean;
}

export function noiseOf(cases: readonly Series[], { cautious = true }: NoiseOptions = {}): Noise {
  const sampling = { runs: runsOf(cases), designEffect: designEffect(cases) };
  return { ...sampling, ...runShiftOf(cases, { ...sampling, cautious }) };
}

/** The noise without a shift that is only suspected, which must not keep a loss from being flagged. */
export const certainNoise = (noise: Noise): Noise => noise.isShiftCertain ? noise : { ...noise, runShift: 0 };

/** How far a shift of 1 moves the mean: the mean variance within a case. */
export function shiftUnit(cases: readonly Series[]): number {
  return sumOf(cases, ({ baseline }) => varianceOfFirst(baseline)) / cases.length;
}

/** The variance that shifts of whole runs give to a change in the mean. All the candidate's samples may share one. */
export function shiftVariance(cases: readonly Series[], { runs, runShift }: Noise): number {
  return runShift === 0 ? 0 : (runShift * shiftUnit(cases)) ** 2 * (1 + 1 / runs);
}

/** Half the width of a 95% interval for shifts of this variance, which rests on few runs. */
export function shiftHalfWidth(variance: number, { runs }: Noise): number {
  return variance > 0 ? Math.max(LEAST_SHIFT_T, tQuantile(0.975, runs - 1)) * Math.sqrt(variance) : 0;
}

/** How far an unchanged system falls, at most, 95% of the time, with so many candidate samples of each case. */
export function floorDepth(cases: readonly Series[], noise: Noise, samplesOf: (series: Series) => number): number {
  return depthOf({ sampling: samplingVariance(cases, noise, samplesOf), shifts: shiftVariance(cases, noise) });
}

/** The variance that sampling gives to the change in an unchanged system's mean. */
export function samplingVariance(
  cases: readonly Series[],
  noise: Noise,
  samplesOf: (series: Series) => number,
): number {
  const total = sumOf(cases, (series) => caseNoise(series) * (1 / samplesOf(series) + 1 / series.baseline.length));
  return total * noise.designEffect / cases.length ** 2;
}

/** The floor's depth from the two variances. */
export function depthOf({ sampling, shifts }: { sampling: number; shifts: number }): number {
  return Math.sqrt(FLOOR_Z ** 2 * sampling + SHIFT_Z ** 2 * shifts);
}

/**
 * The variance of one sample of a case. A single baseline sample cannot show it, and there the cases that went from
 * failing to passing stand in: noise moves as many up as down, and a loss moves none up.
 */
function caseNoise({ baseline, candidate }: Series): number {
  return baseline.length > 1 ? varianceOfFirst(baseline) : Number(baseline[0] === 0 && candidate[0] === 1);
}

/** Cochran's Q test over the design effect, and the variance component of runs where they may differ. */
function runShiftOf(
  cases: readonly Series[],
  { runs, designEffect, cautious }: Pick<Noise, "runs" | "designEffect"> & NoiseOptions,
): Pick<Noise, "runShift" | "isShiftCertain"> {
  const none = { runShift: 0, isShiftCertain: false };
  const flaky = cases.filter((series) => varies(series.baseline) && runsOfCase(series) >= runs);
  if (runs < 2 || flaky.length < 2) return none;
  const totals = new Array<number>(runs).fill(0);
  let expected = 0;
  for (const { baseline, info: { baseline_per_run: perRun } } of flaky) {
    const means = perRun === 1
      ? baseline
      : totals.map((_, run) => meanOfFirst(baseline.slice(run * perRun, (run + 1) * perRun)));
    for (let run = 0; run < runs; run++) totals[run]! += means[run]!;
    expected += varianceOfFirst(means, runs) * designEffect;
  }
  const isShortRate = cautious && runs < LONG_BASELINE_RUNS && flaky.every(({ baseline }) => isBinary(baseline));
  const observed = sampleVariance(totals);
  const excess = observed - expected * (isShortRate ? SAMPLING_SHARE_PER_RUN * runs : 1);
  if (!(expected > 0 && excess > 0)) return none;
  // Wilson and Hilferty's approximation to the chi-squared distribution.
  const spread = 2 / (9 * (runs - 1)), z = (Math.cbrt(observed / expected) - 1 + spread) / Math.sqrt(spread);
  const p = normalCdf(-z);
  if (p > SHIFT_LEVEL.suspected && !isShortRate) return none;
  const runShift = Math.sqrt(excess) / sumOf(flaky, ({ baseline }) => varianceOfFirst(baseline));
  return { runShift, isShiftCertain: p <= SHIFT_LEVEL.certain };
}

/** Kish's design effect, from the residuals that remain once each case's and each sample number's mean is taken out. */
function designEffect(cases: readonly Series[]): number {
  if (cases.every(({ info }) => info.group === undefined)) return 1;
  const groups = groupsOf(cases.keys(), (index) => cases[index]!.info.group ?? index);
  let together = 0, apart = 0;
  for (const side of ["baseline", "candidate"] as const) {
    const means = cases.map((series) => meanOfFirst(series[side]));
    for (let sample = 0; cases.some((series) => sample < series[side].length); sample++) {
      const deviations = cases.map(({ [side]: values }, index) =>
        sample < values.length ? values[sample]! - means[index]! : 0
      );
      const shared = sum(deviations) / cases.length;
      apart += sumOf(deviations, (deviation) => (deviation - shared) ** 2);
      together += sumOf(groups, (group) => sumOf(group, (index) => deviations[index]! - shared) ** 2);
    }
  }
  return apart > 1e-12 ? Math.max(1, together / apart) : 1;
}
