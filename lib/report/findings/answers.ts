import type { AnswerRules } from "../../gate/rules/answers.ts";
import type { EditedRules } from "../../gate/rules/edited.ts";
import { plural } from "../../util/words.ts";
import { scoreFormat } from "../figures.ts";
import { suiteCommand, type Wording } from "./wording.ts";

const FIELDS = { tool_calls: "tool calls", retrieved: "retrieved documents" };
const FIX_OR_LIST = "Fix the system or the cases, or list them under known_failures with a reason.";

export const ANSWERS: Wording<AnswerRules> = {
  nothing_passes: ({ cases, ...target }, verdict) =>
    verdict === "stale"
      ? {
        message: `None of the ${plural(cases, "case")} passes, and none did in the baseline, so no drop could be seen.`,
        next: `Fix the system or the checks, then record a new baseline: ${suiteCommand("baseline", target)}.`,
      }
      : {
        message: `None of the ${plural(cases, "case")} passes the checks as they now stand.`,
        next: "Fix the system, or the check that every answer fails.",
      },
  same_answer: ({ cases, total }) => ({
    message: `${cases} of the ${plural(total, "case")} now get one and the same answer, which is new for them.`,
    next: "Read it: it may be an error message. If so, add a check that a real answer must pass.",
  }),
  cut_off: ({ cases }) => ({
    message: `Answers were cut off at the token limit in ${plural(cases, "case")}, more often than in the baseline.`,
    next: "Raise the limit, or ask for shorter answers.",
  }),
  unreported: ({ field, cases }) => ({
    message:
      `The baseline reported ${FIELDS[field]} in ${plural(cases, "case")} whose answers now do not, so checks on ` +
      "them see nothing.",
    next: `If the system renamed the field, make it report \`${field}\` again.`,
  }),
  unanswered: ({ cases }) => ({ message: `${plural(cases, "case")} got no answer.` }),
};

export const EDITED: Wording<EditedRules> = {
  edited: ({ cases }) => ({
    message: `${plural(cases, "case")} that used to pass failed after an edit to the input or the checks.`,
    next: FIX_OR_LIST,
  }),
  edited_score: ({ name, cases, baseline, candidate }) => ({
    message: `On ${plural(cases, "edited case")}, ${name} went from ${scoreFormat(name)(baseline)} to ${
      scoreFormat(name)(candidate)
    }.`,
  }),
  new_failing: ({ cases }) => ({ message: `${plural(cases, "new case")} failed.`, next: FIX_OR_LIST }),
};
