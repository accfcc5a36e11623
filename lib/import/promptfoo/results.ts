import * as z from "zod";
import { sumOf } from "../../stats/moments.ts";
import { InputError } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { mapText } from "../../util/json.ts";
import { validate } from "../../util/validate.ts";
import { asText, type Fields, fieldsOf, listOf, textOf } from "../../util/values.ts";
import { type Column, MODEL_GRADES_NOTE, type OutputRow, type Results, scoreName } from "../column.ts";
import type { Notes } from "../notes.ts";
import { caseOf, gradingOf, idsOf, inheritedOf, type TestIdentity } from "./identity.ts";

const count = z.number().nonnegative().nullish().catch(undefined);
const fields = z.record(z.string(), z.unknown()).nullish();
const words = z.string().nullish();

const resultSchema = z.object({
  success: z.boolean(),
  /** 1 for an assertion and 2 for an error. Old files have none. */
  failureReason: z.number().nullish(),
  /** Set for plain failures too. */
  error: words,
  promptIdx: count,
  testIdx: count,
  prompt: z.object({ label: words, display: words }).nullish(),
  provider: z.union([z.string().transform((id) => ({ id, label: "" })), z.object({ id: words, label: words })])
    .nullish(),
  vars: fields,
  testCase: z.object({
    description: z.unknown().optional(),
    vars: fields,
    assert: z.array(z.unknown()).nullish(),
    threshold: count,
    metadata: fields,
  }).nullish(),
  response: z.object({
    output: z.unknown().optional(),
    error: z.unknown().optional(),
    cached: z.boolean().nullish(),
    finishReason: words,
    tokenUsage: z.object({ prompt: count, completion: count, cached: count }).nullish(),
  }).nullish(),
  gradingResult: fields,
  namedScores: fields,
  cost: count,
  latencyMs: count,
});

type Result = z.output<typeof resultSchema>;

const MODEL_GRADED =
  /rubric|model-graded|factuality|g-eval|relevance|context-|select-best|goal-success|moderation|classifier|^(not-)?pi$/;
/** The other assertions that give a number, and not just a pass or a failure. */
const MEASURES = /similar|rouge|[bg]leu|meteor|perplexity-score|f1|javascript|python|ruby|webhook/;
/** Variables that promptfoo adds while it runs, and which differ from run to run. */
const RUNTIME_VARIABLE = /^(__|_conversation$|sessionId$)/;

/** The list of results in an export of any version, if this is one. */
export function resultsIn(value: unknown): unknown[] | undefined {
  const { results } = fieldsOf(value);
  const list = [fieldsOf(results).results, results, value].find(Array.isArray);
  return list && (list !== value || "success" in fieldsOf(list[0])) ? list : undefined;
}

/** A promptfoo export's samples, by prompt and provider. `mask` keeps secrets out of the ids. */
export function promptfooResults(value: unknown, file: string, mask: (text: string) => string, notes: Notes): Results {
  const listed = { results: resultsIn(value) };
  const { results } = validate(z.object({ results: z.array(resultSchema) }), listed, () => ({ file }));
  if (results.length === 0) throw new InputError("it holds no results", { file });
  results.sort((a, b) => (a.promptIdx ?? 0) - (b.promptIdx ?? 0) || (a.testIdx ?? 0) - (b.testIdx ?? 0));
  const config = fieldsOf(fieldsOf(value).config);
  const defaults = fieldsOf(fieldsOf(config.defaultTest).vars);
  const tests = results.map((result) => mapText(testOf(result, defaults), mask));
  const ids = idsOf(tests);

  const columns = new Map<string, Column>();
  for (const [index, result] of results.entries()) {
    const [id, test] = [ids[index]!, tests[index]!];
    const provider = result.provider?.label || result.provider?.id || "";
    const prompt = result.prompt?.label ?? result.prompt?.display ?? "";
    const unchecked = result.testCase ? test.assert.length === 0 : result.gradingResult?.reason === "No assertions";
    if (unchecked) {
      notes.add("A test with no assertion passes in promptfoo whatever it answers, and is ungated here", id);
    }
    if (leavesOf(test.assert).some(isModelGraded)) notes.add(MODEL_GRADES_NOTE, id);
    const key = result.promptIdx?.toString() ?? JSON.stringify([provider, prompt]);
    columns.getOrInsertComputed(key, () => ({ provider, prompt, samples: [] })).samples.push({
      testCase: caseOf(id, test),
      grading: unchecked ? null : digest([gradingOf(test.assert), result.testCase?.threshold]),
      row: rowOf(result),
      cached: isCached(result),
    });
  }
  return { title: textOf(config.description), columns: [...columns.values()] };
}

