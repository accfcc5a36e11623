import * as Plot from "@observablehq/plot";
import type { Comparison } from "../../compare/evidence.ts";
import type { Preview } from "../../gate/preview.ts";
import type { GateResult } from "../../gate/result.ts";
import { normalQuantile } from "../../stats/distributions.ts";
import { InputError } from "../../util/errors.ts";
import { percent, plural, points } from "../../util/words.ts";
import { scoreFormat, scoreLabel } from "../figures.ts";
import { changeText, comparisonNamed } from "../gate_tables.ts";
import { BLUE, RED, STATUS_COLOURS } from "../palette.ts";
import { around, padded, scoreTick, scoreTitle, xAxis } from "./axes.ts";
import { type Chart, noChart } from "./chart.ts";
import { frame, HALO, PAPER } from "./frame.ts";
import { gradesOf, runRates } from "./outcomes.ts";

/** Heights, where the bell's peak is 1. Each label has its own, so that none can cover another. */
const HEIGHTS = { baseline: 1.1, candidate: 1.34, floor: 1.52, top: 1.62 };
const RUNS_SHOWN = 30;

/** Where an unchanged system's score falls, with the baseline's own runs and, of a result, the candidate. */
export function floor(source: GateResult | Preview, score = "pass_rate"): Chart {
  const result = "verdict" in source ? source : undefined, isPassRate = score === "pass_rate";
  const compared = result && comparisonNamed(result, score), format = scoreFormat(score, compared?.baseline);
  if (!result && !isPassRate) {
    throw new InputError("a preview has only the pass rate's floor: give a result from runGate");
  }
  const { baseline, floor, candidate } = "verdict" in source
    ? compared!
    : { baseline: source.pass_rate, floor: source.floor, candidate: null };
  if (baseline === null) {
    return noChart(
      `There is no ${scoreLabel(score)} to draw: no case has ${isPassRate ? "an exact check" : "it"} and a baseline.`,
    );
  }

  // A result hides its held-out cases, and the runs of the others alone would not belong on this scale.
  const runs = result?.held_out || !isPassRate ? [] : runRates(gradesOf(source)).slice(0, RUNS_SHOWN);
  const deviation = Math.abs(baseline - (floor ?? baseline)) / normalQuantile(0.95);
  const shown = [baseline - 3 * deviation, baseline + 3 * deviation, candidate ?? baseline, ...runs];
  const domain = isPassRate ? around(shown, 0.005) : padded(shown);
  const isLowerBetter = result?.scores?.[score]?.better === "lower";
  const colour = STATUS_COLOURS[compared?.status ?? "same"];
  const label = (name: keyof typeof HEIGHTS, value: number) => labelMark(name, value, { domain, format });
  return frame({
    title: compared ? changeTitle(compared, score) : noiseTitle(baseline, floor),
    note: [
      result && `Verdict: ${result.verdict}. The change is ${changeText(score, compared!)}.`,
      floor === null
        ? "It takes several runs to measure a floor."
        : `An unchanged system stays ${isLowerBetter ? "below" : "above"} the floor 95 times in 100.`,
    ].filter(Boolean).join(" "),
    legend: [
      deviation > 0 && { label: "where an unchanged system lands", colour: BLUE, shape: "square", opacity: 0.3 },
      runs.length > 0 && { label: `the baseline's ${plural(runs.length, "run")}`, colour: BLUE },
      candidate !== null && { label: "the candidate", colour, shape: "diamond" },
    ],
    panels: [{
      height: 290,
      marginTop: 6,
      marginLeft: 16,
      x: xAxis(scoreTitle(score), { domain, tickFormat: scoreTick(score), ticks: 8, grid: false }),
      y: { domain: [0, HEIGHTS.top], axis: null },
      marks: [
        floor !== null && [floorMarks(floor, domain[isLowerBetter ? 1 : 0]), label("floor", floor)],
        deviation > 0 && bell(baseline, deviation, domain),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
        Plot.ruleX([baseline], { y1: 0, y2: HEIGHTS.baseline - 0.07, stroke: BLUE, strokeOpacity: 0.6 }),
        candidate !== null &&
        Plot.ruleX([candidate], { y1: 0, y2: HEIGHTS.candidate - 0.12, stroke: colour, strokeWidth: 2 }),
        Plot.dot(runs, Plot.dodgeY({ x: (rate) => rate, r: runs.length > 15 ? 2.5 : 5, fill: BLUE, stroke: PAPER })),
        label("baseline", baseline),
        candidate !== null && [
          Plot.dot([candidate], {
            x: (rate) => rate,
            y: () => HEIGHTS.candidate - 0.12,
            symbol: "diamond2",
            r: 7,
            fill: colour,
          }),
          label("candidate", candidate),
        ],
      ].filter((mark) => mark !== false),
    }],
  });
}

function noiseTitle(baseline: number, floor: number | null): string {
  return floor === null
    ? `The baseline passes ${percent(baseline)}, and its noise is unknown`
    : `With nothing changed, the pass rate can fall ${points(baseline - floor)}`;
}

/** It goes by the tests, as the verdict does. The floor is of one run, and they may have had more samples. */
function changeTitle({ baseline, change, direction, status }: Comparison, score: string): string {
  const name = score === "pass_rate" ? "The pass rate" : `The mean ${score}`;
  const size = score === "pass_rate" ? points(Math.abs(change!)) : scoreFormat(score, baseline)(Math.abs(change!));
  const moved = `${name} ${change! < 0 ? "fell" : "rose"} ${size}`;
  if (direction !== "unclear") return `${moved}, beyond chance`;
  return status === "unproven"
    ? `${moved}, which is suspect but short of proof`
    : `${name} is not proven to have moved`;
}

function floorMarks(floor: number, worseEnd: number): Plot.Markish {
  return [
    Plot.rect([floor], { x1: worseEnd, x2: floor, y1: 0, y2: HEIGHTS.top, fill: RED, fillOpacity: 0.07 }),
    Plot.ruleX([floor], { stroke: RED, strokeWidth: 1.5, strokeDasharray: "5 4" }),
  ];
}

/** The normal curve whose lowest twentieth lies under the floor. */
function bell(centre: number, deviation: number, [low, high]: [number, number]): Plot.Markish {
  const rates = Array.from({ length: 101 }, (_, step) => centre + (step - 50) * 0.07 * deviation)
    .filter((rate) => rate >= low && rate <= high);
  const curve = { x: (rate: number) => rate, y: (rate: number) => Math.exp(-(((rate - centre) / deviation) ** 2) / 2) };
  return [
    Plot.areaY(rates, { ...curve, fill: BLUE, fillOpacity: 0.2 }),
    Plot.line(rates, { ...curve, stroke: BLUE, strokeWidth: 1.5 }),
  ];
}

function labelMark(
  name: keyof typeof HEIGHTS,
  rate: number,
  { domain: [low, high], format }: { domain: [number, number]; format: (value: number) => string },
): Plot.Markish {
  const place = (rate - low) / (high - low);
  const textAnchor = place < (name === "floor" ? 0.2 : 0.08)
    ? "start"
    : place > 0.92 || name === "floor"
    ? "end"
    : "middle";
  return Plot.text([`${name === "floor" ? "noise floor" : name} ${format(rate)}`], {
    ...HALO,
    x: rate,
    y: HEIGHTS[name],
    dx: name === "floor" ? (textAnchor === "end" ? -8 : 8) : 0,
    textAnchor,
    fill: "currentColor",
    fontSize: 13,
    fontWeight: 600,
  });
}
