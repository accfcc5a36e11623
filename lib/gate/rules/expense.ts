// Cost and latency. They are compared as any score is, and never block unless `severity` says so.
import { meanScore } from "../../compare/mean.ts";
import type { PairedValues } from "../../compare/score.ts";
import type { Sample } from "../../core/sample.ts";
import { FIRST_LIMIT, QUEUED } from "../../sampling/concurrency.ts";
import { normalQuantile } from "../../stats/distributions.ts";
import type { Interval } from "../../stats/estimate.ts";
import { nearestRank } from "../../stats/moments.ts";
import type { Policy } from "../../suite/schema.ts";
import { comparableCost } from "../../systems/price.ts";
import type { Finding } from "../findings.ts";
import { initialSamplesOf, type PairedCase, pairedValues } from "../paired_case.ts";
import type { Setup } from "../setup.ts";
import { hasRisen } from "./risen.ts";

/** Less than this is a busy machine, however large a share it is of a very fast system's time. */
export const LEAST_SLOWDOWN_MS = 100;
/** A busy machine can hold up a few calls for longer, but seldom for this long. */
const TAIL_SLOWDOWN_MS = 500;

export const EXPENSES = ["cost", "latency"] as const;

type ExpenseName = typeof EXPENSES[number];

/** Mean cost or p95 latency on both sides, with 95% intervals. Null where any cost is unknown, or every latency. */
export interface Expense {
  baseline: number | null;
  candidate: number | null;
  baseline_interval: Interval | null;
  candidate_interval: Interval | null;
  /** Candidate over baseline, less one. */
  change: number | null;
  /** Whether the candidate's is higher beyond chance: for latency, by over 100 ms on average or 500 ms in the tail. */
  beyond_spread: boolean;
}

export const NO_EXPENSE: Expense = {
  baseline: null,
  candidate: null,
  baseline_interval: null,
  candidate_interval: null,
  change: null,
  beyond_spread: false,
};

export interface ExpenseRules
  extends
    Record<ExpenseName, { baseline: number; candidate: number; allowed: number }>,
    Record<`${ExpenseName}_trend`, { from: number; to: number; runs: number }> {}

type ValueOf = (sample: Sample) => number | undefined;
type Estimate = { value: number; interval: Interval | null } | null;

/** Both sides' costs are worked out from their tokens at one rate, so that a price or a warm cache moves nothing. */
export async function compareExpenses(
  { suite, cases }: Setup,
): Promise<Record<ExpenseName, Expense> & { findings: Finding[] }> {
  const paired = cases.filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0);
  const costOf = await comparableCost(suite.system, paired.flatMap(initialSamplesOf));
  const expenses = {
    cost: compareExpense("cost", paired, costOf),
    latency: compareExpense("latency", paired, ({ latency_ms }) => latency_ms),
  };
  const findings = EXPENSES.flatMap((rule): Finding[] => {
    const { baseline, candidate, beyond_spread } = expenses[rule];
    if (baseline === null || candidate === null) return [];
    if (!beyond_spread || !isTooMuch(rule, [baseline, candidate], suite.policy)) return [];
    return [{ rule, verdict: "review", figures: { baseline, candidate, allowed: suite.policy[`${rule}_increase`] } }];
  });
  return { ...expenses, findings };
}

/** Whether a rise is more than the policy allows. */
export function isTooMuch(name: ExpenseName, [before, after]: [number, number], policy: Policy): boolean {
  return after > before * (1 + policy[`${name}_increase`]) && (name === "cost" || after > before + LEAST_SLOWDOWN_MS);
}

function compareExpense(name: ExpenseName, cases: readonly PairedCase[], valueOf: ValueOf): Expense {
  const values = pairedValues(cases, valueOf);
  const known = {
    baseline: cases.every(({ baseline }) => allKnown(baseline, valueOf)),
    candidate: cases.every((one) => allKnown(initialSamplesOf(one), valueOf)),
  };
  const estimate = (side: "baseline" | "candidate"): Estimate => {
    if (name === "latency") return p95(values, side);
    if (!known[side]) return null;
    const cost = meanScore(values.map((one) => ({ group: one.group, values: one[side] })));
    return cost && { value: cost.mean, interval: cost.interval };
  };
  const before = estimate("baseline"), after = estimate("candidate");
  // A call has no latency where the search for the endpoint's concurrency overfilled its queue. That search slowed
  // other calls too, by up to the factor at which it stops.
  const wasQueued = !known.baseline || !known.candidate;
  // Load on the machine delays many calls together, which a paired test would take for proof of a slower system.
  const allowance = name === "latency" ? LEAST_SLOWDOWN_MS : 0;
  const tested = () => values.map((one) => ({ ...one, baseline: one.baseline.map((value) => value + allowance) }));
  const rose = before !== null && after !== null && after.value > before.value * (wasQueued ? QUEUED : 1);
  return {
    baseline: before?.value ?? null,
    candidate: after?.value ?? null,
    baseline_interval: before?.interval ?? null,
    candidate_interval: after?.interval ?? null,
    change: before?.value && after ? after.value / before.value - 1 : null,
    beyond_spread: rose && (hasRisen(tested()) || (name === "latency" && hasSlowerTail(values, before.value))),
  };
}

/** Whether more calls are far over the baseline's p95. The first are left out, since they wait for a cold start. */
function hasSlowerTail(values: readonly PairedValues[], p95: number): boolean {
  const slow = (latencies: readonly number[]) => latencies.map((ms) => Number(ms > p95 + TAIL_SLOWDOWN_MS));
  return hasRisen(
    values.slice(FIRST_LIMIT).map((one) => ({ ...one, baseline: slow(one.baseline), candidate: slow(one.candidate) })),
  );
}

/** A request that the provider turned away has no output, and no figures either. */
function allKnown(samples: readonly Sample[], valueOf: ValueOf): boolean {
  return samples.every((sample) => sample.output === "" || valueOf(sample) !== undefined);
}

/** The 95th percentile, between the order statistics that bracket it. Each case gives as many values as the others. */
function p95(cases: readonly PairedValues[], side: "baseline" | "candidate"): Estimate {
  const lists = cases.map((one) => one[side]).filter((values) => values.length > 0);
  if (lists.length === 0) return null;
  const fewest = lists.reduce((fewest, values) => Math.min(fewest, values.length), Infinity);
  const sorted = new Float64Array(lists.length * fewest);
  lists.forEach((values, index) => sorted.set(values.slice(0, fewest), index * fewest));
  sorted.sort();
  const at = (share: number) => nearestRank(sorted, share);
  const margin = normalQuantile(0.975) * Math.sqrt(0.95 * 0.05 / sorted.length);
  const [low, high] = [at(0.95 - margin), at(0.95 + margin)];
  return { value: at(0.95), interval: low < high ? [low, high] : null };
}