function testOf({ testCase, vars }: Result, defaults: Fields): TestIdentity {
  const given = Object.entries(testCase?.vars ?? vars ?? {}).filter(([name]) => !RUNTIME_VARIABLE.test(name));
  return {
    vars: Object.fromEntries(given),
    inherited: inheritedOf(Object.fromEntries(given), defaults),
    assert: testCase?.assert ?? [],
    description: testCase?.description,
    metadata: testCase?.metadata ?? {},
  };
}

function isCached({ response }: Result): boolean {
  return response?.cached ?? Boolean(response?.tokenUsage?.cached && !response.tokenUsage.prompt);
}

function rowOf(result: Result): OutputRow {
  const { success, failureReason, error, response, gradingResult, cost, latencyMs } = result;
  const unanswered = response?.error || response?.output === undefined || response.output === null;
  if (!success && (failureReason === 2 || unanswered)) {
    return { error: error || asText(response?.error) || "no output" };
  }
  const outage = graderOutage(result);
  if (outage) return { error: `its grader failed: ${outage}` };
  const cached = isCached(result);
  return {
    output: asText(response?.output),
    passed: success,
    reason: success ? undefined : textOf(gradingResult?.reason) ?? error ?? undefined,
    by_model: (!success && failedByModel(result)) || undefined,
    reported_scores: scoresOf(result),
    finish_reason: response?.finishReason ?? undefined,
    // A cache hit's tokens and time are not those of a call, and promptfoo writes an unknown cost as zero.
    input_tokens: cached ? undefined : response?.tokenUsage?.prompt ?? undefined,
    output_tokens: cached ? undefined : response?.tokenUsage?.completion ?? undefined,
    cost_usd: cost || undefined,
    latency_ms: cached ? undefined : latencyMs ?? undefined,
  };
}

/** Each assertion's number, under its `metric` or else its type, as a mean where several share a name. */
function scoresOf({ gradingResult, namedScores, testCase }: Result): OutputRow["reported_scores"] {
  const parts = partsOf(gradingResult).filter(({ assertion, score }) => {
    const { type, metric } = fieldsOf(assertion);
    return Number.isFinite(score) && (metric || MEASURES.test(asText(type)) || isModelGraded(assertion));
  });
  const byName = Map.groupBy(parts, ({ assertion }) => {
    const { metric, type } = fieldsOf(assertion);
    return scoreName(asText(metric ?? type), isModelGraded(assertion));
  });
  const means = [...byName].map(([name, same]) => [name, sumOf(same, ({ score }) => Number(score)) / same.length]);
  // What is left is the metric of a set, or one that an assertion's code names. A model may have had a part in it.
  const byModel = leavesOf(testCase?.assert).some(isModelGraded);
  const counted = new Set(parts.map(({ assertion }) => fieldsOf(assertion).metric));
  const others = Object.entries(namedScores ?? {})
    .filter(([name, value]) => Number.isFinite(value) && !counted.has(name))
    .map(([name, value]) => [scoreName(name, byModel), value]);
  return means.length + others.length > 0 ? Object.fromEntries([...others, ...means]) : undefined;
}

/** promptfoo counts a grader that gave no grade as a failed assertion. Beside a true failure it changes nothing. */
function graderOutage({ success, gradingResult, testCase }: Result): string | undefined {
  if (success || !gradingResult) return undefined;
  const failed = failedParts(gradingResult);
  const outages = failed.filter(({ metadata, reason }) =>
    fieldsOf(metadata).graderError || /^(API (call )?error|Could not extract JSON from)/.test(textOf(reason) ?? "")
  );
  const decisive = outages.length === failed.length || typeof testCase?.threshold === "number";
  return outages[0] && decisive ? textOf(outages[0].reason) ?? "no grade" : undefined;
}

/** Whether the test might have passed but for its model-graded assertions. */
function failedByModel({ gradingResult, testCase }: Result): boolean {
  const failed = failedParts(gradingResult).flatMap((part) => part.assertion ?? []);
  // Where the file does not say which assertion failed, any of them may have.
  if (failed.length === 0) return leavesOf(testCase?.assert).some(isModelGraded);
  return typeof testCase?.threshold === "number" ? failed.some(isModelGraded) : failed.every(isModelGraded);
}

/** The result of each single assertion. */
function partsOf(grading: Result["gradingResult"]): Fields[] {
  return listOf(grading?.componentResults ?? grading).map(fieldsOf).filter((part) => !part.componentResults);
}

function failedParts(grading: Result["gradingResult"]): Fields[] {
  return partsOf(grading).filter((part) => !part.pass);
}

/** Assertions, with those of each set in its place. */
function leavesOf(assertions: unknown): unknown[] {
  return listOf(assertions).flatMap((one) => fieldsOf(one).assert ? leavesOf(fieldsOf(one).assert) : [one]);
}

function isModelGraded(assertion: unknown): boolean {
  return MODEL_GRADED.test(textOf(fieldsOf(assertion).type) ?? "");
}
