import { mean, sum } from "simple-statistics";
import { initialSamples, type Run } from "../../core/run.ts";
import type { Sample } from "../../core/sample.ts";
import { folded } from "../../util/words.ts";

const MAX_LABELS = 100;

/** How well a run tells classes apart. */
export interface Classification {
  /** The names of the expected classes, in order. */
  labels: string[];
  /**
   * `confusion[i][j]` counts the cases of `labels[i]` that were given `labels[j]`. The last column counts outputs that
   * are no label. A case counts once, shared among its initial samples.
   */
  confusion: number[][];
  /** A label that was never given has a precision of 0, as in scikit-learn. */
  classes: { label: string; precision: number; recall: number; f1: number; cases: number }[];
  macro_f1: number;
}

/** Null unless the cases' `expected` are labels: 2 to 100 short texts, with two cases or more for each on average. */
export function classificationOf({ cases }: Pick<Run, "cases">): Classification | null {
  const labelled = cases.flatMap((one) => {
    const samples = initialSamples(one).filter((sample) => sample.passed !== null);
    return isLabel(one.expected) && samples.length > 0 ? [{ label: one.expected.trim(), samples }] : [];
  });
  const labels = [...new Set(labelled.map(({ label }) => label))].sort();
  if (labels.length < 2 || labels.length > Math.min(MAX_LABELS, labelled.length / 2)) return null;

  const confusion = labels.map(() => Array<number>(labels.length + 1).fill(0));
  for (const { label, samples } of labelled) {
    const row = confusion[labels.indexOf(label)]!;
    for (const sample of samples) row[columnOf(sample, label, labels)]! += 1 / samples.length;
  }
  const classes = labels.map((label, index) => {
    const right = confusion[index]![index]!;
    const [expected, given] = [sum(confusion[index]!), sum(confusion.map((row) => row[index]!))];
    const f1 = 2 * right / (expected + given);
    return { label, precision: given && right / given, recall: right / expected, f1, cases: Math.round(expected) };
  });
  return { labels, confusion, classes, macro_f1: mean(classes.map(({ f1 }) => f1)) };
}

function isLabel(expected: unknown): expected is string {
  return typeof expected === "string" && /^.{1,60}$/.test(expected.trim());
}

/** The checks decide whether another spelling of the expected label counts as it. */
function columnOf({ output, extracted = output, passed }: Sample, expected: string, labels: readonly string[]): number {
  const given = passed ? expected : extracted.trim();
  const index = labels.findIndex((label) => label === given || (label !== expected && folded(label) === folded(given)));
  return labels.includes(given) ? labels.indexOf(given) : index < 0 ? labels.length : index;
}
