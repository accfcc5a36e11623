import type { Evidence, Settings } from "../compare/evidence.ts";
import type { PairedValues } from "../compare/score.ts";
import { type Case, sameRevision } from "../core/case.ts";
import { type Sample, scoreValue } from "../core/sample.ts";
import type { RunOptions } from "../sampling/options.ts";
import { type CaseGrader, gradersFor, sameChecks } from "../scorers/checks/grading.ts";
import { Embeddings } from "../scorers/metrics/embeddings.ts";
import type { Baseline } from "../store/baseline.ts";
import { withStore } from "../store/store.ts";
import { storedRevision } from "../suite/revision.ts";
import { scoreDefinitions } from "../suite/scores.ts";
import { isCritical, riskOf, samplesPerRun, type Suite } from "../suite/suite.ts";
import { mapById } from "../util/lists.ts";

/** The slice under which held-out cases are totalled. */
const HELD_OUT = "held-out";

/** One case in one run of the gate, with its samples on both sides. */
export interface PairedCase extends Omit<Evidence, "baseline" | "candidate"> {
  testCase: Case;
  grader: CaseGrader;
  revision: string;
  /** How it differs from the baseline's case of this id: not at all, in its checks, in its input, or wholly. */
  pairing: "same" | "regraded" | "edited" | "new";
  /** The baseline's samples of this id, graded as they were then. */
  stored: Sample[];
  /** The trusted version's samples of today's input, graded by today's checks. Empty if there are none. */
  baseline: Sample[];
  candidate: Sample[];
}

/** Pairs cases with their baseline samples, regrading those whose checks or metrics have changed. */
export function pairCases(
  suite: Suite,
  cases: readonly Case[],
  baseline: Baseline | null,
  { samples = 1, ...options }: RunOptions & { samples?: number } = {},
): Promise<PairedCase[]> {
  // A metric that is new to the baseline may need embeddings of its outputs, which the store keeps.
  const embeds = Object.values(suite.scores).some(({ embedding_similarity }) => embedding_similarity);
  return withStore(embeds ? options.store : undefined, async (store) => {
    const embeddings = new Embeddings(suite.folder, { ...options, store });
    const paired = await pairEach(suite, cases, baseline, { leastSamples: samples, embeddings });
    embeddings.save();
    return paired;
  });
}

async function pairEach(
  suite: Suite,
  cases: readonly Case[],
  baseline: Baseline | null,
  { leastSamples, embeddings }: { leastSamples: number; embeddings: Embeddings },
): Promise<PairedCase[]> {
  const graders = await gradersFor(suite, cases);
  const entries = mapById(baseline?.cases);
  const paired: PairedCase[] = [];
  for (const [index, testCase] of cases.entries()) {
    const grader = graders[index]!;
    const revision = storedRevision(suite, testCase);
    const entry = entries.get(testCase.id);
    const stored = entry?.samples ?? [];
    const hasSameInput = sameRevision(entry?.revision, revision);
    const hasSameChecks = entry !== undefined && sameChecks(entry.checks_revision, grader.revision);
    const gradesHold = entry?.checks_revision === grader.revision && grader.revision !== null;
    paired.push({
      id: testCase.id,
      tags: [...testCase.tags ?? [], ...testCase.holdout ? [HELD_OUT] : []],
      group: testCase.group,
      critical: isCritical(suite, testCase),
      high_risk: riskOf(suite, testCase) === "high",
      known_failure: Object.hasOwn(suite.known_failures, testCase.id),
      testCase,
      grader,
      revision,
      pairing: !entry ? "new" : !hasSameInput ? "edited" : hasSameChecks ? "same" : "regraded",
      stored,
      baseline: !hasSameInput ? [] : gradesHold ? stored : await regraded(stored, grader, embeddings),
      baseline_per_run: entry?.per_run ?? 1,
      first_samples: Math.max(leastSamples, samplesPerRun(suite, testCase)),
      candidate: [],
    });
  }
  return paired;
}

export function regraded(samples: readonly Sample[], grader: CaseGrader, embeddings: Embeddings): Promise<Sample[]> {
  return Array.fromAsync(samples, (sample) => grader.grade(sample, { embeddings }));
}

/** Whether the baseline lacks the case in its present form. */
export function isUnpaired({ pairing }: PairedCase): boolean {
  return pairing === "new" || pairing === "edited";
}

/** The candidate's initial samples, without the adaptive resamples. */
export function initialSamplesOf({ candidate, first_samples }: PairedCase): Sample[] {
  return candidate.slice(0, first_samples);
}

/** The ids of the cases that are not held out. */
export function visibleIds(cases: readonly PairedCase[]): string[] {
  return cases.filter(({ testCase }) => !testCase.holdout).map(({ id }) => id);
}

/** Whether code grades the case, by a check or a metric. */
export function isScored({ grader, baseline }: PairedCase): boolean {
  return grader.hasChecks || grader.metrics.length > 0 ||
    baseline.some(({ scores }) => scores?.some(({ kind }) => kind === "metric"));
}

/** What the plan and the decision see. */
export function evidenceOf(cases: readonly PairedCase[]): PairedCase[] {
  return cases.filter(isScored);
}

/** Each case's values on both sides, for `compareScore`. Samples that have no value are left out. */
export function pairedValues(
  cases: readonly PairedCase[],
  valueOf: (sample: Sample) => number | undefined,
): PairedValues[] {
  const values = (samples: readonly Sample[]) => samples.map(valueOf).filter((value) => value !== undefined);
  return cases.map((one) => ({
    id: one.id,
    group: one.group,
    baseline: values(one.baseline),
    baseline_per_run: one.baseline_per_run,
    candidate: values(initialSamplesOf(one)),
  }));
}

/** The same for one score. */
export function pairedScores(cases: readonly PairedCase[], name: string): PairedValues[] {
  return pairedValues(cases, (sample) => scoreValue(sample, name));
}

export function settingsOf(
  suite: Suite,
  cases: readonly PairedCase[],
  design: Pick<Settings, "fixed" | "same_system">,
): Settings {
  const { alpha, detect, pass_rate_drop, structured_output, tool_calls, margin, min_pass_rate, severity } =
    suite.policy;
  return {
    alpha,
    detect,
    pass_rate_drop,
    structured_output,
    tool_calls,
    margin,
    min_pass_rate,
    blocking_rules: Object.entries(severity).filter(([, level]) => level === "block").map(([rule]) => rule),
    scores: scoreDefinitions(suite, cases.flatMap(({ baseline }) => baseline)),
    ...design,
  };
}
