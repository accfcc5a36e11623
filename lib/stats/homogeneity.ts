import { sumOf } from "./moments.ts";
import { root } from "./search.ts";
import type { Discrete } from "./sum_tail.ts";

/** One stratum's total, as its distance from the mean under no effect, and the distribution of that distance. */
export interface StratumTotal {
  observed: number;
  distribution: Discrete;
}

/** An effect this large stands for any larger one, and for an infinite one. */
const LARGEST_EFFECT = 20;

/**
 * Fits one effect to all strata by conditional maximum likelihood, and tests whether they vary more than it allows.
 *
 * An effect θ multiplies the chance of a total x by exp(θx), so for 2 × 2 tables it is the common log odds ratio. `z`
 * is the standardised sum of the totals' squares given their sum, a normal counterpart of Zelen's test of homogeneity.
 */
export function commonEffect(strata: readonly StratumTotal[]): { effect: number; z: number } {
  const alike = [...Map.groupBy(strata, ({ distribution }) => distribution)];
  const total = (effect: number, figure: (mean: Expectation) => number) =>
    sumOf(alike, ([distribution, { length }]) => length * figure(tilted(distribution, effect)));
  const observed = sumOf(strata, ({ observed }) => observed);
  const miss = (effect: number) => total(effect, (mean) => mean((x) => x)) - observed;
  if (miss(-LARGEST_EFFECT) >= 0 || miss(LARGEST_EFFECT) <= 0) {
    return { effect: Math.sign(observed) * LARGEST_EFFECT, z: 0 };
  }
  const effect = root(miss, -LARGEST_EFFECT, LARGEST_EFFECT);

  /** The covariance of the sums of two powers of the totals. */
  const covariance = (a: number, b: number) =>
    total(effect, (mean) => mean((x) => x ** (a + b)) - mean((x) => x ** a) * mean((x) => x ** b));
  const excess = sumOf(strata, ({ observed }) => observed ** 2) - total(effect, (mean) => mean((x) => x ** 2));
  const variance = covariance(2, 2) - covariance(1, 2) ** 2 / covariance(1, 1);
  return { effect, z: variance > 1e-6 ? excess / Math.sqrt(variance) : 0 };
}

/** Gives the mean of a function of the total. */
type Expectation = (figure: (total: number) => number) => number;

function tilted({ values, chances }: Discrete, effect: number): Expectation {
  // Measured from the end that the effect favours, no weight overflows.
  const origin = effect > 0 ? values.at(-1)! : values[0]!;
  const weights = values.map((value, index) => chances[index]! * Math.exp(effect * (value - origin)));
  const weighted: Expectation = (figure) =>
    values.reduce((sum, value, index) => sum + weights[index]! * figure(value), 0);
  return (figure) => weighted(figure) / weighted(() => 1);
}
