// Labels out to a spreadsheet and back. A sheet never holds a stored label, so all that comes back is its rater's work.
import { type Label, type LabelOwner, latestLabels, raterKey, raterOf, sourceOf } from "../../calibrate/labels.ts";
import { labelFor, type LabelTask } from "../../calibrate/queue.ts";
import {
  cell,
  type GradeRow,
  gradeRows,
  idFinder,
  OUTPUT_COLUMNS,
  type Table,
  tableOf,
  textColumns,
  textsIn,
} from "../../calibrate/tables.ts";
import { readable } from "../../report/html/sample.ts";
import { caseIdIn } from "../../scorers/judge/input.ts";
import { type Kind, toLabel } from "../../scorers/judge/values.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError } from "../../util/errors.ts";
import { exists, writeWhole } from "../../util/files.ts";
import { digest } from "../../util/hash.ts";
import { mapText } from "../../util/json.ts";
import { redactor } from "../../util/secrets.ts";
import { toCsv } from "../../util/table.ts";
import { excerpt } from "../../util/untrusted_text.ts";
import { mapValues } from "../../util/values.ts";
import { type Assignment, assignmentOf, CHOICES } from "./assignment.ts";
import type { LabellingFiles, LabellingOptions, SheetOptions } from "./mod.ts";
import { StoredLabels } from "./stored.ts";

/** What a spreadsheet's labels did to those that were there. */
export interface ImportedLabels {
  added: number;
  changed: number;
  unchanged: number;
  /** The items, if any, whose rater gave another label on the page. That one was kept. */
  kept?: string[];
  /** The items, if any, whose output has changed since the export. Their labels were not taken. */
  outdated?: string[];
}

/** Excel spills a cell of over 32,767 characters into the rows below. */
const LONGEST_CELL = 32_000;
const TO_FILL_IN = ["label", "note"];

export function writeSheet(from: Suite | LabellingFiles, file: string, options: LabellingOptions): number {
  if (!/\.csv$/i.test(file)) throw new InputError("the spreadsheet is written as CSV: end its name in .csv", { file });
  const assignment = assignmentOf(from, options), { owner } = assignment;
  const stored = new StoredLabels(assignment.file);
  const tasks = assignment.tasks.filter((task) => !owner.rater || !stored.latest(task, owner)?.label);
  if (tasks.length === 0) throw new InputError(`${owner.rater} has labelled every output`);
  const rows = tasks.map((task) => sheetRow(task, owner, { identified: !("cases" in from) }));
  const allColumns = Object.keys(rows[0]!);
  if (exists(file) && holdsWork(tableOf(file), allColumns, (sheet) => planImport(from, sheet, options).isEmpty)) {
    throw new InputError("it holds what a new sheet would not: import it, or choose another name", { file });
  }
  const columns = allColumns.filter((name) => TO_FILL_IN.includes(name) || rows.some((row) => row[name]));
  writeWhole(file, toCsv(mapText(rows, redactor()), columns));
  return rows.length;
}

function sheetRow(task: LabelTask, { rater, source, criterion }: LabelOwner, { identified }: { identified: boolean }) {
  const { item_id, case_id, user_goal, input, output, output_a, output_b, expected_behavior, reference, context } =
    task;
  const row = {
    ...{ item_id, case_id, user_goal, input, output, output_a, output_b, label: "", note: "" },
    choices: CHOICES[task.kind].join(" / "),
    ...{ expected_behavior, reference },
    rubric: Object.entries(task.criteria).map((criterion) => criterion.join(": ")).join("\n"),
    ...{ context, rubric_context: task.rubric_context, rater, source, criterion },
    output_id: identified ? outputId(task) : "",
  };
  return mapValues(row, (value) => excerpt(readable(value), LONGEST_CELL));
}

/** Names an item and its text in a way that no spreadsheet reads as a number or a date. A suite's item ids do both. */
function outputId(task: LabelTask): string {
  return `o${digest([task.item_id, textsIn({ ...task })]).slice(0, 12)}`;
}

