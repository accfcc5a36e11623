import { type CorrectedRate, rateFromErrors } from "../../calibrate/measures/corrected.ts";
import { POWER } from "../../compare/design.ts";
import type { Comparison } from "../../compare/evidence.ts";
import { previewPassRate } from "../../compare/preview.ts";
import { compareScore } from "../../compare/score.ts";
import { type Sample, scoreValues } from "../../core/sample.ts";
import { criterionScoreName } from "../../core/score.ts";
import type { JudgeSpending } from "../../scorers/judge/panel.ts";
import { type CalibrationFigures, mayCorrectBy } from "../../scorers/judge/record.ts";
import { aggregateVotes } from "../../scorers/judge/votes.ts";
import { normalQuantile } from "../../stats/distributions.ts";
import { mean } from "../../stats/moments.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import type { Rubric } from "../../suite/rubric.ts";
import type { Policy } from "../../suite/schema.ts";
import { initialSamplesOf, type PairedCase, pairedScores, pairedValues, visibleIds } from "../paired_case.ts";
import { controlForLength, growthAndChange, type LengthControl } from "./length_control.ts";
import type { Preference } from "./preference.ts";

/** The judge's scores on both sides. */
export interface JudgeFigures {
  /** The share of samples that pass every criterion, or the mean rating. */
  score: Comparison;
  criteria: (Comparison & { name: string })[];
  /** About the smallest drop in it that would be flagged four times in five. Null where none would. */
  detectable_drop: number | null;
  /** The candidate's pass rate, corrected for the errors that calibration found. */
  corrected: CorrectedRate | null;
  /** Null unless the answers grew. */
  length: LengthControl | null;
  /** The share of samples on which a panel is split. Null for one judge. */
  disagreement: Comparison | null;
  /** Cases with a split vote, for a person to look at. */
  split: string[];
  /** The cases whose score fell, furthest first, each with the judge's reason. */
  worse: { id: string; change: number; sample: number; criterion: string; reason: string }[];
}

/** The judge's part of a gate's result. */
export interface JudgeSummary extends JudgeFigures, JudgeSpending {
  models: string[];
  rubric_version: string | number;
  /** The version with a digest of the wording. Absent in results of format version 1. */
  rubric_name?: string;
  scale: Rubric["scale"];
  trusted: boolean;
  /** Why it is only advisory. */
  advisory: string | null;
  /** Samples with a judgement on the candidate's side, and samples on either side without one. */
  scored: number;
  unscored: number;
  /** The commonest cause of that. */
  unscored_reason: string | null;
  /** Pairs have their own calibration and trust. */
  pairwise: (Preference & { trusted: boolean; advisory: string | null }) | null;
}

interface JudgeContext {
  rubric: Rubric;
  /** How many models were asked. */
  judges: number;
  calibration: CalibrationFigures | null;
  policy: Policy;
}

/** Held-out cases count in every total, and are never named. */
export function compareJudgements(
  cases: readonly PairedCase[],
  { rubric, judges, calibration, policy }: JudgeContext,
): JudgeFigures {
  const compared = (name: string) =>
    compareScore(pairedScores(cases, name), {
      name,
      better: "higher",
      tolerance: policy.judge_drop,
    }, { ...policy, ...noiseOptions(policy) });
  const splitOf = ({ judgement }: Sample) =>
    judgement?.votes.length ? Number(aggregateVotes(judgement.votes, rubric).split) : undefined;
  const score = compared("judge");
  const outputs = cases.flatMap(({ id, candidate }) => {
    const grade = candidate[0]?.judgement?.passed;
    return typeof grade === "boolean" ? [{ case_id: id, grade }] : [];
  });
  return {
    score,
    detectable_drop: rubric.scale === "1-5" ? score.detectable_drop : detectableFailures(cases, score, policy),
    criteria: Object.keys(rubric.criteria).map((name) => ({ ...compared(criterionScoreName(name)), name })),
    corrected: mayCorrectBy(calibration) ? rateFromErrors(outputs, calibration.confusion) : null,
    length: controlForLength(growthAndChange(cases), score.direction === "better", calibration?.length_bias ?? null),
    disagreement: judges > 1
      ? compareScore(pairedValues(cases, splitOf), { name: "split", better: "lower", tolerance: 0 }, policy)
      : null,
    split: judges > 1 ? visibleIds(cases.filter((one) => initialSamplesOf(one).some(splitOf))) : [],
    worse: cases.filter(({ testCase }) => !testCase.holdout).flatMap((one) => decline(one, rubric)).sort((a, b) =>
      a.change - b.change
    ),
  };
}

/**
 * A judge gets the wider allowance for shifts of whole runs only if it can block. Otherwise a false alarm costs just a
 * review, and no other rule would report a fall that the allowance hid.
 */
const noiseOptions = ({ severity }: Policy) => ({ cautious: severity.judge_drop === "block" });

/** A judge's pass rate falls by whole cases, as that of the checks does, so its power is worked out in the same way. */
function detectableFailures(cases: readonly PairedCase[], score: Comparison, policy: Policy): number | null {
  const outcomes = (samples: readonly Sample[]) =>
    scoreValues(samples, "judge").map((value) => ({ passed: value === 1 }));
  const evidence = cases.map((one) => ({ ...one, tags: [], critical: false, baseline: outcomes(one.baseline) }));
  const settings = { ...policy, margin: 0, pass_rate_drop: 1, fixed: true, same_system: false };
  const toProve = previewPassRate(evidence, settings, noiseOptions(policy)).suite.detectable_drop;
  if (toProve === null || score.detectable_drop === null) return null;
  // It must also clear `judge_drop`, by enough to allow for which cases happen to fail.
  const samplingMargin = normalQuantile(POWER) * Math.sqrt(score.detectable_drop / score.cases);
  return Math.max(toProve, score.detectable_drop + samplingMargin);
}

/** If a case's score fell: by how much, and the sample and criterion that fell furthest. */
function decline(one: PairedCase, rubric: Rubric): JudgeFigures["worse"] {
  const meanOf = (samples: readonly Sample[], name: string) => {
    const values = scoreValues(samples, name);
    return values.length > 0 ? mean(values) : NaN;
  };
  const initial = initialSamplesOf(one);
  const change = meanOf(initial, "judge") - meanOf(one.baseline, "judge");
  if (!(change < -ROUNDING)) return [];
  const falls = initial.flatMap(({ scores = [] }, sample) =>
    Object.keys(rubric.criteria).flatMap((criterion) => {
      const mark = scores.find(({ name }) => name === criterionScoreName(criterion));
      return mark
        ? { sample, criterion, reason: mark.reason ?? "", fall: meanOf(one.baseline, mark.name) - mark.value }
        : [];
    })
  );
  const { fall: _, ...furthest } = falls.reduce((a, b) => b.fall > a.fall ? b : a);
  return [{ id: one.id, change, ...furthest }];
}
