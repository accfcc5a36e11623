// Why a gate cannot compare: its baseline does not apply, or samples are missing.
import { relative } from "node:path";
import type { FindingOf } from "../core/finding.ts";
import type { Sampler } from "../sampling/sampler.ts";
import type { Suite } from "../suite/suite.ts";
import type { Tier } from "../suite/tiers.ts";
import { terminalFolder } from "../util/invocation.ts";
import { inOrderOf } from "../util/lists.ts";
import type { Change } from "./identity.ts";
import { isUnpaired, type PairedCase } from "./paired_case.ts";

/** What a report needs to spell out a command for a suite. */
export interface CommandTarget {
  /** From the working folder. Null for a suite that was defined in code. */
  file: string | null;
  tier: string;
}

export interface ProblemRules {
  no_baseline: CommandTarget;
  identity: CommandTarget & { changes: Change[] };
  unpaired: CommandTarget & { unpaired: number; total: number };
  earlier_turns: CommandTarget & { cases: number };
  /** Calls failed. `stopped`: so many that the run gave up. `kept`: the other samples are in the cache. */
  missing_samples: { system: string; samples: number; cause: string | null; stopped: boolean; kept: boolean };
  missing_outputs: { system: string; cases: number };
  not_recorded: { system: string; cases: number };
  /** The shards' files do not add up to this run. */
  shards: { cause: string; folder: string };
  store: { cause: string };
}

type Problem = FindingOf<ProblemRules>;

export function commandTarget({ file }: Suite, tier: Tier): CommandTarget {
  return { file: file === undefined ? null : relative(terminalFolder(), file), tier: tier.name };
}

export function noBaseline(suite: Suite, tier: Tier): Problem {
  return { rule: "no_baseline", verdict: "stale", figures: commandTarget(suite, tier) };
}

export function changedIdentity(changes: Change[], suite: Suite, tier: Tier): Problem {
  return { rule: "identity", verdict: "stale", figures: { ...commandTarget(suite, tier), changes } };
}

export function mostlyUnpaired(cases: readonly PairedCase[], suite: Suite, tier: Tier): Problem | undefined {
  const unpaired = cases.filter(isUnpaired).length;
  if (unpaired <= cases.length / 2) return undefined;
  return {
    rule: "unpaired",
    verdict: "stale",
    figures: { ...commandTarget(suite, tier), unpaired, total: cases.length },
  };
}

/** Samples that were lost, or cases that have none. */
export function missingSamples(
  sampler: Sampler,
  paired: readonly PairedCase[],
  isUnanswered: (one: PairedCase) => boolean,
): Problem | undefined {
  const { failures, stopped, system: { label: system } } = sampler;
  if (failures.length > 0) {
    const cause = causeOfLoss(sampler, paired);
    return {
      rule: "missing_samples",
      verdict: "infra",
      cases: [...new Set(failures.map((failure) => failure.case_id))].sort(),
      figures: { system, samples: failures.length, cause, stopped: !!stopped, kept: !!sampler.kept.cache },
    };
  }
  const cases = paired.filter(isUnanswered).map(({ id }) => id);
  if (cases.length === 0) return undefined;
  const rule = sampler.kept.replays ? "not_recorded" : "missing_outputs";
  return { rule, verdict: "infra", cases, figures: { system, cases: cases.length } };
}

/** An error may quote its case, so a held-out one's is null unless it was no fault of that case. */
function causeOfLoss({ failures, stopped }: Sampler, paired: readonly PairedCase[]): string | null {
  if (stopped?.kind === "fatal") return stopped.message;
  const hidden = new Set(paired.filter(({ testCase }) => testCase.holdout).map(({ id }) => id));
  const [first] = failures.filter(({ case_id }) => !hidden.has(case_id)).sort(inOrderOf(({ case_id }) => case_id));
  return first?.message ?? null;
}
