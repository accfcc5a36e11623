import { basename, resolve } from "node:path";
import * as z from "zod";
import type { Answer } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import { checksOf, type Suite } from "../suite/suite.ts";
import { InputError } from "../util/errors.ts";
import { longIntegersAsText, parseExact } from "../util/exact_json.ts";
import { portablePath } from "../util/files.ts";
import { digest } from "../util/hash.ts";
import { hasCells, readRows, type Row } from "../util/rows.ts";
import { validate } from "../util/validate.ts";
import { amount, fromCell, text } from "../util/value_schemas.ts";
import { asText, type Fields, fieldsOf, isRecord } from "../util/values.ts";
import { rowsWhere, type Where } from "../util/where.ts";
import { listNames } from "../util/words.ts";
import { readAnswer } from "./given_answer.ts";
import { pricer } from "./price.ts";
import { CallError, type System } from "./system.ts";

const QUANTITY = /^(latency_m?s|cost_usd|\w+_tokens)$/;
const rowSchema = z.object({ case_id: text, sample: amount.optional(), error: z.string().nullish() });

/** Outputs made elsewhere. A case's samples are its rows in the order of their `sample` numbers, else of the file. */
export async function recordedSystem(suite: Suite): Promise<System> {
  const { recorded, where = {}, model, params } = suite.system;
  const file = resolve(suite.folder, recorded!);
  const rows = rowsWhere(readRows(file, ["case_id", "id"], Infinity, parseRows), where, file);
  refuseThousandsPoints(rows, file);
  const runs = runsIn(rows, where, file);
  const byCase = await answersByCase(rows, runs, suite, file);
  // Transcripts are left out, as they are from the digests in baselines of format version 1.
  const bare = (answer: Answer | CallError) =>
    answer instanceof CallError ? answer : { ...answer, transcript: undefined };
  const content = digest([...[...byCase].map(([id, answers]) => digest([id, answers.map(bare)])).sort(), ...runs]);
  const origin = digest([portablePath(suite.root, file), where, runs]);
  const rowsOf = ({ id }: Case) => byCase.get(id) ?? [];
  return {
    label: basename(file),
    model,
    params,
    // The second part tells a gate whether its baseline came from the same run.
    version: `${content}-${origin}`,
    cacheable: false,
    available: (testCase) => rowsOf(testCase).length,
    recorded: { rowsOf, isNumbered: rows.every(({ value }) => value.sample !== undefined) },
    request: () => ({}),
    answer(testCase, { sample }) {
      const answer = rowsOf(testCase)[sample]!;
      return answer instanceof CallError ? Promise.reject(answer) : Promise.resolve(answer);
    },
  };
}

/** Keeps the digits of long integers: as they are in an output, and as text in any other column. */
function parseRows(json: string): unknown {
  const parsed = parseExact(json);
  const withDigits = (row: unknown) =>
    isRecord(row) ? { ...longIntegersAsText(row) as Fields, ..."output" in row && { output: row.output } } : row;
  return Array.isArray(parsed) ? parsed.map(withDigits) : withDigits(parsed);
}

/** The values of the `run` column. Several are taken together only where the suite lists them. */
function runsIn(rows: readonly Row[], where: Where, file: string): string[] {
  const runs = [...new Set(rows.map(({ value }) => asText(value.run)))];
  if (runs.length <= 1 || "run" in where) return runs.filter(Boolean).sort();
  const names = listNames(runs.map((run) => run || "rows with no run"), 5);
  throw new InputError(`it holds several runs (${names}): under system, pick one with where: { run: NAME }`, { file });
}

async function answersByCase(
  rows: readonly Row[],
  runs: readonly string[],
  suite: Suite,
  file: string,
): Promise<Map<string, (Answer | CallError)[]>> {
  const price = await pricer(suite.system.model, suite.system.price);
  const inputs = new Map(suite.cases.map(({ id, input }) => [id, input]));
  // A table's empty cell is an empty output. With no output at all, a column is more likely misnamed than empty.
  const hasOutputs = rows.some(({ value }) => "output" in value || "messages" in value);
  const mayLackOutput = hasOutputs ? hasCells(file) : isGradedElsewhere(suite);

  const read = rows.map((row) => {
    const place = () => ({ file, line: row.line });
    const { case_id, sample, error } = validate(rowSchema, { case_id: row.value.id, ...row.value }, place);
    const found = { id: case_id.trim(), run: runs.indexOf(asText(row.value.run)), sample, place };
    if (error) return { ...found, answer: new CallError(`the recorded sample is an error: ${error}`, "rejected") };
    const output = mayLackOutput && !row.value.messages ? { output: "" } : {};
    const answer = readAnswer({ ...output, ...row.value, scores: scoresIn(row, suite) }, inputs.get(found.id), place);
    return { ...found, answer: { ...answer, cost_usd: answer.cost_usd ?? price(answer) } };
  });
  const byCase = [...Map.groupBy(read, ({ id }) => id)].map(([id, samples]) => {
    const ordered = samples.toSorted((a, b) => a.run - b.run || (a.sample ?? 0) - (b.sample ?? 0));
    const twice = ordered.find(({ run, sample }, index) =>
      sample !== undefined && ordered[index - 1]?.sample === sample && ordered[index - 1]!.run === run
    );
    if (!twice) return [id, ordered.map(({ answer }) => answer)] as const;
    const cause = `sample ${twice.sample} of "${id}" stands twice. If the file holds several systems, pick one`;
    throw new InputError(`${cause} with where: { system: NAME }`, twice.place());
  });
  return new Map<string, (Answer | CallError)[]>(byCase);
}

/** A row's `scores`, its columns called `scores.NAME`, and those that the suite's `scores` say are reported. */
function scoresIn({ value }: Row, suite: Suite): Fields {
  const columns = Object.entries(value).flatMap(([column, cell]) => {
    const name = /^scores\.(.+)/.exec(column)?.[1] ?? (suite.scores[column]?.reported ? column : undefined);
    return name === undefined ? [] : [[name, cell]];
  });
  return { ...fieldsOf(fromCell(value.scores)), ...Object.fromEntries(columns) };
}

/** Beside decimal commas, 1.500 is more likely fifteen hundred than the one and a half that it would be read as. */
function refuseThousandsPoints(rows: readonly Row[], file: string): void {
  const spells = (form: RegExp) => ({ value }: Row) =>
    Object.entries(value).some(([name, cell]) => QUANTITY.test(name) && typeof cell === "string" && form.test(cell));
  const grouped = rows.some(spells(/\d,\d/)) && rows.find(spells(/^\s*[1-9]\d{0,2}\.\d{3}\s*$/));
  if (!grouped) return;
  const cause = "a number has a point where others have a decimal comma: save them without thousands separators";
  throw new InputError(cause, { file, line: grouped.line });
}

/** Whether nothing looks at the output: there are only grades and scores that the rows bring. */
function isGradedElsewhere(suite: Suite): boolean {
  const scores = Object.values(suite.scores);
  return scores.every(({ reported }) => reported) && suite.cases.every((testCase) => {
    const checks = checksOf(suite, testCase);
    return checks.length + scores.length > 0 && checks.flatMap(Object.keys).every((name) => name === "reported_pass");
  });
}
