import {
  type Confusion,
  errorCorrectedRate,
  halfWidth,
  moreLabelsUntil,
  predictionPoweredRate,
  scaledConfusion,
  stratify,
} from "../../stats/agreement/correction.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { clusteredProportion, type Interval } from "../../stats/estimate.ts";
import { sum } from "../../stats/moments.ts";
import { groupsOf } from "../../util/lists.ts";

/** The rate at which the labellers would pass a system's outputs. */
export interface CorrectedRate {
  /** `ppi` where the labels are a random sample of these outputs, otherwise `tpr_tnr`. */
  method: "ppi" | "tpr_tnr";
  outputs: number;
  labels: number;
  /** The judge's own rate. Its interval covers sampling alone. */
  raw: number;
  raw_interval: Interval;
  rate: number;
  /** Covers the judge's errors and the sampling of labels and outputs. */
  interval: Interval;
  /** With `ppi`, the narrower interval for the rate of exactly these outputs. */
  outputs_interval: Interval | null;
  /** The half-width that is wanted, and the further labels that would give it. Null where no number would. */
  precision: number;
  more_labels: number | null;
}

export interface JudgedOutput {
  case_id: string;
  grade: boolean;
  /** A half where the raters are evenly split. */
  label?: boolean | 0.5 | undefined;
}

const DEFAULT_PRECISION = 0.05;

/** Corrects the judge's rate with labels on a random sample of the same outputs. */
export function rateFromSample(outputs: readonly JudgedOutput[], precision = DEFAULT_PRECISION): CorrectedRate | null {
  const strata = stratify(outputs);
  const labels = sum(strata.map(({ labelled }) => labelled));
  if (labels === 0) return null;
  const raw = rawRate(outputs);
  const estimate = (factor: number) =>
    predictionPoweredRate(
      strata.map(({ outputs, labelled, passed }) => ({
        outputs,
        labelled: labelled * factor,
        passed: passed * factor,
      })),
    );
  const rate = correctedRateOf(estimate, { method: "ppi", outputs: outputs.length, labels, raw, precision })!;
  return { ...rate, outputs_interval: predictionPoweredRate(strata, "outputs").interval };
}

/** Corrects the judge's rate by the errors that it made on other outputs. Null where those cannot be relied on. */
export function rateFromErrors(
  outputs: readonly JudgedOutput[],
  confusion: Confusion,
  precision = DEFAULT_PRECISION,
): CorrectedRate | null {
  if (outputs.length === 0) return null;
  const raw = rawRate(outputs);
  const estimate = (factor: number) => errorCorrectedRate(raw, scaledConfusion(confusion, factor));
  const labels = sum(Object.values(confusion));
  return correctedRateOf(estimate, { method: "tpr_tnr", outputs: outputs.length, labels, raw, precision });
}

function rawRate(outputs: readonly JudgedOutput[]): Estimate {
  const cases = groupsOf(outputs, ({ case_id }) => case_id);
  return clusteredProportion(cases.map((same) => same.map(({ grade }) => grade)));
}

function correctedRateOf(
  estimate: (factor: number) => Estimate | null,
  { raw, ...facts }: Pick<CorrectedRate, "method" | "outputs" | "labels" | "precision"> & { raw: Estimate },
): CorrectedRate | null {
  const now = estimate(1);
  if (!now) return null;
  const precise = (factor: number) => halfWidth(estimate(factor)?.interval ?? [0, 1]) <= facts.precision;
  return {
    ...facts,
    raw: raw.value,
    raw_interval: raw.interval,
    rate: now.value,
    interval: now.interval,
    outputs_interval: null,
    more_labels: moreLabelsUntil(precise, facts.labels, facts.method === "ppi" ? facts.outputs : undefined),
  };
}
