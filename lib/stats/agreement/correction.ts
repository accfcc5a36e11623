import { groupsOf } from "../../util/lists.ts";
import { type Estimate, type Interval, proportion, weightedSum } from "../estimate.ts";
import { sum } from "../moments.ts";
import { least, root } from "../search.ts";

/** A judge against labels. Positive is a pass. */
export interface Confusion {
  tp: number;
  fn: number;
  fp: number;
  tn: number;
}

/** The outputs that got one grade, or one combination of grades from several judges. */
export interface Stratum {
  outputs: number;
  labelled: number;
  /** Of the labelled outputs, those whose label is a pass. */
  passed: number;
}

/** A grade with fewer labels than this has too few for an estimate of its own. */
const FEWEST_LABELS = 3;

/**
 * Counts outputs by grade; a label may be a share of a pass. A grade with hardly any labels is pooled with the next
 * rarest.
 */
export function stratify(outputs: readonly { grade: unknown; label?: boolean | number | undefined }[]): Stratum[] {
  const strata = groupsOf(outputs, ({ grade }) => grade).map((group) => ({
    outputs: group.length,
    labelled: group.filter(({ label }) => label !== undefined).length,
    passed: sum(group.map(({ label = 0 }) => Number(label))),
  })).sort((a, b) => b.labelled - a.labelled);
  while (strata.length > 1 && strata.at(-1)!.labelled < FEWEST_LABELS) {
    const thin = strata.pop()!, next = strata.at(-1)!;
    for (const key of ["outputs", "labelled", "passed"] as const) next[key] += thin[key];
  }
  return strata;
}

/**
 * Prediction-powered inference: the rate at which labels would pass the system's outputs, from grades on many and
 * labels on a random few. Weighting each grade's labelled rate by how common that grade is equals PPI++ at its
 * best tuning, and a useless judge does no harm.
 *
 * The interval is Wilson's on the number of labels that would be as precise alone. For the `system` it covers the
 * sampling of labels and of outputs. For just these `outputs` only the unlabelled ones are uncertain.
 */
export function predictionPoweredRate(strata: readonly Stratum[], of: "system" | "outputs" = "system"): Estimate {
  const outputs = sum(strata.map((stratum) => stratum.outputs));
  const parts = strata.map((stratum) => ({
    share: stratum.outputs / outputs,
    rate: stratum.passed / stratum.labelled,
    // Half a label either way, so that 20 passes in 20 do not read as certainty.
    smoothed: (stratum.passed + 0.5) / (stratum.labelled + 1),
    weight: (of === "system" ? 1 : 1 - stratum.labelled / stratum.outputs) / (stratum.labelled + 1),
  }));
  const value = Math.min(1, sum(parts.map(({ share, rate }) => share * rate)));
  const fromLabels = sum(parts.map(({ share, smoothed, weight }) => share ** 2 * smoothed * (1 - smoothed) * weight));
  const fromOutputs = sum(parts.map(({ share, rate }) => share * (rate - value) ** 2)) / outputs;
  const centre = sum(parts.map(({ share, smoothed }) => share * smoothed));
  const variance = fromLabels + (of === "system" ? fromOutputs : 0);
  if (variance === 0) return { value, interval: [value, value] };
  const effectiveSize = centre * (1 - centre) / variance;
  return { value, interval: proportion(value * effectiveSize, effectiveSize).interval };
}

/**
 * The Rogan–Gladen correction, for labels that were not drawn from these outputs. The interval holds every true rate
 * under which a judge with this TPR and TNR could have shown `raw`, as Fieller's does.
 *
 * Null where the judge is not proven better than a coin, or where no true rate could give `raw`: the judge then errs
 * differently here than it did on the labels.
 */
export function errorCorrectedRate(raw: Estimate, { tp, fn, fp, tn }: Confusion): Estimate | null {
  if (tp + fn === 0 || fp + tn === 0) return null;
  const tpr = proportion(tp, tp + fn), fpr = proportion(fp, fp + tn);
  const informedness = weightedSum([[1, tpr], [-1, fpr]]);
  if (informedness.interval[0] <= 0) return null;
  const excess = (rate: number) => weightedSum([[rate, tpr], [1 - rate, fpr], [-1, raw]]).interval;
  if (excess(0)[0] > 0 || excess(1)[1] < 0) return null;
  const low = excess(0)[1] >= 0 ? 0 : root((rate) => excess(rate)[1], 0, 1);
  const high = excess(1)[0] <= 0 ? 1 : root((rate) => excess(rate)[0], 0, 1);
  const value = Math.max(0, Math.min(1, (raw.value - fpr.value) / informedness.value));
  return { value, interval: [low, high] };
}

/** The counts that `factor` times as many labels of the same kind would give. */
export function scaledConfusion({ tp, fn, fp, tn }: Confusion, factor: number): Confusion {
  return { tp: tp * factor, fn: fn * factor, fp: fp * factor, tn: tn * factor };
}

export function halfWidth([low, high]: Interval): number {
  return (high - low) / 2;
}

/**
 * How many labels to add to `labels` before `suffices` holds, if they turn out like those so far. It is given the
 * factor by which the counts grow. Null where not even `most` labels in all would do.
 */
export function moreLabelsUntil(suffices: (factor: number) => boolean, labels: number, most = 1e6): number | null {
  return least((more) => suffices(1 + more / labels), 0, Math.max(0, most - labels));
}
