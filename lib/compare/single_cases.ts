// Which single cases moved, by Fisher's exact test on each.
import { sumOf } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { least } from "../stats/search.ts";
import { MOST_SAMPLES } from "./design.ts";
import type { Direction } from "./evidence.ts";
import { type Term, type TermsOf, testOf } from "./permutation.ts";
import { available, isPaired, meanOfFirst, type Series } from "./series.ts";

/**
 * How far a case's pass rate must be from the baseline's for it to be sampled again, and to count as broken or fixed.
 */
const MOVE_TO_FOLLOW = 0.8, MOVE_TO_CONFIRM = 0.5;

/** Fewer samples confirm a case only if no more can be had, or if the suite is proven to have moved the same way. */
export const LEAST_TO_CONFIRM = 4;

/** The weight of a case that moved the same way as the suite, since few such moves are chance. */
const SAME_WAY_WEIGHT = 4;

/** A critical case whose initial samples have a p-value above this is not worth more calls. */
const PROMISING = 0.2;

/** Cases proven to have moved, and the samples that it takes to tell for others. */
export interface Confirmation {
  broken: Series[];
  fixed: Series[];
  wanted: Map<Series, number>;
}

interface Options {
  termsOf: TermsOf;
  alpha: number;
}

/**
 * Follows each case that contradicts its baseline through `steps` samples, and confirms those that pass Benjamini and
 * Hochberg's procedure over all mixed cases. With `finish`, a last step takes as many samples as the rest need.
 */
export function confirmMoves(
  cases: readonly Series[],
  options: Options & { steps: readonly number[]; finish: boolean; direction: Direction },
): Confirmation {
  const { termsOf, alpha, steps, finish, direction } = options;
  const mixed = cases.filter((series) => series.mixed);
  const move = (series: Series, samples: number) =>
    meanOfFirst(series.candidate, available(series, samples)) - meanOfFirst(series.baseline);
  const fell = (series: Series) => move(series, 1) < 0;
  const moveOnwards = (series: Series, samples: number) => (fell(series) ? -1 : 1) * move(series, samples);
  const contradicts = (series: Series, samples: number) => moveOnwards(series, samples) >= MOVE_TO_FOLLOW - ROUNDING;
  const isSameWay = (series: Series) => direction === (fell(series) ? "worse" : "better");
  const weightedP = (series: Series, samples: number) =>
    midP(termsOf(series, samples).total, fell(series)) / (isSameWay(series) ? SAME_WAY_WEIGHT : 1);

  const canConfirm = (series: Series, samples: number) =>
    series.baseline.length > 1 && samples > 1 && moveOnwards(series, samples) > MOVE_TO_CONFIRM &&
    (samples >= LEAST_TO_CONFIRM || samples === series.limit || isSameWay(series));

  // Against one baseline sample nothing can be confirmed, but a single pass would show that a failure was chance.
  const isWorthFollowing = (series: Series) => series.baseline.length > 1 || (fell(series) && direction === "unclear");
  let open = mixed.filter((series) => contradicts(series, 1) && isWorthFollowing(series)), confirmed: Series[] = [];
  const pValues = new Map<Series, number>(), wanted = new Map<Series, number>();

  /** Enough for an unbroken run to confirm the case, even if half of the open cases drop out. */
  const lastStep = (series: Series) => {
    const level = alpha * (confirmed.length + Math.ceil(open.length / 2)) / mixed.length;
    const unbroken = (samples: number) => ({
      ...series,
      candidate: Array.from({ length: samples }, () => Number(!fell(series))),
    });
    const from = Math.max(series.initial, steps.at(-1)! + 1), most = Math.max(from, MOST_SAMPLES);
    const enough = least((samples) => weightedP(unbroken(samples), samples) <= level, from, most);
    return enough ?? (fell(series) ? most : steps.at(-1)!);
  };

  for (const step of finish ? [...steps, lastStep] : steps) {
    const sizes = new Map(open.map((one) => [one, available(one, typeof step === "number" ? step : step(one))]));
    for (const [series, samples] of sizes) {
      if (series.candidate.length < samples) wanted.set(series, samples);
      else if (canConfirm(series, samples)) pValues.set(series, weightedP(series, samples));
      else pValues.delete(series);
    }
    confirmed = discoveries(pValues, alpha / mixed.length);
    if (wanted.size > 0) break;
    const settled = new Set(confirmed);
    open = open.filter((series) => !settled.has(series) && contradicts(series, sizes.get(series)!));
  }
  return { broken: confirmed.filter(fell), fixed: confirmed.filter((series) => !fell(series)), wanted };
}

/** Benjamini and Hochberg's step-up procedure: the k smallest p-values, for the largest k with p ≤ k × `step`. */
function discoveries(pValues: ReadonlyMap<Series, number>, step: number): Series[] {
  const sorted = [...pValues.values()].sort((a, b) => a - b);
  const largest = sorted.findLast((p, index) => p <= (index + 1) * step) ?? -1;
  return [...pValues].filter(([, p]) => p <= largest).map(([series]) => series);
}

/** The one-sided mid-p value: the chance of a more extreme total, and half that of the same one. */
function midP({ observed, distribution: { values, chances } }: Term, high: boolean): number {
  const weight = (value: number) => value === observed ? 0.5 : Number(value > observed === high);
  return sumOf([...values.keys()], (index) => weight(values[index]!) * chances[index]!);
}

/**
 * The stricter test for a case that blocks by itself: one exact test on all the samples that the plan allows, with
 * Bonferroni's correction. The chance that any unchanged case is found worse is at most `alpha`.
 */
export function confirmWorse(cases: readonly Series[], { termsOf, alpha }: Options): Omit<Confirmation, "fixed"> {
  const mixed = cases.filter((series) => series.mixed && isPaired(series));
  const pValue = (series: Series, samples: number) => testOf([termsOf(series, samples).total]).pHigh();
  const broken: Series[] = [], wanted = new Map<Series, number>();
  for (const series of mixed) {
    const samples = available(series, MOST_SAMPLES);
    const isFirstFailure = !series.baseline.includes(0);
    if (!isFirstFailure && pValue(series, series.initial) > PROMISING) continue;
    if (series.candidate.length < samples) wanted.set(series, samples);
    else if (pValue(series, samples) <= alpha / mixed.length) broken.push(series);
  }
  return { broken, wanted };
}
