import type { ScoreDefinition } from "../core/score.ts";
import { sortedById } from "../util/lists.ts";
import { comparisonOf, NO_COMPARISON } from "./comparison.ts";
import type { ScoreComparison } from "./evidence.ts";
import type { NoiseOptions } from "./noise.ts";
import { detectableShift } from "./power.ts";
import { suspectLevel } from "./scopes.ts";
import { type ScoreTests, type Tested, testScore } from "./score_tests.ts";
import { isPaired, type Series, seriesOf } from "./series.ts";

/** One case's values on one score, in sample order. The candidate's are its initial samples. */
export interface PairedValues {
  id: string;
  tags?: readonly string[];
  group?: string;
  baseline: readonly number[];
  /** Baseline value `j` belongs to run `floor(j / baseline_per_run)`. Default 1. */
  baseline_per_run?: number;
  candidate: readonly number[];
}

/** Compares one numeric score in a single look, on the cases that have values on both sides. `alpha` is one-sided. */
export function compareScore(
  cases: readonly PairedValues[],
  definition: ScoreDefinition,
  { alpha, cautious }: { alpha: number } & NoiseOptions,
): ScoreComparison {
  const paired = sortedById(cases).map(({ id, tags = [], group, baseline_per_run = 1, baseline, candidate }) => {
    const initial = candidate.length;
    return seriesOf({ id, tags, group, baseline_per_run }, { baseline, candidate, initial, limit: initial });
  }).filter(isPaired);
  const tests = paired.length > 0 ? testScore(paired, definition, alpha, { cautious }) : undefined;
  return scoreComparison(definition, tests, { alpha, fixed: true });
}

/** The figures of a numeric score's tests. Under a `fixed` design, no case can be sampled again. */
export function scoreComparison(
  definition: ScoreDefinition,
  tests: ScoreTests | undefined,
  { alpha, fixed }: { alpha: number; fixed: boolean },
): ScoreComparison {
  if (!tests) return { ...definition, ...NO_COMPARISON, slices: [] };
  const { context, suite, slices } = tests;
  const sampling = { ...context, fixed, initialOf: ({ initial }: Series) => initial };
  const row = (tested: Tested) => {
    const { scope, result: { loss, allowance } } = tested;
    return comparisonOf(tested, context, {
      suspectAt: loss > allowance ? suspectLevel(scope, alpha) : -1,
      detectable_drop: detectableShift(scope, sampling, allowance),
    });
  };
  return { ...definition, ...row(suite), slices: slices.map((slice) => ({ name: slice.name, ...row(slice) })) };
}
