import { groupsOf } from "../../util/lists.ts";
import { normalQuantile } from "../distributions.ts";
import type { Estimate } from "../estimate.ts";
import { mean, sum } from "../moments.ts";
import type { Pair } from "./kappa.ts";

/** Pearson's r, or null where either side never varies. */
export function pearson(pairs: readonly Pair<number>[]): number | null {
  const xs = pairs.map((pair) => pair[0]), ys = pairs.map((pair) => pair[1]);
  if (isConstant(xs) || isConstant(ys)) return null;
  const xCentre = mean(xs), yCentre = mean(ys);
  const together = sum(pairs.map(([x, y]) => (x - xCentre) * (y - yCentre)));
  const apart = Math.sqrt(sum(xs.map((x) => (x - xCentre) ** 2)) * sum(ys.map((y) => (y - yCentre) ** 2)));
  return Math.max(-1, Math.min(1, together / apart));
}

/** Spearman's rho, with Fisher's interval and the variance of Bonett and Wright. */
export function spearman(pairs: readonly Pair<number>[]): Estimate | null {
  const xRank = midranks(pairs.map((pair) => pair[0])), yRank = midranks(pairs.map((pair) => pair[1]));
  const value = pearson(pairs.map(([x, y]) => [xRank.get(x)!, yRank.get(y)!]));
  if (value === null) return null;
  if (pairs.length <= 3) return { value, interval: [-1, 1] };
  const margin = normalQuantile(0.975) * Math.sqrt((1 + value ** 2 / 2) / (pairs.length - 3));
  return { value, interval: [Math.tanh(Math.atanh(value) - margin), Math.tanh(Math.atanh(value) + margin)] };
}

/** Kendall's tau-b, in n log n steps. */
export function kendallTau(pairs: readonly Pair<number>[]): number | null {
  const among = (count: number) => count * (count - 1) / 2;
  const tied = (key: (pair: Pair<number>) => unknown) => sum(groupsOf(pairs, key).map((tie) => among(tie.length)));
  const all = among(pairs.length), xTies = tied(([x]) => x), yTies = tied(([, y]) => y);
  if (xTies === all || yTies === all) return null;
  const ordered = pairs.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  const discordant = sortCountingSwaps(ordered.map(([, y]) => y)).swaps;
  const concordant = all - xTies - yTies + tied(String) - discordant;
  return (concordant - discordant) / Math.sqrt((all - xTies) * (all - yTies));
}

/** The rank of each distinct value. Equal values share the mean of their ranks. */
export function midranks(values: readonly number[]): Map<number, number> {
  let below = 0;
  const ties = groupsOf(Float64Array.from(values).sort(), (value) => value);
  return new Map(ties.map((tie) => [tie[0]!, (below += tie.length) - (tie.length - 1) / 2]));
}

function isConstant(values: readonly number[]): boolean {
  return values.every((value) => value === values[0]);
}

/** A merge sort that counts the pairs that it found out of order. */
function sortCountingSwaps(values: number[]): { sorted: number[]; swaps: number } {
  if (values.length < 2) return { sorted: values, swaps: 0 };
  const left = sortCountingSwaps(values.slice(0, values.length >> 1));
  const right = sortCountingSwaps(values.slice(values.length >> 1));
  const sorted: number[] = [];
  let swaps = left.swaps + right.swaps, taken = 0;
  for (const value of right.sorted) {
    while (taken < left.sorted.length && left.sorted[taken]! <= value) sorted.push(left.sorted[taken++]!);
    swaps += left.sorted.length - taken;
    sorted.push(value);
  }
  return { sorted: sorted.concat(left.sorted.slice(taken)), swaps };
}
