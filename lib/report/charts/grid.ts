import * as Plot from "@observablehq/plot";
import type { GateResult } from "../../gate/result.ts";
import type { Baseline } from "../../store/baseline.ts";
import { mapById } from "../../util/lists.ts";
import { grouped, plural } from "../../util/words.ts";
import { changedCases } from "../changed_cases.ts";
import { BLUE, RED } from "../palette.ts";
import { type Chart, noChart } from "./chart.ts";
import { frame } from "./frame.ts";
import { type CaseGrades, countOf, gradesOf, rateOf, stabilityOf } from "./outcomes.ts";
import { marginFor, shortened } from "./text.ts";

const ROW_HEIGHT = 18;
const RUNS_SHOWN = 40;
const PASS_OPACITY = 0.35;

export interface GridOptions {
  /** How many cases to draw. Default: 24. */
  cases?: number;
}

interface Row extends CaseGrades {
  note: string;
}

/** Cases by samples: a baseline's flaky cases, or those that changed in a result, worst first. */
export function grid(source: Baseline | GateResult, { cases: most = 24 }: GridOptions = {}): Chart {
  const cases = gradesOf(source);
  const isResult = "verdict" in source;
  const moved = isResult ? changed(source, cases) : flaky(cases);
  if (moved.length === 0) {
    return noChart(isResult ? "No case changed direction." : "No case both passed and failed in the baseline.");
  }
  const rows = moved.slice(0, most);
  const { always = [], never = [] } = Object.groupBy(cases, ({ baseline }) => stabilityOf(baseline));
  const cut = moved.length > rows.length
    ? `The ${isResult ? "worst" : "least settled"} ${rows.length} are shown. `
    : "";
  return frame({
    title: `${grouped(moved.length)} of ${plural(cases.length, "case")} ` +
      (isResult ? "changed direction" : "both passed and failed with nothing changed"),
    note: `Each row is a case and each cell a sample. ${cut}` +
      (isResult
        ? "A surprise is resampled until it is confirmed or cleared."
        : `Of the others, ${grouped(always.length)} always passed and ${grouped(never.length)} never did.`),
    legend: [
      { label: "pass", colour: BLUE, shape: "square", opacity: PASS_OPACITY },
      { label: "fail", colour: RED, shape: "square" },
    ],
    panels: [cellsPanel(rows)],
  });
}

function tally(grades: readonly boolean[]): string {
  const { passes, samples } = countOf(grades);
  return `${passes}/${samples}`;
}

function flaky(cases: readonly CaseGrades[]): Row[] {
  const distanceFromHalf = ({ baseline }: CaseGrades) => Math.abs(rateOf(baseline) - 0.5);
  return cases.filter(({ baseline }) => stabilityOf(baseline) === "flaky").sort((a, b) =>
    distanceFromHalf(a) - distanceFromHalf(b)
  )
    .map((entry) => ({ ...entry, note: tally(entry.baseline) }));
}

function changed(result: GateResult, cases: readonly CaseGrades[]): Row[] {
  const byId = mapById(cases);
  return changedCases(result).flatMap(({ detail, change }) => {
    const entry = byId.get(detail.id);
    if (!entry) return [];
    const marks = [["broken", "fixed"].includes(change) && change, detail.critical && "critical"].filter(Boolean);
    return { ...entry, note: [`${tally(entry.baseline)} → ${tally(entry.candidate)}`, ...marks].join(", ") };
  });
}

/** A baseline run is one unit wide, and is divided where it took several samples of a case. */
function cellsPanel(rows: readonly Row[]) {
  const widest = (count: (row: Row) => number) => Math.min(RUNS_SHOWN, Math.max(...rows.map(count)));
  const runs = widest((row) => row.baseline.length / row.per_run), drawn = widest((row) => row.candidate.length);
  const second = runs + 0.6;
  const cells = rows.flatMap(({ baseline, per_run, candidate }, row) => [
    ...baseline.slice(0, runs * per_run).map((passed, at) => ({ row, passed, x: at / per_run, size: 1 / per_run })),
    ...candidate.slice(0, drawn).map((passed, at) => ({ row, passed, x: second + at, size: 1 })),
  ]);
  const labels = rows.map((row) => shortened(row.id)), notes = rows.map((row) => row.note);
  const y = (_: string, row: number) => row + 0.5;
  const headings = [{ x: 0, name: "Baseline runs" }, ...drawn > 0 ? [{ x: second, name: "Candidate samples" }] : []];
  return {
    height: rows.length * ROW_HEIGHT + 32,
    leastWidth: 280,
    marginBottom: 6,
    marginLeft: marginFor(labels),
    marginRight: marginFor(notes),
    x: { domain: [0, drawn > 0 ? second + Math.max(drawn, runs / 2) : runs], axis: null },
    y: { domain: [rows.length, 0], axis: null },
    marks: [
      Plot.rect(cells, {
        x1: "x",
        x2: (cell) => cell.x + cell.size * 0.94,
        y1: "row",
        y2: (cell) => cell.row + 0.88,
        rx: 2,
        fill: (cell) => cell.passed ? BLUE : RED,
        fillOpacity: (cell) => cell.passed ? PASS_OPACITY : 1,
      }),
      Plot.text(labels, { y, frameAnchor: "left", textAnchor: "end", dx: -8, dy: -1 }),
      Plot.text(notes, { y, frameAnchor: "right", textAnchor: "start", dx: 8, dy: -1 }),
      Plot.text(headings, { x: "x", text: "name", frameAnchor: "top", textAnchor: "start", dy: -18, fontWeight: 600 }),
    ],
    opacity: { type: "identity" as const },
  };
}
