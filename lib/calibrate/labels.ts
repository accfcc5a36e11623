import * as z from "zod";
import { toLabel } from "../scorers/judge/values.ts";
import { InputError, unknownName } from "../util/errors.ts";
import { exists } from "../util/files.ts";
import { groupsOf } from "../util/lists.ts";
import { isJsonLines, jsonLines } from "../util/rows.ts";
import { DAY_MS, timestamp } from "../util/value_schemas.ts";
import { folded } from "../util/words.ts";
import { cell, type GradeRow, gradeRows, type Table, tableOf, withItemIds } from "./tables.ts";

const SOURCES = ["human", "reference", "model"] as const;

export type Source = typeof SOURCES[number];

const SOURCE_SPELLINGS = new Map<string, Source>([
  ["", "human"],
  ["exact", "reference"],
  ["exact reference", "reference"],
  ["llm", "model"],
  ["model labelled", "model"],
  ["model labeled", "model"],
  ...SOURCES.map((source) => [source, source] as const),
]);

/** One label as errorbar writes it. Further columns are kept, and can select or slice. */
export const labelSchema = z.looseObject({
  item_id: z.string().min(1),
  /** Null withdraws this rater's earlier label. */
  label: z.union([z.enum(["pass", "fail", "a", "b", "tie"]), z.number(), z.null()]),
  /** Absent for a label on the output as a whole. */
  criterion: z.string().optional(),
  rater: z.string().optional(),
  /** Default: human. */
  source: z.enum(SOURCES).optional(),
  note: z.string().optional(),
  /** `random` where chance alone chose this item for labelling. */
  sampling: z.enum(["random", "chosen"]).optional(),
  /** It decides an output on which the raters were evenly split. Their own labels stay. */
  settles: z.boolean().optional(),
  /** It came from a spreadsheet, and not from the page. */
  imported: z.boolean().optional(),
  /** When it was given. A row with a time replaces the rater's earlier ones. */
  at: z.string().optional(),
  /** With the text, a label stays usable after the baseline that it came from is gone. */
  case_id: z.string().optional(),
  output: z.string().optional(),
  output_a: z.string().optional(),
  output_b: z.string().optional(),
});

export type Label = z.output<typeof labelSchema>;

/** Whose a label is, and on what. */
export type LabelOwner = Pick<Label, "rater" | "source" | "criterion" | "settles">;

/** The rows of a labels file. Labels are only ever added, so both sides of a merge conflict count. */
export function labelTable(source: string | readonly object[]): Table {
  if (typeof source !== "string" || !isJsonLines(source)) return tableOf(source, "labels");
  return { file: source, rows: [...jsonLines(source, { keepBothSides: true })] };
}

/** Every row of a labels file, oldest first. A file that is not there yet has none. */
export function labelHistory(file: string): GradeRow[] {
  const table = exists(file) ? labelTable(file) : undefined;
  return table?.rows.some(({ value }) => "label" in value) ? gradeRows(withItemIds(table), ["label"]) : [];
}

/** The labels in a file, after corrections and withdrawals. A file that is not there yet has none. */
export function readLabels(file: string): Label[] {
  const labels = latestLabels(labelHistory(file)).filter(({ value }) => value);
  const hasRatings = labels.some(({ value }) => value!.kind === "scale");
  // A bare 1 is a pass, unless it is among ratings or errorbar wrote it: errorbar writes a pass as "pass".
  const bareKind = ({ fields }: GradeRow) => hasRatings || (fields.at && fields.label === 1) ? "scale" : "pass_fail";
  return labels.map((label) => ({
    ...label.fields,
    item_id: label.item_id,
    label: toLabel(label.value!.score, label.value!.kind ?? bareKind(label)) as Label["label"],
    source: sourceOf(label),
  }));
}

/** Each rater's latest row on each item and criterion. A withdrawal is a row without a value. */
export function latestLabels(rows: readonly GradeRow[]): GradeRow[] {
  return groupsOf(rows, (row) => labelKey(row.item_id, ownerOf(row))).map((same) =>
    same.reduce((earlier, later) => {
      if (isBefore(later, earlier)) return earlier;
      if (cell(later.fields, "at") || !earlier.value) return later;
      if (!later.value || later.value.score === earlier.value.score) return earlier;
      throw new InputError(
        `${JSON.stringify(later.item_id)} has another label in row ${earlier.place().line}: ` +
          "remove one, or add a rater column if two people gave them",
        later.place(),
      );
    })
  );
}

/** Of one item's labels, those that count. Where a person has labelled it, a reference's label does not. */
export function withoutOutranked(labels: readonly GradeRow[]): GradeRow[] {
  const byPeople = labels.filter((label) => sourceOf(label) === "human");
  const overlaps = (one: GradeRow, other: GradeRow) =>
    one.criterion === other.criterion || one.criterion === "" || other.criterion === "";
  return labels.filter((label) => sourceOf(label) !== "reference" || !byPeople.some((own) => overlaps(own, label)));
}

/** What a later label must share with an earlier one to replace it. */
export function labelKey(itemId: string, { rater, source, criterion, settles }: LabelOwner): string {
  // A tie has one settlement, whoever gives it.
  return [itemId.normalize(), settles ? "\0settles" : raterKey(rater), source ?? "human", criterion ?? ""].join("\0");
}

/** "Ann" and "ann" are one rater. */
export function raterKey(rater: string | undefined): string {
  return folded(`${rater ?? ""}`);
}

export function ownerOf(row: GradeRow): LabelOwner {
  return { rater: raterOf(row), source: sourceOf(row), criterion: row.criterion, settles: isSettlement(row) };
}

export function raterOf({ fields }: GradeRow): string {
  return cell(fields, "rater") || cell(fields, "annotator") || cell(fields, "labeller") || cell(fields, "labeler");
}

export function sourceOf({ fields, place }: GradeRow): Source {
  const written = cell(fields, "source");
  const source = SOURCE_SPELLINGS.get(written.toLowerCase().replace(/[_-]/g, " "));
  if (source) return source;
  throw new InputError(`source says who gave the label: ${unknownName("source", written, SOURCES)}`, place());
}

export function isSettlement({ fields }: GradeRow): boolean {
  return cell(fields, "settles").toLowerCase() === "true";
}

/** Whether chance alone chose the item for labelling. */
export function isRandom({ fields }: GradeRow): boolean {
  return cell(fields, "sampling").toLowerCase() === "random";
}

/** A date with no time may mean any hour of its day. */
function isBefore(one: GradeRow, other: GradeRow): boolean {
  const [time = NaN, otherTime = NaN] = [one, other].map(({ fields }) => timestamp.safeParse(fields.at).data);
  return time + (time % DAY_MS === 0 ? DAY_MS - 1 : 0) < otherTime;
}
