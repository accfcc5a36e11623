import type { Levels } from "./drift.ts";
import type { Scope } from "./scopes.ts";
import { FALSE_ALARM, NEW_FAILURES, ONE_SIDED, SLICES_PART } from "./shares.ts";

/** A slice that holds every case is the suite over again, and is judged as such. */
export const isWhole = (slice: Scope, suite: Scope): boolean => slice.cases.length === suite.cases.length;

/** Divides alpha between the suite and so many slices. */
export function levelsOf(alpha: number, slices: number): { suite: Levels; slice: Levels } {
  const drift = alpha * FALSE_ALARM.drift, each = 1 / Math.max(1, slices);
  return {
    suite: {
      drift: slices > 0 ? drift * (1 - SLICES_PART) : drift,
      oneSided: alpha * ONE_SIDED.suite,
      newFailures: alpha * NEW_FAILURES,
      suspect: alpha,
      rivals: 1,
    },
    slice: {
      drift: drift * SLICES_PART * each,
      oneSided: alpha * ONE_SIDED.slices * each,
      newFailures: 0,
      suspect: alpha * 2 * SLICES_PART * each,
      rivals: 1 + slices,
    },
  };
}
