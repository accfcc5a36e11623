import { basename, extname } from "node:path";
import * as z from "zod";
import { InputError, unknownName } from "../../files/errors.ts";
import { oneOrMore, text } from "../../files/fields.ts";
import { readRows, type Row } from "../../files/rows.ts";
import { strict, validate } from "../../files/validate.ts";
import { keysOf } from "../../files/values.ts";
import type { SuiteDefinition } from "../../suite/schema.ts";
import { buildSuite, checksOf, type Suite } from "../../suite/suite.ts";

const ID_COLUMNS = ["case_id", "id"];
const NOT_IN_A_NAME = /[^\p{L}\p{N}_ .+-]|^[ .+-]/gu;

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

type Condition = [column: string, values: string[]];

/** The suite whose system is a file of outputs, and whose cases are those that the file has outputs for. */
export function suiteOfOutputs(given: OutputFiles): Suite {
  const { outputs: file, cases: casesFile, where, checks } = validate(filesSchema, given);
  const outputs = readRows(file, ID_COLUMNS);
  const described = casesFile === undefined ? [] : readRows(casesFile, ID_COLUMNS);
  if (outputs.length === 0) throw new InputError("it has no rows", { file });
  const { onOutputs = [], onCases = [] } = Object.groupBy(
    Object.entries(where),
    ([column]) => outputs.some((row) => column in row.value) ? "onOutputs" : "onCases",
  );
  const ofOutputs = onOutputs.map((condition) => asSpelt(condition, outputs, file));
  const ofCases = onCases.map((condition) => asSpelt(condition, [...outputs, ...described], casesFile ?? file));
  const meets = (row: Row | undefined, conditions: Condition[]) =>
    conditions.every(([column, values]) => values.includes(String(row?.value[column])));

  const caseOf = new Map(described.map((row) => [idOf(row, casesFile!), row]));
  const chosen = outputs.filter((row) => meets(row, ofOutputs) && meets(caseOf.get(idOf(row, file)), ofCases));
  if (chosen.length === 0) throw new InputError("no row meets every condition", { file });
  const graded = checks === undefined && isGraded(chosen, file);
  const cases = [...Map.groupBy(chosen, (row) => idOf(row, file))].map(([id, [first]]) => {
    const { case_id: _, ...fields } = caseOf.get(id)?.value ?? {};
    const { input = "", tags, group, expected } = { ...first!.value, ...fields };
    return graded ? { id, input, tags, group } : { expected, tags, group, ...fields, id, input };
  });
  const title = Object.values(where).flat().join(" ") || basename(file, extname(file));
  const name = title.replace(NOT_IN_A_NAME, "_");
  const system = { recorded: file, where: Object.fromEntries(ofOutputs) };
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

/** A condition with its values as the rows spell them, so that no row is lost to a capital or a space. */
function asSpelt([column, wanted]: Condition, rows: readonly Row[], file: string): Condition {
  const found = [...new Set(rows.filter((row) => column in row.value).map((row) => String(row.value[column])))];
  if (found.length === 0) {
    const columns = keysOf(rows.map((row) => row.value));
    throw new InputError(`where: ${unknownName("column", column, columns)}`, { file });
  }
  const spellings = Map.groupBy(found, plain);
  const absent = wanted.find((value) => !spellings.has(plain(value)));
  if (absent !== undefined) throw new InputError(`where: ${unknownName(column, absent, found)}`, { file });
  return [column, wanted.flatMap((value) => spellings.get(plain(value))!)];
}

function plain(value: string): string {
  return value.normalize("NFKC").trim().toLowerCase();
}

/** A row without its grade among graded ones must not count as a failure. */
function isGraded(rows: readonly Row[], file: string): boolean {
  const ungraded = rows.filter((row) => (row.value.passed ?? null) === null);
  if (ungraded.length === rows.length) return false;
  const gap = ungraded.find((row) => !row.value.error);
  if (gap) throw new InputError("passed is missing, though other rows have it", { file, line: gap.line });
  return true;
}
