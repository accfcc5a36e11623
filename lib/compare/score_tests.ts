import type { ScoreDefinition } from "../core/score.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { LARGE_LOSS_CASES, SHORT_BASELINE } from "./design.ts";
import { noiseOf, type NoiseOptions } from "./noise.ts";
import { termsFor } from "./permutation.ts";
import { type Scope, scopesOf } from "./scopes.ts";
import { type ScoreContext, type SequentialResult, sequentialTest } from "./sequential.ts";
import type { Series } from "./series.ts";

export interface Tested {
  scope: Scope;
  result: SequentialResult;
}

/** The tests of one score. */
export interface ScoreTests {
  context: ScoreContext;
  suite: Tested;
  /** A slice that holds every case has the suite's own scope and result. */
  slices: (Tested & { name: string })[];
}

/** Tests the suite and each slice until its own test stops, so that a gain in one hides no loss in another. */
export function testScopes(cases: readonly Series[], context: ScoreContext, alpha: number): ScoreTests {
  const scopes = scopesOf(cases, alpha);
  const test = (scope: Scope): Tested => ({ scope, result: sequentialTest(scope, context) });
  const suite = test(scopes.suite);
  const slices = scopes.slices.map((slice) => ({
    name: slice.name,
    ...(slice.cases.length === cases.length ? suite : test(slice)),
  }));
  return { context, suite, slices };
}

/** The tests of a numeric score, on paired cases. A proven loss blocks if it is over the tolerance. */
export function testScore(
  cases: readonly Series[],
  { better, tolerance }: ScoreDefinition,
  alpha: number,
  options?: NoiseOptions,
): ScoreTests {
  const everyValue = (test: (value: number) => boolean) =>
    cases.every(({ baseline, candidate }) => baseline.every(test) && candidate.every(test));
  return testScopes(cases, {
    better,
    isRate: everyValue((value) => value === 0 || value === 1) && !everyValue((value) => value === 0),
    // Nearly every case of a numeric score is mixed, which makes the longer design too expensive.
    looks: SHORT_BASELINE.looks,
    termsOf: termsFor(cases, better),
    noise: noiseOf(cases, options),
    allowance: (baseline) => tolerance * Math.abs(baseline),
    blocks: ({ name, cases }, { loss, allowance }) =>
      loss > allowance * (1 + ROUNDING) && (name === undefined || cases.length >= LARGE_LOSS_CASES),
  }, alpha);
}
