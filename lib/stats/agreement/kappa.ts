import { wilsonInterval } from "../binomial.ts";
import { normalQuantile } from "../distributions.ts";
import type { Estimate } from "../estimate.ts";
import { mean, sum } from "../moments.ts";

/** What two raters said of one item. */
export type Pair<T> = readonly [T, T];

/**
 * Cohen's kappa over any categories, with the large-sample interval of Fleiss, Cohen and Everitt.
 * Null where both raters only ever say one and the same thing, since chance then explains everything.
 */
export function cohensKappa<T>(pairs: readonly Pair<T>[]): Estimate | null {
  const n = pairs.length;
  const first = shares(pairs.map((pair) => pair[0]));
  const second = shares(pairs.map((pair) => pair[1]));
  const byChance = sum([...first].map(([category, share]) => share * (second.get(category) ?? 0)));
  if (n === 0 || byChance === 1) return null;
  const agreed = pairs.filter(([a, b]) => a === b).length;
  const beyondChance = (agreement: number) => Math.max(-1, (agreement - byChance) / (1 - byChance));
  const value = beyondChance(agreed / n);

  const influence = pairs.map(([a, b]) => Number(a === b) - ((second.get(a) ?? 0) + (first.get(b) ?? 0)) * (1 - value));
  const centre = mean(influence);
  const spread = mean(influence.map((one) => (one - centre) ** 2));
  // With perfect agreement or a constant rater that formula claims certainty; the agreement's own interval does not.
  if (spread < 1e-12) {
    const [low, high] = wilsonInterval(agreed, n);
    return { value, interval: [beyondChance(low), beyondChance(high)] };
  }
  const margin = normalQuantile(0.975) * Math.sqrt(spread / n) / (1 - byChance);
  return { value, interval: [Math.max(-1, value - margin), Math.min(1, value + margin)] };
}

/** Kappa for ratings, where a miss by two points counts four times a miss by one. */
export function quadraticKappa(pairs: readonly Pair<number>[]): number | null {
  if (pairs.length === 0) return null;
  const meanOf = (term: (a: number, b: number) => number) => mean(pairs.map(([a, b]) => term(a, b)));
  const byChance = meanOf((a, b) => a * a + b * b) - 2 * meanOf((a) => a) * meanOf((_, b) => b);
  return byChance < 1e-12 ? null : 1 - meanOf((a, b) => (a - b) ** 2) / byChance;
}

function shares<T>(values: readonly T[]): Map<T, number> {
  const groups = Map.groupBy(values, (value) => value);
  return new Map([...groups].map(([category, members]) => [category, members.length / values.length]));
}
