import { LABELS } from "../../lib/gate/base_ref/labels.ts";
import type { GateOptions } from "../../lib/gate/setup.ts";
import type { Shard } from "../../lib/gate/shards/draw.ts";
import type { Suite } from "../../lib/suite/suite.ts";
import { InputError } from "../../lib/util/errors.ts";
import type { Values } from "../support/command.ts";
import { namesIn, refuseOptions } from "../support/option_rules.ts";
import { BUDGET_OPTIONS, budgetOf, RUN_OPTIONS, runOptions } from "../support/run_options.ts";

const MAY_FAIL = ["review", "inconclusive"];
const MOST_SHARDS = 1000;

/** The options that only a run with a verdict can honour. */
const REPORT_OPTIONS = {
  json: { value: "FILE", writes: "json", help: "write the results as JSON" },
  markdown: { value: "FILE", writes: "markdown", help: "write the report as Markdown" },
  junit: { value: "FILE", writes: "junit", help: "write the verdicts as JUnit XML" },
} as const;

export const OPTIONS = {
  tier: { value: "NAME", help: "pr (default), main, nightly, release, live, or one of the suite's own" },
  baseline: { value: "FILE", help: "compare with this baseline (default: baselines/NAME.jsonl)" },
  "base-ref": { value: "REF", help: "hold the change to the baseline and rules of this git branch or commit" },
  labels: { value: "LIST", help: `the pull request's labels: ${LABELS.accept}, ${LABELS.model_change}` },
  fresh: { help: "draw cached samples again, and replace them" },
  samples: { value: "N", help: "a fixed number of samples a case, with no resampling" },
  ...BUDGET_OPTIONS,
  "allow-change": { value: "model", help: "compare across a deliberate change of model or parameters" },
  "fail-on": { value: "LIST", help: "exit 1 on these verdicts too: review, inconclusive" },
  verbose: { help: "print the full report: every figure, slice and changed case" },
  "dry-run": { help: "give the expected calls, cost and power, and call nothing" },
  shard: { value: "I/N", help: "draw only this share of the samples, such as 2/8, and give no verdict" },
  merge: { help: "give the verdict on the samples of all shards" },
  shards: { value: "DIR", help: "where shards' files are written and read (default: .errorbar/shards)" },
  ...REPORT_OPTIONS,
  ...RUN_OPTIONS,
} as const;

export type GateValues = Values<typeof OPTIONS>;

export function gateOptions(values: GateValues, suite: Suite, signal: AbortSignal): GateOptions {
  const { tier, fresh, samples, "allow-change": allowChange } = values;
  if (allowChange !== undefined && allowChange !== "model") throw new InputError('--allow-change takes "model"');
  return {
    ...runOptions(values, suite, signal),
    tier,
    fresh,
    samples,
    allowChange: labelsOf(values).includes(LABELS.model_change) ? "model" : allowChange,
    labels: (values["base-ref"] ?? values.labels) === undefined ? undefined : labelsOf(values),
    budget: budgetOf(values),
  };
}

/** A label may hold spaces, so only commas part them. */
function labelsOf({ labels = "" }: GateValues): string[] {
  return labels.toLowerCase().split(",").map((label) => label.trim());
}

export function failOn(values: GateValues): string[] {
  return namesIn("fail-on", values["fail-on"] ?? "", "verdict", MAY_FAIL);
}

export function shardsFolder({ shards = ".errorbar/shards" }: GateValues): string {
  return shards;
}

export function shardOf(values: GateValues): Shard | undefined {
  if (values.shard === undefined) {
    if (values.shards && !values.merge) throw new InputError("--shards goes with --shard or --merge");
    return undefined;
  }
  const [, index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(values.shard)?.map(Number) ?? [];
  if (index < 1 || index > total || total > MOST_SHARDS) {
    throw new InputError(`--shard takes I/N, from 1/N to N/N with N up to ${MOST_SHARDS}, not "${values.shard}"`);
  }
  const forVerdicts = [...Object.keys(REPORT_OPTIONS), "merge", "dry-run"];
  refuseOptions(values, forVerdicts, "does not go with --shard, which gives no verdict");
  return { index, total, folder: shardsFolder(values) };
}
