import { designEffect } from "./runs.ts";
import type { Scope } from "./scopes.ts";
import { FALSE_ALARM, NEW_FAILURES, ONE_SIDED, SLICES_PART } from "./shares.ts";

/** The p-values that one scope must reach, over all its looks together. */
export interface Levels {
  drift: number;
  oneSided: number;
  /** 0 for a slice. */
  newFailures: number;
  /** Below this, a drop outside the floor is too suspect for `pass`. */
  suspect: number;
  /** The strictest that the level for confirming one case can get. */
  oneCase: number;
  /** How many scopes compete with it for further samples. */
  rivals: number;
  /** Where k cases move as one, a count of failures tells the same thing k times: its level is raised to this power. */
  designEffect: number;
}

/** A slice that holds every case is the suite over again, and is judged as such. */
export const isWhole = (slice: Scope, suite: Scope): boolean => slice.cases.length === suite.cases.length;

/** Divides alpha between the suite and its slices. */
export function levelsOf(alpha: number, scopes: { suite: Scope; slices: Scope[] }): { suite: Levels; slice: Levels } {
  const { suite } = scopes, slices = scopes.slices.filter((slice) => !isWhole(slice, suite)).length;
  const drift = alpha * FALSE_ALARM.drift, each = 1 / Math.max(1, slices);
  const shared = { oneCase: alpha * FALSE_ALARM.cases / suite.cases.length, designEffect: designEffect(suite.cases) };
  return {
    suite: {
      ...shared,
      drift: slices > 0 ? drift * (1 - SLICES_PART) : drift,
      oneSided: alpha * ONE_SIDED.suite,
      newFailures: alpha * NEW_FAILURES,
      suspect: alpha,
      rivals: 1,
    },
    slice: {
      ...shared,
      drift: drift * SLICES_PART * each,
      oneSided: alpha * ONE_SIDED.slices * each,
      newFailures: 0,
      suspect: alpha * 2 * SLICES_PART * each,
      rivals: 1 + slices,
    },
  };
}
