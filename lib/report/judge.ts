import type { CorrectedRate } from "../calibrate/measures/corrected.ts";
import type { PositionBias } from "../calibrate/measures/position.ts";
import type { Comparison } from "../compare/evidence.ts";
import type { JudgeSummary } from "../gate/judge/summary.ts";
import type { GateResult } from "../gate/result.ts";
import type { JudgeSpending } from "../scorers/judge/panel.ts";
import type { Baseline } from "../store/baseline.ts";
import { dollars, grouped, listNames, percent, plural } from "../util/words.ts";
import { type Block, list, paragraph, type Section, section, table } from "./blocks.ts";
import { NONE, pValue, signed, spread } from "./figures.ts";
import { scoreText } from "./findings/judge.ts";

/** The judge's part of a gate's report. */
export function judgeSections({ judge }: GateResult): Section[] {
  if (!judge) return [];
  const standing = judge.trusted ? "is trusted" : `decides nothing, since ${judge.advisory}`;
  const rows = [
    judgeRow(judge.scale === "1-5" ? "mean rating" : "judge's pass rate", judge.score, judge),
    ...judge.criteria.length > 1
      ? judge.criteria.map((criterion) => judgeRow(`on ${criterion.name}`, criterion, judge))
      : [],
    ...judge.disagreement ? [judgeRow("split votes", judge.disagreement, { scale: "pass_fail" })] : [],
  ];
  return section(`Judge (${judge.trusted ? "trusted" : "advisory"})`, [
    paragraph(
      `${judge.models.join(" + ")} with rubric ${judge.rubric_name ?? judge.rubric_version} ${standing}. ` +
        `${plural(judge.scored, "sample")} scored and ${grouped(judge.unscored)} unscored: ${spendingText(judge)}.`,
    ),
    table(["", "baseline", "candidate", "change"], rows),
    remarks(judge),
  ]);
}

/** A name, the baseline's score, the candidate's, and the change. */
export function judgeRow(name: string, compared: Comparison, scale: Pick<JudgeSummary, "scale">): string[] {
  const sides = [compared.baseline, compared.candidate].map((score) => score === null ? NONE : scoreText(score, scale));
  return [name, ...sides, judgeChangeText(compared.change, compared.change_interval, scale)];
}

/** What a new baseline's grades come to, and above all whether any are missing. */
export function baselineJudgeSections({ cases }: Baseline): Section[] {
  const judgements = cases.flatMap(({ samples }) => samples.flatMap(({ judgement }) => judgement ?? []));
  const unscored = judgements.flatMap(({ unscored }) => unscored ?? []);
  const scored = judgements.length - unscored.length;
  const passed = judgements.filter(({ passed }) => passed).length;
  const items = [
    scored > 0 && `It passes ${percent(passed / scored)} of the ${plural(scored, "sample")} that it scored.`,
    unscored.length > 0 &&
    `WARNING: it left ${plural(unscored.length, "sample")} unscored (${unscored[0]}). \`--update\` asks again.`,
  ];
  return section("Judge", [list(items)]);
}

function remarks(judge: JudgeSummary): Block {
  const { unscored_reason, corrected, split, pairwise } = judge;
  return list([
    unscored_reason && `Unscored samples are neither passes nor fails. The commonest cause: ${unscored_reason}.`,
    corrected && correctedText(corrected),
    lengthLine(judge),
    split.length > 0 && `To review, since the judges' votes are split: ${listNames(split)}.`,
    pairwise &&
    `Side by side (${
        pairwise.trusted ? "trusted" : `advisory, since ${pairwise.advisory}`
      }), the candidate's win rate ` +
      `is ${spread(pairwise.win_rate, pairwise.win_rate_interval)}: ${grouped(pairwise.wins)} won, ` +
      `${grouped(pairwise.losses)} lost, ${grouped(pairwise.ties)} tied, ${grouped(pairwise.unscored)} unscored.`,
    pairwise && pairwise.position.pairs > 0 && positionText(pairwise.position),
  ]);
}

function lengthLine(judge: JudgeSummary): string | undefined {
  if (!judge.length) return undefined;
  const { ratio, controlled_change, controlled_interval, explains_gain } = judge.length;
  const grown = `answers are ${ratio.toFixed(1)} times as long`;
  if (controlled_change === null) {
    return explains_gain ? `Length may explain this gain: ${grown}, and too few kept their length to tell.` : undefined;
  }
  const controlled = `at equal length the change is ${judgeChangeText(controlled_change, controlled_interval, judge)}`;
  return `${explains_gain ? "Length explains this gain:" : "The"} ${grown}, and ${controlled}.`;
}

function judgeChangeText(
  change: number | null,
  interval: Comparison["change_interval"],
  { scale }: Pick<JudgeSummary, "scale">,
): string {
  if (change === null) return NONE;
  return scale === "1-5" ? spread(change, interval, signedRating) : `${spread(change, interval, signed)} points`;
}

export function signedRating(change: number): string {
  return `${change >= 0.005 ? "+" : change <= -0.005 ? "-" : ""}${Math.abs(change).toFixed(2)}`;
}

export function correctedText({ rate, interval, raw, method, labels }: CorrectedRate): string {
  if (interval[0] <= 0 && interval[1] >= 1) {
    return `The judge is too poor to correct: by its ${plural(labels, "label")}, its pass rate of ${percent(raw)} ` +
      "could stand for any true rate.";
  }
  const how = method === "ppi" ? "prediction-powered inference" : "its TPR and TNR";
  return `Corrected for the judge's errors, the pass rate is ${spread(rate, interval)} ` +
    `(raw ${percent(raw)}; by ${how}, from ${plural(labels, "label")}).`;
}

export function positionText({ flagged, pairs, always_first, always_second, p_value }: PositionBias): string {
  return `${flagged ? "Position bias found" : "No position bias found"}: of ${
    plural(pairs, "pair")
  }, the output shown ` +
    `first won both times in ${grouped(always_first)} and the second in ${grouped(always_second)} (${
      pValue(p_value)
    }).`;
}

/** Where some answers came from: `40 calls for $0.02, 60 cached`. */
export function spendingText({ calls, cached, replayed, spent_usd }: JudgeSpending, call = "judge call"): string {
  return [
    `${plural(calls, call)}${calls > 0 && spent_usd !== null ? ` for ${dollars(spent_usd)}` : ""}`,
    cached > 0 && `${grouped(cached)} cached`,
    replayed > 0 && `${grouped(replayed)} replayed`,
  ].filter(Boolean).join(", ");
}
