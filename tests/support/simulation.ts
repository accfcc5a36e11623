// What the simulations share: random draws, and real systems' pass rates.
import { mean } from "../../lib/stats/moments.ts";
import { dataRows } from "./shared_data.ts";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const pick = (items, random) => items[Math.floor(random() * items.length)];

export const gaussian = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** By its name, each CRUXEval system's pass rate on each of the 800 cases, in order of case. */
export function cruxeval() {
  const rows = dataRows("cruxeval/passes.jsonl").sort((a, b) => a.case_id.localeCompare(b.case_id));
  const bySystem = Map.groupBy(rows, (row) => row.system);
  return new Map([...bySystem].map(([system, rows]) => [system, rows.map((row) => mean(row.passed))]));
}
