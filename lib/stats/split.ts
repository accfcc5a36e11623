import { mean, sumOf } from "./moments.ts";
import { type Random, sumOfDraw } from "./random.ts";
import { ROUNDING } from "./rounding.ts";

const SHUFFLES = 4000;
/** Fewer shuffles for huge suites, which a p-value near 0.05 can still bear. */
const FEWEST_SHUFFLES = 400;
const MOST_STEPS = 2e7;

/** One case, or one group of cases, on one side of a split. */
export interface SplitUnit {
  /** Its pass rate before the change, and how much that rose. */
  before: number;
  gain: number;
  held_out: boolean;
}

/**
 * The chance that held-out cases would gain this little if the change knew nothing of the split.
 *
 * A permutation test among cases that started alike, so that a harder held-out set is not taken for overfitting.
 * Each band counts by its room to improve: the many cases that already passed can only add noise. A case that
 * now passes every time counts again, since noise seldom does that, and a short baseline says little of how much it
 * rose.
 */
export function heldOutShortfall(units: readonly SplitUnit[], random: Random): number {
  const bands = Map.groupBy(units, ({ before }) => before === 1 ? -1 : Math.floor(before * 4)).values().map((band) => {
    const room = 1.05 - mean(band.map((unit) => unit.before));
    const scoreOf = ({ before, gain }: SplitUnit) =>
      room * gain + (before < 1 && before + gain > 1 - ROUNDING ? 0.5 : 0);
    return {
      scores: band.map(scoreOf),
      held: band.filter((unit) => unit.held_out).length,
      seen: sumOf(band, (unit) => unit.held_out ? scoreOf(unit) : 0),
    };
  }).toArray();
  const observed = sumOf(bands, (band) => band.seen);
  const shuffles = Math.max(
    FEWEST_SHUFFLES,
    Math.min(SHUFFLES, Math.floor(MOST_STEPS / sumOf(bands, (band) => band.held))),
  );

  let asLow = 1;
  for (let shuffle = 0; shuffle < shuffles; shuffle++) {
    const total = sumOf(bands, ({ scores, held }) => sumOfDraw(scores, held, random));
    if (total <= observed + ROUNDING) asLow++;
  }
  return asLow / (shuffles + 1);
}
