import { basename, extname } from "node:path";
import * as z from "zod";
import { InputError, unknownName } from "../../files/errors.ts";
import { oneOrMore, text } from "../../files/fields.ts";
import { readRows, type Row } from "../../files/rows.ts";
import { strict, validate } from "../../files/validate.ts";
import type { SuiteDefinition } from "../../suite/schema.ts";
import { buildSuite, checksOf, type Suite } from "../../suite/suite.ts";

const ID_COLUMNS = ["case_id", "id"];

const filesSchema = strict({
  /** Rows of `case_id` and `sample`, with `passed` if they are graded already, else with `output`. */
  outputs: z.string(),
  /** Rows of `case_id`, with inputs, tags and, for outputs that are not graded, expectations. */
  cases: z.string().optional(),
  /** Keeps the rows with these values, in whichever of the two files has the column. */
  where: z.record(z.string(), oneOrMore(text)).default({}),
  /** For outputs that are not graded. */
  checks: z.custom<SuiteDefinition["checks"]>().optional(),
});

export type OutputFiles = z.input<typeof filesSchema>;

/** The suite whose system is a file of outputs, and whose cases are those that the file has outputs for. */
export function suiteOfOutputs(given: OutputFiles): Suite {
  const { outputs: file, cases: casesFile, where, checks } = validate(filesSchema, given);
  const outputs = readRows(file, ID_COLUMNS),
    described = casesFile === undefined ? [] : readRows(casesFile, ID_COLUMNS);
  requireValues(where, [...outputs, ...described], file);
  const onOutputs = Object.entries(where).filter(([column]) => outputs.some((row) => column in row.value));
  const onCases = Object.entries(where).filter((condition) => !onOutputs.some(([column]) => column === condition[0]));
  const meets = (row: Row | undefined, conditions: [string, string[]][]) =>
    conditions.every(([column, values]) => values.includes(String(row?.value[column])));

  const caseOf = new Map(described.map((row) => [idOf(row, casesFile!), row]));
  const chosen = outputs.filter((row) => meets(row, onOutputs) && meets(caseOf.get(idOf(row, file)), onCases));
  if (chosen.length === 0) {
    throw new InputError(outputs.length > 0 ? "no row meets every condition" : "it has no rows", { file });
  }
  const graded = checks === undefined && isGraded(chosen, file);
  const cases = [...Map.groupBy(chosen, (row) => idOf(row, file))].map(([id, [first]]) => {
    const { case_id: _, ...fields } = caseOf.get(id)?.value ?? {};
    const { input = "", tags, group, expected } = { ...first!.value, ...fields };
    return graded ? { id, input, tags, group } : { expected, tags, group, ...fields, id, input };
  });
  const name = (Object.values(where).flat().join(" ") || basename(file, extname(file))).replace(
    /[^\p{L}\p{N}_ .+-]|^[ .+-]/gu,
    "_",
  );
  const system = { recorded: file, where: Object.fromEntries(onOutputs) };
  const suite = buildSuite(
    { name, system, cases, checks: graded ? ["reported_pass"] : checks },
    Deno.cwd(),
    () => ({ file: casesFile ?? file }),
  );
  if (suite.cases.some((testCase) => checksOf(suite, testCase).length > 0)) return suite;
  throw new InputError("nothing grades these outputs: add a column passed, or give cases with expected, or checks", {
    file,
  });
}

function idOf({ value, line }: Row, file: string): string {
  const id = String(value.case_id ?? value.id ?? "").trim();
  if (id === "") throw new InputError("case_id is missing", { file, line });
  return id;
}

function requireValues(where: Record<string, string[]>, rows: readonly Row[], file: string): void {
  const columns = new Set(rows.flatMap((row) => Object.keys(row.value)));
  for (const [column, wanted] of Object.entries(where)) {
    if (!columns.has(column)) throw new InputError(`where: ${unknownName("column", column, [...columns])}`, { file });
    const found = new Set(rows.filter((row) => column in row.value).map((row) => String(row.value[column])));
    const absent = wanted.find((value) => !found.has(value));
    if (absent !== undefined) throw new InputError(`where: ${unknownName(column, absent, [...found])}`, { file });
  }
}

/** A row without its grade among graded ones must not count as a failure. */
function isGraded(rows: readonly Row[], file: string): boolean {
  const ungraded = rows.filter((row) => (row.value.passed ?? null) === null);
  if (ungraded.length === rows.length) return false;
  const gap = ungraded.find((row) => !row.value.error);
  if (gap) throw new InputError("passed is missing, though other rows have it", { file, line: gap.line });
  return true;
}
