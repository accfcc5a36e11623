import type { Comparison } from "../../compare/evidence.ts";
import { runAll } from "../../sampling/pool.ts";
import { isJudged, type JudgeInput, judgeInputOf } from "../../scorers/judge/input.ts";
import { judgeSamples } from "../../scorers/judge/judge_samples.ts";
import { Panel, type PanelOptions } from "../../scorers/judge/panel.ts";
import { judgeTrust } from "../../scorers/judge/trust.ts";
import { sumOf } from "../../stats/moments.ts";
import { rubricName } from "../../suite/rubric.ts";
import type { Suite } from "../../suite/suite.ts";
import { mapById } from "../../util/lists.ts";
import type { Finding, Note } from "../findings.ts";
import { initialSamplesOf, isScored, type PairedCase } from "../paired_case.ts";
import { changedIdentity } from "../problems.ts";
import type { Setup } from "../setup.ts";
import { preferenceOf } from "./preference.ts";
import { judgeFindings, tooSmall } from "./rules.ts";
import { compareJudgements, type JudgeSummary } from "./summary.ts";

/** What the judge adds to a gate. */
export interface Judged {
  /** The gate's cases, with judgements on the baseline's samples and on the candidate's initial ones. */
  cases: PairedCase[];
  summary: JudgeSummary;
  findings: Finding[];
  notes: Note[];
  /** Whether it is trusted and had cases to compare. */
  gates: boolean;
  /** Which way its score moved, if it is trusted. */
  direction?: Comparison["direction"];
  /** The cases that a trusted judge compares, which are not ungated even without a check. */
  guarded: Set<string>;
}

/** Judges the candidate's initial samples, and compares their scores with the baseline's. */
export async function judgeCandidate(setup: Setup, options: PanelOptions): Promise<Judged | undefined> {
  const { suite, suite: { judge: config, policy }, tier } = setup;
  if (!config || tier.judges === 0) return undefined;
  const panel = new Panel(suite, { ...options, judges: tier.judges });
  const open = setup.cases.filter(({ testCase, candidate }) =>
    isJudged(config.rubric, testCase) && candidate.length > 0
  );
  const bothSides = [
    ...open.map((one) => ({ testCase: one.testCase, samples: initialSamplesOf(one) })),
    ...open.map(({ testCase, baseline }) => ({ testCase, samples: baseline })),
  ];
  const [{ samples, answered_by, unexpected_models }, preference] = await runAll([
    () => judgeSamples(panel, bothSides),
    () => config.pairwise ? preferenceOf(panel, firstPairs(suite, open)) : null,
  ], { inTurn: options.meter?.hasLimit });
  const judged = open.map((one, index) => ({
    ...one,
    candidate: [...samples[index]!, ...one.candidate.slice(one.first_samples)],
    baseline: samples[open.length + index]!,
  }));

  const names = answered_by.map((known, judge) => [...known, ...panel.answered_by[judge]!]);
  const [onOutputs, onPairs] = [judgeTrust(panel, names, "outputs"), judgeTrust(panel, names, "pairs")];
  const causes = samples.flat().flatMap(({ judgement }) => judgement?.unscored ?? []);
  const commonest = [...Map.groupBy(causes, (cause) => cause)].sort(([, a], [, b]) => b.length - a.length)[0];
  const summary: JudgeSummary = {
    models: config.models.slice(0, panel.size).map(({ model }) => model),
    rubric_version: config.rubric.version,
    rubric_name: rubricName(config.rubric),
    scale: config.rubric.scale,
    trusted: onOutputs.trusted,
    advisory: onOutputs.reason,
    scored: sumOf(judged, (one) => initialSamplesOf(one).filter(({ judgement }) => judgement?.votes.length).length),
    unscored: causes.length,
    unscored_reason: commonest?.[0] ?? null,
    ...compareJudgements(judged, { rubric: config.rubric, judges: panel.size, calibration: onOutputs.figures, policy }),
    pairwise: preference && { ...preference, trusted: onPairs.trusted, advisory: onPairs.reason },
    ...panel.spending,
  };

  const gates = (summary.trusted && summary.score.cases > 0) ||
    (onPairs.trusted && preference !== null && preference.win_rate !== null);
  const gatesAlone = gates && !setup.cases.some((one) => isScored(one) && one.baseline.length > 0);
  const before = setup.baseline!.identity.judge_answered;
  const byId = mapById(judged);
  return {
    cases: setup.cases.map((one) => byId.get(one.id) ?? one),
    summary,
    findings: unexpected_models.length > 0
      ? [changedIdentity([{ of: "judge", kind: "answered", before, now: unexpected_models }], suite, tier)]
      : causes.length > 0 && (options.meter?.isSpent || options.meter?.isOutOfTime)
      ? [{ rule: "unsampled", verdict: "inconclusive", figures: {} }]
      : [...judgeFindings(summary, policy), ...gatesAlone ? tooSmall(summary, policy) : []],
    notes: onOutputs.lapsed ? [{ kind: "judge_lost_trust", figures: { cause: onOutputs.reason! } }] : [],
    gates,
    direction: summary.trusted ? summary.score.direction : undefined,
    guarded: new Set(summary.trusted ? judged.filter(({ baseline }) => baseline.length > 0).map(({ id }) => id) : []),
  };
}

function firstPairs(suite: Suite, cases: readonly PairedCase[]): JudgeInput[] {
  return cases.filter(({ baseline }) => baseline.length > 0)
    .map(({ testCase, candidate, baseline }) => judgeInputOf(suite, testCase, [candidate[0]!, baseline[0]!]));
}
