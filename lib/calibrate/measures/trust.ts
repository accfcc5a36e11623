import { moreLabelsUntil } from "../../stats/agreement/correction.ts";
import { wilsonInterval } from "../../stats/binomial.ts";
import { clusteredProportion } from "../../stats/estimate.ts";
import { groupsOf } from "../../util/lists.ts";
import type { Decision } from "./agreement.ts";

/** Whether a judge may affect a verdict, and if not, why. */
export interface Trust {
  threshold: number;
  /** The labels that it rests on: `test` once a rubric has been tuned on the others. */
  part: "all" | "test";
  /** Lower 95% bounds, which allow for several outputs of one case. */
  tpr_low: number | null;
  tnr_low: number | null;
  /** Empty for a trusted judge. */
  reasons: string[];
  /** Further labels like these that would earn trust. Null where the judge itself falls short, or nothing tells. */
  more_labels: number | null;
}

export function trustOf(all: readonly Decision[], threshold: number, part: Trust["part"]): Trust {
  const decisions = all.filter(({ item }) => part === "all" || item.part === part);
  const sides = [{ name: "TPR", label: true }, { name: "TNR", label: false }].map(({ name, label }) => {
    const cases = groupsOf(decisions.filter((one) => one.label === label), ({ item }) => item.case_id);
    const rate = cases.length > 0
      ? clusteredProportion(cases.map((same) => same.map((one) => one.grade === label)))
      : null;
    return { name, label, rate, low: rate?.interval[0] ?? null };
  });
  const suffices = (factor: number) =>
    sides.every(({ rate }) => {
      const trials = (rate?.effective ?? 0) * factor;
      return rate !== null && wilsonInterval(rate.value * trials, trials)[0] >= threshold;
    });
  const reasons = sides.filter(({ low }) => low === null || low < threshold).map(({ name, label, low }) =>
    low === null
      ? `${name} is unknown: no ${part === "test" ? "test " : ""}label is ${label ? "positive" : "negative"}`
      : `the lower bound of ${name} is ${(Math.floor(low * 1000) / 1000).toFixed(3)}, under ${threshold}`
  );
  return {
    threshold,
    part,
    tpr_low: sides[0]!.low,
    tnr_low: sides[1]!.low,
    reasons,
    more_labels: decisions.length > 0 ? moreLabelsUntil(suffices, all.length) : null,
  };
}
