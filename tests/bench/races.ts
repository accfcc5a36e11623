// What racing variants saves and how often it errs, on CRUXEval's 24 systems. `deno task bench races [TRIALS]`.
import { percent } from "../../lib/util/words.ts";
import { drawSuite, simulateRaces } from "../support/races.ts";
import { cruxeval } from "../support/simulation.ts";

const trials = Number(Deno.args[1] ?? 2000);
const systems = [...cruxeval().values()];
const MARGIN = 0.02;

function show(name, value, most = Infinity) {
  const target = most === Infinity ? "" : ` (at most ${percent(most)}${value > most ? ": MISSED" : ""})`;
  console.log(`  ${name}: ${percent(value)}${target}`);
  if (value > most) Deno.exitCode = 1;
}

const real = (cases) => (random) => drawSuite(systems, { variants: 8, cases }, random);
const equal = (variants, cases) => (random) =>
  Array(variants).fill(drawSuite(systems, { variants: 1, cases }, random)[0]);
/** One real system, and seven that lose just over the margin to it. */
const justOutside = (cases) => (random) => {
  const [rates] = drawSuite(systems, { variants: 1, cases }, random);
  const kept = 1 - (MARGIN + 1e-6) * cases / rates.reduce((a, b) => a + b);
  return [rates, ...Array(7).fill(rates.map((rate) => rate * kept))];
};

for (const [cases, calls] of [[300, 0.28], [800, 0.15]]) {
  const found = simulateRaces(real(cases), { trials });
  console.log(`Eight random systems, ${cases} cases`);
  show("share of the full table's calls", found.calls, calls);
  show("true best dropped", found.bestDropped, 0.02);
  show("leader within a point of the best", found.leaderNear);
  show("the full table does better by", found.fullLeaderNear - found.leaderNear, 0.01);
}
for (const [variants, cases, full] of [[8, 300], [2, 30], [2, 100], [2, 800], [8, 100, true], [2, 100, true]]) {
  const found = simulateRaces(equal(variants, cases), { trials, full });
  console.log(`${variants} equal variants, ${cases} cases${full ? ", the full table" : ""}`);
  show("one named best", found.named, 0.05);
  show("a given one dropped", found.firstDropped, 0.05);
}
for (const [name, ratesOf] of [["Eight random systems", real(300)], ["Seven just outside it", justOutside(800)]]) {
  console.log(`A margin of 2 points. ${name}`);
  show("one wrongly said to be within it", simulateRaces(ratesOf, { trials, margin: MARGIN }).wronglyWithin, 0.05);
}
