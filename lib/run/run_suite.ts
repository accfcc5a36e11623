import type { Case } from "../core/case.ts";
import type { Run } from "../core/run.ts";
import { JUDGE_SCORE, PASS_RATE } from "../core/score.ts";
import { withLimits } from "../sampling/budget.ts";
import type { RunOptions } from "../sampling/options.ts";
import { totalSpent } from "../sampling/spending.ts";
import { type UserSpending, userSpendingOf } from "../sampling/user_sampler.ts";
import { judgeSamples } from "../scorers/judge/judge_samples.ts";
import { type JudgeSpending, Panel } from "../scorers/judge/panel.ts";
import { judgeTrust } from "../scorers/judge/trust.ts";
import { sumOf } from "../stats/moments.ts";
import { saveRun } from "../store/history.ts";
import { withStore } from "../store/store.ts";
import type { Budget } from "../suite/schema.ts";
import { scoreDefinitions } from "../suite/scores.ts";
import type { Suite } from "../suite/suite.ts";
import { requireCounts } from "../util/errors.ts";
import { changesSince, previousRun, type RunChanges } from "./changes.ts";
import { Runner } from "./runner.ts";
import { type CaseSelection, selectCases } from "./select.ts";
import { type RunSummary, summarizeRun } from "./summary.ts";

/** The version of the JSON that `run --json` writes. */
export const RUN_VERSION = 2;

/** The options of `runSuite`. */
export interface RunSuiteOptions extends RunOptions, CaseSelection {
  /** Samples of each case. Default: 1. */
  samples?: number;
  /** Default: the suite's. */
  budget?: Budget;
  /** Calls for every sample, and leaves the cached ones as they are for the gate. */
  fresh?: boolean;
}

/** Samples that were asked for and are not there. */
export interface MissingSamples {
  cases: string[];
  cause: "error" | "budget" | "not_recorded" | "no_output";
  error?: string;
}

/** A run with its figures. Those of a baseline or a variant, read from the store, have only the summary's. */
export interface RunResult extends Run, RunSummary {
  version: number;
  /** Answers that the system was called for. */
  calls: number;
  cached?: number;
  replayed?: number;
  /** What the calls to the system and for embeddings cost. Null if unknown. */
  spent_usd?: number | null;
  embedding_calls?: number;
  simulated_user?: UserSpending;
  missing?: MissingSamples;
  judge?: JudgeSpending & {
    /** Why it is only advisory. Null if it is calibrated. */
    advisory: string | null;
    /** How many samples it left without a score, and the first one's reason. */
    unscored: number;
    unscored_reason?: string;
  };
  /** Absent without a store, and in a suite's first run. */
  changes?: RunChanges;
}

/**
 * Runs a suite's cases, but never the held-out ones, and scores the answers. It needs no baseline. With a store it
 * shares the gate's cached samples, is kept in the history, and says what changed since the previous run.
 *
 * @example
 * ```ts
 * const run = await runSuite(suite, { limit: 20, store: ".errorbar" });
 * run.pass_rate?.mean;
 * ```
 */
export async function runSuite(suite: Suite, options: RunSuiteOptions = {}): Promise<RunResult> {
  const { samples: count = 1, limit, concurrency, fresh } = options;
  requireCounts({ samples: count, limit, concurrency });
  const cases = selectCases(suite, options);
  return await withStore(options.store, async (store) => {
    const budget = withLimits(suite.budget, options.budget);
    // If fresh samples took the place of the gate's, a run would be a way to retry a red gate until it passes.
    await using runner = await Runner.open(suite, { ...options, store, budget, purpose: fresh ? "fresh run" : "run" });
    await runner.draw(cases.map((testCase) => ({ testCase, count })));
    const run = await withJudge(await runner.toRun("run"), runner, cases);

    const definitions = scoreDefinitions(suite, run.cases.flatMap(({ samples }) => samples));
    const previous = store && previousRun(store, run);
    const result: RunResult = {
      ...run,
      version: RUN_VERSION,
      ...summarizeRun(run),
      ...spendingOf(runner),
      definitions,
      missing: missingSamples(runner, cases.filter((testCase) => runner.samplesOf(testCase).length < count)),
      changes: previous && changesSince(previous, run, [PASS_RATE, ...definitions, JUDGE_SCORE]),
    };
    return store ? saveRun(store, result, { calls: result.calls }) : result;
  });
}

async function withJudge(run: Run, runner: Runner, cases: readonly Case[]): Promise<Run & Pick<RunResult, "judge">> {
  if (!runner.suite.judge) return run;
  const panel = new Panel(runner.suite, { ...runner.options, fresh: false });
  const drawn = cases.map((testCase) => ({ testCase, samples: runner.samplesOf(testCase) }));
  const { samples, answered_by } = await judgeSamples(panel, drawn);
  const unscored = samples.flat().flatMap(({ judgement }) => judgement?.unscored ?? []);
  return {
    ...run,
    identity: { ...run.identity!, judge_answered: [...new Set(answered_by.flat())].sort() },
    judge: {
      ...panel.spending,
      advisory: judgeTrust(panel, answered_by).reason,
      unscored: unscored.length,
      unscored_reason: unscored[0],
    },
    cases: run.cases.map((entry, index) => ({ ...entry, samples: samples[index]! })),
  };
}

function spendingOf({ sampler, embeddings }: Runner) {
  return {
    ...sampler.counts,
    spent_usd: totalSpent([sampler, ...embeddings.samplers]),
    simulated_user: userSpendingOf([sampler]),
    embedding_calls: sumOf(embeddings.samplers, ({ counts }) => counts.calls),
  };
}

function missingSamples(runner: Runner, lacking: readonly Case[]): MissingSamples | undefined {
  if (lacking.length === 0) return undefined;
  const { failures, stopped, kept: { replays } } = runner.sampler;
  const cases = lacking.map(({ id }) => id);
  if (failures.length > 0) return { cases, cause: "error", error: (stopped ?? failures[0]!).message };
  if (lacking.some((testCase) => runner.closed(testCase) === "budget")) return { cases, cause: "budget" };
  return { cases, cause: replays ? "not_recorded" : "no_output" };
}
