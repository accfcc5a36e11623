import { textLength } from "../../calibrate/items.ts";
import { type Sample, scoreValue } from "../../core/sample.ts";
import { fitLine, type Point } from "../../stats/agreement/regression.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { type Interval, meanEstimate, weightedSum } from "../../stats/estimate.ts";
import { mean } from "../../stats/moments.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import { type PairedCase, pairedValues } from "../paired_case.ts";

/** A change in the judge's score, set against the growth of the answers. */
export interface LengthControl {
  /** The candidate's typical length over the baseline's. */
  ratio: number;
  /** The change at equal length. Null where nothing tells length and quality apart. */
  controlled_change: number | null;
  controlled_interval: Interval | null;
  /** The judge's score gained, but no gain remains at equal length. */
  explains_gain: boolean;
}

/** Answers that are longer by less than this, in doublings, have not grown: about 10%. */
const GROWN = 0.14;
const FEWEST_UNGROWN = 5;

/** Each paired case's growth in doublings, and its change in score. */
export function growthAndChange(cases: readonly PairedCase[]): Point[] {
  const changesIn = (valueOf: (sample: Sample) => number) =>
    pairedValues(cases, (sample) => scoreValue(sample, "judge") === undefined ? undefined : valueOf(sample))
      .filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0)
      .map(({ baseline, candidate }) => mean([...candidate]) - mean([...baseline]));
  const growth = changesIn(({ output }) => Math.log2(textLength(output)));
  return changesIn((sample) => scoreValue(sample, "judge")!).map((y, index) => ({ x: growth[index]!, y }));
}

/**
 * Null unless the answers grew. `bias` is what calibration found a doubling to be worth to this judge, if anything.
 * It is needed where every answer grew, since a line through those cases says nothing of one that did not.
 */
export function controlForLength(
  points: readonly Point[],
  gained: boolean,
  bias: Estimate | null,
): LengthControl | null {
  const growth = points.length > 0 ? mean(points.map(({ x }) => x)) : 0;
  if (growth < GROWN) return null;
  const comparable = points.filter(({ x }) => x < GROWN).length >= FEWEST_UNGROWN;
  const change = meanEstimate(points.map(({ y }) => y));
  const byCalibration = bias && change && weightedSum([[1, change], [-growth, bias]]);
  const controlled = (comparable ? fitLine(points)?.intercept : null) ?? byCalibration;
  const gainRemains = controlled && change &&
    (controlled.interval[0] > ROUNDING || controlled.value > change.value / 2);
  return {
    ratio: 2 ** growth,
    controlled_change: controlled?.value ?? null,
    controlled_interval: controlled?.interval ?? null,
    explains_gain: !gainRemains && gained,
  };
}
