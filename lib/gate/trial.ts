import { type CaseGrader, gradersFor } from "../checks/grading.ts";
import type { Sample } from "../checks/sample.ts";
import type { Case } from "../suite/case.ts";
import { caseRevision, isCritical, riskOf, samplesPerRun, type Suite } from "../suite/suite.ts";
import type { Baseline } from "./baseline.ts";
import type { Evidence, Outcome, Settings } from "./decide/evidence.ts";

/** The slice under which held-out cases are totalled. */
const HELD_OUT = "held-out";

/** One case in one run of the gate, with its samples on both sides. */
export interface Trial {
  testCase: Case;
  grader: CaseGrader;
  revision: string;
  /** Graded by today's checks. Empty if the case is unpaired. */
  baseline: Sample[];
  baseline_per_run: number;
  /** Whether its checks differ from those that the baseline was graded by. */
  regraded: boolean;
  /** Candidate samples that are taken whatever they show. Only these may be averaged. */
  first_samples: number;
  candidate: Sample[];
  closed?: Evidence["closed"];
}

/** Pairs cases with their baseline samples, regrading those whose checks have changed. */
export async function pairCases(
  suite: Suite,
  cases: readonly Case[],
  baseline: Baseline | null,
  leastSamples = 1,
): Promise<Trial[]> {
  const graders = await gradersFor(suite, cases);
  const stored = new Map(baseline?.cases.map((entry) => [entry.id, entry]));
  const trials: Trial[] = [];
  for (const [index, testCase] of cases.entries()) {
    const grader = graders[index]!;
    const revision = caseRevision(suite, testCase);
    const entry = stored.get(testCase.id);
    const paired = entry?.revision === revision ? entry : undefined;
    const regraded = paired !== undefined && paired.checks_revision !== grader.revision;
    const samples = paired?.samples ?? [];
    trials.push({
      testCase,
      grader,
      revision,
      baseline: regraded || grader.revision === null ? await regrade(samples, grader) : samples,
      baseline_per_run: paired?.per_run ?? 1,
      regraded,
      first_samples: Math.max(leastSamples, samplesPerRun(suite, testCase)),
      candidate: [],
    });
  }
  return trials;
}

async function regrade(samples: readonly Sample[], grader: CaseGrader): Promise<Sample[]> {
  const graded: Sample[] = [];
  for (const { reason: _, valid_structure: _structure, valid_tool_calls: _calls, ...answer } of samples) {
    graded.push({ ...await grader.grade(answer), grades: undefined });
  }
  return graded;
}

/** The candidate samples that no result had a say in drawing. */
export function unbiased(trial: Trial): Sample[] {
  const { candidate, first_samples } = trial;
  return candidate.length > first_samples ? candidate.slice(0, first_samples) : candidate;
}

/** What the decision sees: the cases that have an exact check. */
export function evidenceOf(suite: Suite, trials: readonly Trial[]): Evidence[] {
  return trials.filter((trial) => trial.grader.gated).map((trial) => {
    const { testCase } = trial;
    return {
      id: testCase.id,
      tags: testCase.holdout ? [...testCase.tags ?? [], HELD_OUT] : testCase.tags ?? [],
      group: testCase.group,
      critical: isCritical(suite, testCase),
      high_risk: riskOf(suite, testCase) === "high",
      known_failure: Object.hasOwn(suite.known_failures, testCase.id),
      first_samples: trial.first_samples,
      // A sample of a case with a check has passed or failed.
      baseline: trial.baseline as Outcome[],
      baseline_per_run: trial.baseline_per_run,
      candidate: trial.candidate as Outcome[],
      closed: trial.closed,
    };
  });
}

export function settingsOf({ policy }: Suite, design: Pick<Settings, "fixed" | "same_system">): Settings {
  const { alpha, detect, pass_rate_drop, structured_output, tool_calls } = policy;
  return { alpha, detect, pass_rate_drop, structured_output, tool_calls, ...design };
}
