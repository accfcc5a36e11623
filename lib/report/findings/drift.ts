// Findings that come from outside the baseline's samples: the live control and the anchor.
import type { ControlRules } from "../../gate/control.ts";
import type { DecayRules } from "../../gate/rules/decay.ts";
import { percent, plural } from "../../util/words.ts";
import { scoreFormat } from "../figures.ts";
import { scorePhrase, suiteCommand, type Wording } from "./wording.ts";

export const CONTROL: Wording<ControlRules> = {
  provider_moved: ({ cases, baseline, candidate, control, ...target }) => ({
    message: `The provider has moved: on ${plural(cases, "case")} that fell from ${percent(baseline, 0)} to ` +
      `${percent(candidate, 0)}, the baseline's own prompt now gets ${percent(control, 0)}.`,
    next: `If that lasts, record a new baseline from the trusted branch: ${suiteCommand("baseline", target)}. ` +
      "If it was a bad hour, run again with --fresh.",
  }),
};

export const DECAY: Wording<DecayRules> = {
  decay: ({ name, anchor, candidate, ...target }) => ({
    message: `Over several merges, ${scorePhrase(name)} has gone from ${scoreFormat(name)(anchor)} to ` +
      `${scoreFormat(name)(candidate)}, beyond chance.`,
    next: `Look through those merges. To accept the loss, record a baseline yourself: ${
      suiteCommand("baseline", target)
    }.`,
  }),
};
