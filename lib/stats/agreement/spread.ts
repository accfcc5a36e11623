import { mean, sum } from "../moments.ts";
import { type Random, sumOfDraw } from "../random.ts";

/** The scores of one case on both sides. Neither is empty. */
export interface ScoredCase {
  baseline: readonly number[];
  candidate: readonly number[];
}

const SHUFFLES = 1999;

/**
 * The chance that an unchanged system would score this low or lower: each case's scores are dealt to the two sides
 * again and again. It is exact in level for any scale, and cases that never vary cost nothing.
 */
export function chanceOfDrop(cases: readonly ScoredCase[], random: Random): number {
  const varying = cases
    .map(({ baseline, candidate }) => ({ pool: [...baseline, ...candidate], candidate }))
    .filter(({ pool }) => pool.some((score) => score !== pool[0]));
  const seen = sum(varying.map(({ candidate }) => mean(candidate)));
  let asLow = 1;
  for (let shuffle = 0; shuffle < SHUFFLES; shuffle++) {
    let total = 0;
    for (const { pool, candidate } of varying) total += sumOfDraw(pool, candidate.length, random) / candidate.length;
    if (total <= seen + 1e-9) asLow++;
  }
  return asLow / (SHUFFLES + 1);
}
