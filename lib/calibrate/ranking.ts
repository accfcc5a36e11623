// Choosing among candidate judges, from the tune part of the labels alone.
import { pearson } from "../stats/agreement/correlation.ts";
import { mean } from "../stats/moments.ts";
import { type AccuracyChange, accuracyOf, hasBothLabels, inPart, type ItemOutcome } from "./outcomes.ts";

/** A judge that could be used. The first in a list is the current one. */
export interface Candidate {
  name: string;
  outcomes: readonly ItemOutcome[];
}

/** How a candidate did on the tune part. */
export interface RankedCandidate {
  name: string;
  /** The pass mark that was fitted to its ratings. Null where it is used as it comes. */
  judge_pass_at: number | null;
  /** Of its scores with the labels, times the share of items that it scored. */
  correlation: number;
  balanced_accuracy: number;
}

/** What came of a search for a better judge. */
export interface Improvement {
  current: RankedCandidate;
  /** The best first. */
  candidates: RankedCandidate[];
  /** The first candidate against the current judge, on the test part. Null if none was ahead on the tune part. */
  test: AccuracyChange | null;
  /** How many judges have been tried on the test part, this one included. */
  looks: number;
  /** Whether the first candidate is proven better on the test part. */
  improved: boolean;
}

/**
 * Ranks candidates by the correlation of their scores with the labels, which a hundred labels estimate far more
 * steadily than accuracy at a pass mark. Where the judges give ratings, each gets a fitted pass mark, the current judge
 * included. `leader` is the best candidate if it is ahead of the current judge as that is now.
 */
export function rankCandidates(
  [current, ...others]: readonly [Candidate, ...Candidate[]],
  { rated }: { rated: boolean },
): Pick<Improvement, "current" | "candidates"> & { leader: RankedCandidate | undefined } {
  const asItIs = ranked(current, false);
  const candidates = [...rated ? [current] : [], ...others].map((candidate) => ranked(candidate, rated))
    .sort((a, b) => b.correlation - a.correlation);
  const [best] = candidates;
  const isAhead = best && (best.correlation > asItIs.correlation || best.balanced_accuracy > asItIs.balanced_accuracy);
  return { current: asItIs, candidates, leader: isAhead ? best : undefined };
}

/** A judge's outcomes under another pass mark. */
export function withPassMark(outcomes: readonly ItemOutcome[], mark: number | null): readonly ItemOutcome[] {
  if (mark === null) return outcomes;
  return outcomes.map((outcome) => ({ ...outcome, passed: outcome.score === null ? null : outcome.score >= mark }));
}

function ranked({ name, outcomes }: Candidate, fit: boolean): RankedCandidate {
  const tune = inPart(outcomes, "tune");
  const scored = tune.filter(({ score }) => score !== null);
  const judge_pass_at = fit && hasBothLabels(scored) ? fittedPassMark(scored) : null;
  const correlation = pearson(scored.map(({ label, score }) => [label, score!])) ?? 0;
  return {
    name,
    judge_pass_at,
    correlation: correlation * scored.length / tune.length,
    balanced_accuracy: accuracyOf(withPassMark(tune, judge_pass_at)).balanced_accuracy,
  };
}

/**
 * Half way between the judge's mean score of the passes and that of the fails: the threshold of linear discriminant
 * analysis. On few labels it does better than the threshold with the best accuracy on them, which follows their noise.
 */
function fittedPassMark(scored: readonly ItemOutcome[]): number {
  const meanScore = (label: boolean) =>
    mean(scored.filter((one) => one.should_pass === label).map(({ score }) => score!));
  return Number(((meanScore(true) + meanScore(false)) / 2).toPrecision(3));
}
