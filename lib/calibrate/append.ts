// Files that only ever grow by whole lines: labels, and looks at their test part.
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../util/errors.ts";
import { appendLine, exists, readText } from "../util/files.ts";
import { nearest } from "../util/folders.ts";
import { mapText } from "../util/json.ts";
import { isJsonLines } from "../util/rows.ts";
import { redactor } from "../util/secrets.ts";
import { validate } from "../util/validate.ts";
import { type Label, labelSchema } from "./labels.ts";

/** Adds one label to a JSONL file and has it on disk before returning. */
export function appendLabel(file: string, label: Label): void {
  if (!isJsonLines(file)) throw new InputError("labels are added only to a .jsonl file", { file });
  const { note, output, output_a, output_b, at = new Date().toISOString() } = label;
  // Ids and names stay as they are, or the label would no longer find its item.
  const texts = mapText({ note, output, output_a, output_b }, redactor());
  appendRow(file, validate(labelSchema, { ...label, ...texts, at }));
}

/** Adds a row to a JSONL file. In a git repository it also tells git to merge the file by keeping both sides. */
export function appendRow(file: string, row: object): void {
  appendLine(file, JSON.stringify(row));
  const folder = dirname(resolve(file)), attributes = join(folder, ".gitattributes");
  const rule = `${basename(file).replace(/[\s#!"*?[\\]/g, "?")} merge=union`;
  if (nearest(folder, [".git"]) && !(exists(attributes) && readText(attributes).split("\n").includes(rule))) {
    appendLine(attributes, rule);
  }
}
