// `deno task bench overfitting [TRIALS]`: how often the check catches a tuned prompt, and accuses an honest one.
import { percent } from "../../lib/util/words.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { wilsonInterval } from "../../lib/stats/binomial.ts";
import { accuses, CASE_RATES } from "../support/overfitting.ts";

const trials = Number(Deno.args[1] ?? 1000);
const random = seededRandom(1);
console.log("| cases | tuned prompt caught | honest gain accused |\n| --- | --- | --- |");
for (const [name, profile] of Object.entries(CASE_RATES)) {
  const cells = [];
  for (const honest of [false, true]) {
    let count = 0;
    for (let trial = 0; trial < trials; trial++) count += await accuses(profile, honest, random);
    cells.push(`${percent(count / trials)} [${wilsonInterval(count, trials).map((end) => percent(end)).join(", ")}]`);
  }
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
