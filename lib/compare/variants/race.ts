// Successive elimination on paired cases. docs/compare.md has the method.
import { boundaryFor } from "./boundary.ts";
import { type Difference, differenceOf, upperBound, type Values } from "./difference.ts";

const FIRST_LOOK = 20;
const LOOK_GROWTH = 1.2;

/** What is fixed before a race begins. */
export interface RaceDesign {
  /** Each case's cluster, in the order in which the cases are asked. */
  clusters: readonly number[];
  /** The number of cases at each look. */
  looks: number[];
  /** The z that proves a lead, by the number of variants still compared. */
  boundary: (compared: number) => number;
}

/** One variant. Whoever runs the race adds to `values` and updates `cost`, and the race sets the rest. */
export interface Entrant {
  values: Values;
  /** Dollars a sample. Null if unknown. */
  cost: number | null;
  /** The variant that was proven better, and how many were still compared then. */
  beaten?: { by: Entrant; compared: number };
  /** Whether it is proven to lose less than the margin to the best, or more. */
  margin?: "within" | "outside";
}

/** One look: these variants must have answered the first so many cases. */
export interface RaceLook<Variant> {
  entrants: Variant[];
  cases: number;
}

/** Plans a race, or with `full` one look at all the cases. */
export function designOf(
  clusters: readonly number[],
  { variants, alpha, full = false }: { variants: number; alpha: number; full?: boolean },
): RaceDesign {
  const looks = new Set<number>();
  for (let size = FIRST_LOOK; !full && size * Math.sqrt(LOOK_GROWTH) < clusters.length; size *= LOOK_GROWTH) {
    looks.add(clusters.lastIndexOf(clusters[Math.round(size) - 1]!) + 1);
  }
  looks.add(clusters.length);
  return { clusters, looks: [...looks], boundary: boundaryFor([...looks], variants, alpha) };
}

/**
 * Yields each look, and judges it once the caller has filled in its values. It ends when no question is left open, or
 * after a look for which the caller passes `true` to `next`.
 */
export function* race<Variant extends Entrant>(
  entrants: readonly Variant[],
  design: RaceDesign,
  margin = 0,
): Generator<RaceLook<Variant>, void, boolean | void> {
  let racing = [...entrants];
  for (const cases of design.looks) {
    const isLast = yield { entrants: racing, cases };
    const clusters = design.clusters.slice(0, cases);
    const leader = leaderOf(entrants);
    markBeaten(entrants, leader, { ...design, clusters });
    if (margin > 0) markMargins(racing, margin, { clusters, z: design.boundary(entrants.length) });
    racing = racing.filter((one) => !one.beaten || (margin > 0 && mayBeCheapChoice(one, leader, entrants)));
    if (racing.length === 1 || isLast) return;
  }
}

export function contendersOf<Variant extends Entrant>(entrants: readonly Variant[]): Variant[] {
  return entrants.filter(({ beaten }) => !beaten);
}

/** The contender that is furthest ahead of the others, case by case, so that an unanswered case counts for nothing. */
export function leaderOf<Variant extends Entrant>(entrants: readonly Variant[]): Variant {
  const contenders = contendersOf(entrants);
  const answered = (one: Entrant) => one.values.some((value) => value !== undefined);
  const leads = contenders.map((one) => {
    const eachAlone = [...one.values.keys()];
    const total = contenders.reduce((sum, other) => sum + differenceOf(one.values, other.values, eachAlone).mean, 0);
    return answered(one) ? total : -Infinity;
  });
  return contenders[leads.indexOf(Math.max(...leads))]!;
}

/** How far a difference must be from 0 to be proven, among so many variants. */
export function leastProvenLead(
  { error, step }: Difference,
  compared: number,
  { looks, boundary }: RaceDesign,
): number {
  // A count moves in steps. Over many looks that makes the normal boundary cautious, and over a few it makes it lax.
  const continuity = step / looks.length;
  return boundary(compared) * error + continuity;
}

/** Each variant that is beaten lowers the boundary for the rest, as in Holm's step-down method. */
function markBeaten(entrants: readonly Entrant[], leader: Entrant, design: RaceDesign): void {
  const contenders = contendersOf(entrants);
  for (const one of contenders.filter((one) => one !== leader)) {
    const by = [leader, ...contenders].find((other) => {
      const lead = differenceOf(other.values, one.values, design.clusters);
      return lead.mean > leastProvenLead(lead, contenders.length, design);
    });
    if (by) one.beaten = { by, compared: contenders.length };
  }
  if (contenders.some(({ beaten }) => beaten)) markBeaten(entrants, leader, design);
}

/** Any contender may be the best, so a variant is within the margin only if it is so of each. */
function markMargins(
  racing: readonly Entrant[],
  margin: number,
  { clusters, z }: { clusters: readonly number[]; z: number },
): void {
  const range = rangeOf(racing);
  for (const one of racing.filter((one) => !one.margin)) {
    const losses = contendersOf(racing).filter((other) => other !== one)
      .map((other) => differenceOf(other.values, one.values, clusters));
    if (losses.every((loss) => upperBound(loss, z, range) < margin)) one.margin = "within";
    else if (losses.some(({ mean, error }) => mean - z * error > margin)) one.margin = "outside";
  }
}

/** Whether a variant is undecided on the margin and cheaper than every variant that would be chosen in its place. */
function mayBeCheapChoice(one: Entrant, leader: Entrant, entrants: readonly Entrant[]): boolean {
  const chosen = [leader, ...entrants.filter(({ margin }) => margin === "within")];
  return !one.margin && chosen.every(({ cost }) => cost === null || one.cost === null || one.cost < cost);
}

/** The most by which two values can be taken to differ: the width of those seen, or 1 where all are the same. */
export function rangeOf(entrants: readonly Entrant[]): number {
  let [least, most] = [Infinity, -Infinity];
  for (const value of entrants.flatMap(({ values }) => values)) {
    if (value !== undefined) [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  return most > least ? most - least : 1;
}
