import type { Answer } from "../../core/answer.ts";
import type { Case } from "../../core/case.ts";
import type { Check } from "../../core/check.ts";
import type { Sample } from "../../core/sample.ts";
import { BUILT_IN_SCORES, checkScore, type Score } from "../../core/score.ts";
import { gradingPlan } from "../../suite/grading_plan.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError, withContext } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { UserCode } from "../../util/user_code/mod.ts";
import { listOf } from "../../util/values.ts";
import { metricScorer } from "../metrics/metric.ts";
import type { Scorer, ScoringContext } from "../scorer.ts";
import { type AnswerNeeds, whyUnanswered } from "../unanswered.ts";
import { readsOutput, requiresContent } from "./compile.ts";
import type { CheckContext, Observation } from "./grade.ts";
import { isJson } from "./json.ts";
import { SchemaCompiler } from "./json_schema.ts";
import { checkScorer } from "./scorer.ts";
import { validToolCalls } from "./tools.ts";

/** Raised when errorbar comes to grade some output differently, so that baselines are regraded and both sides agree. */
const GRADING_VERSION = 2;

/** How one case is graded. */
export interface CaseGrader {
  /** Whether it has a check, so that each sample passes or fails. */
  hasChecks: boolean;
  /** Whether a check asks for certain content, which an error message would lack. */
  requiresContent: boolean;
  /** The names under the suite's `scores` that apply to it. */
  metrics: string[];
  /** Changes whenever its scores could. Null with the user's own function, whose code errorbar cannot see. */
  revision: string | null;
  /** Given a sample, it replaces what checks and metrics made of it and keeps the judge's scores. */
  grade(answer: Answer, context?: ScoringContext): Promise<Sample>;
}

/** Whether two revisions stand for the same checks, whatever the metrics and the version of errorbar. */
export function sameChecks(revision: string | null, other: string | null): boolean {
  return revision?.split(".")[0] === other?.split(".")[0];
}

/** All that scores one case. */
interface CaseScorers {
  suite: Suite;
  testCase: Case;
  needs: AnswerNeeds;
  requiresContent: boolean;
  checks: Scorer[];
  metrics: [name: string, scorer: Scorer][];
  toolContract?: (answer: Answer) => Observation;
}

/** Makes the graders of some cases, and refuses a case that lacks what they need. What cases share is compiled once. */
export async function gradersFor(suite: Suite, cases: readonly Case[]): Promise<CaseGrader[]> {
  // Graders are never closed, so the worker or process that runs the user's functions stops when it is idle.
  const code = new UserCode(suite.folder, { idleMs: 30_000 });
  const context: CheckContext = { folder: suite.folder, code, tools: suite.tools, schemas: new SchemaCompiler() };
  const toolContract = suite.tools.length > 0 ? await validToolCalls(context) : undefined;
  const toolsRevision = digest(suite.tools.map(({ name, parameters }) => [name, parameters]));
  const compiled = new Map<object, Scorer>();
  const refuse = (what: string, { id }: Case) => (error: unknown) => {
    throw withContext(error, `${what} of case "${id}": `, suite);
  };
  const graders: CaseGrader[] = [];
  for (const testCase of cases) {
    const plan = gradingPlan(suite, testCase);
    if (plan.fields.includes("expected") && testCase.expected === undefined) {
      throw new InputError(`extract has nothing to compare with: case "${testCase.id}" has no expected`, suite);
    }
    for (const check of plan.checks.filter((check) => !compiled.has(check))) {
      compiled.set(check, await checkScorer(check, context).catch(refuse("a check", testCase)));
    }
    for (const [name, config] of plan.scores.filter(([, config]) => !compiled.has(config))) {
      compiled.set(config, await metricScorer(name, config, context).catch(refuse(`score "${name}"`, testCase)));
    }
    graders.push(graderOf({
      suite,
      testCase,
      needs: needsOf(plan.checks, testCase),
      requiresContent: plan.checks.some(requiresContent),
      checks: plan.checks.map((check) => compiled.get(check)!),
      metrics: plan.scores.map(([name, config]) => [name, compiled.get(config)!]),
      toolContract,
    }, toolsRevision));
  }
  return graders;
}

function graderOf(scorers: CaseScorers, toolsRevision: string): CaseGrader {
  return {
    hasChecks: scorers.checks.length > 0,
    requiresContent: scorers.requiresContent,
    metrics: scorers.metrics.map(([name]) => name),
    revision: revisionOf(scorers, toolsRevision),
    grade: (answer, context) => grade(answer, scorers, context),
  };
}