/** Whether a file is anything but an earlier export whose labels and notes are all stored. */
function holdsWork(old: Table, columns: readonly string[], isImported: (sheet: Table) => boolean): boolean {
  const isExport = old.rows.every(({ value }) =>
    "choices" in value && Object.keys(value).every((name) => columns.includes(name))
  );
  try {
    return !isExport || !isImported(old);
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

export function importSheet(from: Suite | LabellingFiles, file: string, options: SheetOptions): ImportedLabels {
  const { rows, stored, result, filled } = planImport(from, tableOf(file), options);
  if (filled === 0) throw new InputError("no row has anything in its label column", { file });
  for (const row of rows) stored.add(row);
  return result;
}

/** The rows that a sheet would add to the labels. Every row is checked before any is added. */
function planImport(from: Suite | LabellingFiles, sheet: Table, options: SheetOptions) {
  const isPairwise = sheet.rows.some(({ value }) => cell(value, "output_a") !== "");
  const assignment = assignmentOf(from, isPairwise ? { ...options, pairwise: true } : options);
  const stored = new StoredLabels(assignment.file), findTask = taskFinder(assignment.tasks);
  const filledIn = sheet.rows.filter(({ value }) => TO_FILL_IN.some((name) => cell(value, name) !== ""))
    .map(({ value, line }) => ({ value: { label: "", ...value }, line }));
  const cells = filledIn.length === 0 ? [] : gradeRows({ ...sheet, rows: filledIn }, ["label"]);
  const found = cells.map((row) => ({ row, task: findTask(row) }));
  // Refuses two rows that give one output different labels.
  latestLabels(found.map(({ row, task }) => ({ ...row, item_id: task?.item_id ?? row.item_id })));

  const rows: Label[] = [], result: ImportedLabels = { added: 0, changed: 0, unchanged: 0 };
  for (const { row, task } of found) {
    if (!task) {
      (result.outdated ??= []).push(row.item_id);
      continue;
    }
    const given = labelIn(row, task, assignment);
    const before = stored.latest(task, given);
    const effect = effectOf(given, {
      before,
      lastImported: stored.lastImported(task, given),
      replace: options.replace,
    });
    if (effect === "needs_rater") throw unnamedRater(row);
    if (effect === "kept") (result.kept ??= []).push(task.item_id);
    else if (given.label !== null) result[effect]++;
    if (effect !== "added" && effect !== "changed") continue;
    rows.push({
      ...given,
      label: given.label ?? before?.label ?? null,
      note: given.note ?? before?.note,
      imported: true,
    });
  }
  const isEmpty = rows.length === 0 && !result.kept && !result.outdated &&
    cells.every(({ value, fields }) => value || cell(fields, "label") === "");
  return { rows, stored, result, isEmpty, filled: cells.filter(({ value }) => value).length };
}

/**
 * A cell that was imported before changes nothing, so a correction made on the page since then stays. A rater's sheet
 * may correct what their sheets gave, but not what they gave on the page. Without a name, a second label on one output
 * may be another person's. `replace` says that the sheet's labels are the ones to keep.
 */
function effectOf(
  given: Label,
  { before, lastImported, replace }: { before?: Label; lastImported?: Label; replace?: boolean },
): "added" | "changed" | "unchanged" | "kept" | "needs_rater" {
  const matches = (row?: Label) =>
    row !== undefined && (given.label ?? row.label) === row.label && (given.note ?? row.note) === row.note;
  const change = before?.label ? "changed" : "added";
  if (replace) return matches(before) ? "unchanged" : change;
  if (matches(lastImported)) return "unchanged";
  if (!before?.label) return "added";
  if (!given.rater) return "needs_rater";
  if (matches(before)) return "unchanged";
  return before.imported || (given.label ?? before.label) === before.label ? change : "kept";
}

function unnamedRater({ item_id, place }: GradeRow): InputError {
  return new InputError(
    `${JSON.stringify(item_id)} has a label already, and neither has a rater's name. ` +
      "Add --rater NAME if this sheet is another person's, or --replace if it corrects your own labels",
    place(),
  );
}

/** Finds the task of a sheet's row. Undefined where another tool's output has changed since the export. */
function taskFinder(tasks: readonly LabelTask[]): (row: GradeRow) => LabelTask | undefined {
  const byOutputId = new Map(tasks.map((task) => [outputId(task), task]));
  const byId = new Map(tasks.map((task) => [task.item_id.normalize(), task])), findId = idFinder(byId.keys());
  const byCase = new Map(tasks.map((task) => [task.case_id, task]));
  return ({ item_id, fields, place }) => {
    if (cell(fields, "output_id")) return byOutputId.get(cell(fields, "output_id"));
    const task = byId.get(findId(item_id) ?? "");
    if (task) return task;
    // A baseline recorded since the export may lack the output. The label holds all the same, with the sheet's text.
    const ofSameCase = byCase.get(caseIdIn(item_id) ?? "");
    if (!ofSameCase) throw new InputError(`no output has the item_id ${JSON.stringify(item_id)}`, place());
    const columns = ofSameCase.kind === "pairwise" ? OUTPUT_COLUMNS.pair : OUTPUT_COLUMNS.single;
    const texts = columns.map((name) => cell(fields, name));
    return { ...ofSameCase, item_id, sampling: "chosen", ...textColumns(texts) };
  };
}

/** A row's label. Its own columns say whose it is, where it has them. */
function labelIn(row: GradeRow, task: LabelTask, { owner }: Assignment): Label {
  const rater = raterOf(row) || owner.rater;
  if (owner.rater && raterKey(rater) !== raterKey(owner.rater)) {
    throw new InputError(
      `its rater is ${rater}, not ${owner.rater}: change that column, or leave out --rater`,
      row.place(),
    );
  }
  return labelFor(task, {
    label: row.value && choiceIn(row, task.kind),
    criterion: row.criterion || owner.criterion,
    rater,
    source: cell(row.fields, "source") ? sourceOf(row) : owner.source,
    note: redactor()(cell(row.fields, "note")) || undefined,
  });
}

function choiceIn({ value, fields, place }: GradeRow, kind: Kind): Label["label"] {
  // A bare 0 or 1 has no kind of its own. It can be a grade or a rating, but it names neither side of a pair.
  const fits = value!.kind ? value!.kind === kind : kind !== "pairwise";
  const choice = CHOICES[kind].find((choice) => fits && choice === toLabel(value!.score, kind));
  if (choice !== undefined) return choice;
  throw new InputError(
    `the label is one of ${CHOICES[kind].join(", ")}, not ${JSON.stringify(cell(fields, "label"))}`,
    place(),
  );
}
