// Reports on changing a judge: two judges side by side, and the search for a better one.
import type { Accuracy, AccuracyChange, ComparedJudge, JudgePair } from "../calibrate/outcomes.ts";
import type { Improvement, RankedCandidate } from "../calibrate/ranking.ts";
import { grouped, listNames, percent, plural } from "../util/words.ts";
import { type Block, paragraph, type Report, section } from "./blocks.ts";
import { pValue, signed, spread } from "./figures.ts";

const DIRECTIONS = { better: "is proven better", worse: "is proven worse", unclear: "is not proven better or worse" };

const REFUSALS = {
  loses_trust: "The current judge is trusted, and this one is not.",
  less_accurate: "The current judge is trusted, and this one is right less often.",
  proven_worse: "It is proven worse.",
};

/** Why `saveCalibration` wrote nothing. */
export const RECORD_KEPT =
  "The record is of another judge, which is trusted, and stays. Go back to that judge and try " +
  "this one with `errorbar calibrate SUITE --adopt FILE`, or remove the record.";

/** `written` are the files that an adoption changed. Without it nothing was to be adopted. */
export function judgeComparisonReport(found: JudgePair, written?: readonly string[]): Report {
  const { current, candidate, test, looks, direction, refusal } = found;
  const { reasons } = candidate.measured.trust;
  const outcome = written === undefined ? "COMPARED" : refusal ? "NOT ADOPTED" : "ADOPTED";
  const trust = (one: ComparedJudge) => one.trusted ? "trusted" : "advisory";
  return {
    title: `${outcome}: ${candidate.name}`,
    lead: `On the test labels it ${DIRECTIONS[direction]} than ${current.name}. ${refusal ? REFUSALS[refusal] : ""}`
      .trim(),
    sections: section(undefined, [
      ...testBlocks(test, looks, [`before (${trust(current)})`, `after (${trust(candidate)})`]),
      reasons.length > 0 && paragraph(`It may only advise: ${reasons.join("; ")}.`),
      written &&
      paragraph(
        refusal
          ? "The suite, its record and its baseline are as they were."
          : `Wrote ${listNames(written)}. Commit them.`,
      ),
    ]),
  };
}

/** `next` says how to take up a winner. */
export function improvementReport({ current, candidates, test, looks, improved }: Improvement, next: string): Report {
  const nameOf = ({ name, judge_pass_at }: RankedCandidate) =>
    judge_pass_at === null ? name : `${name}, passing from ${judge_pass_at}`;
  const best = candidates[0] && nameOf(candidates[0]);
  const lead = !best
    ? "There is nothing to try: it makes no mistake on the tune labels that can be an example, and has no alternatives."
    : !test
    ? "No candidate is ahead on the tune labels, so the test labels were not looked at."
    : improved
    ? `It is proven better on the test labels. ${next}`
    : `The best candidate on the tune labels, ${best}, is not proven better on the test labels.`;
  const rows = [current, ...candidates].map((
    one,
  ) => [nameOf(one), one.correlation.toFixed(2), percent(one.balanced_accuracy)]);
  return {
    title: improved ? `IMPROVED: ${best}` : "NOT IMPROVED",
    lead,
    sections: [
      ...section("On the tune labels", [{ kind: "table", head: ["", "correlation", "balanced accuracy"], rows }]),
      ...section("On the test labels", test ? testBlocks(test, looks, ["before", "after"]) : []),
    ],
  };
}

function testBlocks(test: AccuracyChange, looks: number, [first, second]: [string, string]): Block[] {
  const { n, before, after, fixed, broken, gain, gain_interval, p_better, p_worse } = test;
  const row = (name: string, { tpr, tnr, balanced_accuracy }: Accuracy) => [
    name,
    ...[tpr, tnr, balanced_accuracy].map((rate) => percent(rate)),
  ];
  return [
    { kind: "table", head: ["", "TPR", "TNR", "balanced accuracy"], rows: [row(first, before), row(second, after)] },
    paragraph(
      `Of ${plural(n, "label")}, ${grouped(fixed)} became right and ${grouped(broken)} wrong: a change of ` +
        `${spread(gain, gain_interval, signed)} points (paired, one-sided ${pValue(gain < 0 ? p_worse : p_better)}). ` +
        (looks > 1
          ? `The test labels have had ${plural(looks, "look")}, so a gain must reach p = 0.05 / ${looks}.`
          : "This is the first look at the test labels."),
    ),
  ];
}
