import * as Plot from "@observablehq/plot";
import { hasCheckedBaseline } from "../../compare/evidence.ts";
import { powerOf } from "../../compare/preview.ts";
import type { Preview } from "../../gate/preview.ts";
import { requireFraction } from "../../util/errors.ts";
import { grouped, plural, points } from "../../util/words.ts";
import { AMBER, BLUE, GREEN } from "../palette.ts";
import { axis, percentTick, xAxis } from "./axes.ts";
import { type Chart, noChart } from "./chart.ts";
import { frame, type Panel, PAPER } from "./frame.ts";

const FACTORS = [0.25, 0.5, 1, 2, 4, 8];
const SAMPLES = [1, 2, 4, 8, 16];
const ROUND_DROPS = [0.002, 0.004, 0.01, 0.02, 0.05, 0.1, 0.2];
const LINES = [
  { colour: BLUE, symbol: "circle", shape: "dot" },
  { colour: GREEN, symbol: "square", shape: "square" },
  { colour: AMBER, symbol: "diamond2", shape: "diamond" },
] as const;

export interface PowerOptions {
  /**
   * The drop that matters, as a fraction. It is drawn with its half and its double. Default: near what the suite can
   * see.
   */
  drop?: number;
}

/** The chance of flagging a drop, with more or fewer cases and with more samples of each. */
export function power(preview: Preview, { drop = roundDrop(preview) }: PowerOptions = {}): Chart {
  requireFraction("drop", drop);
  const { settings, detectable_drop } = preview;
  const evidence = preview.evidence.filter(hasCheckedBaseline);
  if (evidence.length === 0) return noChart("There is no power to draw: no case has an exact check and a baseline.");
  const lines = [drop * 2, drop, drop / 2].map((drop, index) => ({ drop, ...LINES[index]! }));
  const panel = (heading: string, label: string, key: "cases" | "samples", sizes: number[]): Panel => ({
    heading,
    height: 270,
    x: xAxis(label, { type: "point", domain: sizes, ticks: sizes, tickFormat: grouped, grid: false, padding: 0.3 }),
    y: axis("Chance of a flag", { domain: [0, 1], tickFormat: percentTick, insetTop: 6 }),
    marks: [
      Plot.ruleY([0.8], { strokeDasharray: "4 4", strokeOpacity: 0.6 }),
      key === "cases" ? Plot.ruleX([evidence.length], { strokeOpacity: 0.3 }) : null,
      lines.map(({ drop, colour, symbol }) => {
        const chances = sizes.map((size) => [size, powerOf(evidence, settings, { drop, [key]: size })]);
        return [
          Plot.line(chances, { stroke: colour, strokeWidth: 2.5, curve: "monotone-x" }),
          Plot.dot(chances, { fill: colour, symbol, r: 4.5, stroke: PAPER }),
        ];
      }),
    ],
  });
  const counts = [...new Set(FACTORS.map((factor) => Math.ceil(factor * evidence.length)))];
  return frame({
    title: detectable_drop === null
      ? "This suite is too small to flag even a collapse reliably"
      : `With ${plural(evidence.length, "case")}, a gate flags a drop of ${points(detectable_drop)} four times in five`,
    note: "For a drop spread thinly over all cases, which is the hardest kind to see. The dashed line is four in five.",
    legend: lines.map(({ drop, colour, shape }) => ({ label: `a drop of ${points(drop)}`, colour, shape })),
    panels: [
      panel("With more cases", `Cases (now ${grouped(evidence.length)})`, "cases", counts),
      panel("With fixed samples, in place of resampling", "Samples of each case", "samples", SAMPLES),
    ],
  });
}

/** Far from what the suite can see, every line would lie flat on the top or the bottom. */
function roundDrop({ detectable_drop }: Preview): number {
  return ROUND_DROPS.findLast((drop) => drop <= (detectable_drop ?? 1)) ?? ROUND_DROPS[0]!;
}
