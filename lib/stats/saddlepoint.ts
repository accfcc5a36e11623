import { normalCdf, normalDensity } from "./distributions.ts";
import { root } from "./search.ts";
import type { Terms } from "./sum_tail.ts";

/**
 * P(sum ≥ observed) by the Lugannani-Rice formula with Daniels' second continuity correction. Unlike a normal
 * approximation it follows the skew of rare failures, and its error stays small relative to a tiny tail.
 * `observed` must lie above the least possible sum and not above the greatest.
 */
export function saddlepointTail(terms: Terms, observed: number): number {
  const edge = observed - 0.5;
  const untilted = tilted(terms, 0);
  const z = (edge - untilted.mean) / Math.sqrt(untilted.variance);
  // At the centre the formula divides zero by zero.
  if (Math.abs(z) < 0.01) return normalCdf(-z);

  const miss = (tilt: number) => tilted(terms, tilt).mean - edge;
  let far = z / Math.sqrt(untilted.variance);
  while (miss(far) * z < 0) far *= 2;
  const tilt = root(miss, Math.min(0, far), Math.max(0, far));
  const { cumulant, variance } = tilted(terms, tilt);
  const w = Math.sign(tilt) * Math.sqrt(2 * (tilt * edge - cumulant));
  const u = 2 * Math.sinh(tilt / 2) * Math.sqrt(variance);
  return Math.min(1, Math.max(0, normalCdf(-w) + normalDensity(w) * (1 / u - 1 / w)));
}

/** The sum's cumulant generating function and its first two derivatives. */
function tilted(terms: Terms, tilt: number): { cumulant: number; mean: number; variance: number } {
  let cumulant = 0, mean = 0, variance = 0;
  for (const [{ values, chances }, count] of terms) {
    // Measured from the end that the tilt favours, no weight overflows.
    const origin = tilt > 0 ? values.at(-1)! : values[0]!;
    let mass = 0, first = 0, second = 0;
    for (let outcome = 0; outcome < values.length; outcome++) {
      const offset = values[outcome]! - origin, weight = chances[outcome]! * Math.exp(tilt * offset);
      mass += weight;
      first += weight * offset;
      second += weight * offset * offset;
    }
    cumulant += count * (Math.log(mass) + tilt * origin);
    mean += count * (origin + first / mass);
    variance += count * (second / mass - (first / mass) ** 2);
  }
  return { cumulant, mean, variance };
}
