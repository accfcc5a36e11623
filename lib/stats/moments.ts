export { mean, sampleVariance } from "simple-statistics";

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The sum of one figure over some items. */
export function sumOf<T>(items: readonly T[], figure: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += figure(item);
  return total;
}

/** The 95th percentile by nearest rank. Null for no values. */
export function percentile95(values: readonly number[]): number | null {
  return values.length > 0 ? nearestRank(Float64Array.from(values).sort(), 0.95) : null;
}

/** The least of some sorted values that has this share of them at or below it. */
export function nearestRank(sorted: Float64Array, share: number): number {
  return sorted[Math.max(1, Math.min(sorted.length, Math.ceil(share * sorted.length))) - 1]!;
}

/** The mean in which every list that is not empty weighs the same. Null if all are empty. */
export function meanOfMeans(lists: readonly (readonly number[])[]): number | null {
  const means = lists.filter(({ length }) => length > 0).map((values) => sum(values) / values.length);
  return means.length > 0 ? sum(means) / means.length : null;
}
