import { binomialTail } from "./binomial.ts";
import { sum } from "./moments.ts";
import { saddlepointTail } from "./saddlepoint.ts";

/** A random whole number: its possible values in rising order, and the chance of each. */
export interface Discrete {
  values: readonly number[];
  chances: readonly number[];
}

/** Independent random numbers to be added up: each distribution with how many of them follow it. */
export type Terms = ReadonlyMap<Discrete, number>;

/** Past this many multiplications the approximation is far quicker, and by then it is accurate too. */
const EXACT_WORK = 50_000;

/** P(sum ≥ observed). Exact by convolution for up to some dozens of terms, by saddlepoint approximation for more. */
export function sumTail(terms: Terms, observed: number): number {
  let least = 0, range = 0, outcomes = 0;
  for (const [{ values }, count] of terms) {
    least += count * values[0]!;
    range += count * (values.at(-1)! - values[0]!);
    if (values.length > 1) outcomes += count * values.length;
  }
  const needed = observed - least;
  if (needed <= 0) return 1;
  if (needed > range) return 0;
  const varying = [...terms].filter(([{ values }]) => values.length > 1);
  if (needed === range) return Math.exp(sum(varying.map(([{ chances }, count]) => count * Math.log(chances.at(-1)!))));

  const [{ values, chances }, count] = varying[0]!;
  if (varying.length === 1 && values.length === 2) {
    return binomialTail(Math.ceil(needed / (values[1]! - values[0]!)), count, chances[1]!);
  }
  return outcomes * needed <= EXACT_WORK ? convolvedTail(terms, needed) : saddlepointTail(terms, observed);
}

/** The chance that the terms exceed their least values by `needed` or more in all. */
function convolvedTail(terms: Terms, needed: number): number {
  // A partial sum that has got there stays there, so only those still short of it are kept.
  let short = new Float64Array(needed), next = new Float64Array(needed), reached = 0, width = 1;
  short[0] = 1;
  for (const [{ values, chances }, count] of terms) {
    for (let term = 0; term < count && values.length > 1; term++) {
      next.fill(0);
      for (let outcome = 0; outcome < values.length; outcome++) {
        const step = values[outcome]! - values[0]!, chance = chances[outcome]!;
        for (let total = 0; total < width; total++) {
          if (total + step < needed) next[total + step]! += short[total]! * chance;
          else reached += short[total]! * chance;
        }
      }
      width = Math.min(needed, width + values.at(-1)! - values[0]!);
      [short, next] = [next, short];
    }
  }
  return Math.min(1, reached);
}
