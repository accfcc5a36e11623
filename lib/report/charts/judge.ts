// A judge against its labels.
import * as Plot from "@observablehq/plot";
import type { Calibration } from "../../calibrate/calibration.ts";
import { grouped, percent, plural, points } from "../../util/words.ts";
import { spread } from "../figures.ts";
import { AMBER, BLUE, GREEN, GREY, RED } from "../palette.ts";
import { around, percentTick, xAxis } from "./axes.ts";
import { type Chart, noChart } from "./chart.ts";
import { forest, type ForestPoint } from "./forest.ts";
import { frame } from "./frame.ts";
import { shortened } from "./text.ts";

const NO_LABELS = "There are no labels to hold the judge against yet.";
const NO_PASS_MARK =
  "The labels and grades cannot be read as passes and fails: give the lowest passing score as passAt.";

/** Labels by grades. Each row is shaded by its own shares, so that a rare class is not lost. */
export function confusion({ confusion: { tp, fn, fp, tn }, kind, kappa, kappa_interval, n }: Calibration): Chart {
  const total = tp + fn + fp + tn;
  if (total === 0) return noChart(n === 0 ? NO_LABELS : NO_PASS_MARK);
  const pairs = kind === "pairwise";
  const [yes, no] = pairs ? ["a is better", "b is better"] : ["pass", "fail"];
  const cells = [
    { label: yes, grade: yes, count: tp, of: tp + fn, name: "agreed (TPR)" },
    { label: yes, grade: no, count: fn, of: tp + fn, name: pairs ? "missed" : "good, but failed" },
    { label: no, grade: yes, count: fp, of: fp + tn, name: pairs ? "missed" : "bad, but passed" },
    { label: no, grade: no, count: tn, of: fp + tn, name: "agreed (TNR)" },
  ].map((cell) => ({ ...cell, share: cell.count / (cell.of || 1) }));
  const place = { x: "grade", y: "label" }, band = { domain: [yes, no], tickSize: 0, padding: 0.03 };
  return frame({
    title: pairs || fp + tn === 0
      ? `The judge agrees with ${grouped(tp + tn)} of ${plural(total, "label")}`
      : `The judge lets ${grouped(fp)} of ${plural(fp + tn, "bad output")} through, and fails ${grouped(fn)} of ${
        grouped(tp + fn)
      } good ones`,
    note: `Cohen's kappa is ${
      spread(kappa, kappa_interval, (value) => value.toFixed(2))
    }: 0 is chance and 1 is full agreement.` +
      (pairs ? " A tie, or a grade that changes with the order, counts as a miss." : ""),
    panels: [{
      height: 250,
      marginTop: 46,
      marginBottom: 6,
      marginLeft: 130,
      marginRight: 110,
      x: { ...band, axis: "top", label: "The judge says", labelOffset: 38 },
      y: { ...band, label: "The label says", labelOffset: 100 },
      opacity: { type: "identity" },
      marks: [
        Plot.cell(cells, {
          ...place,
          rx: 6,
          fill: (cell) =>
            cell.label === cell.grade ? BLUE : RED,
          fillOpacity: (cell) => 0.06 + 0.54 * cell.share,
        }),
        Plot.text(cells, { ...place, text: (cell) => grouped(cell.count), fontSize: 26, fontWeight: 600, dy: -12 }),
        Plot.text(cells, { ...place, text: (cell) => cell.of ? `${percent(cell.share)} ${cell.name}` : "", dy: 18 }),
      ],
    }],
  });
}

/** TPR and TNR against the bar for trust, for each of some named judges or versions of a rubric. */
export function agreement(versions: Readonly<Record<string, Calibration>>): Chart {
  const entries = Object.entries(versions).filter(([, { tpr, tnr }]) => tpr !== null || tnr !== null);
  if (entries.length === 0) return noChart(Object.values(versions).some(({ n }) => n > 0) ? NO_PASS_MARK : NO_LABELS);
  const rows = (["tpr", "tnr"] as const).flatMap((rate) =>
    entries.flatMap(([name, calibration]): ForestPoint[] => {
      const { trust, parts } = calibration, measures = trust.part === "test" ? parts.test : calibration;
      const value = measures[rate], low = trust[`${rate}_low`];
      if (value === null || low === null) return [];
      const label = `${rate.toUpperCase()}, ${shortened(name, 160)}${trust.part === "test" ? " (test)" : ""}`;
      const interval: ForestPoint["interval"] = [low, measures[`${rate}_interval`]![1]];
      return [{
        label,
        value,
        interval,
        colour: low >= trust.threshold ? GREEN : AMBER,
        note: spread(value, interval),
      }];
    })
  );
  const { threshold } = entries[0]![1].trust;
  const trusted = entries.filter(([, { trusted }]) => trusted).map(([name]) => shortened(name));
  return frame({
    title: trusted.length > 0
      ? `Trusted: ${trusted.join(", ")}`
      : entries.length > 1
      ? "None of these has earned trust"
      : "The judge has not earned trust",
    note:
      "TPR is the share of good outputs that the judge passes, and TNR of bad ones that it fails. Trust takes both " +
      `95% intervals wholly above ${
        percent(threshold, 0)
      }, on labels that no model made. The lower ends allow for several outputs of one case.`,
    legend: [{ label: "clears the bar", colour: GREEN }, { label: "does not", colour: AMBER }],
    panels: [forest(rows, xAxis("Agreement with the labels", { domain: [0, 1], tickFormat: percentTick }), [
      Plot.rectX([threshold], { x1: threshold, x2: 1, fill: GREEN, fillOpacity: 0.08 }),
      Plot.ruleX([threshold], { stroke: GREEN, strokeDasharray: "5 4" }),
    ])],
  });
}

/** The pass rate that the judge reports, against the rate that the labellers would give. */
export function corrected({ corrected }: Calibration): Chart {
  if (!corrected) {
    return noChart(
      "There is no corrected rate: it takes judged outputs beyond the labelled ones, and a judge better than chance.",
    );
  }
  const { raw, raw_interval, rate, interval, labels, outputs, method } = corrected;
  const rows = [
    { label: "the judge alone", value: raw, interval: raw_interval, colour: GREY, note: spread(raw, raw_interval) },
    { label: "corrected by labels", value: rate, interval, colour: BLUE, note: spread(rate, interval) },
  ];
  return frame({
    title: `The judge reports ${percent(raw)}; corrected, the rate is ${points(Math.abs(rate - raw))} ${
      rate < raw ? "lower" : "higher"
    }`,
    note: `${plural(outputs, "judged output")} and ${plural(labels, "label")}, by ` +
      `${method === "ppi" ? "prediction-powered inference" : "the judge's TPR and TNR"}. Only the corrected 95% ` +
      "interval allows for the judge's errors.",
    panels: [
      forest(rows, xAxis("Pass rate", { domain: around([...raw_interval, ...interval]), tickFormat: percentTick })),
    ],
  });
}
