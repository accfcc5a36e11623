// Runs one cell many times and sets what it finds against the cell's targets.
import { wilsonInterval } from "../../../lib/stats/binomial.ts";
import { mean } from "../../../lib/stats/moments.ts";
import { seededRandom } from "../../../lib/stats/random.ts";
import { RIVALS } from "./rivals.ts";
import { worldOf } from "./world.ts";

const covers = ([low, high], truth) => low - 1e-9 <= truth && truth <= high + 1e-9;

/** What is read off each trial. */
const FIGURES = {
  red: ({ verdict }) => verdict === "regression",
  flagged: ({ verdict }) => verdict === "regression" || verdict === "review",
  pass: ({ verdict }) => verdict === "pass",
  named: (result, world) => world.broken.every((id) => result.broken.includes(id)),
  calls: ({ calls }, world) => calls / world.cases.length,
  "rate covered": ({ suite }, world) => covers(suite.candidate_interval, mean(world.after)),
  "change covered": ({ suite }, world) => covers(suite.change_interval, mean(world.after) - mean(world.before)),
  bias: ({ suite }, world) => suite.candidate - mean(world.after),
};

export const EVERYWHERE = { "rate covered": { least: 0.93 }, "change covered": { least: 0.93 } };

export async function measure(cell, { gate, trials, seed, rivals }) {
  const figures = { ...FIGURES };
  if (rivals) { for (const [name, rival] of Object.entries(RIVALS)) figures[name] = (_, world) => rival(world); }
  const totals = Object.fromEntries(Object.keys(figures).map((name) => [name, 0]));
  // Each cell has its own stream, so that it gives the same figures when it is run alone.
  const random = seededRandom([...cell.name].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) | 0, seed));
  for (let trial = 0; trial < trials; trial++) {
    const world = worldOf(cell.make(random), random), result = await gate(world);
    for (const name in figures) totals[name] += Number(figures[name](result, world));
  }
  const means = Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, total / trials]));
  const missed = Object.entries({ ...EVERYWHERE, ...cell.targets })
    .filter(([name, { least = -Infinity, most = Infinity }]) => means[name] < least || means[name] > most)
    .map(([name]) => name);
  return { means, missed };
}

const percent = (share) => (100 * share).toFixed(1);

export function shown(name, value, trials) {
  if (name === "calls") return value.toFixed(2);
  if (name === "bias") return (100 * value).toFixed(2);
  if (name !== "red" && name !== "flagged") return percent(value);
  const [low, high] = wilsonInterval(Math.round(value * trials), trials);
  return `${percent(value)} (${percent(low)}-${percent(high)})`;
}
