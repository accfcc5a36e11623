import { InfraError, InputError } from "../files/errors.ts";
import { points } from "../files/words.ts";
import type { Sampler } from "../run/sampler.ts";
import { type Store, withStore } from "../run/store.ts";
import type { Suite } from "../suite/suite.ts";
import { runsTools } from "../systems/open.ts";
import type { Baseline } from "./baseline.ts";
import { compareConsistency } from "./consistency.ts";
import { decide } from "./decide/mod.ts";
import { compareExpense, COST, expenseFindings, LATENCY } from "./expense.ts";
import type { Finding } from "./finding.ts";
import { saveGateRun } from "./history.ts";
import { looksPath } from "./holdout/looks.ts";
import { lookAtHeldOut, type Overfitting, overfittingFindings } from "./holdout/overfitting.ts";
import { sampleSplit, type SplitCase } from "./holdout/split.ts";
import { strangerChange } from "./identity.ts";
import { judgeCandidate } from "./judging.ts";
import { notesOn } from "./notes.ts";
import { changedIdentity, missingSamples } from "./problems.ts";
import { caseResult, type GateResult, RESULT_VERSION, withFindings } from "./result.ts";
import { candidateSampler, recordingFor, sampleRounds } from "./rounds.ts";
import { type GateOptions, type Setup, withSetup } from "./setup.ts";
import { trendFindings, trendsOf } from "./trends.ts";
import { evidenceOf, type Trial, unbiased } from "./trial.ts";

/**
 * Samples a suite's system and says whether it is worse than the baseline. Writes nothing unless given a store or told
 * to record. Bad input throws an `InputError`; every other way of failing is a verdict.
 */
export function runGate(suite: Suite, baseline: Baseline | null, options: GateOptions = {}): Promise<GateResult> {
  return withSetup(suite, baseline, options, async (setup) => {
    const barred = setup.stale ?? options.findings?.find((finding) => finding.verdict === "infra");
    if (barred) return withoutSamples(setup, barred);
    try {
      return await withStore(options.store, async (store) => {
        const started = new Date();
        const result = await sampleAndDecide(setup, options, store);
        if (store) saveGateRun(store, result, started);
        return result;
      });
    } catch (error) {
      if (!(error instanceof InfraError)) throw error;
      return withoutSamples(setup, { verdict: "infra", rule: "store", message: `${error.message}.` });
    }
  });
}

async function sampleAndDecide(setup: Setup, given: GateOptions, store: Store | undefined): Promise<GateResult> {
  const { suite, tier, trials } = setup;
  const baseline = setup.baseline!;
  const options = { ...given, recording: recordingFor(setup, given) };
  const sampler = candidateSampler(setup, options, store);
  let split: SplitCase[] | undefined;
  try {
    await sampleRounds(setup, sampler);
    split = await sampleSplit(setup, sampler);
  } finally {
    if (options.mode === "record") options.recording?.save();
  }

  const strangers = strangerChange(baseline.identity, sampler.models);
  if (strangers.length > 0 && !options.allowChange) {
    return { ...withoutSamples(setup, changedIdentity(strangers, suite, tier)), ...sourcesOf(sampler) };
  }
  if (sampler.cache?.voided && sampler.counts.cached > 0) {
    // Some of these samples were cached from the model that has just turned out to be gone.
    const anew = trials.map((trial) => ({ ...trial, candidate: [], closed: undefined }));
    const result = await sampleAndDecide({ ...setup, trials: anew }, given, store);
    return { ...result, calls: result.calls + sampler.counts.calls };
  }

  const settings = { ...setup.settings, same_system: setup.settings.same_system && strangers.length === 0 };
  const result = { ...summarise({ ...setup, settings }, trials), ...sourcesOf(sampler) };
  result.notes = notesOn(setup, sampler, options, [...setup.allowed, ...strangers]);
  const missing = missingSamples(sampler, trials.filter((trial) => !trial.candidate[0] && trial.closed !== "budget"));
  if (missing) {
    // No statistic can be trusted with samples missing, but a critical case that failed has failed.
    const seen = result.findings.filter((finding) =>
      /^(critical|structured_output|tool_calls)/.test(finding.rule) && finding.verdict === "regression"
    );
    return conclude({ ...result, findings: seen }, [missing], trials);
  }

  const judged = tier.judges === 0 ? undefined : await judgeCandidate(setup, { ...options, store });
  const trends = tier.trends && store ? trendsOf(store, result) : undefined;
  const overfitting = split && lookAtHeldOut(setup, split, options.looks ?? (store && looksPath(suite)));
  const notes = [...result.notes, ...judged?.notes ?? []];
  return conclude({ ...result, notes, judge: judged?.summary, trends, overfitting }, [
    ...expenseFindings(result, suite.policy),
    ...judged?.findings ?? [],
    ...trends ? trendFindings(trends, suite.policy) : [],
    ...overfitting ? overfittingFindings(overfitting) : [],
    ...options.findings ?? [],
    ...coverage(setup, result, judged?.gates ?? false),
  ], trials);
}

