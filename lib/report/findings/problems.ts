import type { Change } from "../../gate/identity.ts";
import type { ProblemRules } from "../../gate/problems.ts";
import { clause, plural } from "../../util/words.ts";
import { suiteCommand, type Wording } from "./wording.ts";

export function identityChangeText(change: Change): string {
  switch (change.kind) {
    case "setting": {
      const name = change.name === change.of ? `the ${change.name}` : change.name;
      return `${name} was ${change.before ?? "unset"} and is now ${change.now ?? "unset"}`;
    }
    case "answered":
      if (change.of === "user") {
        return `${change.now.join(", ")} now plays the user where ${change.before.join(", ")} did`;
      }
      return change.of === "judge"
        ? `${change.now.join(", ")} now answers for the judge, and did not give the baseline's grades`
        : `${change.now.join(", ")} now answers where ${change.before.join(", ")} did`;
    case "added":
      return "the judge is new";
    case "edited":
      return "the judge or its rubric has changed";
  }
}

export const PROBLEMS: Wording<ProblemRules> = {
  no_baseline: (target) => ({
    message: "There is no baseline to compare with.",
    next: `Record one from the version that you trust: ${suiteCommand("baseline", target)}.`,
  }),
  identity({ changes, ...target }) {
    const across = changes.some(({ of }) => of === "model")
      ? ` If the change is meant, first compare across it: ${suiteCommand("gate", target, "--allow-change", "model")}.`
      : "";
    return {
      message: `The baseline no longer applies: ${changes.map(identityChangeText).join("; ")}.`,
      next: changes.every(({ of }) => of === "judge")
        ? `Rejudge its outputs: ${suiteCommand("baseline", target, "--update")}.`
        : `Record a new one: ${suiteCommand("baseline", target)}.${across}`,
    };
  },
  unpaired: ({ unpaired, total, ...target }) => ({
    message: `The baseline lacks ${unpaired} of the ${
      plural(total, "case")
    }: they are new, or their input has changed.`,
    next: `Add them from the version that you trust: ${suiteCommand("baseline", target, "--update")}.`,
  }),
  earlier_turns: ({ cases, ...target }) => ({
    message: `The baseline holds only the last reply of ${
      plural(cases, "conversation")
    }, and the earlier replies now count towards the grade.`,
    next: `Record it again from the version that you trust: ${suiteCommand("baseline", target)}.`,
  }),
  missing_samples({ system, samples, cause, stopped, kept }) {
    const lost = stopped ? `${system} gives no answers` : `No answer came for ${plural(samples, "sample")}`;
    return {
      message: `${lost}: ${clause(cause ?? "the error is not shown, since it came from a held-out case")}.`,
      next: `Fix the cause and run again.${kept ? " The samples drawn so far are kept." : ""}`,
    };
  },
  missing_outputs: ({ system, cases }) => ({
    message: `${system} has no output for ${plural(cases, "case")}.`,
    next: "Give every case at least one row, with its id as case_id.",
  }),
  not_recorded: ({ system, cases }) => ({
    message:
      `The recording has no answer for ${plural(cases, "case")}: the prompt, code, model or cases have changed ` +
      "since it was made.",
    next: `Ask ${system} itself with --live, or with --record to keep its answers.`,
  }),
  shards: ({ cause, folder }) => ({
    message: `${cause}.`,
    next: `Run every shard on this commit with the same options, and put the file of each in ${folder} once.`,
  }),
  store: ({ cause }) => ({ message: `${clause(cause)}.` }),
};
