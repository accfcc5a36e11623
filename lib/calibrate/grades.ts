import { TIE } from "../scorers/judge/values.ts";
import { InputError } from "../util/errors.ts";
import { groupsOf } from "../util/lists.ts";
import { keysOf } from "../util/values.ts";
import { cell, type GradeRow, gradeRows, tableOf } from "./tables.ts";

const REPEAT_COLUMNS = ["sample", "repeat", "run", "trial", "attempt", "epoch"];
const REASON_COLUMNS = ["reason", "reply", "explanation", "reasoning"];
/** Columns that name the judge wherever they appear. */
const JUDGE_COLUMNS = ["judge", "judge_model", "judge_prompt", "prompt_version", "rubric_version"];
/** Columns that may describe the item instead, and name the judge only where one item has several values. */
const MAYBE_JUDGE_COLUMNS = ["prompt", "model", "rubric"];
const CHOICES_SHOWN = 12;

/** Files and the public options call a grade `verdict`, as the judge's reply does. */
export function readGrades(source: string | readonly object[], name = "verdicts"): GradeRow[] {
  return gradeRows(tableOf(source, name), ["verdict", "score"]);
}

/** Which output a pairwise judge saw first. */
export function orderOf({ fields, place }: GradeRow): "ab" | "ba" | "" {
  const order = cell(fields, "order").toLowerCase();
  if (order === "ab" || order === "ba" || order === "") return order;
  throw new InputError(`order is ab where output a was shown first, or ba, not ${JSON.stringify(order)}`, place());
}

/** What tells a retest from the judge's first try. */
export function repeatOf({ fields }: GradeRow): string {
  return REPEAT_COLUMNS.map((column) => cell(fields, column)).join("");
}

export function reasonOf({ fields }: GradeRow): string {
  return REASON_COLUMNS.map((column) => cell(fields, column)).find(Boolean) ?? "";
}

/** Whether these are scores of each output of a pair alone, rather than choices between the two. */
export function ratesEachSide(grades: readonly GradeRow[]): boolean {
  return grades.every(({ fields }) => /^[ab]$/i.test(cell(fields, "output")));
}

/** Turns scores of each output alone into choices: the higher score wins. */
export function choicesFromRatings(grades: readonly GradeRow[]): GradeRow[] {
  return groupsOf(grades, (one) => [one.item_id, one.criterion, repeatOf(one)].join("\0")).map((sides) => {
    const [a, b] = ["a", "b"].map((side) => sides.find((one) => cell(one.fields, "output").toLowerCase() === side));
    const value = a?.value && b?.value ? TIE + Math.sign(a.value.score - b.value.score) / 2 : null;
    const fields = { ...sides[0]!.fields, reason: `a scored ${a?.value?.score} and b ${b?.value?.score}` };
    return { ...sides[0]!, fields, value: value === null ? null : { score: value, kind: "pairwise" } };
  });
}

/** Refuses grades of several judges or prompts, whose pooled figures would describe none of them. */
export function requireOneJudge(grades: readonly GradeRow[]): void {
  const sideColumn = ratesEachSide(grades) ? "output" : "order";
  const keyOf = (one: GradeRow) => [one.item_id, one.criterion, cell(one.fields, sideColumn), repeatOf(one)].join("\0");
  const doubled = groupsOf(grades, keyOf).filter((rows) => rows.length > 1);
  const choices = (column: string, rows = grades) => [...new Set(rows.map(({ fields }) => cell(fields, column)))];
  const differs = (column: string, groups = doubled) => groups.some((rows) => choices(column, rows).length > 1);
  const conflict = doubled.find((rows) => rows.some(({ value }) => value?.score !== rows[0]!.value?.score));

  let columns = [
    ...JUDGE_COLUMNS.filter((column) => choices(column).length > 1),
    ...MAYBE_JUDGE_COLUMNS.filter((column) => differs(column)),
  ];
  if (columns.length === 0 && conflict) {
    columns = keysOf(conflict.map(({ fields }) => fields))
      .filter((column) => !["verdict", "score", ...REASON_COLUMNS].includes(column))
      .filter((column) => differs(column, [conflict]) && choices(column).length <= CHOICES_SHOWN);
  }
  if (columns.length > 0) {
    const lines = columns.map((column) => `\n  ${flagFor(column)}${listed(choices(column))}`);
    const { file } = grades[0]!.place();
    throw new InputError(`it holds more than one judge or prompt. Choose with:${lines.join("")}`, { file: file! });
  }
  if (!conflict) return;
  const other = conflict.find(({ value }) => value?.score !== conflict[0]!.value?.score)!;
  throw new InputError(
    `${JSON.stringify(other.item_id)} has another grade in row ${conflict[0]!.place().line}: ` +
      "remove one, or number them in a sample column if the judge was asked twice",
    other.place(),
  );
}

function flagFor(column: string): string {
  return column === "judge" || column === "prompt" ? `--${column} ` : `--where ${column}=`;
}

function listed(choices: readonly string[]): string {
  const shown = choices.slice(0, CHOICES_SHOWN).map((choice) => JSON.stringify(choice.slice(0, 60)));
  return [...shown, ...(choices.length > CHOICES_SHOWN ? ["…"] : [])].join(" | ");
}
