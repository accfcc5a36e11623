import type { Side } from "../gate/holdout/looks.ts";
import { type Overfitting, overfittingFindings } from "../gate/holdout/overfitting.ts";
import { grouped, listNames, percent, plural } from "../util/words.ts";
import { type Block, list, paragraph, type Report, section } from "./blocks.ts";
import { pValue, signed, spread } from "./figures.ts";
import { wordedFinding } from "./findings/mod.ts";

/** The held-out cases' totals beside the visible ones'. */
export function overfittingBlocks({ tuned, held_out, p_value, overfitted, twins, looks }: Overfitting): Block[] {
  const row = (
    name: string,
    side: Side,
  ) => [
    name,
    grouped(side.cases),
    percent(side.baseline),
    percent(side.candidate),
    spread(side.gain, side.gain_interval, signed),
  ];
  const items = [
    overfitted
      ? `The gap between the gains is beyond chance (${pValue(p_value)}).`
      : "The gains show no fitting to the visible cases.",
    `These held-out cases have had ${plural(looks.length, "look")}.`,
    ...twins.length > 0 ? [`Visible cases with a held-out near-duplicate: ${listNames(twins)}.`] : [],
  ];
  return [
    {
      kind: "table",
      head: ["", "cases", "baseline", "candidate", "gain, points"],
      rows: [row("tuned on", tuned), row("held out", held_out)],
    },
    list(items),
  ];
}

export function overfittingReport(overfitting: Overfitting): Report {
  const findings = overfittingFindings(overfitting).map(wordedFinding);
  return {
    verdict: findings.length > 0 ? "review" : "pass",
    title: `OVERFITTING: ${overfitting.suite}`,
    lead: findings.map((finding) => finding.message).join(" ") ||
      "Nothing shows that the change is fitted to the visible cases.",
    sections: [
      ...section(undefined, overfittingBlocks(overfitting)),
      ...section("In the prompt", [
        overfitting.leaked.length > 0 && paragraph(listNames(overfitting.leaked, 20)),
      ]),
      ...section("Next", [list(findings.flatMap((finding) => finding.next ?? []))]),
    ],
  };
}
