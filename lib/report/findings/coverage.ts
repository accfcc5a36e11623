import type { CoverageRules, Movement } from "../../gate/rules/coverage.ts";
import { plural, points } from "../../util/words.ts";
import { scoreFormat } from "../figures.ts";
import { dropText } from "./judge.ts";
import { scorePhrase, type Wording } from "./wording.ts";

const MEASURES = {
  pass_rate: "",
  judge_pass_rate: " in the judge's score",
  judge_rating: " in the judge's score",
  judge_pairs: " in the pairs won or tied",
};

/** "the pass rate rose from 60.0% to 84.0%". */
export function movementText({ name, baseline, candidate }: Movement): string {
  const verb = candidate > baseline ? "rose" : "fell";
  return `${scorePhrase(name)} ${verb} from ${scoreFormat(name)(baseline)} to ${scoreFormat(name)(candidate)}`;
}

export const COVERAGE: Wording<CoverageRules> = {
  same_outputs: ({ unnamed }) => ({
    message: "Some cases' recorded outputs repeat the baseline's, and nothing shows that they were made again.",
    next: "Write each run to a file of its own, or give its rows a run column with a new value, such as the commit." +
      (unnamed ? " The baseline was first written in format version 1, which names no run: record it again." : ""),
  }),
  unsampled: () => ({
    message: "The budget ran out before every case was sampled and graded.",
    next: "Raise the budget.",
  }),
  nothing_gated: () => ({
    message: "Nothing is gated: no case in the baseline has a check or a score, and there is no trusted judge.",
    next: "Give cases an expected value, checks or scores, or calibrate a judge.",
  }),
  ungraded: ({ cases }) => ({
    message: `No check, score or judge graded ${plural(cases, "case")}.`,
    next: "Give each a check, or leave it out of the tier.",
  }),
  always_zero: ({ name }) => ({
    message: `The score ${name} is 0 in every sample, as it is in the baseline, so no drop could be seen.`,
    next: "Check what it reads. If 0 is its best value, give it better: lower.",
  }),
  uncompared: ({ cases, total }) => ({
    message: `${cases} of the ${plural(total, "case")} have scores and no baseline to compare them with.`,
    next: "Add them to the baseline from the version that you trust, with --update.",
  }),
  model_grades: () => ({ message: "That rests on a model's grades." }),
  pass({ drop, ruled_out, of, direction, moved }) {
    if (moved && direction === "better") return { message: `Better than the baseline: ${movementText(moved)}.` };
    if (moved) return { message: `Worse than the baseline, as far as the policy accepts: ${movementText(moved)}.` };
    if (of === "scores") return { message: "No worse than the baseline on any score." };
    if (ruled_out !== undefined) {
      return { message: `No worse than the baseline; a loss of over ${points(ruled_out)} is ruled out.` };
    }
    const seen = drop === null
      ? "the suite is too small to be sure of seeing any drop"
      : `a drop of ${dropText(drop, of)}${MEASURES[of]} or more would be flagged four times in five`;
    return { message: `No worse than the baseline; ${seen}.` };
  },
};
