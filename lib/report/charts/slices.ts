import * as Plot from "@observablehq/plot";
import { hasCheckedBaseline } from "../../compare/evidence.ts";
import { type CaseValues, meanPassRate } from "../../compare/mean.ts";
import type { Preview } from "../../gate/preview.ts";
import type { GateResult } from "../../gate/result.ts";
import { grouped, percent, plural, points } from "../../util/words.ts";
import { scoreFormat } from "../figures.ts";
import { comparisonNamed, slicesOf } from "../gate_tables.ts";
import { BLUE, RED, STATUS_COLOURS } from "../palette.ts";
import { around, percentTick, pointsTick, scoreTick, xAxis } from "./axes.ts";
import { type Chart, noChart } from "./chart.ts";
import { forest } from "./forest.ts";
import { frame } from "./frame.ts";
import { shortened } from "./text.ts";

const SHOWN = 20;
const NO_SLICES = "There are no slices to draw: give the cases tags.";

/** Each slice with its interval: of a result its change in a score, and of a preview its pass rate and floor. */
export function slices(source: GateResult | Preview, score = "pass_rate"): Chart {
  return "verdict" in source ? changes(source, score) : rates(source);
}

function changes(result: GateResult, score: string): Chart {
  const whole = comparisonNamed(result, score), isPassRate = score === "pass_rate";
  const sorted = slicesOf(result, score).filter((slice) => slice.change !== null);
  if (sorted.length === 0) return noChart(NO_SLICES);
  const shown = [{ ...whole, name: "whole suite" }, ...sorted.slice(0, SHOWN)];
  const format = scoreFormat(score, whole.baseline), of = isPassRate ? "" : ` on ${score}`;
  const worse = sorted.filter((slice) => slice.status === "worse");
  const rows = shown.map(({ name, cases, baseline, candidate, change, change_interval, status }) => ({
    label: labelOf(name, cases),
    value: change!,
    interval: change_interval,
    colour: STATUS_COLOURS[status],
    note: `${format(baseline!)} → ${format(candidate!)}${status === "same" ? "" : `, ${status}`}`,
  }));
  const noise = Plot.rect(shown, {
    x1: ({ floor, baseline }) => floor === null ? null : floor - baseline,
    x2: () => 0,
    y1: (_, row) => row - 0.36,
    y2: (_, row) => row + 0.36,
    fill: BLUE,
    fillOpacity: 0.18,
  });
  return frame({
    title: worse.length === 0
      ? `No slice is proven worse${of}`
      : worse.length === 1
      ? `One slice is worse${of}: ${shortened(worse[0]!.name)}`
      : `${grouped(worse.length)} of ${plural(sorted.length, "slice")} are worse${of}`,
    note: `Candidate minus baseline with 95% intervals, and each slice's cases in brackets.${leftOut(sorted.length)}`,
    legend: [
      ...Object.entries(STATUS_COLOURS).map(([status, colour]) =>
        shown.some((slice) => slice.status === status) && { label: status, colour }
      ),
      whole.floor !== null && { label: "a loss that noise explains", colour: BLUE, shape: "square", opacity: 0.3 },
    ],
    panels: [
      forest(
        rows,
        xAxis(`Change in ${isPassRate ? "pass rate, points" : score}`, {
          tickFormat: isPassRate ? pointsTick : scoreTick(score),
        }),
        [noise, Plot.ruleX([0])],
      ),
    ],
  });
}

function rates({ slices, evidence }: Preview): Chart {
  const members = new Map<string, CaseValues[]>();
  for (const { tags, group, baseline } of evidence.filter(hasCheckedBaseline)) {
    const values = baseline.map(({ passed }) => Number(passed));
    for (const name of new Set([...tags, group ?? []].flat())) members.getOrInsert(name, []).push({ group, values });
  }
  const sorted = slices.map((slice) => ({ ...slice, rate: slice.pass_rate! }))
    .sort((a, b) => a.rate - b.rate);
  if (sorted.length === 0) return noChart(NO_SLICES);
  const shown = sorted.slice(0, SHOWN);
  const rows = shown.map(({ name, cases, rate, detectable_drop }) => ({
    label: labelOf(name, cases),
    value: rate,
    interval: meanPassRate(members.get(name)!)!.interval,
    colour: BLUE,
    note: detectable_drop === null ? "too few cases" : `sees ${points(detectable_drop)}`,
  }));
  const domain = around([...rows.flatMap((row) => row.interval), ...shown.flatMap((slice) => slice.floor ?? [])]);
  const floors = Plot.ruleX(shown, {
    x: "floor",
    y1: (_, row) => row - 0.3,
    y2: (_, row) => row + 0.3,
    stroke: RED,
    strokeWidth: 2,
  });
  return frame({
    title: `The weakest slice is ${shortened(shown[0]!.name)}, at ${percent(shown[0]!.rate, 0)}`,
    note: "The baseline's pass rates, with 95% intervals for cases of the same kind. On the right is the smallest " +
      `drop that a gate would flag four times in five.${leftOut(sorted.length)}`,
    legend: [{ label: "pass rate", colour: BLUE }, { label: "noise floor", colour: RED, shape: "tick" }],
    panels: [forest(rows, xAxis("Pass rate", { domain, tickFormat: percentTick }), [floors])],
  });
}

function labelOf(name: string, cases: number): string {
  return `${shortened(name, 160)} (${grouped(cases)})`;
}

function leftOut(slices: number): string {
  return slices > SHOWN ? ` These are the first ${SHOWN} of ${grouped(slices)}, worst first.` : "";
}
