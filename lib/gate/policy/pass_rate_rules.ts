// The rules on the pass rate of the suite and of its slices.
import type { Analysis } from "../../compare/analysis.ts";
import { LARGE_LOSS_CASES } from "../../compare/design.ts";
import { samplesAveraged } from "../../compare/estimate.ts";
import type { Comparison, Evidence, Settings } from "../../compare/evidence.ts";
import { certainNoise, floorDepth } from "../../compare/noise.ts";
import { isLarge, newFailuresP, type PassRateTests } from "../../compare/pass_rate.ts";
import { needed } from "../../compare/preview.ts";
import type { Tested } from "../../compare/score_tests.ts";
import { isAccepted } from "../../compare/sequential.ts";
import { alwaysPassed, idsOf, type Series } from "../../compare/series.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import { moveOf, type PolicyFinding, type Remedy } from "./rules.ts";

/** The share of alpha at which failures in cases that had always passed ask for a review. */
const NEW_FAILURES_SHARE = 0.25;

/** What the rules read. `row` holds the figures of the suite or slice in question. */
export interface PassRateFacts {
  evidence: readonly Evidence[];
  settings: Settings;
  tests: PassRateTests;
  row: Comparison;
}

/** A finding is left out where another says it better or a gain outweighs it, but never if its rule is set to block. */
export function suiteFindings(facts: PassRateFacts): PolicyFinding[] {
  const { tests: { suite, cases }, settings } = facts, { result } = suite;
  const isGain = result.direction === "better", isSettled = isAccepted(result) || result.blocks;
  const isOpen = !isSettled && !isGain, hasBroken = cases.broken.length > 0;
  const raise = (rule: string, applies: boolean) => applies || isSetToBlock(rule, settings);
  const isLoss = result.direction === "worse" && !isAccepted(result);
  return [
    ...isLoss && raise("drift", result.blocks || !hasBroken || result.allowance > 0) ? [provenLoss(suite, facts)] : [],
    ...raise("broken", !isAccepted(result)) ? brokenCases(facts) : [],
    ...raise("new_failures", isOpen && !hasBroken) ? newFailures(facts) : [],
    ...raise("pass_rate_drop", isOpen) ? fallenRate(facts) : [],
    ...raise("broken", !isSettled) ? unconfirmedCases(facts) : [],
    ...isOpen ? tooSmall(facts) : [],
  ];
}

const isSetToBlock = (rule: string, { blocking_rules = [] }: Settings): boolean => blocking_rules.includes(rule);

export function sliceFindings(slice: Tested, facts: PassRateFacts): PolicyFinding[] {
  const { scope, result } = slice, { row, tests, settings } = facts;
  if (result.blocks) return [provenLoss(slice, facts)];
  const broken = new Set(tests.cases.broken);
  const isInDoubt = row.status === "unproven" || (!isAccepted(result) && looksWipedOut(slice));
  const isExplained = scope.cases.some((series) => broken.has(series)) && !isSetToBlock("slice_drift", settings);
  if (!isInDoubt || isExplained) return [];
  if (result.direction === "worse") return [provenLoss(slice, facts)];
  return [{ rule: "slice_unproven_drop", verdict: "inconclusive", figures: moveOf(row, scope.name) }];
}

/** A slice lost half of what it passed, with enough cases that went from always passing to only failing. */
function looksWipedOut({ scope, result }: Tested): boolean {
  return result.loss >= result.baseline / 2 - ROUNDING && scope.cases.filter(onlyFailsNow).length >= LARGE_LOSS_CASES;
}

const onlyFailsNow = (series: Series): boolean => alwaysPassed(series) && !series.candidate.includes(1);

function provenLoss({ scope, result }: Tested, { row, settings, tests }: PassRateFacts): PolicyFinding {
  const move = { ...moveOf(row, scope.name), margin: result.allowance };
  if (result.interval[0] <= result.allowance) return { rule: "margin", verdict: "inconclusive", figures: move };
  const reason = result.blocks
    ? isLarge(scope, result, settings.detect * tests.suite.scope.cases.length) ? "large" : "general"
    : scope.cases.some(({ info }) => info.group !== undefined)
    ? "few_groups"
    : "few_cases";
  return {
    rule: scope.name === undefined ? "drift" : "slice_drift",
    verdict: result.blocks ? "regression" : "review",
    figures: { ...move, reason },
  };
}

