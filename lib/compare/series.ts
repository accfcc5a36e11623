import { median } from "simple-statistics";
import { sumOf } from "../stats/moments.ts";
import type { Evidence, Outcome } from "./evidence.ts";

/** What every comparison needs to know of a case. */
export type CaseInfo = Pick<Evidence, "id" | "tags" | "group" | "baseline_per_run">;

/** One case's values on one score, in sample order. A pass is 1 and a failure 0. */
export interface Series<Info extends CaseInfo = CaseInfo> {
  info: Info;
  baseline: readonly number[];
  candidate: readonly number[];
  /** How many of the candidate's values were drawn whatever they showed. */
  initial: number;
  /** The most candidate values that can be had. */
  limit: number;
  /** The baseline's and the initial values are not all equal. Only such a case is sampled again. */
  mixed: boolean;
}

export function seriesOf<Info extends CaseInfo>(
  info: Info,
  { baseline, candidate, initial, limit }: Omit<Series, "info" | "mixed">,
): Series<Info> {
  const first = baseline[0] ?? candidate[0];
  const mixed = varies(baseline) || candidate.some((value, sample) => sample < initial && value !== first);
  return { info, baseline, candidate, initial, limit, mixed };
}

/** One value of each sample of a case. A `fixed` design has no samples beyond the initial ones. */
export function seriesFrom(evidence: Evidence, value: (outcome: Outcome) => number, fixed: boolean): Series<Evidence> {
  const { baseline, candidate, first_samples, closed } = evidence;
  const initial = Math.min(candidate.length, first_samples);
  const limit = fixed ? initial : closed === "exhausted" ? candidate.length : Infinity;
  return seriesOf(evidence, { baseline: baseline.map(value), candidate: candidate.map(value), initial, limit });
}

/** The passes and failures of the cases that have an exact check. */
export function passSeries(cases: readonly Evidence[], fixed: boolean): Series<Evidence>[] {
  return cases.filter(({ baseline, candidate }) => (baseline[0] ?? candidate[0])?.passed !== null)
    .map((evidence) => seriesFrom(evidence, ({ passed }) => Number(passed), fixed));
}

export const isPaired = ({ baseline, initial }: Series): boolean => baseline.length > 0 && initial > 0;

export function varies(values: readonly number[]): boolean {
  for (let sample = 1; sample < values.length; sample++) if (values[sample] !== values[0]) return true;
  return false;
}

/** Whether the values could be passes and failures. */
export function isBinary(values: readonly number[]): boolean {
  for (const value of values) if (value !== 0 && value !== 1) return false;
  return true;
}

export const alwaysPassed = ({ baseline }: Series): boolean => baseline.length > 0 && !baseline.includes(0);

export const idsOf = (cases: Iterable<Series>): string[] => Array.from(cases, ({ info }) => info.id);

/** How many candidate values can be read of a case when `samples` are wanted. */
export const available = ({ initial, limit }: Series, samples: number): number =>
  Math.min(limit, Math.max(initial, samples));

/** The mean of the first `count` values. Equal values give exactly that value. */
export function meanOfFirst(values: readonly number[], count = values.length): number {
  let offsets = 0;
  for (let sample = 1; sample < count; sample++) offsets += values[sample]! - values[0]!;
  return values[0]! + offsets / count;
}

/** The sample variance of the first `count` values, or 0 for a single one. */
export function varianceOfFirst(values: readonly number[], count = values.length): number {
  const mean = meanOfFirst(values, count);
  let squares = 0;
  for (let sample = 0; sample < count; sample++) squares += (values[sample]! - mean) ** 2;
  return count > 1 ? squares / (count - 1) : 0;
}

export const failures = (values: readonly number[]): number => sumOf(values, (value) => 1 - value);

export const runsOfCase = ({ baseline, info }: Series): number => Math.floor(baseline.length / info.baseline_per_run);

/** The baseline's runs. Some cases can have more than others, so the median case sets the number. */
export function runsOf(cases: readonly Series[]): number {
  const runs = cases.map(runsOfCase);
  return varies(runs) ? Math.floor(median(runs)) : runs[0] ?? 0;
}
