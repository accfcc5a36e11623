// The group sequential test of one score on one scope.
import { signOf } from "../core/score.ts";
import { normalCdf } from "../stats/distributions.ts";
import type { Interval } from "../stats/estimate.ts";
import { sumOf } from "../stats/moments.ts";
import { GAIN_SHARE, type Look } from "./design.ts";
import { around, changeOf, halfWidth, samplesRead } from "./estimate.ts";
import type { Direction } from "./evidence.ts";
import type { Noise } from "./noise.ts";
import { type Term, type TermsOf, testOf } from "./permutation.ts";
import { couldBeRunShift } from "./run_shift.ts";
import type { Scope } from "./scopes.ts";
import { meanOfFirst, type Series } from "./series.ts";

/** Where the test has proven a change's sign and no more, its interval ends at this share of the estimate. */
const NEAR_END = 0.1;

/** What the tests of one score share, in the suite and in every slice. */
export interface ScoreContext {
  better: "higher" | "lower";
  /** The values are passes and failures. */
  isRate: boolean;
  looks: readonly Look[];
  termsOf: TermsOf;
  noise: Noise;
  /** Whether a proven loss blocks. */
  blocks(scope: Scope, result: LookResult): boolean;
  /** The loss that is accepted, given the baseline's mean. */
  allowance(baseline: number): number;
  /** A further say on whether to go on from a look that has decided nothing. */
  goesOn?(scope: Scope, result: LookResult): boolean | undefined;
}

/** What one look shows. A loss is positive where the candidate is worse, whichever way the score runs. */
export interface LookResult {
  /** The samples read of each mixed case. */
  look: number;
  baseline: number;
  loss: number;
  /** 95%, for these cases. It leaves out 0 exactly when the direction is clear. */
  interval: Interval;
  allowance: number;
  direction: Direction;
  /** Standard deviations above chance, for the choice whether to go on. */
  z: number;
  /** One-sided, for a loss. */
  p(): number;
}

/** The look at which a test stopped, or has got to. */
export interface SequentialResult extends LookResult {
  blocks: boolean;
  /** The next look, if the test goes on and lacks its samples. */
  wanted?: number;
}

export function sequentialTest(scope: Scope, context: ScoreContext): SequentialResult {
  const { looks } = context, mixed = scope.cases.filter((series) => series.mixed);
  // Whether a group's cases move together may show only in their further samples.
  const waitsForLastLook = new Set(mixed.map(({ info }) => info.group ?? info)).size < mixed.length;
  let unspent = 1;
  for (let index = 0;; index++) {
    const { samples, share, futility } = looks[index]!;
    const isLast = mixed.every((series) => samplesRead(series, samples) === samplesRead(series, looks.at(-1)!.samples));
    const spent = isLast ? unspent : waitsForLastLook ? 0 : share;
    unspent -= spent;
    const result = lookAt(scope, context, { look: samples, alpha: spent * scope.alpha });
    const blocks = result.direction === "worse" && context.blocks(scope, result);
    if (blocks || isLast || result.direction === "better" || isAccepted(result)) return { ...result, blocks };

    const isPromising = normalCdf(-result.z) < futility.loss / scope.peers ||
      normalCdf(result.z) < futility.gain / scope.peers;
    if (!(context.goesOn?.(scope, result) ?? isPromising)) return { ...result, blocks };
    const next = looks[index + 1]!.samples;
    if (mixed.some((series) => series.candidate.length < samplesRead(series, next))) {
      return { ...result, blocks, wanted: next };
    }
  }
}

/** The loss is proven to be less than the margin or tolerance. */
export const isAccepted = ({ allowance, interval }: LookResult): boolean => allowance > 0 && interval[1] < allowance;

export function lossTerms(cases: readonly Series[], look: number, termsOf: TermsOf): Term[] {
  return cases.filter((series) => series.mixed).map((series) => termsOf(series, samplesRead(series, look)).loss);
}

function lookAt({ cases }: Scope, context: ScoreContext, { look, alpha }: { look: number; alpha: number }): LookResult {
  const { noise, better, isRate } = context;
  const change = changeOf(cases, look, noise), loss = -signOf(better) * change.value;
  const test = testOf(lossTerms(cases, look, context.termsOf));
  // Where k cases move as one, the test hears the same thing k times.
  const adjusted = (p: number) => p ** (1 / noise.designEffect);

  const baseline = sumOf(cases, (series) => meanOfFirst(series.baseline)) / cases.length;
  const width = halfWidth(change, noise, isRate ? cases.length : undefined);
  const level = loss > 0 ? alpha : alpha * GAIN_SHARE;
  const isCandidate = level > 0 && Math.abs(test.z) > 1 && test.z * loss > 0;
  const isProven = isCandidate && adjusted(loss > 0 ? test.pHigh() : test.pLow()) <= level &&
    !couldBeRunShift(cases, context, { look, baseline, loss });
  const direction = !isProven ? "unclear" : loss > 0 ? "worse" : "better";

  const [low, high] = around(loss, width);
  // The normal interval and the exact test can differ about 0, and then the test says on which side of it the end lies.
  const nearZero = loss * NEAR_END;
  const interval: Interval = direction === "unclear"
    ? [Math.min(low, 0), Math.max(high, 0)]
    : [direction === "worse" && low <= 0 ? nearZero : low, direction === "better" && high >= 0 ? nearZero : high];
  const allowance = context.allowance(baseline), z = test.z / Math.sqrt(noise.designEffect);
  return { look, baseline, loss, interval, allowance, direction, z, p: () => adjusted(test.pHigh()) };
}
