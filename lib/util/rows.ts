import { type Document, isDocumentFile, type ParseJson, parseJson, readDocument } from "./document.ts";
import { InputError } from "./errors.ts";
import { readLines } from "./files.ts";
import { valueAt } from "./json.ts";
import { type HeaderKeys, readSheet, readTable } from "./table.ts";
import { type Fields, fieldsOf, isRecord } from "./values.ts";

const CONFLICT_MARKER = /^(<{7}|\|{7}|={7}|>{7})/;

/** One record of a file. In a table every value is text, and empty cells are left out. */
export interface Row {
  value: Fields;
  readonly line: number | undefined;
}

/** A sheet of a workbook, or the key under which a JSON or YAML object holds its list, may follow a `#`. */
const WITH_PART = /^(.*\.(?:xlsx|json|ya?ml))#([^\\/]+)$/i;

/**
 * Reads records from JSONL, JSON, YAML, CSV, TSV or an Excel workbook.
 *
 * `keys` are the column names of which a table's header holds at least one; rows above the header are titles.
 * Reading may stop after `most` rows, so that a caller's limit is met before the memory is spent.
 */
export function readRows(path: string, keys: HeaderKeys, most = Infinity, parse?: ParseJson): Row[] {
  const [, file = path, part] = WITH_PART.exec(path) ?? [];

  if (isJsonLines(file)) return [...jsonLines(file, { parse }).take(most)];
  if (/\.xlsx$/i.test(file)) return readSheet(file, part, keys, most);
  if (isTable(file)) return readTable(file, keys, most);
  if (isDocumentFile(file)) return readList(readDocument(file, parse), file, part, keys ?? []);
  throw new InputError("cannot tell its format: save it as .jsonl, .json, .yaml, .csv, .tsv or .xlsx", { file });
}

/** The records of a document that is a list, or an object that holds one. */
function readList(document: Document, file: string, key: string | undefined, recordKeys: readonly string[]): Row[] {
  const path = Array.isArray(document.value) ? [] : [key ?? keyOfList(document.value, recordKeys, file)];
  const list = path[0] === undefined ? document.value : valueAt(document.value, path[0]);
  if (!Array.isArray(list)) throw new InputError(`it holds no list under "${key}"`, { file, line: 1 });
  return list.map((value: unknown, index): Row => {
    const lineOf = () => document.locate([...path, index]).line;
    if (!isRecord(value)) throw new InputError("expected an object", { file, line: lineOf() });
    return {
      value,
      get line() {
        return lineOf();
      },
    };
  });
}

function keyOfList(value: unknown, recordKeys: readonly string[], file: string): string {
  const fields = fieldsOf(value);
  const keys = Object.keys(fields).filter((key) => Array.isArray(fields[key]) && isRecord(fields[key][0]));
  // One record by itself may hold a list too, of messages or checks.
  const isOneRecord = recordKeys.some((key) => key !== "id" && key in fields);
  if (keys.length === 0 || isOneRecord) throw new InputError("expected a list of records", { file, line: 1 });
  if (keys.length === 1) return keys[0]!;
  throw new InputError(`it holds several lists (${keys.join(", ")}): add #${keys[0]} to the file's name`, { file });
}

/** Whether a file's values are all text, as a table's or a sheet's are. */
export function hasCells(file: string): boolean {
  return isTable(file) || /\.xlsx(#[^\\/]+)?$/i.test(file);
}

/** Whether a file has a JSON object on each line, by its name. */
export function isJsonLines(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file);
}

/** Whether a file is CSV or TSV, by its name. */
export function isTable(file: string): boolean {
  return /\.(csv|tsv|txt)$/i.test(file);
}

/** The objects of a JSONL file, one at a time. `keepBothSides` reads past the markers of a merge conflict. */
export function* jsonLines(
  file: string,
  { keepBothSides, parse }: { keepBothSides?: boolean; parse?: ParseJson } = {},
): Generator<Row> {
  let line = 0;
  for (const text of readLines(file)) {
    line++;
    const place = { file, line }, isMarker = CONFLICT_MARKER.test(text);
    if (text.trim() === "" || (keepBothSides && isMarker)) continue;
    if (isMarker) throw new InputError("a merge conflict is unresolved here: keep one side of the file whole", place);
    if (!/^\s*\{\s*\S/.test(text)) {
      throw new InputError("expected one JSON object on each line. A file that is one JSON value ends in .json", place);
    }
    const value = parseJson(text, place, parse) as Fields;
    yield { value, line };
  }
}

/** Records as the lines of a JSONL file. */
export function* toJsonLines(rows: Iterable<object>): Generator<string> {
  for (const row of rows) yield `${JSON.stringify(row)}\n`;
}
