// The mean of one run, with the interval for other cases like these.
import { initialSamples, type RunCase, valuesOf } from "../core/run.ts";
import { type Sample, scoreValues } from "../core/sample.ts";
import { wilsonInterval } from "../stats/binomial.ts";
import { tQuantile } from "../stats/distributions.ts";
import type { Interval } from "../stats/estimate.ts";
import { meanOfMeans, sum, sumOf } from "../stats/moments.ts";

/** One case's values on one score, one for each initial sample. A pass is 1 and a failure 0. */
export interface CaseValues {
  group?: string;
  values: readonly number[];
}

/** A mean in which every case weighs the same. */
export interface Mean {
  mean: number;
  /** 95%. Null where the cases show no spread to build one from: a single case, or equal numbers. */
  interval: Interval | null;
  cases: number;
}

/** The pass rate with Wilson's interval on the effective sample size. Null if no case has a value. */
export function meanPassRate(cases: readonly CaseValues[], designEffect = 1): (Mean & { interval: Interval }) | null {
  const scored = cases.filter(({ values }) => values.length > 0);
  if (scored.length === 0) return null;
  const { mean, variance, clusters } = clusteredMean(scored);
  // The number of independent samples that would be as precise, given that every case weighs the same.
  const samples = scored.length ** 2 / sumOf(scored, ({ values }) => 1 / values.length);
  const effective = Math.min(samples / designEffect, variance > 0 ? mean * (1 - mean) / variance : units(scored));
  // Korn and Graubard's adjustment, for a variance that rests on few clusters.
  const adjusted = effective * (criticalT(samples) / criticalT(clusters)) ** 2;
  return { mean, interval: wilsonInterval(mean * adjusted, adjusted), cases: scored.length };
}

/** A numeric score's mean with Student's interval. Null if no case has a value. */
export function meanScore(cases: readonly CaseValues[]): Mean | null {
  const scored = cases.filter(({ values }) => values.length > 0);
  if (scored.length === 0) return null;
  const estimate = clusteredMean(scored), { mean } = estimate, halfWidth = studentHalfWidth(estimate);
  if (halfWidth === 0) return { mean, interval: null, cases: scored.length };
  const all = (test: (value: number) => boolean) => scored.every(({ values }) => values.every(test));
  // Costs are never negative and most metrics end at 1, so the interval stays on the side where all the values are.
  const low = all((value) => value >= 0) ? Math.max(0, mean - halfWidth) : mean - halfWidth;
  const high = all((value) => value >= 0 && value <= 1) ? Math.min(1, mean + halfWidth) : mean + halfWidth;
  return { mean, interval: [low, high], cases: scored.length };
}

/** The mean of a run's cases on one score, with Wilson's interval if each value is a pass or a failure. */
export function meanOnScore(cases: readonly RunCase[], name: string): Mean | null {
  const values = cases.map((entry) => ({ group: entry.group, values: valuesOf(entry, name) }));
  const scores = cases.flatMap(initialSamples).flatMap(({ scores = [] }) => scores)
    .filter((score) => score.kind !== "check" && score.name === name);
  const isRate = name === "pass_rate" ||
    (scores.length > 0 && scores.every(({ value, passed }) => value === Number(passed)));
  return isRate ? meanPassRate(values) : meanScore(values);
}

/** The means of the metrics and of the judge's scores, by name. */
export function scoreMeans(cases: readonly RunCase[]): Record<string, Mean> {
  const scores = cases.flatMap(initialSamples).flatMap(({ scores = [] }) => scores);
  const names = new Set(scores.filter(({ kind }) => kind !== "check").map(({ name }) => name));
  return Object.fromEntries([...names].map((name) => [name, meanOnScore(cases, name)!]));
}

/** Mean dollars a sample, from each case's samples. Null if any answer's cost is unknown. */
export function meanCost(cases: readonly (readonly Sample[])[]): number | null {
  if (cases.flat().some(({ cost_usd, output }) => cost_usd === undefined && output !== "")) return null;
  return meanOfMeans(cases.map((samples) => scoreValues(samples, "cost")));
}

/** The mean of the cases' means, and its cluster-robust variance. A case without a group is a cluster by itself. */
export function clusteredMean(cases: readonly CaseValues[]): { mean: number; variance: number; clusters: number } {
  const means = cases.map(({ values }) => sum(values) / values.length);
  const mean = sum(means) / cases.length;
  const residuals = clusterTotals(cases, (index) => means[index]! - mean);
  const clusters = residuals.length;
  const variance = sumOf(residuals, (residual) => residual ** 2) / cases.length ** 2 * clusters / (clusters - 1);
  const isRoundingError = !(clusters > 1 && variance > (1e-12 * mean) ** 2);
  return { mean, variance: isRoundingError ? 0 : variance, clusters };
}

/** Half the width of Student's 95% interval. */
export function studentHalfWidth({ variance, clusters }: { variance: number; clusters: number }): number {
  return variance === 0 ? 0 : tQuantile(0.975, clusters - 1) * Math.sqrt(variance);
}

/**
 * A group with over a fifth of the cases is a category, not a document. Fewer than five clusters could never prove
 * anything, so its cases count singly, and it is tested as a slice.
 */
export const isCategory = (size: number, cases: number): boolean => size > 1 && size > cases / 5;

/** Adds up a figure of each case, given by index, within each cluster. */
export function clusterTotals(cases: readonly { group?: string }[], figure: (index: number) => number): number[] {
  const totals: number[] = [], groups = new Map<string, number[]>();
  cases.forEach(({ group }, index) =>
    (group === undefined ? totals : groups.getOrInsert(group, [])).push(figure(index))
  );
  const grouped = [...groups.values()].flatMap((group) => isCategory(group.length, cases.length) ? group : sum(group));
  return totals.concat(grouped);
}

/**
 * Where all cases agree, nothing shows that a category's cases are independent, so each group of several counts once.
 */
function units(cases: readonly CaseValues[]): number {
  const groups = new Set(cases.map(({ group }, index) => group ?? index)).size;
  return groups > 1 ? groups : cases.length;
}

const criticalT = (units: number): number => tQuantile(0.975, Math.max(2, units - 1));
