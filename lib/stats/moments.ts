export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  if (values.length === 0) throw new RangeError("Cannot take the mean of no values");
  return sum(values) / values.length;
}

/** The unbiased variance, with n − 1 below the line. */
export function sampleVariance(values: readonly number[]): number {
  if (values.length < 2) throw new RangeError("Cannot take the variance of fewer than two values");
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

/** The sum of one figure over some items. */
export function sumOf<T>(items: readonly T[], figure: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += figure(item);
  return total;
}
