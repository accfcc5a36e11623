import { readDocument } from "../util/document.ts";
import { parseData } from "../util/exact_json.ts";
import { isJsonLines, isTable, jsonLines, readRows } from "../util/rows.ts";

/** Reads what another tool wrote: JSON, YAML, or JSON lines or a table as a list. */
export function readExport(file: string): unknown {
  if (isJsonLines(file)) return Array.from(jsonLines(file), (row) => row.value);
  if (isTable(file)) return readRows(file, ["id", "messages"]).map((row) => row.value);
  return readDocument(file, (text) => {
    // OpenTelemetry's file and console exporters write one object after another.
    const objects = text.split(/(?<=\})(?=\r?\n\{)/);
    return parseData(objects.length > 1 ? `[${objects.join()}]` : text);
  }).value;
}
