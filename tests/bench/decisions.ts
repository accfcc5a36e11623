// deno task bench decisions [SECTION…] [--trials 2000] [--only TEXT] [--seed 1] [--direct]
// Prints a Markdown table for each section, in percent with 95% intervals, and exits 1 if a target is missed.
import { parseArgs } from "node:util";
import { hasData } from "../support/shared_data.ts";
import { conditions, dependence, profiles, table } from "./decisions/cells.ts";
import { directly } from "./decisions/gates.ts";
import { measure, shown } from "./decisions/measure.ts";
import { promises } from "./decisions/power.ts";
import { pairs, twoBroken, unchanged } from "./decisions/real.ts";
import { RIVALS } from "./decisions/rivals.ts";

const SECTIONS = {
  table: { cells: table, api: true, rivals: true, more: ["confirmed"] },
  conditions: { cells: conditions, api: true, rivals: true },
  profiles: { cells: profiles },
  dependence: { cells: dependence },
  power: { cells: promises },
  "real-unchanged": { cells: unchanged, data: true },
  "real-broken": { cells: twoBroken, data: true, more: ["confirmed"] },
  "real-pairs": { cells: pairs, data: true, rivals: true },
};

const { values, positionals } = parseArgs({
  args: Deno.args.slice(1),
  allowPositionals: true,
  options: {
    trials: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    direct: { type: "boolean", default: false },
  },
});
const trials = Number(values.trials), seed = Number(values.seed);
const known = Object.keys(SECTIONS);
if (!Number.isInteger(trials) || trials < 1 || positionals.some((name) => !known.includes(name))) {
  console.error(
    `Usage: deno task bench decisions [${known.join("|")}]… [--trials N] [--only TEXT] [--seed N] [--direct]`,
  );
  Deno.exit(2);
}

const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
let misses = 0;
for (const name of positionals.length > 0 ? positionals : known) {
  const { cells, api, rivals, data, more = [] } = SECTIONS[name];
  if (data && !hasData) {
    console.log(`\n## ${name}: skipped, the public data is absent`);
    continue;
  }
  const gate = directly;
  const columns = ["red", "flagged", "pass", ...more, "calls", "rate covered", "change covered", "bias"];
  if (rivals) columns.push(...Object.keys(RIVALS));
  console.log(`\n## ${name}: ${trials} trials a row, through ${gate === directly ? "simulateGate" : "runGate"}\n`);
  row(["condition", ...columns, "targets"]);
  row(["condition", ...columns, "targets"].map(() => "---"));
  for (const cell of cells().filter((cell) => cell.name.includes(values.only))) {
    const { means, missed } = await measure(cell, { gate, trials, seed, rivals });
    misses += missed.length;
    const outcome = missed.length > 0 ? `MISSED: ${missed.join(", ")}` : "met";
    row([cell.name, ...columns.map((column) => shown(column, means[column], trials)), outcome]);
  }
}
console.log(`\n${misses} targets missed.`);
Deno.exitCode = misses > 0 ? 1 : 0;
