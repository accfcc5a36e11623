import { root } from "./search.ts";
import { betaCdf, continuedFraction } from "./special.ts";

/** The standard normal density. */
export function normalDensity(z: number): number {
  return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
}

/** P(Z ≤ z) for a standard normal Z. For an upper tail ask for `normalCdf(-z)`. */
export function normalCdf(z: number): number {
  if (z > 3) return 1 - normalCdf(-z);
  if (z < -3) return normalDensity(z) / -z * continuedFraction((term) => term / (z * z));
  let sum = z;
  for (let term = z, odd = 3; Math.abs(term) > 1e-17; odd += 2) sum += term *= z * z / odd;
  return 0.5 + normalDensity(z) * sum;
}

/** The z below which a standard normal falls with probability `p`. */
export function normalQuantile(p: number): number {
  return symmetricQuantile(p, normalCdf);
}

/** P(T ≤ t) for Student's T with `df` degrees of freedom, which need not be whole. */
export function tCdf(t: number, df: number): number {
  if (df > 1e7) return normalCdf(t);
  const square = t * t;
  // Of the two equal forms, this takes the one whose argument is not rounded to 1.
  const tail = square < 1
    ? (1 - betaCdf(square / (df + square), 0.5, df / 2)) / 2
    : betaCdf(df / (df + square), df / 2, 0.5) / 2;
  return t > 0 ? 1 - tail : tail;
}

/** The t below which Student's T falls with probability `p`. */
export function tQuantile(p: number, df: number): number {
  if (!(df > 0)) throw new RangeError(`Cannot take a t quantile: ${df} degrees of freedom is not positive`);
  return symmetricQuantile(p, (t) => tCdf(t, df));
}

function symmetricQuantile(p: number, cdf: (x: number) => number): number {
  if (!(p >= 0 && p <= 1)) throw new RangeError(`Cannot take a quantile: ${p} is not a probability`);
  if (p > 0.5) return -symmetricQuantile(1 - p, cdf);
  if (p === 0.5) return 0;
  if (p === 0) return -Infinity;
  let low = -2, high = 0;
  while (cdf(low) > p) [low, high] = [2 * low, low];
  return root((x) => Math.log(cdf(x) / p), low, high);
}
