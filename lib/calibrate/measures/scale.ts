import { kendallTau, pearson, spearman } from "../../stats/agreement/correlation.ts";
import { krippendorffAlpha } from "../../stats/agreement/reliability.ts";
import { type Interval, meanEstimate } from "../../stats/estimate.ts";
import type { LabelledItem } from "../join.ts";

/** A judge's ratings against the raters' mean. */
export interface ScaleAgreement {
  spearman: number | null;
  spearman_interval: Interval | null;
  kendall_tau_b: number | null;
  pearson: number | null;
  /** Krippendorff's alpha, interval level. Unlike a correlation it falls when the judge is steadily too kind. */
  alpha: number | null;
  /** Judge minus labels. */
  mean_difference: number | null;
  mean_difference_interval: Interval | null;
}

export function scaleAgreementOf(items: readonly LabelledItem[]): ScaleAgreement {
  const pairs = items.flatMap(({ label, grade }) => grade === null ? [] : [[label, grade] as const]);
  const rho = spearman(pairs);
  const difference = meanEstimate(pairs.map(([label, grade]) => grade - label));
  return {
    spearman: rho?.value ?? null,
    spearman_interval: rho?.interval ?? null,
    kendall_tau_b: kendallTau(pairs),
    pearson: pearson(pairs),
    alpha: krippendorffAlpha(pairs, "interval"),
    mean_difference: difference?.value ?? null,
    mean_difference_interval: difference?.interval ?? null,
  };
}
