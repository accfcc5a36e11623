import { dirname, extname } from "node:path";
import { readDocument } from "../../util/document.ts";
import { InputError } from "../../util/errors.ts";
import { LIMITS } from "../../util/limits.ts";
import { isJsonLines, readRows } from "../../util/rows.ts";
import { asText, type Fields, fieldsOf, isRecord, listOf, textOf } from "../../util/values.ts";
import type { Notes } from "../notes.ts";
import { csvTests } from "./csv.ts";
import { filesOf, isFileReference, withFiles, withReferences } from "./files.ts";
import { inheritedOf, type TestIdentity } from "./identity.ts";

/** A test as promptfoo would run it: with its scenario, the defaults, and one value for each variable. */
export interface Test extends TestIdentity {
  options: Fields;
  [other: string]: unknown;
}

/** A config's `defaultTest`, which may be a file. */
export function defaultsOf(config: Fields, folder: string, notes: Notes): Test {
  return readTests(config.defaultTest, folder, notes)[0] ?? normalised({}, folder);
}

/** Every test of a config, those of its scenarios included. */
export function testsOf(config: Fields, defaults: Test, file: string, notes: Notes): Test[] {
  const folder = dirname(file);
  const blank = [normalised({}, folder)];
  const given = (tests: unknown) => listOf(tests).length === 0 ? blank : readTests(tests, folder, notes);
  const scenarios = listOf(config.scenarios).flatMap((scenario) =>
    listOf(isFileReference(scenario) ? notes.attempt("scenarios", () => withFiles(scenario, folder)) : scenario).flat()
  ).map(fieldsOf);

  const tests: Test[] = [];
  const add = (test: Test) => {
    const full = merged(test.options.disableDefaultAsserts ? { ...defaults, assert: [] } : defaults, test);
    const variants = notes.attempt("a test", () => combinations(full, folder, LIMITS.cases - tests.length, file));
    const isFixed = (name: string) => variants?.every((vars) => vars[name] === variants[0]![name]);
    const inherited = inheritedOf(full.vars, defaults.vars).filter(isFixed);
    for (const vars of variants ?? []) tests.push({ ...full, vars, inherited });
  };
  (scenarios.length > 0 ? readTests(config.tests, folder, notes) : given(config.tests)).forEach(add);
  for (const scenario of scenarios) {
    const own = given(scenario.tests);
    for (const data of given(scenario.config)) for (const test of own) add(merged(data, test));
  }
  return tests;
}

function readTests(given: unknown, folder: string, notes: Notes, depth = 0): Test[] {
  return listOf(given).flatMap((entry) => {
    const reference = textOf(entry) ?? textOf(fieldsOf(entry).path);
    if (reference === undefined) return [normalised(fieldsOf(entry), folder)];
    return (notes.attempt("tests", () => filesOf(reference, folder)) ?? []).flatMap((file) => {
      if (depth > 1) throw new InputError("files of tests name each other too deeply", { file });
      return readTests(testsIn(file), dirname(file), notes, depth + 1);
    });
  });
}

function testsIn(file: string): unknown[] {
  const extension = extname(file).toLowerCase();
  if (extension === ".csv" || extension === ".tsv") return csvTests(file);
  const rows = isJsonLines(file)
    ? readRows(file, []).map((row) => row.value)
    : listOf(withReferences(readDocument(file).value, file));
  const isTest = (row: Fields) => ["vars", "assert", "options", "metadata"].some((key) => key in row);
  return rows.map((row) => isRecord(row) && !isTest(row) ? { vars: row } : row);
}

function normalised(test: Fields, folder: string): Test {
  const varFiles = isRecord(test.vars) ? [] : listOf(test.vars).flatMap((name) => filesOf(asText(name), folder));
  const assert = listOf(test.assert).flatMap((entry) => isFileReference(entry) ? withFiles(entry, folder) : entry);
  return {
    ...test,
    vars: Object.assign({}, fieldsOf(test.vars), ...varFiles.map((file) => fieldsOf(readDocument(file).value))),
    assert,
    options: fieldsOf(test.options),
    metadata: fieldsOf(test.metadata),
  };
}

function merged(base: Test, test: Test): Test {
  return {
    ...base,
    ...test,
    vars: { ...base.vars, ...test.vars },
    assert: [...base.assert, ...test.assert],
    options: { ...base.options, ...test.options },
    metadata: { ...base.metadata, ...test.metadata },
  };
}

/** A variable that is a list of texts, or a glob, makes a test of each. */
function combinations({ vars, options }: Test, folder: string, limit: number, file: string): Fields[] {
  let all: Fields[] = [{}];
  for (const [name, value] of Object.entries(vars)) {
    const expands = Array.isArray(value) && typeof value[0] === "string" && !options.disableVarExpansion;
    const values = (expands ? value : [value]).flatMap((one) =>
      isFileReference(one) ? filesOf(one, folder).map((path) => `file://${path}`) : [one]
    );
    if (all.length * values.length > limit) {
      throw new InputError(`its tests expand to over ${LIMITS.cases} cases, the most that a suite may have`, { file });
    }
    all = all.flatMap((earlier) => values.map((one) => ({ ...earlier, [name]: one })));
  }
  return all;
}