function brokenCases({ tests: { cases: { broken, fixed } } }: PassRateFacts): PolicyFinding[] {
  if (broken.length === 0) return [];
  const figures = { broken: broken.length, fixed: fixed.length };
  return [{ rule: "broken", verdict: "review", cases: idsOf(broken), figures }];
}

function newFailures({ tests, settings }: PassRateFacts): PolicyFinding[] {
  const cases = idsOf(tests.suite.scope.cases.filter((series) => series.mixed && alwaysPassed(series)));
  if (cases.length === 0 || newFailuresP(tests) > NEW_FAILURES_SHARE * settings.alpha) return [];
  return [{ rule: "new_failures", verdict: "review", cases, figures: { cases: cases.length } }];
}

/** A fall that the policy does not allow asks for a review if it is outside the floor, else is inconclusive. */
function fallenRate(facts: PassRateFacts): PolicyFinding[] {
  const { row, settings, tests: { suite: { scope, result }, context, cases } } = facts;
  const allowed = Math.max(settings.pass_rate_drop, result.allowance), isOver = result.loss > allowed + ROUNDING;
  const floor = floorDepth(scope.cases, certainNoise(context.noise), (series) => samplesAveraged(series, result.look));
  if (isOver && result.loss > floor) {
    return [{ rule: "pass_rate_drop", verdict: "review", figures: { ...moveOf(row), allowed } }];
  }
  const isExplained = result.direction !== "unclear" || cases.broken.length > 0;
  if (isExplained || !(isOver || row.status === "unproven")) return [];
  const figures = { ...moveOf(row), remedy: remedy(facts, result.loss) };
  return [{ rule: "unproven_drop", verdict: "inconclusive", figures }];
}

/** Cases that always passed and now only fail, which too short a baseline or too few samples cannot turn into proof. */
function unconfirmedCases({ tests, evidence, settings }: PassRateFacts) {
  const { suite: { scope, result }, cases: { broken } } = tests;
  const settled = new Set([...idsOf(broken), ...evidence.filter((one) => one.known_failure).map(({ id }) => id)]);
  const isGain = result.direction === "better";
  // One sample a side says too little to set against a proven gain, unless the policy forbids any broken case.
  const isOutweighed = ({ baseline, candidate }: Series) =>
    isGain && !isSetToBlock("broken", settings) && (baseline.length === 1 || candidate.length === 1);
  const failing = scope.cases.filter((series) =>
    onlyFailsNow(series) && !settled.has(series.info.id) && !isOutweighed(series)
  );
  if (failing.length === 0) return [];
  const fewest = (side: "baseline" | "candidate") =>
    failing.reduce((n, one) => Math.min(n, one[side].length), Infinity);
  const figures = {
    cases: failing.length,
    baseline_samples: fewest("baseline"),
    candidate_samples: fewest("candidate"),
  };
  const verdict = isGain ? "review" : "inconclusive";
  return [{ rule: "unconfirmed", verdict, cases: idsOf(failing), figures } satisfies PolicyFinding];
}

/** The suite would usually miss a drop of `detect`, and this gate's interval does not rule one out either. */
function tooSmall(facts: PassRateFacts): PolicyFinding[] {
  const { row: { cases, baseline, detectable_drop }, settings: { detect }, tests: { suite: { result } } } = facts;
  const canDetect = detectable_drop !== null && detectable_drop <= detect + ROUNDING;
  if (canDetect || (baseline! > 0 && result.interval[1] <= detect + ROUNDING)) return [];
  const figures = { cases, baseline: baseline!, detectable_drop, detect, remedy: remedy(facts, detect) };
  return [{ rule: "too_small", verdict: "inconclusive", figures }];
}

function remedy({ evidence, settings, tests: { suite: { scope: { cases } } } }: PassRateFacts, drop: number): Remedy {
  const samples = cases.reduce((fewest, { initial }) => Math.min(fewest, initial), Infinity);
  return { ...needed(evidence, settings, drop), present: { cases: cases.length, samples } };
}

export function minimumFindings({ shortfall }: Analysis, settings: Settings): PolicyFinding[] {
  if (!shortfall) return [];
  const { rate, interval, proven } = shortfall, figures = { rate, interval, minimum: settings.min_pass_rate! };
  return [{ rule: "min_pass_rate", verdict: proven ? "regression" : "inconclusive", figures }];
}
