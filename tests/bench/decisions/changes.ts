// Real changes against the default baseline: pairs of real systems on random suites of their cases.
import { mean } from "../../../lib/stats/moments.ts";
import { dataRows } from "../../support/shared_data.ts";
import { cruxeval, pick } from "../../support/simulation.ts";
import { slipped } from "./world.ts";

export const DEFAULT_RUNS = 3;

/** The indexes of a random suite of `size` out of `cases`. */
export function subset(cases, size, random) {
  const chosen = new Set();
  while (chosen.size < size) chosen.add(Math.floor(random() * cases));
  return [...chosen];
}

/** Draws an ordered pair of systems and a suite, until the true change on that suite is `within` the row's range. */
const changed = (systems, size, within) => (random) => {
  for (;;) {
    const from = pick(systems, random), to = pick(systems, random), chosen = subset(from.length, size, random);
    const [before, after] = [from, to].map((rates) => chosen.map((index) => rates[index]));
    const points = Math.round(1e8 * (mean(after) - mean(before))) / 1e6;
    if (from !== to && within(points)) return { before, after, runs: DEFAULT_RUNS };
  }
};

const unchanged = (systems, size) => (random) => {
  const rates = pick(systems, random);
  return { before: subset(rates.length, size, random).map((index) => rates[index]), runs: DEFAULT_RUNS };
};

const RARELY_PASSES = { pass: { most: 0.03 } };

/** Each row: its range of true changes in points, and its targets at 30 cases and at 100. */
const ROWS = [
  ["down 10 to 20 points", (points) => points >= -20 && points <= -10, [
    { red: { least: 0.8 }, ...RARELY_PASSES },
    { red: { least: 0.99 }, ...RARELY_PASSES },
  ]],
  ["down 5 to 10", (points) => points > -10 && points <= -5, [{ red: { least: 0.2 } }, { red: { least: 0.65 } }]],
  ["level, or up by under 5", (points) => points >= 0 && points < 5, [{ red: { most: 0.02 } }, {
    red: { most: 0.02 },
  }]],
  ["unchanged", null, [
    { red: { most: 0.05 }, calls: { most: 1.25 }, pass: { least: 0.2701 } },
    { red: { most: 0.05 }, calls: { most: 1.25 }, pass: { least: 0.9 } },
  ]],
  ["up 10 or more", (points) => points >= 10, [{ better: { least: 0.65 } }, { better: { least: 0.93 } }]],
];

const rowsFor = (systems, targetsOf, prefix = "") =>
  ROWS.flatMap(([name, within, targets]) =>
    [30, 100].map((size, index) => ({
      name: `${prefix}${name}, ${size} cases`,
      targets: targetsOf(targets[index]),
      make: within ? changed(systems, size, within) : unchanged(systems, size),
    }))
  );

/** All ordered pairs of the 24 systems on CRUXEval. The method's constants were chosen on these. */
export const changes = () => rowsFor([...cruxeval().values()], (targets) => ({ calls: { most: 1.9 }, ...targets }));

/** One row for each case of a system, with its results in order of run. */
function resultsByCase(rows) {
  const sorted = rows.toSorted((a, b) => a.case_id.localeCompare(b.case_id) || a.sample - b.sample);
  return [...Map.groupBy(sorted, (row) => row.case_id).values()].map((samples) => samples.map((row) => row.passed));
}

/** Some recorded runs as the baseline, and the others as all the samples that the candidate can give. */
const rerun = (name, results, size) => ({
  name: `${name}, recorded reruns, ${size} cases`,
  targets: { red: { most: 0.05 } },
  // The truth is known only as far as these same few runs show it.
  intervals: [],
  make(random) {
    const runs = subset(results[0].length, results[0].length, random);
    const cases = subset(results.length, size, random).map((index) => runs.map((run) => results[index][run]));
    return {
      before: cases.map((passes) => mean(passes.map(Number))),
      runs: DEFAULT_RUNS,
      baseline: cases.map((passes) => passes.slice(0, DEFAULT_RUNS)),
      candidate: cases.map((passes) => passes.slice(DEFAULT_RUNS)),
    };
  },
});

/** Data that played no part in choosing the constants. Power is held to that of the paired t test at three calls. */
export function untuned() {
  const taskOf = new Map(dataRows("llm-stability/cases.jsonl").map((row) => [row.case_id, row.task]));
  const samples = Map.groupBy(
    dataRows("llm-stability/samples.jsonl"),
    (row) => `${row.system} on ${taskOf.get(row.case_id)}`,
  );
  const stability = [...samples].map(([name, rows]) => [name, resultsByCase(rows)]);
  const ratesOf = (results) => results.map((passes) => mean(passes.map(Number)));
  const deduction = stability.filter(([name]) => name.endsWith("logical_deduction")).map(([, all]) => ratesOf(all));
  const airline = resultsByCase(dataRows("tau-airline/trials.jsonl")), airlineRates = ratesOf(airline);
  const asPairedT = { red: { rival: "paired t, 3 calls", less: 0.05 } };
  const onAirline = (name, targets, after) => ({
    name: `tau-airline: ${name}, 50 cases`,
    targets,
    make: () => ({ before: airlineRates, after, runs: DEFAULT_RUNS }),
  });
  return [
    ...rowsFor(deduction, ({ red, better }) => red?.least ? asPairedT : red ? { red } : { better }, "llm-stability: "),
    ...stability.map(([name, results]) => rerun(`llm-stability: ${name}`, results, 100)),
    onAirline("unchanged", { red: { most: 0.05 } }),
    onAirline("all slip, 10 points", {}, slipped(airlineRates, 0.1)),
    onAirline("all slip, 20 points", asPairedT, slipped(airlineRates, 0.2)),
    rerun("tau-airline", airline, 50),
  ];
}
