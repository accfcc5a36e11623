import { conversationIn, readItems } from "../../calibrate/files.ts";
import { orderOf, readGrades, reasonOf, requireOneJudge } from "../../calibrate/grades.ts";
import type { LabelTask } from "../../calibrate/queue.ts";
import { select } from "../../calibrate/select.ts";
import { cell, type GradeRow, type ItemRow, OUTPUT_COLUMNS, type Tables, textColumns } from "../../calibrate/tables.ts";
import type { Message } from "../../core/answer.ts";
import { type Kind, toLabel } from "../../scorers/judge/values.ts";
import { seededRandom, shuffled } from "../../stats/random.ts";
import { InputError } from "../../util/errors.ts";
import { asText, type Fields } from "../../util/values.ts";
import { cellValues } from "../../util/where.ts";
import type { LabellingFiles } from "./mod.ts";

/** Another tool's outputs as tasks, in a fixed random order, so that labelling may stop anywhere. */
export function tasksInFiles(files: LabellingFiles): LabelTask[] {
  const all: Tables = {
    labels: [],
    items: readItems(files.items),
    grades: files.verdicts ? readGrades(files.verdicts) : [],
  };
  const { items, grades } = (files.where ?? []).reduce(select, all);
  requireOneJudge(grades);
  requireDistinct(items);

  const has = (column: string) => items.some(({ fields }) => Object.hasOwn(fields, column));
  const isPair = OUTPUT_COLUMNS.pair.every(has);
  if (!isPair && !has("output")) {
    throw new InputError("no row has output, messages, or output_a and output_b, to label", items[0]?.place());
  }
  const kind = isPair ? "pairwise" : files.scale === "1-5" ? "scale" : "pass_fail";
  const columns = isPair ? OUTPUT_COLUMNS.pair : OUTPUT_COLUMNS.single;
  const judged = Map.groupBy(grades, ({ item_id }) => item_id);
  return shuffled(items, seededRandom(1)).map(({ item_id, fields }) => ({
    item_id,
    case_id: cell(fields, "case_id") || item_id,
    tags: cellValues(fields, "tags").filter(Boolean),
    kind,
    input: conversationIn(fields.messages) ?? fields.input ?? fields.question,
    context: fields.context,
    reference: fields.reference ?? fields.expected,
    expected_behavior: cell(fields, "expected_behavior"),
    criteria: files.criteria ?? {},
    ...textColumns(columns.map((name) => cell(fields, name))),
    transcripts: columns.map((name) => transcriptIn(fields, name)),
    sampling: "random",
    grades: (judged.get(item_id) ?? []).flatMap((grade) => shownGrade(grade, kind)),
  }));
}

function transcriptIn(fields: Fields, column: string): Message[] {
  const messages = conversationIn(column === "output" ? fields.transcript : undefined);
  return messages ?? [{ role: "assistant", content: asText(fields[column]) }];
}

function shownGrade(row: GradeRow, kind: Kind): LabelTask["grades"] {
  const { criterion, value } = row;
  const reason = `${orderOf(row) === "ba" ? "(shown B first) " : ""}${reasonOf(row)}`;
  return value ? [{ criterion, grade: toLabel(value.score, value.kind ?? kind), reason }] : [];
}

function requireDistinct(items: readonly ItemRow[]): void {
  const seen = new Set<string>();
  for (const { item_id, place } of items) {
    if (seen.has(item_id)) {
      throw new InputError(`${JSON.stringify(item_id)} occurs twice: give each output an item_id of its own`, place());
    }
    seen.add(item_id);
  }
}
