// The cases of a gate and of a run, as the explorer lists them.
import type { Run, RunCase } from "../../../core/run.ts";
import type { GateResult } from "../../../gate/result.ts";
import type { RunResult } from "../../../run/run_suite.ts";
import { mapById } from "../../../util/lists.ts";
import { hasFailed } from "../../case_block.ts";
import { baselineScore, changedCases, passCounts, scoreChanges } from "../../changed_cases.ts";
import { type ListedCase, type Listing, outcomesOf, type Side } from "./listed_case.ts";

/** What is known of a case from an earlier version. */
interface Earlier {
  side?: Side;
  passed?: readonly (boolean | null)[];
  score?: (name: string) => number | undefined;
  change?: { change: string; worse: boolean; sample?: number; score?: string };
  isNew?: boolean;
  /** A finding names it. */
  isNamed?: boolean;
}

/** Those that changed, worst first, then the failing ones, the rest, and the known failures. */
export function gateCases(result: GateResult): Listing {
  const changes = new Map(changedCases(result).map((change) => [change.detail, change]));
  const unpaired = new Set(result.unpaired), named = new Set(result.findings.flatMap(({ cases = [] }) => cases));
  const cases = [...new Set([...changes.keys(), ...result.cases])].map((detail) => {
    const { id, baseline_sample: sample, baseline_passed: passed } = detail;
    const side = sample && { name: "Baseline", samples: [sample], reference: true };
    return listed(detail, "Candidate", {
      side,
      passed,
      score: (name) => baselineScore(detail, name),
      change: changes.get(detail),
      isNew: unpaired.has(id),
      isNamed: named.has(id),
    });
  });
  return { suite: result.suite, cases: inReadingOrder(cases), scores: numericScores(result, result.scores) };
}

export function runCases(run: RunResult): Listing {
  const changes = mapById(run.changes?.cases);
  const cases = run.cases.map((entry) => {
    const { previous, direction = "same" } = changes.get(entry.id) ?? {};
    return listed(entry, previous ? "This run" : "Samples", {
      side: previous && { name: `Run ${run.changes!.run_id}`, samples: [previous], reference: true },
      change: direction === "same" ? undefined : { change: direction, worse: direction === "worse" },
    });
  });
  return { suite: run.suite, cases: inReadingOrder(cases), scores: numericScores(run) };
}

/** The metrics and the judge's scores that a run's samples have. */
export function numericScores(
  { cases, definitions = [] }: Run,
  compared: GateResult["scores"] = {},
): Listing["scores"] {
  const scores = cases.flatMap(({ samples }) => samples[0]?.scores ?? []).filter(({ kind }) => kind !== "check");
  return [...new Set(scores.map(({ name }) => name))].map((name) => ({
    name,
    better: [...definitions, ...Object.values(compared)].find((one) => one.name === name)?.better ?? "higher",
  }));
}

function inReadingOrder(cases: ListedCase[]): ListedCase[] {
  const order = ["got worse", "named in a finding", "got better", "with a failure"];
  const rank = ({ outcomes }: ListedCase) => {
    const index = order.findIndex((outcome) => outcomes.includes(outcome));
    const isExpected = outcomes.includes("known failure") && order[index] === "with a failure";
    return isExpected ? order.length + 1 : index < 0 ? order.length : index;
  };
  return cases.sort((a, b) => rank(a) - rank(b));
}

function listed(
  detail: RunCase,
  name: string,
  { side, passed: before = [], score = () => undefined, change, isNew, isNamed }: Earlier,
): ListedCase {
  const { samples, first_samples, critical, risk, known_failure } = detail;
  const fails = samples.some(hasFailed);
  const passes = samples.some((sample) => !hasFailed(sample) && (sample.passed ?? sample.judgement?.passed));
  const isScored = samples.some(({ scores }) => scores?.length);
  const outcomes = outcomesOf({
    "got worse": change?.worse === true,
    "named in a finding": isNamed,
    "got better": change?.worse === false,
    "with a failure": fails,
    "flaky": (passes && fails) || (before.includes(true) && before.includes(false)),
    "passing": passes && !fails,
    "failed by the judge": samples.some(({ judgement }) => judgement?.passed === false),
    "known failure": known_failure !== undefined,
    "critical or high risk": critical || risk === "high",
    "not in the baseline": isNew,
    "ungraded": !passes && !fails && !isScored,
  });
  const standing = (): [status: string, good: boolean | null] => {
    if (change) return [change.change, !change.worse];
    if (fails && known_failure) return ["known failure", null];
    if (passes) return fails ? ["flaky", null] : ["passing", true];
    if (!fails) return [isScored ? "scored" : samples.length > 0 ? "ungraded" : "no sample", null];
    if (!samples.some(({ passed }) => passed === false)) return ["failed by the judge", false];
    return [before.length > 0 && !before.includes(true) ? "still failing" : "failing", false];
  };
  const [status, good] = standing();
  const open = change?.sample ?? Math.max(samples.findIndex((sample) => hasFailed(sample) === !good), 0);
  const moves = scoreChanges(detail, score);
  const [tally = ""] = [moves.get(change?.score ?? ""), passCounts(samples, before), ...moves.values()].filter(Boolean);
  const sides = [...side ? [side] : [], { name, samples, first_samples, open }];
  return { detail, status, good, outcomes, sides, tally };
}
