import { type Consistency, consistencyOf } from "../compare/consistency.ts";
import type { Comparison, Evidence, Settings } from "../compare/evidence.ts";
import { meanCost } from "../compare/mean.ts";
import { compareScore } from "../compare/score.ts";
import { passesIn } from "../core/sample.ts";
import type { ScoreDefinition } from "../core/score.ts";
import { sumOf } from "../stats/moments.ts";
import type { Baseline } from "../store/baseline.ts";
import { withStore } from "../store/store.ts";
import type { Suite } from "../suite/suite.ts";
import type { Finding } from "./findings.ts";
import { evidenceOf, isScored, type PairedCase, pairedScores, visibleIds } from "./paired_case.ts";
import { type Forecast, forecast } from "./policy/forecast.ts";
import { candidateRunner } from "./rounds.ts";
import { type GateOptions, type Setup, withSetup } from "./setup.ts";

/** What a gate against a baseline would see and cost if the system were unchanged. */
export interface Preview extends Forecast {
  suite: string;
  tier: string;
  system: string;
  runs: number;
  cases: number;
  /** Why no gate can be run against it, if so. */
  stale?: Finding;
  /** Samples of the first round, and how many of those need no call. */
  first_samples: number;
  stored: number;
  /** Of the expected calls. Null if a price is unknown. */
  expected_cost_usd: number | null;
  /** By the metric's name. */
  scores: Record<string, Pick<Comparison, "baseline" | "floor" | "detectable_drop">>;
  consistency: Consistency | null;
  never_pass: string[];
  ungated: string[];
  /** Failures that would block if the baseline did not have them itself. */
  critical_failures: string[];
  contract_failures: string[];
  /** For `powerOf` and `needed`. */
  evidence: Evidence[];
  settings: Settings;
}

/** Works out a gate's floor, power and cost from the baseline alone, with no call. */
export function previewGate(suite: Suite, baseline: Baseline | null, options: GateOptions = {}): Promise<Preview> {
  return withSetup(suite, baseline, options, async (setup) => {
    const { cases, tier, system } = setup;
    // Gates are run on changes, so the false alarms to expect are those of a harmless edit.
    const settings = { ...setup.settings, same_system: false };
    const checked = cases.filter(({ grader }) => grader.hasChecks);
    const evidence = evidenceOf(cases).map(({ testCase: _, grader: _grader, stored: _stored, ...evidence }) =>
      evidence
    );
    const predicted = forecast(evidence, settings);
    const ids = (test: (one: PairedCase) => boolean) => visibleIds(cases.filter(test));
    const firstSamples = (of: readonly PairedCase[]) => sumOf(of, ({ first_samples }) => first_samples);
    const expected_calls = predicted.expected_calls + firstSamples(cases.filter((one) => !isScored(one)));
    const cost = meanCost(cases.map(({ baseline }) => baseline));
    const visible = new Set(visibleIds(cases));
    return {
      ...predicted,
      flaky: predicted.flaky.filter((id) => visible.has(id)),
      expected_calls,
      suite: suite.name,
      tier: tier.name,
      system: system.label,
      runs: baseline?.runs ?? 0,
      cases: cases.length,
      stale: setup.stale,
      first_samples: firstSamples(cases),
      stored: await storedSamples(setup, options),
      expected_cost_usd: cost && cost * expected_calls,
      scores: Object.fromEntries(
        settings.scores?.map((score) => [score.name, previewScore(cases, score, settings)]) ?? [],
      ),
      consistency: consistencyOf(checked.map((one) => one.baseline)),
      never_pass: ids(({ grader, baseline }) => grader.hasChecks && baseline.length > 0 && passesIn(baseline) === 0),
      ungated: ids((one) => !isScored(one)),
      critical_failures: ids(({ critical, baseline }) => critical && passesIn(baseline) < baseline.length),
      contract_failures: ids(({ baseline }) =>
        baseline.some((sample) => sample.valid_structure === false || sample.valid_tool_calls === false)
      ),
      evidence,
      settings,
    };
  });
}

/** The baseline's first run stands in for the candidate. */
function previewScore(
  cases: readonly PairedCase[],
  score: ScoreDefinition,
  { alpha }: Settings,
): Preview["scores"][string] {
  const values = pairedScores(cases.map((one) => ({ ...one, candidate: one.baseline })), score.name);
  const { baseline, floor, detectable_drop } = compareScore(values, score, { alpha });
  return { baseline, floor, detectable_drop };
}

/** How many of the initial samples the cache or the recording has. */
function storedSamples(setup: Setup, options: GateOptions): Promise<number> {
  return withStore(options.store, async (store) => {
    await using runner = await candidateRunner(setup, {
      ...options,
      store,
      mode: options.mode === "live" ? "live" : "replay",
      fresh: false,
    });
    const jobs = setup.cases.flatMap(({ testCase, first_samples }) =>
      Array.from({ length: first_samples }, (_, sample) => ({ testCase, sample }))
    );
    return options.fresh ?? setup.tier.fresh ? 0 : jobs.filter((job) => runner.sampler.kept.find(job)).length;
  });
}
