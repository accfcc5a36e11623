import type { Settings } from "../compare/evidence.ts";
import { identityOf } from "../run/describe.ts";
import { withLimits } from "../sampling/budget.ts";
import type { RunOptions } from "../sampling/options.ts";
import type { Baseline } from "../store/baseline.ts";
import type { Store } from "../store/store.ts";
import type { Budget } from "../suite/schema.ts";
import type { Suite } from "../suite/suite.ts";
import { casesOf, type Tier, tierOf } from "../suite/tiers.ts";
import { openSystem } from "../systems/open.ts";
import type { System } from "../systems/system.ts";
import { InputError, requireCounts } from "../util/errors.ts";
import type { Finding } from "./findings.ts";
import { type Change, identityChanges, isBaselineVersion } from "./identity.ts";
import { pairCases, type PairedCase, settingsOf } from "./paired_case.ts";
import { changedIdentity, mostlyUnpaired, noBaseline } from "./problems.ts";
import type { GateResult } from "./result.ts";
import { candidatePart } from "./shared_outputs.ts";

/** The options of `runGate` and `previewGate`. */
export interface GateOptions extends RunOptions {
  /** Default: `pr`. */
  tier?: string;
  /** A fixed design: this many samples of each case (more where a slice says so), and no resampling. */
  samples?: number;
  /** Each limit given replaces the tier's or the suite's. */
  budget?: Budget;
  /** Compares across a deliberate change of model or parameters. */
  allowChange?: "model";
  /** The log of looks at held-out cases. Default, with a store: `baselines/NAME.looks.jsonl`. */
  looks?: string;
  /** Grades new cases alone however many they are, where over half would make the baseline stale. */
  allowUnpaired?: boolean;
  /** Findings from outside the samples, which count towards the verdict. One of `infra` ends the gate at once. */
  findings?: readonly Finding[];
  /** The labels of the pull request that is gated. */
  labels?: readonly string[];
  /** Set where several suites are gated together, so that `errorbar report` can find them all. */
  batch?: GateResult["batch"];
  /** Changes the result before it is stored. */
  amend?(result: GateResult): Promise<GateResult>;
}

/** The options once the store is open. */
export interface StoredGateOptions extends GateOptions {
  store?: Store;
}

/** All that is known of a gate before its first call. */
export interface Setup {
  suite: Suite;
  baseline: Baseline | null;
  tier: Tier;
  started: Date;
  system: System;
  cases: PairedCase[];
  settings: Settings;
  budget: Budget;
  /** Changes of identity that the caller allowed. */
  allowed: Change[];
  stale?: Finding;
  /** The recorded outputs are the very ones that the baseline was made from. */
  selfComparison: boolean;
}

/** Selects and pairs the cases, opens the system, and finds out whether the baseline still applies. */
export async function withSetup<T>(
  suite: Suite,
  baseline: Baseline | null,
  options: GateOptions,
  work: (setup: Setup) => T | Promise<T>,
): Promise<T> {
  requireCounts({ samples: options.samples, concurrency: options.concurrency });
  const tier = tierOf(suite, options.tier);
  const selected = casesOf(suite, tier);
  if (selected.length === 0) throw new InputError(`tier ${tier.name} selects no case`, suite);
  const cases = await pairCases(suite, selected, baseline, { ...options, samples: options.samples ?? tier.samples });
  const opened = await openSystem(suite, tier.rung, options.store);
  try {
    const changes = (baseline ? identityChanges(baseline.identity, identityOf(suite, opened, tier)) : [])
      .filter((change) => change.of !== "judge" || tier.judges !== 0);
    const allowed = changes.filter((change) => change.of === options.allowChange);
    const blocking = changes.filter((change) => !allowed.includes(change));
    const stale = !baseline
      ? noBaseline(suite, tier)
      : blocking.length > 0
      ? changedIdentity(blocking, suite, tier)
      : options.allowUnpaired
      ? undefined
      : mostlyUnpaired(cases, suite, tier);

    const unchanged = isBaselineVersion(opened, baseline) && allowed.length === 0;
    const candidate = candidatePart(opened, baseline, cases);
    if (opened.recorded?.isNumbered === false && options.samples === undefined) {
      // Nothing says that such rows are draws from one run, so the first cannot stand for the others.
      for (const one of cases) {
        one.first_samples = Math.max(one.first_samples, candidate.system.available!(one.testCase));
      }
    }
    return await work({
      suite,
      baseline,
      tier,
      started: new Date(),
      ...candidate,
      cases,
      settings: settingsOf(suite, cases, {
        fixed: options.samples !== undefined,
        same_system: unchanged && opened.cacheable,
      }),
      budget: withLimits(tier.budget, options.budget),
      allowed,
      stale,
    });
  } finally {
    await opened.close?.();
  }
}
