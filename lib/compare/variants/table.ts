// The table of a comparison of variants: numbers, from the runs and the outcome of their race.
import { initialSamples, type Run, type RunCase, valuesOf } from "../../core/run.ts";
import { scoreValues } from "../../core/sample.ts";
import { type ScoreDefinition, signOf } from "../../core/score.ts";
import { normalQuantile } from "../../stats/distributions.ts";
import type { Interval } from "../../stats/estimate.ts";
import { mean, percentile95 } from "../../stats/moments.ts";
import { type Consistency, consistencyOf } from "../consistency.ts";
import { POWER } from "../design.ts";
import { type Mean, meanOnScore, scoreMeans } from "../mean.ts";
import { differenceOf, upperBound, type Values } from "./difference.ts";
import { contendersOf, type Entrant, leaderOf, leastProvenLead, type RaceDesign, rangeOf } from "./race.ts";
import { selectionBias } from "./selection_bias.ts";

export type RankedScore = Pick<ScoreDefinition, "name" | "better">;

/** A variant in a race, with the run that its values come from. */
export interface RacedVariant extends Entrant {
  name: string;
  run: Run;
  /** The run's cases that count in its figures. Critical cases that were added after the race do not. */
  cases: RunCase[];
  /** Cases that it was asked and that have no value, through an error. */
  missing: number;
}

/** One variant's row. */
export interface VariantRow {
  name: string;
  /** How many cases it answered before it left the race. */
  cases: number;
  pass_rate: Mean | null;
  scores: Record<string, Mean>;
  /** Its score less the leader's, on the cases that both answered. The interval allows for the variants and looks. */
  difference: { mean: number; interval: Interval; cases: number } | null;
  /** The variant that was proven better. */
  beaten_by: string | null;
  /** Null where there is no margin, or neither is proven. */
  within_margin: boolean | null;
  /** Mean dollars a sample. Null if unknown. */
  cost_usd: number | null;
  latency_p95_ms: number | null;
  /** Null with one sample a case. */
  consistency: Consistency | null;
  /** The critical cases that it failed. */
  critical_failures: string[];
  /** Cases that an error left without a score. They count neither for it nor against it. */
  missing: number;
  run: Run;
}

/** Which of several variants is best, as far as that is proven. */
export interface Ranking {
  /** What they are ranked by. */
  score: RankedScore;
  /** Null if none is proven better than all the others. */
  best: string | null;
  /** Those not proven worse than another, the leader first. */
  contenders: string[];
  /** The leader's score, less what it gained by being picked. Null if it answered nothing. */
  expected: Mean | null;
  /** About how many cases would tell the leader from the next contender, if the gap that is seen is real. */
  cases_to_separate: number | null;
  margin: number;
  /**
   * The cheapest variant that is proven to lose less than the margin. Null without a margin, or if a cost is unknown.
   */
  cheapest: string | null;
  /** The contenders, then the rest, each from the best down. */
  variants: VariantRow[];
  /** The numbers of cases at which they were compared. */
  looks: number[];
}

/** A case's value for a race, in which higher is better. */
export function raceValue(entry: RunCase | undefined, { name, better }: RankedScore): number | undefined {
  const values = entry ? valuesOf(entry, name) : [];
  return values.length === 0 ? undefined : mean(values) * signOf(better);
}

export function rankingOf(
  variants: readonly RacedVariant[],
  { design, score, margin }: { design: RaceDesign; score: RankedScore; margin: number },
): Ranking {
  const leader = leaderOf(variants), contenders = contendersOf(variants), sign = signOf(score.better);
  const furthest = Math.max(...variants.map(({ values }) => values.length));
  const range = rangeOf(variants);

  const differenceFromLeader = ({ values, beaten }: RacedVariant): VariantRow["difference"] => {
    const found = differenceOf(values, leader.values, design.clusters);
    if (found.cases === 0) return null;
    const compared = beaten?.compared ?? contenders.length;
    const half = leastProvenLead(found, compared, design) ||
      Math.min(range, upperBound(found, design.boundary(compared), range));
    const mean = sign * found.mean;
    return { mean, interval: [Math.max(-range, mean - half), Math.min(range, mean + half)], cases: found.cases };
  };
  const leadOf = (row: VariantRow) =>
    row.name === leader.name ? Infinity : sign * (row.difference?.mean ?? -sign * Number.MAX_VALUE);
  const rows = variants.map((variant) => ({
    ...figuresOf(variant),
    difference: variant === leader ? null : differenceFromLeader(variant),
    beaten_by: variants.find((other) => other === variant.beaten?.by)?.name ?? null,
  })).sort((a, b) => Number(a.beaten_by !== null) - Number(b.beaten_by !== null) || leadOf(b) - leadOf(a));

  const rivals = variants.filter((one) => one.values.length === leader.values.length && one.missing <= leader.missing);
  const nextContender = contenders.length > 1 ? rows[1]!.difference : null;
  return {
    score,
    // A leader that left cases unanswered may have failed just those.
    best: contenders.length === 1 && leader.missing === 0 ? leader.name : null,
    contenders: rows.slice(0, contenders.length).map(({ name }) => name),
    expected: withoutBias(meanOnScore(leader.cases, score.name), rivals.map(({ values }) => values), sign),
    cases_to_separate: nextContender && casesToSeparate(nextContender, design.boundary(contenders.length)),
    margin,
    cheapest: cheapestOf(rows),
    variants: rows,
    looks: design.looks.filter((cases) => cases <= furthest),
  };
}

function figuresOf(
  { name, run, cases, cost, margin, missing }: RacedVariant,
): Omit<VariantRow, "difference" | "beaten_by"> {
  const samples = cases.flatMap(initialSamples);
  return {
    name,
    cases: cases.filter(({ samples }) => samples.length > 0).length,
    pass_rate: meanOnScore(cases, "pass_rate"),
    scores: scoreMeans(cases),
    within_margin: margin ? margin === "within" : null,
    cost_usd: cost,
    latency_p95_ms: percentile95(scoreValues(samples, "latency")),
    consistency: consistencyOf(cases.map(initialSamples)),
    critical_failures: run.cases.filter(({ critical, samples }) =>
      critical && samples.some(({ passed }) => passed === false)
    )
      .map(({ id }) => id),
    missing,
    run,
  };
}

/** The interval keeps its far end, since the correction is itself uncertain. */
function withoutBias(observed: Mean | null, rivals: readonly Values[], sign: number): Mean | null {
  if (!observed) return null;
  const shift = -sign * selectionBias(rivals), [low, high] = observed.interval ?? [];
  const interval: Interval | null = low === undefined ? null : [low + Math.min(0, shift), high! + Math.max(0, shift)];
  return { ...observed, mean: observed.mean + shift, interval };
}

/** The size at which a gap like this one is proven four times in five. */
function casesToSeparate({ mean, interval, cases }: NonNullable<VariantRow["difference"]>, z: number): number | null {
  const error = (interval[1] - mean) / z;
  return mean === 0 ? null : Math.ceil(cases * ((z + normalQuantile(POWER)) * error / mean) ** 2);
}

/** A variant is no choice if it fails a critical case that the leader, the first row, passes. */
function cheapestOf(rows: readonly VariantRow[]): string | null {
  const eligible = rows.filter(({ within_margin, missing, critical_failures }) =>
    within_margin && missing === 0 && critical_failures.every((id) => rows[0]!.critical_failures.includes(id))
  );
  if (eligible.length > 1 && eligible.some(({ cost_usd }) => cost_usd === null)) return null;
  return eligible.toSorted((a, b) => a.cost_usd! - b.cost_usd!)[0]?.name ?? null;
}
