import * as Plot from "@observablehq/plot";
import type { Interval } from "../../stats/estimate.ts";
import { type Panel, PAPER } from "./frame.ts";
import { marginFor } from "./text.ts";

const ROW_HEIGHT = 28;

/** One named figure with its interval. */
export interface ForestPoint {
  label: string;
  value: number;
  interval: Interval | null;
  colour: string;
  /** Set to the right of the row. */
  note: string;
}

/** Figures one under another, each a dot on its interval. In marks drawn `behind` them, y is a row's index. */
export function forest(rows: readonly ForestPoint[], x: Plot.ScaleOptions, behind: Plot.Markish[] = []): Panel {
  const y = (_: ForestPoint, index: number) => index;
  const labels = rows.map((row) => row.label), notes = rows.map((row) => row.note);
  const end = (side: 0 | 1) => (row: ForestPoint) => row.interval?.[side];
  return {
    height: rows.length * ROW_HEIGHT + 52,
    marginTop: 10,
    marginLeft: marginFor(labels),
    marginRight: marginFor(notes),
    x: { inset: 8, ...x },
    y: { domain: [rows.length - 0.5, -0.5], axis: null },
    marks: [
      ...behind,
      Plot.ruleY(rows, { y, x1: end(0), x2: end(1), stroke: "colour", strokeWidth: 2.5, strokeLinecap: "round" }),
      Plot.dot(rows, { y, x: "value", fill: "colour", r: 5.5, stroke: PAPER }),
      Plot.text(rows, { y, text: "label", frameAnchor: "left", textAnchor: "end", dx: -10 }),
      Plot.text(rows, { y, text: "note", frameAnchor: "right", textAnchor: "start", dx: 10 }),
    ],
  };
}
