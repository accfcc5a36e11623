import { logChoose } from "./special.ts";
import type { Discrete } from "./sum_tail.ts";

/** How many marked items turn up among `drawn` of `total`, when `marked` of the total are marked. */
export function hypergeometric(total: number, marked: number, drawn: number): Discrete {
  const values: number[] = [], chances: number[] = [];
  const fewest = Math.max(0, drawn + marked - total);
  let log = logChoose(marked, fewest) + logChoose(total - marked, drawn - fewest) - logChoose(total, drawn);
  for (let found = fewest; found <= Math.min(marked, drawn); found++) {
    values.push(found);
    chances.push(Math.exp(log));
    log += Math.log((marked - found) * (drawn - found) / ((found + 1) * (total - marked - drawn + found + 1)));
  }
  return { values, chances };
}