function revisionOf(scorers: CaseScorers, toolsRevision: string): string | null {
  const checks = scorers.checks.map((scorer) => scorer.revision);
  const metrics = scorers.metrics.map(([, scorer]) => scorer.revision);
  if (checks.includes(null) || metrics.includes(null)) return null;
  const ofChecks = digest([checks, toolsRevision, scorers.testCase.expected]);
  return [ofChecks, GRADING_VERSION, ...metrics.length > 0 ? [digest(metrics)] : []].join(".");
}

function needsOf(checks: readonly Check[], { context }: Case): AnswerNeeds {
  const asksForRefusal = ({ refusal, declines_without_context }: Check) =>
    refusal || (declines_without_context && listOf(context).every((part) => part === ""));
  return {
    needsText: checks.some(readsOutput),
    refusal: checks.some((check) => asksForRefusal(check) || check.turn?.checks.some(asksForRefusal)),
    emptyText: checks.some(({ equals }) => listOf(equals).includes("")),
  };
}

function withoutGrades(sample: Answer & Partial<Sample>): Answer {
  const { passed: _passed, reason: _reason, valid_structure: _structure, valid_tool_calls: _calls, ...rest } = sample;
  const { scores: _scores, extracted: _extracted, ...answer } = rest;
  return answer;
}

async function grade(given: Answer & Partial<Sample>, scorers: CaseScorers, context?: ScoringContext): Promise<Sample> {
  const answer = "passed" in given ? withoutGrades(given) : given;
  const unanswered = whyUnanswered(answer, scorers.needs);
  const scores = unanswered ? [checkScore("answered", false, unanswered)] : [];
  for (const scorer of scorers.checks) {
    const found = await scorer.score(answer, scorers.testCase);
    scores.push(...unanswered ? found.filter((score) => score.kind === "check") : found);
  }
  for (const [, scorer] of scorers.metrics) {
    scores.push(...await scorer.score(answer, scorers.testCase, { ...context, unanswered }));
  }
  if (!unanswered) {
    scores.push(...reportedScores(answer, scores));
    requireMetrics(scores, scorers);
  }
  scores.push(...given.scores?.filter((score) => score.kind === "judge") ?? []);
  if (scorers.checks.length === 0) return { ...answer, passed: null, scores };

  const checks = scores.filter((score) => score.kind === "check");
  const failures = new Set(checks.filter((score) => !score.passed).map((score) => score.reason));
  const sample: Sample = { ...answer, passed: failures.size === 0, scores, ...contracts(answer, checks, scorers) };
  const { extracted } = checks.find((score) => score.extracted !== undefined) ?? {};
  if (extracted !== undefined) sample.extracted = extracted;
  const cutOff = answer.finish_reason === "length" ? " (cut off at the token limit)" : "";
  return sample.passed ? sample : { ...sample, reason: unanswered ?? [...failures].join("; ") + cutOff };
}

/** The system's own numbers. One that shares its name with a computed or built-in score is kept apart from it. */
function reportedScores({ reported_scores = {} }: Answer, computed: readonly Score[]): Score[] {
  const taken = [...BUILT_IN_SCORES, ...computed.filter(({ kind }) => kind === "metric").map(({ name }) => name)];
  return Object.entries(reported_scores).map(([name, value]) => ({
    name: taken.includes(name) ? `reported_${name}` : name,
    kind: "metric",
    value,
  }));
}

/** Each score must have exactly one number on each answered sample. */
function requireMetrics(scores: readonly Score[], { suite, testCase, metrics }: CaseScorers): void {
  const found = scores.filter(({ kind }) => kind === "metric").map(({ name }) => name);
  const where = testCase.holdout ? "a held-out case" : `case "${testCase.id}"`;
  const twice = found.find((name, index) => found.indexOf(name) !== index);
  if (twice) throw new InputError(`two scores of ${where} are named "${twice}": rename one's function`, suite);
  const [missing] = metrics.find(([name]) => !found.includes(name)) ?? [];
  if (missing === undefined) return;
  throw new InputError(
    `scores.${missing}: no such number was reported for ${where}. To score only some cases, list their tags`,
    suite,
  );
}

/** Whether the output has the structure that the checks ask for, and the tool calls fit their schemas. */
function contracts(answer: Answer, checks: readonly Score[], { toolContract }: CaseScorers): Partial<Sample> {
  const valid: Partial<Sample> = {};
  const onJson = checks.filter(({ name }) => name.startsWith("json"));
  if (onJson.length > 0) {
    valid.valid_structure = onJson.every(({ name, passed }) =>
      passed || (name !== "json_schema" && isJson(answer.output).passed)
    );
  }
  if (toolContract && (answer.tool_calls?.length || answer.finish_reason === "invalid_tool_call")) {
    valid.valid_tool_calls = toolContract(answer).passed;
  }
  return valid;
}
