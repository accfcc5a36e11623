// `deno task bench merges [TRIALS]`: the gate over the life of a suite, with its default settings. It measures the live
// control, the anchor, and what a merged change costs. The pass rates are simulated, or those of real models on CRUXEval.
import { refreshBaseline } from "../../lib/gate/baseline/refresh.ts";
import { recordBaseline } from "../../lib/gate/baseline/record.ts";
import { runGate } from "../../lib/gate/gate.ts";
import { wilsonInterval } from "../../lib/stats/binomial.ts";
import { mean } from "../../lib/stats/moments.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";
import { defineSuite } from "../../lib/suite/suite.ts";
import { percent } from "../../lib/util/words.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { numberOf, okCases, project } from "../support/project.ts";
import { hasData } from "../support/shared_data.ts";
import { cruxeval, pick } from "../support/simulation.ts";
import { PROFILES, slipped } from "./decisions/world.ts";

const TRIALS = Number(Deno.args[1] ?? 200);
const ONLY = new RegExp(Deno.args[2] ?? "");
const CASES = 100;
const random = seededRandom(1);
const policy = { severity: { latency: "off" } };

const reference = () => PROFILES.reference(CASES, random);

const REAL = hasData ? [...cruxeval().values()] : [];
const realCases = () => shuffled([...REAL[0].keys()], random).slice(0, CASES);
const real = (chosen = realCases(), system = pick(REAL, random)) => chosen.map((index) => system[index]);

/** Two real systems on the same cases, of which the second is 5 to 20 points worse. */
function realDrop() {
  for (;;) {
    const chosen = realCases(), before = real(chosen), after = real(chosen);
    if (mean(before) - mean(after) > 0.05 && mean(before) - mean(after) < 0.2) return [before, after];
  }
}

/** The rates with one point taken off, by breaking cases that mostly pass. */
function lessOnePoint(rates) {
  const after = [...rates];
  let left = CASES / 100;
  for (const index of shuffled([...rates.keys()], random).filter((index) => rates[index] > 0.5)) {
    const lost = Math.min(left, after[index]);
    after[index] -= lost;
    left -= lost;
  }
  return after;
}

await using mock = mockEndpoint();
const model = (version) =>
  defineSuite({
    name: "bench",
    cases: okCases(CASES),
    policy,
    system: { model: "mock", base_url: mock.url, prompt: `${version} {{ input }}` },
  });

/** Makes the endpoint pass each case at the rate that `ratesOf` gives for the prompt's version. */
function serve(ratesOf) {
  mock.requests.length = 0;
  mock.reply = (text) => {
    const [version, input] = text.split(" q");
    return random() < ratesOf(version)[Number(input)] ? "ok" : "no";
  };
}

/** The verdict on an edited prompt, where a fall is the provider's, or the prompt's. */
async function verdictOn([before, after], blame) {
  serve(() => before);
  const baseline = await recordBaseline(model("old"));
  serve((version) => blame === "provider" || version === "new" ? after : before);
  return (await runGate(model("new"), baseline)).verdict;
}

/** Whether the gate of the trusted branch reports decay, at any merge or on the night after the last. */
async function decayFlagged(start, merges, change) {
  const suiteOf = (rates) =>
    defineSuite({
      name: "bench",
      cases: okCases(CASES),
      policy,
      system: (testCase) => random() < rates[numberOf(testCase)] ? "ok" : "no",
    });
  const flags = async (rates, tier) =>
    (await runGate(suiteOf(rates), baseline, { tier })).findings.some(({ rule }) => rule === "decay");
  let rates = start, baseline = await recordBaseline(suiteOf(rates));
  for (let merge = 0; merge < merges; merge++) {
    rates = change(rates);
    if (await flags(rates, "main")) return true;
    ({ baseline } = await refreshBaseline(suiteOf(rates), baseline));
  }
  return await flags(rates, "nightly");
}

/** Calls a case for three pushes, the gate of the trusted branch and `refresh`. No two gates share a cache. */
async function callsOfMerge(rates) {
  using files = project();
  serve(() => rates);
  const baseline = await recordBaseline(model("old"));
  serve(() => rates);
  for (const push of ["first", "second", "new"]) await runGate(model(push), baseline);
  await runGate(model("new"), baseline, { tier: "main", store: files.folder });
  await refreshBaseline(model("new"), baseline, { store: files.folder });
  return mock.requests.length / CASES;
}

const slip = () => ((rates) => [rates, slipped(rates, 0.1)])(reference());
const worlds = [["simulated", reference, slip], ...hasData ? [["CRUXEval", () => real(), realDrop]] : []];
const rows = worlds.flatMap(([world, rates, drop]) => [
  [
    `${world}: the provider moved, regression`,
    { most: 0.05 },
    async () => await verdictOn(drop(), "provider") === "regression",
  ],
  [`${world}: the prompt is worse, stale`, {}, async () => await verdictOn(drop(), "prompt") === "stale"],
  [`${world}: 8 points over 8 merges, decay`, { least: 0.9 }, () => decayFlagged(rates(), 8, lessOnePoint)],
  [`${world}: 10 merges that change nothing, decay`, { most: 0.1 }, () => decayFlagged(rates(), 10, (same) => same)],
  [`${world}: calls a case of a merged change`, { most: 7.5 }, () => callsOfMerge(rates())],
]);

console.log("| experiment | result | target | |\n| --- | --- | --- | --- |");
let missed = false;
for (const [name, { least = -Infinity, most = Infinity }, trial] of rows.filter(([name]) => ONLY.test(name))) {
  const isCount = most > 1 && most < Infinity;
  const results = await Array.fromAsync({ length: isCount ? Math.ceil(TRIALS / 4) : TRIALS }, trial);
  const value = mean(results.map(Number));
  const format = isCount ? (figure) => figure.toFixed(2) : percent;
  const interval = isCount ? "" : ` [${wilsonInterval(value * TRIALS, TRIALS).map((end) => percent(end)).join(", ")}]`;
  const target = least > 0 ? `${format(least)} or more` : most < Infinity ? `${format(most)} at most` : "";
  const isMet = value >= least && value <= most;
  missed ||= !isMet;
  console.log(`| ${name} | ${format(value)}${interval} | ${target} | ${isMet ? "" : "MISSED"} |`);
}
if (missed) Deno.exitCode = 1;
