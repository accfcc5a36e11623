// Judges reduced to one outcome a labelled item, so that two of them can be compared item by item.
import { normalQuantile } from "../stats/distributions.ts";
import type { Interval } from "../stats/estimate.ts";
import { sumOf } from "../stats/moments.ts";
import { signFlipTest } from "../stats/paired.ts";
import { InputError } from "../util/errors.ts";
import { groupsOf } from "../util/lists.ts";
import type { Calibration } from "./calibration.ts";
import type { Part } from "./items.ts";
import { isTied } from "./join.ts";
import { decisionsOf } from "./measures/agreement.ts";
import { prepareItems } from "./prepare.ts";
import { alignScales, type PassMarks } from "./scales.ts";
import type { Tables } from "./tables.ts";

/** What a judge made of one labelled item. */
export interface ItemOutcome {
  item_id: string;
  case_id: string;
  part: Part;
  /** The raters' score, and whether it is a pass. */
  label: number;
  should_pass: boolean;
  /** The judge's score, and whether it is a pass. Null where it gave none, which counts as a mistake. */
  score: number | null;
  passed: boolean | null;
}

export interface Accuracy {
  tpr: number;
  tnr: number;
  /** The mean of the two, which a judge cannot raise by passing everything. */
  balanced_accuracy: number;
}

/** Two judges on the same labels. */
export interface AccuracyChange {
  n: number;
  before: Accuracy;
  after: Accuracy;
  /** Items that only the second judge gets right, and only the first. */
  fixed: number;
  broken: number;
  /** In balanced accuracy. */
  gain: number;
  gain_interval: Interval;
  /** One-sided sign-flip tests, in which the outputs of a case flip together. */
  p_better: number;
  p_worse: number;
}

/** The outcomes of one judge's grades. Items with tied labels have none. */
export function outcomesOf(tables: Tables, marks: PassMarks): ItemOutcome[] {
  const aligned = alignScales(tables, marks), { scale } = aligned;
  const passFrom = scale.pass_from?.label;
  if (passFrom === undefined) throw new InputError("the scale has no pass mark: set one with --pass-at");
  return prepareItems(aligned).labelled.filter((item) => !isTied(item, scale.kind)).map((item) => {
    const { item_id, case_id, part, label, grade: score } = item;
    const passed = decisionsOf([item], scale)[0]?.grade ?? null;
    return { item_id, case_id, part, label, should_pass: label >= passFrom, score, passed };
  });
}

/** The outcomes in one part of the labels, which must have both passes and fails. */
export function inPart(outcomes: readonly ItemOutcome[], part: Part): ItemOutcome[] {
  const chosen = outcomes.filter((outcome) => outcome.part === part);
  requireBothLabels(chosen, part);
  return chosen;
}

export function hasBothLabels(outcomes: readonly ItemOutcome[]): boolean {
  return new Set(outcomes.map(({ should_pass }) => should_pass)).size === 2;
}

/** Too few labels for the work that was asked for. A notebook shows it as a step still to do. */
export class TooFewLabels extends InputError {}

function requireBothLabels(outcomes: readonly ItemOutcome[], part: Part): void {
  if (hasBothLabels(outcomes)) return;
  throw new TooFewLabels(`the ${part} part of the labels needs both passes and fails: label more outputs`);
}

export function isCorrect({ passed, should_pass }: ItemOutcome): boolean {
  return passed === should_pass;
}

export function accuracyOf(outcomes: readonly ItemOutcome[]): Accuracy {
  const [tpr, tnr] = [true, false].map((label) => {
    const same = outcomes.filter(({ should_pass }) => should_pass === label);
    return same.filter(isCorrect).length / same.length;
  }) as [number, number];
  return { tpr, tnr, balanced_accuracy: (tpr + tnr) / 2 };
}

/** Compares two judges on the test part of the labels, on the items that both were asked about. */
export function compareOnTestPart(first: readonly ItemOutcome[], second: readonly ItemOutcome[]): AccuracyChange {
  const seconds = new Map(second.map((outcome) => [outcome.item_id, outcome]));
  const before = inPart(first.filter((one) => seconds.get(one.item_id)?.should_pass === one.should_pass), "test");
  const after = before.map(({ item_id }) => seconds.get(item_id)!);
  const passes = before.filter(({ should_pass }) => should_pass).length;

  const changes = before.map((one, index) => ({
    case_id: one.case_id,
    change: Number(isCorrect(after[index]!)) - Number(isCorrect(one)),
    weight: 0.5 / (one.should_pass ? passes : before.length - passes),
  }));
  const byCase = groupsOf(changes, ({ case_id }) => case_id)
    .map((same) => sumOf(same, ({ change, weight }) => change * weight));
  const gain = sumOf(byCase, (change) => change);
  const margin = normalQuantile(0.975) * Math.sqrt(sumOf(byCase, (change) => change ** 2));
  return {
    n: before.length,
    before: accuracyOf(before),
    after: accuracyOf(after),
    fixed: changes.filter(({ change }) => change > 0).length,
    broken: changes.filter(({ change }) => change < 0).length,
    gain,
    gain_interval: [Math.max(-1, gain - margin), Math.min(1, gain + margin)],
    p_better: signFlipTest(byCase),
    p_worse: signFlipTest(byCase.map((change) => -change)),
  };
}

const ALPHA = 0.05;

/** Each look at the test part is another chance of luck, so a gain must reach `ALPHA / looks`, as Bonferroni has it. */
export function directionOf({ p_better, p_worse }: AccuracyChange, looks: number): "better" | "worse" | "unclear" {
  return p_better <= ALPHA / looks ? "better" : p_worse <= ALPHA ? "worse" : "unclear";
}

/** One of two judges that are compared. Its trust rests on the test part of the labels. */
export interface ComparedJudge {
  name: string;
  trusted: boolean;
  measured: Calibration;
}

/** Two judges on the same test labels. */
export interface JudgePair<Judge extends ComparedJudge = ComparedJudge> {
  current: Judge;
  candidate: Judge;
  /** On single outputs, or on pairs where only those are labelled. */
  test: AccuracyChange;
  /** How many judges have been tried on the test part. */
  looks: number;
  direction: ReturnType<typeof directionOf>;
  /** Why the candidate may not replace the current judge. Null if it may. */
  refusal: "loses_trust" | "less_accurate" | "proven_worse" | null;
}
