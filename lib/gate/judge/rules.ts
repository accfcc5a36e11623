import { rangeOf } from "../../scorers/judge/votes.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import type { Policy } from "../../suite/schema.ts";
import type { Finding } from "../findings.ts";
import { detectableLoss } from "./preference.ts";
import type { JudgeSummary } from "./summary.ts";

type Scale = Pick<JudgeSummary, "scale">;

/** The smallest drop that a judge would flag four times in five, the one that the policy asks for, and in what. */
export interface JudgePower {
  drop: number | null;
  wanted: number;
  of: "judge_pass_rate" | "judge_rating" | "judge_pairs";
}

export interface JudgeRules {
  judge_unscored: { count: number; of: "sample" | "pair"; cause: string | null; trusted: boolean };
  judge_power: JudgePower;
  /** `review` from a trusted judge. `inconclusive` from an advisory one, or if a shift of the run could explain it. */
  judge_drop: Scale & { baseline: number; candidate: number; trusted: boolean; proven: boolean };
  judge_preference: { wins: number; losses: number; trusted: boolean };
  judge_padding: Scale & { ratio: number; baseline: number; at_equal_length: number };
  judge_disagreement: { baseline: number; candidate: number };
}

/**
 * A trusted judge can ask for a review. An advisory one can only keep a clear fall, or its own outage, from passing.
 */
export function judgeFindings(summary: JudgeSummary, policy: Policy): Finding[] {
  const { trusted, scored, unscored, unscored_reason: cause, pairwise } = summary;
  const onSamples = unscoredFinding({ count: unscored, of: "sample", cause, trusted });
  if (trusted && unscored > 0) return [onSamples];
  if (pairwise?.trusted && pairwise.unscored > 0) {
    return [unscoredFinding({ count: pairwise.unscored, of: "pair", cause: null, trusted: true })];
  }
  return [
    dropFinding(summary, policy),
    trusted && summary.score.status !== "worse" ? paddingFinding(summary, policy) : undefined,
    trusted ? disagreementFinding(summary, policy) : undefined,
    pairwise ? preferenceFinding(pairwise, policy) : undefined,
    unscored > policy.detect * (scored + unscored) ? onSamples : undefined,
  ].filter((finding) => finding !== undefined);
}

export function judgePower(summary: JudgeSummary, { detect, judge_drop }: Policy): JudgePower {
  if (!summary.trusted && summary.pairwise?.trusted) {
    return { drop: detectableLoss(summary.pairwise, judge_drop), wanted: detect, of: "judge_pairs" };
  }
  const of = summary.scale === "1-5" ? "judge_rating" : "judge_pass_rate";
  return { drop: summary.detectable_drop, wanted: detect * rangeOf(summary), of };
}

/** For a suite that only its judge gates: whether it is large enough for silence to mean `pass`. */
export function tooSmall(summary: JudgeSummary, policy: Policy): Finding[] {
  const figures = judgePower(summary, policy);
  const isBetter = summary.trusted && summary.score.direction === "better";
  if (isBetter || (figures.drop !== null && figures.drop <= figures.wanted)) return [];
  return [{ rule: "judge_power", verdict: "inconclusive", figures }];
}

function unscoredFinding(figures: JudgeRules["judge_unscored"]): Finding {
  return { rule: "judge_unscored", verdict: figures.trusted ? "infra" : "inconclusive", figures };
}

function dropFinding({ score, scale, trusted, worse }: JudgeSummary, { severity }: Policy): Finding | undefined {
  const proven = score.status === "worse";
  if (!proven && (score.status !== "unproven" || severity.judge_drop === "off")) return undefined;
  const figures = { scale, trusted, proven, baseline: score.baseline!, candidate: score.candidate! };
  return {
    rule: "judge_drop",
    verdict: trusted && proven ? "review" : "inconclusive",
    cases: worse.map(({ id }) => id),
    figures,
  };
}

function paddingFinding(
  { length, scale, score: { baseline } }: JudgeSummary,
  { judge_drop }: Policy,
): Finding | undefined {
  if (!length?.controlled_interval || length.controlled_interval[1] >= 0) return undefined;
  if (-length.controlled_change! <= judge_drop * baseline!) return undefined;
  const at_equal_length = Math.max(0, baseline! + length.controlled_change!);
  const figures = { scale, ratio: length.ratio, baseline: baseline!, at_equal_length };
  return { rule: "judge_padding", verdict: "review", figures };
}

function disagreementFinding({ disagreement, split }: JudgeSummary, policy: Policy): Finding | undefined {
  if (disagreement?.direction !== "worse" || disagreement.candidate! <= policy.judge_disagreement + ROUNDING) {
    return undefined;
  }
  const figures = { baseline: disagreement.baseline!, candidate: disagreement.candidate! };
  return { rule: "judge_disagreement", verdict: "review", cases: split, figures };
}

function preferenceFinding(
  pairwise: NonNullable<JudgeSummary["pairwise"]>,
  { judge_drop, alpha }: Policy,
): Finding | undefined {
  const { wins, losses, win_rate, p_value, trusted } = pairwise;
  if (win_rate === null || win_rate >= 0.5 * (1 - judge_drop) || p_value > alpha) return undefined;
  return { rule: "judge_preference", verdict: trusted ? "review" : "inconclusive", figures: { wins, losses, trusted } };
}
