import { signTest } from "../../stats/binomial.ts";
import { sumOf } from "../../stats/moments.ts";
import type { Confirmation } from "./confirm.ts";
import { clusterTotals, type Scope } from "./scopes.ts";
import { baselineRate, type Tally } from "./tally.ts";

/** Confirmed cases of one scope, broken against fixed. */
export interface Balance {
  broken: Tally[];
  fixed: Tally[];
  worse: boolean;
  better: boolean;
}

/** A sign test between the clusters that mostly broke and those that mostly got fixed. */
export function balanceOf(scope: Scope, confirmation: Confirmation, level: number): Balance {
  const broken = scope.cases.filter((tally) => confirmation.broken.has(tally));
  const fixed = scope.cases.filter((tally) => confirmation.fixed.has(tally));
  const moved = { ...scope, cases: [...broken, ...fixed] };
  const nets = clusterTotals(moved, (tally) => confirmation.broken.has(tally) ? 1 : -1);
  const down = nets.filter((net) => net > 0).length, up = nets.filter((net) => net < 0).length;
  // When half of all that the suite passed is proven lost, it no longer matters from how few documents it came.
  const collapsed = scope.name === undefined && signTest(broken.length, moved.cases.length) <= level &&
    broken.length - fixed.length >= sumOf(scope.cases, baselineRate) / 2;
  return {
    broken,
    fixed,
    worse: collapsed || signTest(down, down + up) <= level,
    better: signTest(up, down + up) <= level,
  };
}
