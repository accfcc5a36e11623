import type { Verdict } from "../../lib/core/finding.ts";

export const BAD_INPUT = 2;
/** An endpoint, the disk or the store has failed, or samples are missing. */
export const INFRA = 3;
export const INTERRUPTED = 130;

export const EXIT_CODES: Record<Verdict, number> = {
  pass: 0,
  review: 0,
  inconclusive: 0,
  regression: 1,
  infra: INFRA,
  stale: 4,
};
