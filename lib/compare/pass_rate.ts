// The tests of the pass rate: for the suite, for each slice, and for single cases.
import { signFlipTest } from "../stats/paired.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { designFor, LARGE_LOSS_CASES, SLICES_ACROSS_CASES } from "./design.ts";
import { caseChange, samplesRead } from "./estimate.ts";
import type { Settings } from "./evidence.ts";
import { clusterTotals } from "./mean.ts";
import { noiseOf } from "./noise.ts";
import { excessOf, termsFor, testOf } from "./permutation.ts";
import type { Scope } from "./scopes.ts";
import { type ScoreTests, testScopes } from "./score_tests.ts";
import { type LookResult, lossTerms, type ScoreContext } from "./sequential.ts";
import type { Series } from "./series.ts";
import { type Confirmation, confirmMoves, LEAST_TO_CONFIRM } from "./single_cases.ts";

/** Confirmed broken cases ask for a review anyway, so the others must be this far above chance to be resampled. */
const OTHER_CASES_Z = 1.65;

/** Cases that steer the suite's test are confirmed at this share of alpha, since one false among six would stop it. */
const EARLY_SHARE = 0.5;

/** The share of alpha for the sign test of those cases. Five to none pass it, and seven to one do not. */
const SIGN_TEST_SHARE = 2 / 3;

export interface PassRateTests extends ScoreTests {
  cases: Confirmation;
}

/** `alpha` is the pass rate's share. The cases are paired, and there is at least one. */
export function testPassRate(cases: readonly Series[], settings: Settings, alpha: number): PassRateTests {
  const { margin = 0, blocking_rules = [], detect } = settings;
  const noise = noiseOf(cases), termsOf = termsFor(cases), design = designFor(noise.runs);
  const following = { termsOf, alpha: settings.alpha, steps: design.caseSteps };

  // Against a long baseline one step confirms a case, for far fewer calls than another look at all mixed cases.
  const confirmsFirst = design.caseSteps[0]! >= LEAST_TO_CONFIRM;
  const firmly = { ...following, alpha: settings.alpha * EARLY_SHARE, finish: false, direction: "unclear" } as const;
  const early = confirmMoves(confirmsFirst ? cases : [], firmly);
  const moves = new Map([
    ...early.broken.map((one) => [one, 1] as const),
    ...early.fixed.map((one) => [one, -1] as const),
  ]);
  const mostlyBroke = early.broken.length > 0 &&
    acrossCases(cases, (series) => moves.get(series) ?? 0) <= settings.alpha * SIGN_TEST_SHARE;

  function holdsForOthers(scope: Scope, { loss, look }: LookResult): boolean {
    const p = acrossCases(
      scope.cases,
      (series) => series.mixed ? excessOf(termsOf(series, samplesRead(series, look)).loss) : 0,
    );
    if (scope.name !== undefined) return p <= settings.alpha * SLICES_ACROSS_CASES / scope.peers;
    return mostlyBroke || p <= settings.alpha * (loss >= detect / 2 - ROUNDING ? design.acrossCases : 1);
  }

  function goesOn(scope: Scope, result: LookResult): boolean | undefined {
    if (isLarge(scope, result, detect * cases.length)) return true;
    if (scope.name !== undefined) return undefined;
    if (early.wanted.size > 0) return false;
    if (mostlyBroke) return true;
    if (early.broken.length === 0 || margin > 0 || blocking_rules.length > 0) return undefined;
    const others = cases.filter((series) => !moves.has(series));
    return testOf(lossTerms(others, result.look, termsOf)).z < OTHER_CASES_Z ? false : undefined;
  }

  const blocks: ScoreContext["blocks"] = (scope, result) =>
    result.interval[0] > margin && (isLarge(scope, result, detect * cases.length) || holdsForOthers(scope, result));
  const tests = testScopes(
    cases,
    { better: "higher", isRate: true, looks: design.looks, termsOf, noise, allowance: () => margin, blocks, goesOn },
    alpha,
  );
  // A rule that blocks gets the same burden of proof whichever way the suite moved.
  const direction = blocking_rules.includes("broken") ? "unclear" : tests.suite.result.direction;
  const confirmation = confirmMoves(cases, { ...following, finish: true, direction });
  for (const [series, samples] of early.wanted) confirmation.wanted.set(series, samples);
  return { ...tests, cases: confirmation };
}

/** The sign-flip test of each case's loss, with groups as clusters: the p-value for other cases like these. */
function acrossCases(cases: readonly Series[], lossOf: (series: Series) => number): number {
  return signFlipTest(clusterTotals(cases.map(({ info }) => info), (index) => lossOf(cases[index]!)));
}

/** Whether a loss comes to `casesWorth` whole cases, or to half of what its scope passed, and enough cases fell. */
export function isLarge({ cases }: Scope, { loss, baseline, look }: LookResult, casesWorth: number): boolean {
  return loss >= Math.min(casesWorth / cases.length, baseline / 2) - ROUNDING &&
    cases.filter((series) => series.mixed && caseChange(series, look) < 0).length >= LARGE_LOSS_CASES;
}

/**
 * The p-value for more failures than chance explains in cases that had always passed, where flaky ones hide nothing.
 */
export function newFailuresP({ suite: { scope, result }, context: { termsOf, noise } }: ScoreTests): number {
  const mixed = scope.cases.filter((series) => series.mixed);
  const pAt = (look: number) =>
    testOf(mixed.map((series) => termsOf(series, samplesRead(series, look)).newFailures)).pHigh();
  return Math.min(pAt(1), pAt(result.look)) ** (1 / noise.designEffect);
}
