import type { Sample } from "../../core/sample.ts";
import { identityOf } from "../../run/describe.ts";
import { Runner } from "../../run/runner.ts";
import type { RunOptions } from "../../sampling/options.ts";
import type { Baseline } from "../../store/baseline.ts";
import { BASELINE_FORMAT, BASELINE_VERSION } from "../../store/baseline_file.ts";
import { withStore } from "../../store/store.ts";
import type { Budget } from "../../suite/schema.ts";
import type { Suite } from "../../suite/suite.ts";
import { baselineCasesOf, tierOf } from "../../suite/tiers.ts";
import { openSystem } from "../../systems/open.ts";
import type { System } from "../../systems/system.ts";
import { InfraError, InputError, requireCounts } from "../../util/errors.ts";
import { mapById } from "../../util/lists.ts";
import { clause, plural } from "../../util/words.ts";
import { saveBaselineRun } from "../history.ts";
import { identityChanges, isBaselineVersion, isUnexpectedModel } from "../identity.ts";
import { pairCases, type PairedCase, regraded, visibleIds } from "../paired_case.ts";
import { missingSamples } from "../problems.ts";
import { isHealthy } from "../rounds.ts";
import { anchorOf } from "./anchor.ts";
import { judgeBaseline } from "./judge.ts";
import { UnusableBaseline } from "./usable.ts";

const DEFAULT_RUNS = 3;

/** The options of `recordBaseline`. */
export interface BaselineOptions extends RunOptions {
  /** Default: 3, or as many as recorded outputs hold. */
  runs?: number;
  /** The tier whose baseline this is. Default: `pr`, which shares its own with `main` and `nightly`. */
  tier?: string;
  /** A baseline that would take more is not recorded. The suite's own budget is for gates. */
  budget?: Budget;
  /** Is given the baseline while its samples are still in the store, so that a failed write costs no calls. */
  save?(baseline: Baseline): void | Promise<void>;
}

export interface RecordOptions extends BaselineOptions {
  /** Samples of this very version that a gate has drawn, by case id. They stand in for as many calls. */
  drawn?: ReadonlyMap<string, readonly Sample[]>;
}

/**
 * Runs the trusted version of a suite several times. With a store, a run that was cut short goes on where it stopped.
 */
export function recordBaseline(suite: Suite, options: RecordOptions = {}): Promise<Baseline> {
  return record(suite, null, options);
}

/**
 * Brings a baseline up to a suite's cases, checks and judge, calling only for what it lacks. It refuses to take
 * samples from a prompt, code or model other than the one that the baseline trusts.
 */
export function updateBaseline(
  suite: Suite,
  baseline: Baseline,
  options: Omit<BaselineOptions, "runs"> = {},
): Promise<Baseline> {
  return record(suite, baseline, { ...options, runs: recordedRuns(baseline) });
}

/** The runs that a baseline was recorded with, without those that joined it later. */
export function recordedRuns({ runs, joined }: Baseline): number {
  return runs - (joined?.runs ?? 0);
}

async function record(suite: Suite, old: Baseline | null, options: RecordOptions): Promise<Baseline> {
  requireCounts({ runs: options.runs });
  const tier = tierOf(suite, options.tier);
  const cases = await pairCases(suite, baselineCasesOf(suite, tier), old, options);
  if (cases.length === 0) throw new InputError(`tier ${tier.name} selects no case`, suite);
  const lacking = cases.filter(({ baseline }) => baseline.length === 0);
  const system = await openSystem(suite, tier.rung, options.store);
  try {
    return await withStore(options.store, async (store) => {
      const started = new Date();
      const stopAt = ({ model }: { model?: string }) => old !== null && isUnexpectedModel(old.identity, model);
      await using runner = await Runner.open(suite, { ...options, store, system, purpose: "baseline", stopAt });
      if (old) requireSameVersion(old, runner, lacking.length);
      const runs = planRuns(lacking, system, options.runs);
      await sampleRuns(lacking, runner, { runs, drawn: options.drawn });
      if (old) requireSameModel(old, runner);
      requireSamples(lacking, runner);

      const sampled = old ? { ...old, suite: suite.name } : baselineHeader(runner, cases, runs);
      const baseline = await judgeBaseline(suite, { ...sampled, cases: entriesOf(cases, old) }, {
        ...options,
        store,
        meter: runner.options.meter,
      });
      try {
        await options.save?.(baseline);
      } catch (error) {
        // The next attempt must ask the system again.
        if (error instanceof UnusableBaseline) runner.forgetSamples();
        throw error;
      }
      if (store && lacking.length > 0) {
        await saveBaselineRun(store, baseline, { suite, system, tier, started, calls: runner.sampler.counts.calls });
        runner.forgetSamples();
      }
      if (store && !old && !options.drawn?.size && system.cacheable) {
        // Cached samples of this version are older than the baseline, and the provider may have moved since.
        await using gates = await Runner.open(suite, { store, system, tier: tier.name, mode: "live" });
        gates.forgetSamples(suite.cases);
      }
      return baseline;
    });
  } finally {
    await system.close?.();
  }
}

