import { extname } from "node:path";
// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { isNode, isSeq, parseDocument, stringify } from "yaml";
import { isJsonLines, isTable, toJsonLines } from "../../util/rows.ts";
import { columnName, findHeader, FORMULA } from "../../util/table.ts";
import type { Fields } from "../../util/values.ts";
import { type FieldMap, sourceName } from "../../suite/field_map.ts";

/** A file that holds cases: as its whole content, or as the list under a suite's `cases`. */
export interface Target {
  file: string;
  inSuite: boolean;
}

/** A file's text with more cases, written in the file's own manner. Nothing that was there is rewritten. */
export function withCases(text: string, target: Target, cases: readonly Fields[], fields: FieldMap): string {
  if (text.startsWith("\uFEFF")) return `\uFEFF${withCases(text.slice(1), target, cases, fields)}`;
  const { file, inSuite } = target;
  const extension = extname(file).toLowerCase();
  const ending = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const insert = (at: number, added: string) => text.slice(0, at) + added.replaceAll("\n", ending) + text.slice(at);
  if (isJsonLines(file)) {
    return insert(text.length, [lineBreak(text), ...toJsonLines(cases)].join(""));
  }
  if (isTable(file)) return withRows(text, cases, { file, ending, fields });
  if (extension === ".json" && !inSuite) {
    return insert(...flowItems(text, text.indexOf("["), text.lastIndexOf("]"), cases));
  }

  const document = parseDocument(extension === ".json" ? text.replaceAll("\t", " ") : text);
  const list = inSuite ? document.get("cases", true) : document.contents;
  // A list that is only an alias has no end to add to, which the caller finds on reading back.
  if (!isSeq(list) || !list.range) return text;
  const last = list.items.at(-1);
  const [start, end] = list.range;
  const lastEnd = isNode(last) ? last.range?.[1] : undefined;
  if (list.flow) return insert(...flowItems(text, start, lastEnd ?? end - 1, cases));

  const at = (lastEnd ?? end) - 1 + /^.*(\r\n?|\n|$)/.exec(text.slice((lastEnd ?? end) - 1))![0].length;
  const indent = indentAt(text, start);
  const isSpaced = text.slice(start, at).includes(`${ending}${ending}${indent}- `);
  const items = cases.map((one) =>
    (isSpaced ? "\n" : "") +
    stringify([one], { lineWidth: 0, aliasDuplicateObjects: false }).replace(/^(?=.)/gm, indent)
  );
  return insert(at, lineBreak(text.slice(0, at)) + items.join(""));
}

function lineBreak(before: string): string {
  return /^$|[\r\n]/.test(before.slice(-1)) ? "" : "\n";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset + 1))![0];
}

/** Where further items go in a list in brackets, and their text: on one line or on many, as the first item is. */
function flowItems(text: string, open: number, end: number, cases: readonly Fields[]): [at: number, items: string] {
  const at = text.slice(0, end).trimEnd().length;
  const inLine = cases.map((one) => JSON.stringify(one)).join(", ");
  if (at === open + 1) return [at, inLine];
  const [, indent, inner] = /^\[\s*?(?:\n([ \t]*))?\S(?:\r?\n([ \t]*))?/.exec(text.slice(open, open + 1000)) ?? [];
  if (indent === undefined) return [at, `, ${inLine}`];
  const items = cases.map((one) => `,\n${JSON.stringify(one, null, inner?.slice(indent.length))}`);
  return [at, items.join("").replaceAll("\n", `\n${indent}`)];
}

/** A table with more rows. A field that it has no column for gets one, empty in the earlier rows. */
function withRows(
  text: string,
  given: readonly Fields[],
  { file, ending, fields }: { file: string; ending: string; fields: FieldMap },
): string {
  const cases = given.map((one) => new Map(Object.entries(one).map(([key, value]) => [columnName(key), value])));
  const { delimiter, index: header, cells: headings } = findHeader(
    text.replace(/\r\n?/g, "\n"),
    ["id", "case_id", "input", ...Object.values(fields).map(sourceName).map(columnName)],
    file,
  );
  const rows: { cells: string[]; text: string }[] = [];
  let at = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: ending as "\n",
    step: ({ data, meta }) => rows.push({ cells: data, text: text.slice(at, at = meta.cursor) }),
  });
  const columns = headings.map((cell) => columnName(cell).replace(/^case_id$/, "id"));
  const added = [...new Set(cases.flatMap((one) => [...one.keys()]))].filter((key) => !columns.includes(key));
  const line = (cells: unknown[]) => Papa.unparse([cells], { delimiter, escapeFormulae: FORMULA });

  const widened = rows.map(({ cells, text }, index) => {
    if (added.length === 0 || index < header || text.trim() === "") return text;
    const empty = delimiter.repeat(Math.max(0, columns.length + added.length - cells.length));
    const end = text.endsWith(ending) ? text.length - ending.length : text.length;
    return text.slice(0, end) + (index === header ? delimiter + line(added) : empty) + text.slice(end);
  }).join("");
  // Where every row ends in a separator, a row without one would make the others look shifted.
  const last = rows.findLast((row, index) => index > header && row.cells.some((cell) => cell.trim() !== ""));
  const lines = cases.map((one) => {
    const cells = [...columns, ...added].map((key) => cellOf(key, one.get(key)));
    while (cells.length < (last?.cells.length ?? 0)) cells.push("");
    return line(cells) + ending;
  });
  return widened + (lineBreak(widened) && ending) + lines.join("");
}

function cellOf(column: string, value: unknown): unknown {
  if (column === "tags" && Array.isArray(value) && !/[,;|]/.test(value.join(""))) return value.join(", ");
  return typeof value === "object" ? JSON.stringify(value) : value;
}
