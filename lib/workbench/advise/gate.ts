// Decisions on a change, a judge and a release.
import type { Calibration } from "../../calibrate/calibration.ts";
import type { Verdict } from "../../core/finding.ts";
import { type Overfitting, overfittingFindings } from "../../gate/holdout/overfitting.ts";
import type { Report } from "../../report/blocks.ts";
import { signed, spread } from "../../report/figures.ts";
import { wordedFinding, type WordedResult } from "../../report/findings/mod.ts";
import { gateParts } from "../../report/gate.ts";
import { grouped, listNames, percent, plural } from "../../util/words.ts";
import { whyUnmeasured } from "../explain/summary.ts";
import { decision } from "./decision.ts";

const MERGING: Record<Verdict, string> = {
  stale: "Update the baseline, then gate again",
  infra: "Gate again: there is no verdict on the change",
  regression: "Do not merge",
  review: "Read the cases before merging",
  inconclusive: "Not proven either way",
  pass: "Merge",
};

/** Whether a change can be merged. */
export function merge(result: WordedResult): Report {
  const { verdict, broken } = result, { heading, steps } = gateParts(result);
  return decision(verdict, MERGING[verdict], heading.lead, [
    !whyUnmeasured(result) && broken.length > 0 && `Confirmed broken: ${listNames(broken)}.`,
    ...steps,
  ]);
}

/** Whether a judge may count in the gate. */
export function judge({ trusted, trust, sources, n, disagreements }: Calibration): Report {
  if (trusted) {
    const lead = `On ${plural(n, "label")}, TPR and TNR are both proven to be ${percent(trust.threshold, 0)} or more.`;
    return decision("pass", "Trust this judge", lead, [
      "Once its record is saved and committed, a drop in its score asks for review. It never blocks a merge.",
      "Any edit to its rubric or model voids the record.",
    ]);
  }
  const onlyModels = n > 0 && Object.keys(sources).every((source) => source === "model");
  return decision(
    "review",
    "Let this judge advise, and not decide",
    `It has not earned trust: ${trust.reasons.join("; ")}.`,
    [
      n === 0 && "Label some outputs, then run the cells again.",
      onlyModels && "Label some outputs yourself: a model's labels never earn trust.",
      trust.more_labels
        ? `Label about ${grouped(trust.more_labels)} more outputs. If they go the same way, that is enough.`
        : disagreements.length > 0 && "Read the disagreements, then reword the rubric or take a stronger model.",
    ],
  );
}

/** Whether a tuned prompt's gain can be believed. */
export function release(overfitting: Overfitting): Report {
  const { held_out: { gain, gain_interval, cases }, overfitted } = overfitting;
  const findings = overfittingFindings(overfitting).map(wordedFinding);
  const lead = `Expect what the ${plural(cases, "held-out case")} show: a change of ${
    spread(gain, gain_interval, signed)
  } points.`;
  if (findings.length > 0) {
    const title = overfitted ? "Do not believe the gain on the tuned cases" : "Fix the split before believing it";
    return decision("review", title, lead, findings.map(({ message, next }) => `${message} ${next}`));
  }
  if (gain_interval && gain_interval[0] > 0) return decision("pass", "The gain carries over to new cases", lead);
  if (gain_interval && gain_interval[1] < 0) return decision("review", "The change harms new cases", lead);
  return decision("inconclusive", "No overfitting is proven, and no gain either", lead, [
    "Hold out more cases to narrow the interval. More samples of the same ones would hardly help.",
  ]);
}