function baselineHeader(
  { suite, system, tier }: Runner,
  cases: readonly PairedCase[],
  runs: number,
): Omit<Baseline, "cases"> {
  const answered = new Set(cases.flatMap(({ baseline }) => baseline.flatMap(({ model }) => model ?? [])));
  return {
    format: BASELINE_FORMAT,
    version: BASELINE_VERSION,
    suite: suite.name,
    runs,
    identity: { ...identityOf(suite, system, tier), answered: [...answered].sort() },
    prompt_version: system.version,
    environment: system.environment,
    live: !system.recorded,
    prompt: suite.prompt.map(({ role, content }) => ({ role, content })),
  };
}

function entriesOf(cases: readonly PairedCase[], old: Baseline | null): Baseline["cases"] {
  const earlier = mapById(old?.cases);
  return cases.map((one) => {
    const anchor = anchorOf(one, earlier.get(one.id));
    const { id, revision, grader, baseline_per_run: per_run, baseline: samples } = one;
    return { id, revision, checks_revision: grader.revision, per_run, ...anchor && { anchor }, samples };
  });
}

/** Sets each case's samples per run, and gives the number of runs. Recorded outputs are taken as they come. */
function planRuns(cases: readonly PairedCase[], { available }: System, wanted: number | undefined): number {
  for (const one of cases) one.baseline_per_run = available ? 1 : one.first_samples;
  if (!available) return wanted ?? DEFAULT_RUNS;
  const most = cases.reduce((most, { testCase }) => Math.max(most, available(testCase)), 1);
  return Math.min(most, wanted ?? most);
}

/** Run follows run, so that what drifts over time shows as variation between runs. */
async function sampleRuns(
  cases: readonly PairedCase[],
  runner: Runner,
  { runs, drawn }: Pick<RecordOptions, "drawn"> & { runs: number },
): Promise<void> {
  const given = ({ id, baseline_per_run }: PairedCase) => drawn?.get(id)?.slice(0, runs * baseline_per_run) ?? [];
  for (let run = 1; run <= runs && isHealthy(runner); run++) {
    const wanted = cases.map((one) => ({ ...one, count: Math.max(0, run * one.baseline_per_run - given(one).length) }));
    await runner.draw(wanted, `baseline run ${run} of ${runs}`);
  }
  for (const one of cases) {
    one.baseline = [...await regraded(given(one), one.grader, runner.embeddings), ...runner.samplesOf(one.testCase)];
  }
}

function requireSameVersion(old: Baseline, { suite, system, tier }: Runner, lacking: number): void {
  const change = identityChanges(old.identity, identityOf(suite, system, tier)).find((change) =>
    change.kind === "setting"
  );
  if (change) {
    throw cannotUpdate(`the ${change.name} was ${change.before ?? "unset"} and is now ${change.now ?? "unset"}`);
  }
  if (lacking === 0 || isBaselineVersion(system, old)) return;
  const changed = system.version === null
    ? "the prompt or code may have"
    : system.version === old.prompt_version
    ? "a variable, package or file that the code uses has"
    : "the prompt or code has";
  throw cannotUpdate(`it lacks ${lacking} of the cases, and ${changed} changed since it was recorded`);
}

function requireSameModel({ identity }: Baseline, { sampler }: Runner): void {
  const unexpected = [...sampler.models].filter((model) => isUnexpectedModel(identity, model));
  if (unexpected.length > 0) {
    throw cannotUpdate(`${unexpected.join(", ")} now answers where ${identity.answered.join(", ")} did`);
  }
}

function cannotUpdate(cause: string): InputError {
  return new InputError(
    `Cannot update the baseline: ${cause}. Update it from the trusted version, or record a new one.`,
  );
}

function requireSamples(cases: readonly PairedCase[], runner: Runner): void {
  const fail = (cause: string) => new InfraError(`No baseline was recorded. ${cause}`);
  if (cases.some(({ testCase }) => runner.closed(testCase) === "budget")) {
    throw fail("The budget ran out: raise it, or ask for fewer --runs.");
  }
  const problem = missingSamples(runner.sampler, cases, ({ baseline }) => baseline.length === 0);
  if (!problem) return;
  const example = visibleIds(cases).find((id) => problem.cases!.includes(id));
  const cause = problem.rule === "missing_samples"
    ? `No answer came for ${plural(problem.figures.samples, "sample")}: ${problem.figures.cause ?? "they are held out"}`
    : `${runner.system.label} has no output for ${plural(problem.cases!.length, "case")}`;
  throw fail(`${clause(cause)}.${example ? ` First case: ${example}.` : ""}`);
}
