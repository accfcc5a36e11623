import type { HoldoutRules } from "../../gate/holdout/overfitting.ts";
import { plural, points } from "../../util/words.ts";
import type { Wording } from "./wording.ts";

export const HOLDOUT: Wording<HoldoutRules> = {
  overfitted: ({ tuned_gain, held_out_gain }) => ({
    message: `The change is fitted to the visible cases: they moved by ${points(tuned_gain)} and the held-out ones ` +
      `by ${points(held_out_gain)}, a gap beyond chance.`,
    next: "Expect the held-out figure in production, and fix kinds of failure instead of single cases.",
  }),
  leaked: ({ visible, held_out }) => ({
    message: `The prompt holds the input of ${plural(visible + held_out, "case")}` +
      `${held_out > 0 ? `, ${held_out} of them held out` : ""}.`,
    next: "Give the prompt examples that are not in the suite.",
  }),
  worn_out: ({ looks }) => ({
    message: `The held-out cases are overused: ${plural(looks, "look")} at them have shaped the system too.`,
    next: "Release them into the visible suite, and hold out new ones.",
  }),
  held_out_unpaired: ({ unpaired, total }) => ({
    message: `The baseline lacks ${unpaired} of the ${plural(total, "held-out case")}, so overfitting could go unseen.`,
    next: "Add them to this tier's baseline from the version that you trust, with --update.",
  }),
};
