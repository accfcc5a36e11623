import { variance } from "simple-statistics";
import { type Kind, TIE } from "../../scorers/judge/values.ts";
import { spearman } from "../../stats/agreement/correlation.ts";
import { slopeWithin } from "../../stats/agreement/regression.ts";
import type { Interval } from "../../stats/estimate.ts";
import { mean, sumOf } from "../../stats/moments.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import { groupsOf } from "../../util/lists.ts";
import type { LabelledItem } from "../join.ts";

/** How far a judge favours length beyond what the labels do. */
export interface LengthBias {
  /** What doubling an output's length adds to the judge's score, among outputs with the same label. */
  per_doubling: number;
  per_doubling_interval: Interval;
  /**
   * The same effect over a ratio of lengths that these outputs span, at most 2. A doubling may lie far outside them.
   */
  observed: { ratio: number; effect: number; interval: Interval };
  /** The interval leaves out zero. */
  flagged: boolean;
  /** Rank correlations with length. */
  judge_spearman: number | null;
  label_spearman: number | null;
  /** Of pairs, how often the longer output was chosen. */
  judge_longer_rate: number | null;
  label_longer_rate: number | null;
  /** Mean scores in up to five equal groups, from the shortest outputs to the longest. */
  bins: { length: number; n: number; judge: number; label: number }[];
}

const BINS = 5;

/** Null where lengths are unknown or all alike. */
export function lengthBiasOf(items: readonly LabelledItem[], kind: Kind): LengthBias | null {
  const sized = items.flatMap((item) => item.length === null ? [] : [{ ...item, length: item.length }]);
  const scored = sized.flatMap(({ grade, label, length }) => grade === null ? [] : [{ grade, label, length }]);
  const groups = groupsOf(scored, ({ label }) => label)
    .map((same) => same.map((one) => ({ x: Math.log2(one.length), y: one.grade })));
  const slope = slopeWithin(groups);
  if (!slope) return null;
  // Over two standard deviations of length, a fitted line cannot move further than the scores themselves range.
  const squares = sumOf(groups, (points) => points.length * variance(points.map(({ x }) => x)));
  const doublings = Math.min(1, 2 * Math.sqrt(squares / scored.length));
  const limit = kind === "scale" ? Infinity : 1;
  const effect = (perDoubling: number) => Math.max(-limit, Math.min(limit, perDoubling * doublings));
  const longerRate = (choices: (item: LabelledItem) => (number | null)[]) => {
    const longer = sized.filter(({ length }) => kind === "pairwise" && length !== 1).flatMap((item) =>
      choices(item).filter((choice) => choice !== null && choice !== TIE)
        .map((choice) => Number(choice === Number(item.length > 1)))
    );
    return longer.length > 0 ? mean(longer) : null;
  };
  const ranked = scored.toSorted((a, b) => a.length - b.length);
  const bins = Map.groupBy(ranked, (_, rank) => Math.floor(rank * BINS / ranked.length));
  return {
    per_doubling: slope.value,
    per_doubling_interval: slope.interval,
    observed: { ratio: 2 ** doublings, effect: effect(slope.value), interval: slope.interval.map(effect) as Interval },
    flagged: slope.interval[0] > ROUNDING || slope.interval[1] < -ROUNDING,
    judge_spearman: spearman(scored.map(({ length, grade }) => [length, grade]))?.value ?? null,
    label_spearman: spearman(scored.map(({ length, label }) => [length, label]))?.value ?? null,
    judge_longer_rate: longerRate(({ orders }) => [...orders.values()]),
    label_longer_rate: longerRate(({ label }) => [label]),
    bins: [...bins.values()].map((bin) => ({
      length: bin[bin.length >> 1]!.length,
      n: bin.length,
      judge: mean(bin.map(({ grade }) => grade)),
      label: mean(bin.map(({ label }) => label)),
    })),
  };
}
