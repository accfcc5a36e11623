import { parseValue, type Value } from "../scorers/judge/values.ts";
import { InputError, nearestName, type Place } from "../util/errors.ts";
import { digest } from "../util/hash.ts";
import { readRows, type Row } from "../util/rows.ts";
import { type Fields, keysOf } from "../util/values.ts";

/** Rows of labels, grades or items, from a file or from code. */
export interface Table {
  /** The file, or what to call rows that have none. */
  file: string;
  rows: readonly Row[];
}

/** A row with the id of the item that it is about. */
export interface ItemRow {
  item_id: string;
  fields: Fields;
  place: () => Place;
}

/** A label or a grade. */
export interface GradeRow extends ItemRow {
  /** Empty where it is of the output as a whole. */
  criterion: string;
  value: Value | null;
}

/** Everything that a calibration reads. Items only add columns, such as text, length and tags. */
export interface Tables {
  labels: readonly GradeRow[];
  grades: readonly GradeRow[];
  items: readonly ItemRow[];
}

const ID_COLUMNS = ["item_id", "id", "case_id"];

/** The table in a file, or of some rows, which errors then call by `name`. */
export function tableOf(source: string | readonly object[], name = "the rows"): Table {
  if (typeof source === "string") return { file: source, rows: readRows(source, ID_COLUMNS) };
  return { file: name, rows: source.map((value, index) => ({ value: value as Fields, line: index + 1 })) };
}

/** A cell as trimmed text. A missing one is empty. */
export function cell(fields: Fields, column: string): string {
  const value = Object.hasOwn(fields, column) ? fields[column] ?? "" : "";
  return (typeof value === "object" ? JSON.stringify(value) : String(value)).trim();
}

/** The columns that hold an item's output, or its pair of outputs. */
export const OUTPUT_COLUMNS = { single: ["output"], pair: ["output_a", "output_b"] };

/** The output, or the pair of outputs, whose text a row holds. */
export function textsIn(fields: Fields): string[] | undefined {
  const { pair, single } = OUTPUT_COLUMNS;
  const columns = [pair, single].find((names) => names.every((name) => fields[name] !== undefined));
  return columns?.map((name) => cell(fields, name));
}

export function textColumns(
  [first, second]: readonly string[],
): { output?: string; output_a?: string; output_b?: string } {
  return second === undefined ? { output: first } : { output_a: first, output_b: second };
}

/** Whether two rows hold the text of different outputs. Spacing and blanked secrets make no difference. */
export function textsDiffer(one: Fields, other: Fields, redact: (text: string) => string): boolean {
  const [texts, otherTexts] = [textsIn(one), textsIn(other)];
  if (!texts || texts.length !== otherTexts?.length) return false;
  const compared = (text: string) => redact(text).replace(/\s+/g, " ");
  return texts.some((text, index) => text !== otherTexts[index] && compared(text) !== compared(otherTexts[index]!));
}

/** Gives an id to rows that have only a `case_id`. Where a case has several outputs, their text tells them apart. */
export function withItemIds({ file, rows }: Table): Table {
  const lacksId = ({ value }: Row) => !("item_id" in value || "id" in value) && cell(value, "case_id") !== "";
  const ids = new Map<Row, string>();
  for (const [id, same] of Map.groupBy(rows.filter(lacksId), ({ value }) => cell(value, "case_id"))) {
    const digests = same.map(({ value }) => digest(textsIn(value)));
    const isOneOutput = new Set(digests).size === 1;
    same.forEach((row, index) => ids.set(row, isOneOutput ? id : `${id}#${digests[index]}`));
  }
  const named = (row: Row) => ({ value: { ...row.value, item_id: ids.get(row) }, line: row.line });
  return { file, rows: rows.map((row) => ids.has(row) ? named(row) : row) };
}

/** Finds the known id that an id stands for, even where a spreadsheet has saved `001` as `1`. */
export function idFinder(known: Iterable<string>): (id: string) => string | undefined {
  const ids = new Set(known), isNumber = (id: string) => /^\d{1,15}(\.\d+)?$/.test(id);
  const byNumber = Map.groupBy([...ids].filter(isNumber), Number);
  return (id) => {
    if (ids.has(id)) return id;
    const equal = isNumber(id) ? byNumber.get(Number(id)) : undefined;
    return equal?.length === 1 ? equal[0] : undefined;
  };
}

export function itemRows(table: Table): ItemRow[] {
  const column = findColumn(table, ID_COLUMNS);
  return table.rows.map((row) => {
    const place = () => ({ file: table.file, line: row.line });
    const item_id = cell(row.value, column).normalize();
    if (item_id === "") throw new InputError(`${column} is missing`, place());
    return { item_id, fields: row.value, place };
  });
}

/** Reads each row's label or grade from the first of `columns` that the table has. */
export function gradeRows(table: Table, columns: readonly string[]): GradeRow[] {
  const entries = itemRows(table);
  const column = findColumn(table, columns);
  return entries.map(({ item_id, fields, place }) => {
    const value = parseValue(fields[column]);
    if (value !== undefined) return { item_id, fields, place, criterion: cell(fields, "criterion"), value };
    throw new InputError(
      `cannot read the ${column} ${JSON.stringify(cell(fields, column).slice(0, 40))}: ` +
        "expected pass or fail, yes or no, true or false, a number, or a, b or tie",
      place(),
    );
  });
}

// One column serves the whole table, or an empty cell would be read from its neighbour.
function findColumn({ file, rows }: Table, names: readonly string[]): string {
  if (rows.length === 0) throw new InputError("it has no rows", { file });
  const found = names.find((name) => rows.some(({ value }) => Object.hasOwn(value, name)));
  if (found) return found;
  const columns = keysOf(rows.map(({ value }) => value));
  const nearest = nearestName(names[0]!, columns);
  const hint = nearest ? `rename "${nearest}"` : `they have ${columns.slice(0, 12).join(", ")}`;
  throw new InputError(`no row has ${names.join(" or ")}: ${hint}`, { file, line: rows[0]!.line });
}
