import type { Sample } from "../checks/sample.ts";
import { dollars, duration, percent } from "../files/words.ts";
import { normalQuantile, tQuantile } from "../stats/distributions.ts";
import { mean, sampleVariance } from "../stats/moments.ts";
import type { Policy } from "../suite/schema.ts";
import type { Interval } from "./decide/evidence.ts";
import type { Finding } from "./finding.ts";
import { type Trial, unbiased } from "./trial.ts";

/** The rules are soft, and should not cry wolf: chance may take a run past the baseline's spread once in 100. */
const CONFIDENCE = 0.99;
/** Less than this is a busy machine, however large a share it is of a very fast system's time. */
const LEAST_SLOWDOWN_MS = 50;

/** Mean cost or p95 latency on both sides, with 95% intervals. Null where any sample's is unknown. */
export interface Expense {
  baseline: number | null;
  candidate: number | null;
  baseline_interval: Interval | null;
  candidate_interval: Interval | null;
  /** Candidate over baseline, less one. */
  change: number | null;
  /** Whether the candidate is above what the baseline's own variation explains. */
  beyond_spread: boolean;
}

interface Measure {
  field: "cost_usd" | "latency_ms";
  /** Of one value a case. */
  summary(values: number[]): number;
  interval(values: number[]): Interval;
}

export const COST: Measure = {
  field: "cost_usd",
  summary: mean,
  interval(values) {
    const margin = tQuantile(0.975, values.length - 1) * Math.sqrt(sampleVariance(values) / values.length);
    return [Math.max(0, mean(values) - margin), mean(values) + margin];
  },
};

export const LATENCY: Measure = {
  field: "latency_ms",
  summary: (values) => ranked(values, [0.95])[0]!,
  /** Between the order statistics that bracket the 95th percentile. */
  interval(values) {
    const margin = normalQuantile(0.975) * Math.sqrt(0.95 * 0.05 / values.length);
    return ranked(values, [0.95 - margin, 0.95 + margin]) as Interval;
  },
};

function ranked(values: number[], shares: number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => sorted[Math.max(0, Math.min(sorted.length, Math.ceil(share * sorted.length)) - 1)]!);
}

/** A side's values as runs of one sample a case, so that cases which are sampled more do not weigh more. */
export function runsOf(cases: readonly (readonly Sample[])[], { field }: Measure): number[][] | null {
  // A request that the provider turned away has no bill or time to compare.
  const known = cases.map((samples) => samples.filter((sample) => sample[field] !== undefined || sample.output !== ""))
    .filter((samples) => samples.length > 0);
  if (known.length === 0 || known.some((samples) => samples.some((sample) => sample[field] === undefined))) return null;
  const runs = known.reduce((fewest, samples) => Math.min(fewest, samples.length), Infinity);
  return Array.from(
    { length: runs },
    (_, run) => known.map((samples) => samples[Math.floor(run * samples.length / runs)]![field]!),
  );
}

/** Compares the paired cases on the samples that were drawn whatever they showed. */
export function compareExpense(trials: readonly Trial[], measure: Measure): Expense {
  const paired = trials.filter((trial) => trial.baseline.length > 0 && trial.candidate.length > 0);
  const [before, after] = [paired.map((trial) => trial.baseline), paired.map(unbiased)]
    .map((cases) => runsOf(cases, measure));
  const [baseline = null, candidate = null] = [before, after].map((runs) => runs && measure.summary(runs.flat()));
  const [baseline_interval = null, candidate_interval = null] = [before, after].map((runs) => {
    if (!runs || runs[0]!.length < 2) return null;
    return measure.interval(
      measure === COST ? runs[0]!.map((_, index) => mean(runs.map((run) => run[index]!))) : runs.flat(),
    );
  });
  return {
    baseline,
    candidate,
    baseline_interval,
    candidate_interval,
    change: baseline && candidate !== null ? candidate / baseline - 1 : null,
    beyond_spread: !!before && !!after && isBeyondSpread(before, after, measure),
  };
}

function isBeyondSpread(before: number[][], after: number[][], { summary }: Measure): boolean {
  const candidate = summary(after.flat());
  if (before.length >= 3) {
    const runs = before.map(summary);
    const margin = tQuantile(CONFIDENCE, runs.length - 1) * Math.sqrt(sampleVariance(runs) * (1 + 1 / runs.length));
    return candidate > Math.max(mean(runs) + margin, ...runs);
  }
  // Too few runs show no spread, so the cases must agree among themselves that the candidate takes more.
  if (before[0]!.length !== after[0]!.length || after[0]!.length < 2) return candidate > summary(before.flat());
  const rises = after[0]!.map((value, index) => value - before[0]![index]!);
  return mean(rises) > tQuantile(CONFIDENCE, rises.length - 1) * Math.sqrt(sampleVariance(rises) / rises.length);
}

/** What counts as too much more of each. */
export const EXPENSE_RULES = [
  {
    rule: "cost",
    name: "Mean cost",
    spell: dollars,
    isTooMuch: (before: number, after: number, policy: Policy): boolean => after > before * (1 + policy.cost_increase),
  },
  {
    rule: "latency",
    name: "p95 latency",
    spell: duration,
    isTooMuch: (before: number, after: number, policy: Policy): boolean =>
      after > Math.max(before + LEAST_SLOWDOWN_MS, before * (1 + policy.latency_increase)),
  },
] as const;

/** The soft rules on cost and latency. */
export function expenseFindings(expenses: Record<"cost" | "latency", Expense>, policy: Policy): Finding[] {
  return EXPENSE_RULES.flatMap(({ rule, name, spell, isTooMuch }) => {
    const { baseline, candidate, change, beyond_spread } = expenses[rule];
    if (!beyond_spread || !isTooMuch(baseline!, candidate!, policy)) return [];
    return {
      verdict: "review" as const,
      rule,
      message: `${name} rose${change === null ? "" : ` by ${percent(change, 0)}`}, from ${spell(baseline!)} to ` +
        `${spell(candidate!)}, past the ${percent(policy[`${rule}_increase`], 0)} allowed.`,
      next: `Decide whether the change is worth its ${rule}; if so, record a new baseline after merging.`,
    };
  });
}