/**
 * Whether a change gained more on the cases that it was tuned on than on the held-out ones. This is the release gate's
 * own check, and counts as a look at them.
 */
export async function checkOverfitting(
  suite: Suite,
  baseline: Baseline | null,
  options: GateOptions = {},
): Promise<Overfitting> {
  if (!suite.cases.some((testCase) => testCase.holdout)) {
    throw new InputError("no case is held out: mark some with holdout: true, or set holdout: 0.3 for the suite", suite);
  }
  const { overfitting, verdict, findings: [first] } = await runGate(suite, baseline, { tier: "release", ...options });
  if (overfitting) return overfitting;
  const cause = verdict === "stale" || verdict === "infra"
    ? `${first!.message} ${first!.next ?? ""}`
    : "The baseline needs checked cases on both sides of the split: record it with the release tier.";
  throw new (verdict === "infra" ? InfraError : InputError)(`Cannot check for overfitting. ${cause}`);
}

function sourcesOf(
  { counts, spent_usd, models }: Sampler,
): Pick<GateResult, keyof Sampler["counts"] | "spent_usd" | "answered"> {
  return { ...counts, spent_usd, answered: [...models].sort() };
}

/** What the run could have seen: nothing, or a drop of some size. */
function coverage({ selfComparison, trials }: Setup, { pass_rate }: GateResult, judgeGates: boolean): Finding[] {
  if (selfComparison) {
    return [{
      verdict: "inconclusive",
      rule: "same_outputs",
      message: "The recorded outputs are the very ones that the baseline was made from, so they show nothing new.",
      next: "Point system.recorded at the candidate's outputs.",
    }];
  }
  if (trials.some((trial) => !trial.grader.gated && trial.candidate.length === 0)) {
    const message = "The budget ran out before every case had a sample.";
    return [{ verdict: "inconclusive", rule: "budget", message, next: "Raise the budget." }];
  }
  if (pass_rate.cases === 0 && !judgeGates) {
    return [{
      verdict: "inconclusive",
      rule: "nothing_gated",
      message: "Nothing is gated: no case in the baseline has an exact check, and there is no trusted judge.",
      next: "Give cases an expected value or checks, or calibrate a judge.",
    }];
  }
  const drop = pass_rate.detectable_drop;
  const message = drop === null
    ? "The trusted judge sees no drop; with no exact checks, the size of drop that could be seen is not known."
    : `No worse than the baseline; a drop of ${points(drop)} or more would have been seen.`;
  return [{ verdict: "pass", rule: "pass", message }];
}

function withoutSamples(setup: Setup, finding: Finding): GateResult {
  const unpaired = visibleIds(setup.trials.filter((trial) => trial.baseline.length === 0));
  return withFindings({ ...summarise(setup, []), findings: [], unpaired }, [finding]);
}

function visibleIds(trials: readonly Trial[]): string[] {
  return trials.filter((trial) => !trial.testCase.holdout).map((trial) => trial.testCase.id);
}

function summarise({ suite, tier, system, baseline, settings }: Setup, trials: readonly Trial[]): GateResult {
  const { suite: pass_rate, ...decision } = decide(evidenceOf(suite, trials), settings);
  const visible = trials.filter((trial) => !trial.testCase.holdout);
  const gated = trials.filter((trial) => trial.grader.gated);
  return {
    version: RESULT_VERSION,
    suite: suite.name,
    tier: tier.name,
    verdict: "pass",
    reasons: [],
    notes: [],
    system: system.label,
    answered: [],
    prompt_version: system.version,
    rung: runsTools(suite) ? tier.rung : null,
    baseline_runs: baseline?.runs ?? 0,
    calls: 0,
    cached: 0,
    replayed: 0,
    spent_usd: 0,
    pass_rate,
    cost: compareExpense(trials, COST),
    latency: compareExpense(trials, LATENCY),
    consistency: compareConsistency(gated.map((trial) => ({ baseline: trial.baseline, candidate: unbiased(trial) }))),
    ...decision,
    unpaired: visibleIds(trials.filter((trial) => trial.baseline.length === 0)),
    ungated: visibleIds(trials.filter((trial) => !trial.grader.gated)),
    held_out: trials.length - visible.length,
    cases: visible.map((trial) => caseResult(suite, system, trial)),
  };
}

/** Settles the verdict, and takes the held-out cases out of every list. */
function conclude(draft: GateResult, findings: readonly Finding[], trials: readonly Trial[]): GateResult {
  const result = withFindings(draft, findings);
  if (result.held_out === 0) return result;
  const visible = new Set(visibleIds(trials));
  const shown = (ids: string[]) => ids.filter((id) => visible.has(id));
  for (const list of ["pass_to_fail", "fail_to_pass", "broken", "fixed"] as const) result[list] = shown(result[list]);
  result.findings = result.findings.map((finding) => ({ ...finding, cases: finding.cases && shown(finding.cases) }));
  return result;
}
