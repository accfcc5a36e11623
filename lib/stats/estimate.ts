import { wilsonInterval } from "./binomial.ts";
import { tQuantile } from "./distributions.ts";
import { mean, sampleVariance, sum } from "./moments.ts";

export type Interval = [low: number, high: number];

/** A figure with its 95% interval. */
export interface Estimate {
  value: number;
  interval: Interval;
}

/** A share with Wilson's interval. */
export function proportion(successes: number, trials: number): Estimate {
  return { value: successes / trials, interval: wilsonInterval(successes, trials) };
}

/** A mean with Student's interval, or null for fewer than two values. */
export function meanEstimate(values: readonly number[]): Estimate | null {
  if (values.length < 2) return null;
  return studentEstimate(mean(values), sampleVariance(values) / values.length, values.length - 1);
}

/** An estimate whose own variance is known with `df` degrees of freedom. */
export function studentEstimate(value: number, variance: number, df: number): Estimate {
  const margin = tQuantile(0.975, df) * Math.sqrt(variance);
  return { value, interval: [value - margin, value + margin] };
}

/**
 * A weighted sum of independent estimates, by Zou's method of variance estimates recovery. Each side of the interval
 * is built from the matching sides of the terms, so a share of 20 in 20 keeps the width that Wald's formula loses.
 */
export function weightedSum(terms: readonly (readonly [weight: number, estimate: Estimate])[]): Estimate {
  const value = sum(terms.map(([weight, estimate]) => weight * estimate.value));
  const moves = terms.map(([weight, { value, interval }]) => interval.map((end) => weight * (end - value)));
  const margin = (pick: typeof Math.min) => Math.sqrt(sum(moves.map((ends) => pick(...ends) ** 2)));
  return { value, interval: [value - margin(Math.min), value + margin(Math.max)] };
}

/**
 * A share of trials that come in clusters, such as the outputs of one case: Wilson's interval on Kish's effective n.
 */
export function clusteredProportion(clusters: readonly (readonly boolean[])[]): Estimate & { effective: number } {
  const counts = clusters.map((cluster) => ({ trials: cluster.length, hits: cluster.filter(Boolean).length }));
  const trials = sum(counts.map((count) => count.trials));
  const share = sum(counts.map((count) => count.hits)) / trials;
  const spread = sum(counts.map((count) => (count.hits - share * count.trials) ** 2));
  // Without both outcomes nothing shows how alike a cluster's trials are, so each cluster counts once.
  const measurable = share > 0 && share < 1 && clusters.length > 1;
  const effective = measurable ? Math.min(trials, share * (1 - share) * trials ** 2 / spread) : clusters.length;
  return { value: share, interval: wilsonInterval(share * effective, effective), effective };
}
