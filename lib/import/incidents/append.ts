import { chmodSync, statSync } from "node:fs";
import { dirname, extname, join, relative, resolve } from "node:path";
import process from "node:process";
import { type Case, caseSchema } from "../../core/case.ts";
import { gradersFor } from "../../scorers/checks/grading.ts";
import { readCases } from "../../suite/case_files.ts";
import { type FieldMap, sourceName } from "../../suite/field_map.ts";
import { readLayers } from "../../suite/layers.ts";
import { buildSuite, type Suite } from "../../suite/suite.ts";
import { readDocument } from "../../util/document.ts";
import { InputError } from "../../util/errors.ts";
import { isFile, readBytes, temporaryFolder, writeWhole } from "../../util/files.ts";
import { canonical } from "../../util/hash.ts";
import { SCRIPT } from "../../util/module.ts";
import { isTable } from "../../util/rows.ts";
import { IS_WINDOWS } from "../../util/runtime/deno.ts";
import { validate } from "../../util/validate.ts";
import { type Fields, fieldsOf, isRecord, listOf } from "../../util/values.ts";
import { type Target, withCases } from "./case_text.ts";

/**
 * Adds cases at the end of a suite's, and leaves the rest of the file as it is. The new text is read back, and the
 * suite built with them, before the file is replaced.
 */
export async function appendCases(
  suite: Suite,
  fields: readonly Fields[],
  { to, dryRun }: { to?: string; dryRun?: boolean } = {},
): Promise<{ file: string; cases: Case[] }> {
  const given: Fields[] = JSON.parse(JSON.stringify(fields));
  const ids = new Set(suite.cases.map(({ id }) => id));
  const taken = given.map((one) => validate(caseSchema, one)).find(({ id }) => ids.has(id));
  if (taken) throw new InputError(`the suite already has a case "${taken.id}": to add another, give it its own --id`);
  const target = targetOf(suite, to), { file } = target;
  if (given.length === 0) return { file, cases: [] };
  const grown = buildSuite(
    { ...suite.definition, cases: [...listOf(suite.definition.cases), ...given] },
    suite.folder,
    () => ({}),
  );
  const cases = grown.cases.slice(-given.length);
  await gradersFor(grown, cases);

  // A workbook, a part of a file and a table without a header have no end that text could be added to.
  const isHeaderless = isTable(file) && Object.values(suite.fields).some(({ field }) => typeof field === "number");
  if (/\.xlsx$/i.test(file) || !isFile(file) || isHeaderless) throw cannotHold(file);
  const before = readExactly(file);
  const text = [given, given.map((one) => underColumnNames(one, suite.fields))].values()
    .map((rows) => withCases(before, target, rows, suite.fields))
    .find((text) => readsBack(text, target, given, suite.fields));
  if (text === undefined) throw cannotHold(file);
  if (!dryRun) replace(file, before, text);
  return { file, cases };
}

function cannotHold(file: string): InputError {
  const advice = "list a .jsonl file under cases, and name it with --to";
  return new InputError(`it cannot hold this case as it is: ${advice}`, { file });
}

/** A case as a file has it whose columns the suite's `fields` renames. */
function underColumnNames(testCase: Fields, fields: FieldMap): Fields {
  const nameOf = (key: string) => Object.hasOwn(fields, key) ? sourceName(fields[key]!) : key;
  return Object.fromEntries(Object.entries(testCase).map(([key, value]) => [nameOf(key), value]));
}

function targetOf(suite: Suite, to: string | undefined): Target {
  if (suite.file === undefined || SCRIPT.test(suite.file)) {
    if (to === undefined) throw new InputError("this suite is code: name its file of cases with --to", suite);
    const ids = new Set(suite.cases.map(({ id }) => id));
    const isItsOwn = readCases(to, suite.fields).every(({ value }) =>
      isRecord(value) && ids.has(`${value.id ?? value.case_id}`.trim())
    );
    if (!isItsOwn) throw new InputError("the suite does not read its cases from here", { file: to });
    return { file: resolve(to), inSuite: false };
  }
  const targets = targetsIn(suite.file);
  const target = to === undefined ? targets.at(-1) : targets.find(({ file }) => file === resolve(to));
  if (target) return target;
  const files = new Set(targets.map(({ file }) => relative(process.cwd(), file)));
  throw new InputError(`the suite's cases are not here, but in ${[...files].join(", ")}`, { file: to });
}

function targetsIn(suiteFile: string): Target[] {
  const { file, value: { cases } } = readLayers(suiteFile).find(({ value }) => value.cases !== undefined)!;
  return [cases].flat().map((entry) =>
    typeof entry === "string" ? { file: resolve(dirname(file), entry), inSuite: false } : { file, inSuite: true }
  );
}

/** With its byte order mark and its line endings. */
function readExactly(file: string): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(readBytes(file));
}

/** Whether a new text says all that the old one did, and then the cases. */
function readsBack(text: string, { file, inSuite }: Target, added: readonly Fields[], fields: FieldMap): boolean {
  const read = (file: string) => {
    if (!inSuite) return { entries: readCases(file, fields).map(({ value }) => value) };
    const { cases, ...rest } = readDocument(file).value as { cases: unknown[] };
    return { entries: [...cases], rest };
  };
  const meaning = (value: unknown) => {
    const { case_id, ...rest } = fieldsOf(value);
    // A table gives `source` back as text, and nothing reads it.
    return canonical({ ...caseSchema.safeParse({ id: case_id, ...rest }).data, source: null });
  };
  const old = canonical(read(file));
  using scratch = temporaryFolder("errorbar-add-");
  try {
    const copy = join(scratch.path, `copy${extname(file)}`);
    writeWhole(copy, text);
    const now = read(copy), last = now.entries.splice(-added.length);
    return canonical(now) === old && added.every((one, index) => meaning(one) === meaning(last[index]));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function replace(file: string, before: string, text: string): void {
  const { mode } = statSync(file);
  if (readExactly(file) !== before) throw new InputError("it has just been changed: add the case again", { file });
  writeWhole(file, text);
  if (!IS_WINDOWS) chmodSync(file, mode);
}
