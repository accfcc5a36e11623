import { TIE } from "../../scorers/judge/values.ts";
import type { Confusion } from "../../stats/agreement/correction.ts";
import { cohensKappa } from "../../stats/agreement/kappa.ts";
import { type Interval, proportion } from "../../stats/estimate.ts";
import { isDecided, type LabelledItem } from "../join.ts";
import type { Scale } from "../scales.ts";

/** A judge against labels, as passes and fails. Of a pair, positive is output `a`. Null where nothing measures it. */
export interface Agreement {
  /** Items with both a label and a grade. */
  n: number;
  confusion: Confusion;
  /** Of the outputs that the labels pass, the share that the judge passes. */
  tpr: number | null;
  tpr_interval: Interval | null;
  /** Of the outputs that the labels fail, the share that the judge fails. */
  tnr: number | null;
  tnr_interval: Interval | null;
  kappa: number | null;
  kappa_interval: Interval | null;
  accuracy: number | null;
  accuracy_interval: Interval | null;
}

/** An item's label and grade, each as a pass or a fail. */
export interface Decision {
  item: LabelledItem;
  label: boolean;
  grade: boolean;
}

/** A pairwise judge that ties or contradicts itself is wrong. */
export function decisionsOf(items: readonly LabelledItem[], scale: Scale): Decision[] {
  const { kind, pass_from } = scale;
  if (pass_from === null) return [];
  return items.filter((item) => isDecided(item, kind)).map((item) => {
    const label = item.label >= pass_from.label;
    return { item, label, grade: isJudgedTie(item, scale) ? !label : item.grade! >= pass_from.grade };
  });
}

function isJudgedTie({ grade }: LabelledItem, { kind }: Scale): boolean {
  return kind === "pairwise" && grade === TIE;
}

export function agreementOf(items: readonly LabelledItem[], scale: Scale): Agreement {
  const decisions = decisionsOf(items, scale);
  const count = (label: boolean, grade: boolean) =>
    decisions.filter((one) => one.label === label && one.grade === grade).length;
  const tp = count(true, true), fn = count(true, false), fp = count(false, true), tn = count(false, false);
  const share = (hits: number, misses: number) => hits + misses > 0 ? proportion(hits, hits + misses) : null;
  const tpr = share(tp, fn), tnr = share(tn, fp), accuracy = share(tp + tn, fn + fp);
  // Counting a tie as the other choice would put a judge that only ties below chance.
  const kappa = cohensKappa<unknown>(
    decisions.map(({ item, label, grade }) => [label, isJudgedTie(item, scale) ? "tie" : grade]),
  );
  return {
    n: items.filter((item) => isDecided(item, scale.kind)).length,
    confusion: { tp, fn, fp, tn },
    tpr: tpr?.value ?? null,
    tpr_interval: tpr?.interval ?? null,
    tnr: tnr?.value ?? null,
    tnr_interval: tnr?.interval ?? null,
    kappa: kappa?.value ?? null,
    kappa_interval: kappa?.interval ?? null,
    accuracy: accuracy?.value ?? null,
    accuracy_interval: accuracy?.interval ?? null,
  };
}
