import { caseIdIn, isJudged, type JudgeInput, judgeInputOf, judgeOf, labelsPath } from "../../scorers/judge/input.ts";
import { type Baseline, baselinePath, readBaseline } from "../../store/baseline.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError } from "../../util/errors.ts";
import { exists } from "../../util/files.ts";
import { labelTable, latestLabels } from "../labels.ts";
import { TooFewLabels } from "../outcomes.ts";
import { labellableInputs } from "../queue.ts";
import { cell, type GradeRow, gradeRows, type Table, textColumns, textsIn } from "../tables.ts";

export interface LabelSources {
  /** Where labelled outputs are looked up. Default: the suite's own, if it has one. */
  baseline?: Baseline | null;
  /** A file or its rows. Default: the suite's own. */
  labels?: string | readonly object[];
}

/** Labels of single outputs or of pairs, and what they are about. */
export interface LabelledInputs {
  labels: GradeRow[];
  inputs: JudgeInput[];
}

export interface SuiteLabels extends Record<"outputs" | "pairs", LabelledInputs> {
  baseline: Baseline | null;
}

/** A suite's labels with their outputs. Those of held-out cases are never found. */
export function readSuiteLabels(suite: Suite, sources: LabelSources): SuiteLabels {
  const { labels = labelsPath(suite), baseline = readBaseline(baselinePath(suite)) } = sources;
  const table = typeof labels === "string" && !exists(labels) ? { file: labels, rows: [] } : labelTable(labels);
  const { inputs, rows } = withInputs(suite, baseline, table);
  const given = rows.length === 0
    ? []
    : latestLabels(gradeRows({ ...table, rows }, ["label"])).filter(({ value }) => value);
  if (given.length === 0) {
    throw new TooFewLabels("there are no labels yet: give some with `errorbar label SUITE`", { file: table.file });
  }
  const [outputs, pairs] = [false, true].map((ofPairs): LabelledInputs => {
    const labels = given.filter(({ value }) => (value!.kind === "pairwise") === ofPairs);
    const found = [...new Set(labels.map(({ item_id }) => item_id))].flatMap((id) => inputs.get(id) ?? []);
    return { labels, inputs: found.filter(({ texts }) => texts.length > 1 === ofPairs) };
  }) as [LabelledInputs, LabelledInputs];
  if (outputs.inputs.length + pairs.inputs.length > 0) return { outputs, pairs, baseline };
  throw new InputError(
    "no label is about an output of this suite: each needs an item_id from the baseline, or a case_id and the output",
    { file: table.file },
  );
}

/** Finds each row's output, in the row itself or else in the baseline, and gives the row that output's id. */
function withInputs(suite: Suite, baseline: Baseline | null, table: Table) {
  const { rubric } = judgeOf(suite);
  const cases = new Map(suite.cases.filter((one) => !one.holdout && isJudged(rubric, one)).map((one) => [one.id, one]));
  const inBaseline = [false, true].flatMap((pairwise) => labellableInputs(suite, baseline, pairwise));
  const inputs = new Map(inBaseline.map(({ input }) => [input.id, input]));

  const rows = table.rows.map(({ value, line }) => {
    const case_id = cell(value, "case_id"), testCase = cases.get(case_id), texts = textsIn(value);
    const own = testCase && texts && judgeInputOf(suite, testCase, texts.map((output) => ({ output })));
    if (own) inputs.set(own.id, own);
    // An id of errorbar's is tied to the case's input at the time. Any other is the user's own numbering.
    const given = cell(value, "item_id");
    const item_id = (caseIdIn(given) ? given : own?.id) || given || (case_id && `${case_id} (row ${line})`);
    const found = inputs.get(item_id);
    return { value: { ...value, item_id, ...found && textColumns(found.texts) }, line };
  });
  return { inputs, rows };
}

export function onlyItems({ labels, inputs }: LabelledInputs, items: readonly { item_id: string }[]): LabelledInputs {
  const ids = new Set(items.map(({ item_id }) => item_id));
  return { labels: labels.filter(({ item_id }) => ids.has(item_id)), inputs: inputs.filter(({ id }) => ids.has(id)) };
}
