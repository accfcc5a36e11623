import { needed } from "../compare/preview.ts";
import { dollars, grouped, listNames, percent, plural, points } from "../util/words.ts";
import { type Block, list, type Report, section, table } from "./blocks.ts";
import { NONE, scoreFormat, simulatedRate, spread, suiteTitle } from "./figures.ts";
import type { WordedPreview } from "./findings/mod.ts";

/** What a baseline can see and what a gate against it will cost. `drop` is the drop that the user wants to see. */
export function previewReport(preview: WordedPreview, drop: number = preview.settings.detect): Report {
  const { suite, stale, pass_rate, tier } = preview;
  if (stale) {
    const sections = section("Next", [list([stale.next])]);
    return { verdict: "stale", title: `STALE: ${suite}`, lead: stale.message, sections };
  }
  const metrics = Object.keys(preview.scores);
  const outcome = pass_rate !== null
    ? `${percent(pass_rate)} pass`
    : metrics.length > 0
    ? `scored by ${listNames(metrics)}`
    : "no case has a check or a score";
  const facts = [
    ...pass_rate === null ? [] : passRateFacts(preview, drop),
    preview.ungated.length > 0 && `Cases with no check or score: ${countedIds(preview.ungated)}.`,
    (pass_rate !== null || metrics.length > 0) && falseAlarms(preview),
    costOfGate(preview),
  ];
  return {
    title: `BASELINE: ${suiteTitle(suite, tier)}`,
    lead: `${plural(preview.cases, "case")} on ${preview.system}, ${plural(preview.runs, "run")}: ${outcome}.`,
    sections: [
      ...section("WARNING: the trusted version itself fails where it must not", [list(warnings(preview))]),
      ...section(undefined, [scoreTable(preview), sliceTable(preview)]),
      ...section(undefined, [list(facts)]),
    ],
  };
}

function countedIds(ids: readonly string[]): string {
  return ids.length === 0 ? "none" : `${grouped(ids.length)} (${listNames(ids, 6)})`;
}

function warnings({ critical_failures, contract_failures }: WordedPreview): string[] {
  const lists = {
    "Critical cases that failed": critical_failures,
    "Cases with invalid structured output or tool calls": contract_failures,
  };
  return Object.entries(lists).filter(([, ids]) => ids.length > 0).map(([what, ids]) =>
    `${what}: ${listNames(ids, 20)}. Gates will ask for review until each is fixed or listed under known_failures.`
  );
}

function scoreTable({ scores }: WordedPreview): Block {
  const rows = Object.entries(scores).map(([name, { baseline, floor, detectable_drop }]) => [
    name,
    ...[baseline, floor, detectable_drop].map((figure) => figure === null ? NONE : scoreFormat(name)(figure)),
  ]);
  return table(["score", "mean", "floor", "smallest visible loss"], rows);
}

function sliceTable({ slices }: WordedPreview): Block {
  const rows = slices.map(({ name, cases, floor, detectable_drop }) => [
    name,
    grouped(cases),
    spread(floor, null),
    detectable_drop === null ? NONE : points(detectable_drop),
  ]);
  return table(["slice", "cases", "floor", "smallest visible drop"], rows);
}

function passRateFacts(preview: WordedPreview, drop: number): (string | false)[] {
  const { floor, flaky, never_pass, consistency, detectable_drop } = preview;
  const smallest = detectable_drop === null ? "none" : points(detectable_drop);
  return [
    floor === null
      ? "Noise floor: not measured, since that takes several runs."
      : `Noise floor: ${percent(floor)}. One run of this system stays above it 95 times in 100.`,
    `Flaky cases: ${countedIds(flaky)}.`,
    `Cases that never pass: ${countedIds(never_pass)}.` +
    (never_pass.length > 0 ? " They guard nothing; `errorbar upkeep` shows why they fail." : ""),
    consistency !== null &&
    `Consistency: two samples of a case get the same grade ${percent(consistency.same_verdict)} of the time and are ` +
      `the same output ${
        percent(consistency.same_output)
      }; ${consistency.k} in a row all pass (pass^${consistency.k}) ` +
      `${percent(consistency.pass_all_k)}.`,
    `Smallest drop that a gate can see: ${smallest}.${whatItTakes(preview, drop)}`,
  ];
}

function whatItTakes({ evidence, settings, detectable_drop }: WordedPreview, drop: number): string {
  if (detectable_drop !== null && detectable_drop <= drop) return "";
  const { cases, samples } = needed(evidence, settings, drop);
  const ways = [
    ...cases === null ? [] : [`about ${plural(cases, "more case")}`],
    ...samples === null || evidence.every(({ first_samples }) => first_samples >= samples)
      ? []
      : [`${plural(samples, "sample")} a case`],
  ];
  return ways.length === 0 ? "" : ` To see ${points(drop)} takes ${ways.join(", or ")}.`;
}

function falseAlarms({ false_alarm_rate: rate, settings, evidence }: WordedPreview): string {
  if (rate === null) {
    return "One run shows no flakiness, so the smallest drop assumes the worst, and false alarms cannot be estimated.";
  }
  const advice = rate > settings.alpha && evidence.some(({ critical }) => critical)
    ? " One failed sample of a critical case blocks, and these runs cannot rule out a rare failure. " +
      "A baseline with more `--runs` narrows that doubt."
    : "";
  return `A harmless change would go red in ${simulatedRate(rate)} of gates, critical cases included.${advice}`;
}

function costOfGate({ expected_calls, expected_cost_usd, stored, first_samples }: WordedPreview): string {
  const price = expected_cost_usd === null ? "cost unknown" : dollars(expected_cost_usd);
  const free = stored > 0
    ? ` Of its ${plural(first_samples, "initial sample")}, the cache or recording has ${grouped(stored)}.`
    : "";
  return `A gate takes about ${plural(Math.round(expected_calls), "call")} (${price}).${free}`;
}
