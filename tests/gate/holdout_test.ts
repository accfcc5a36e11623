import assert from "node:assert/strict";
import { checkOverfitting, defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { readLooks } from "../../lib/gate/holdout/looks.ts";
import { gateReport } from "../../lib/report/gate.ts";
import { heldOutShortfall } from "../../lib/stats/split.ts";
import { EDITED, trustedSuite } from "../support/gate.ts";
import { accuses, CASE_RATES } from "../support/overfitting.ts";
import { okCases, project } from "../support/project.ts";

const cases = okCases(80, (n) => n >= 50 ? { id: `secret${n}`, input: `secret question ${n}`, holdout: true } : {});
const suiteOf = (system, more) => defineSuite({ name: "s", cases, system, ...more });

Deno.test("ordinary gates never run held-out cases, and the release shows only their totals", async () => {
  const asked = [];
  const watched = suiteOf(({ id }) => (asked.push(id), "ok"));
  await runGate(watched, await recordBaseline(watched), { tier: "nightly" });
  assert(asked.length > 0 && !asked.join().includes("secret"));

  using files = project();
  const baseline = await recordBaseline(watched, { tier: "release", store: files.folder });
  const options = { tier: "release", store: files.folder, looks: files.path("looks.jsonl") };
  const result = await runGate(suiteOf(({ holdout }) => holdout ? "secret answer" : "ok"), baseline, options);
  assert.deepEqual([result.verdict, result.held_out, result.overfitting.held_out.candidate], ["regression", 30, 0]);
  const stored = new TextDecoder().decode(Deno.readFileSync(files.path("store.sqlite")));
  for (const text of [JSON.stringify(result), toTerminal(gateReport(result)), files.read("looks.jsonl"), stored]) {
    assert(!text.includes("secret"));
  }
});

Deno.test("each different look is logged once, and the set wears out until it is replaced", async () => {
  using files = project();
  const [looks, policy] = [files.path("looks.jsonl"), { holdout_looks: 3 }];
  const baseline = await recordBaseline(suiteOf(() => "no"), { tier: "release", runs: 2 });
  const fixing = (upTo, more) =>
    suiteOf(({ id }) => Number(id.match(/\d+/)) % 10 < upTo ? "ok" : "no", { policy, ...more });
  const worn = [];
  for (const upTo of [1, 1, 2, 3]) worn.push((await checkOverfitting(fixing(upTo), baseline, { looks })).worn_out);
  assert.deepEqual([worn, readLooks(looks).length], [[false, false, false, true], 3]);
  const swapped = cases.map((testCase, n) => ({ ...testCase, holdout: n < 30 }));
  assert.equal((await checkOverfitting(fixing(4, { cases: swapped }), baseline, { looks })).looks.length, 1);
});

Deno.test("the baseline's own prompt is never called overfitted, however its samples fall", async () => {
  await using demo = await trustedSuite({ runs: 1, cases });
  demo.mock.reply = () => demo.mock.requests.length % 3 ? "ok" : "no";
  const baseline = await recordBaseline(demo.suite(), { tier: "release", runs: 3 });
  demo.mock.reply = (text) => text.includes("secret") && demo.mock.requests.length % 3 === 0 ? "no" : "ok";
  assert.equal((await checkOverfitting(demo.suite(), baseline)).overfitted, false);
  assert.equal((await checkOverfitting(demo.suite(EDITED), baseline, { samples: 1 })).overfitted, true);
});

Deno.test("the check catches most tuned prompts and few honest ones", async () => {
  const random = seededRandom(7);
  let [caught, accused] = [0, 0];
  for (let trial = 0; trial < 40; trial++) {
    caught += await accuses(CASE_RATES.reference, false, random);
    accused += await accuses(CASE_RATES.reference, true, random);
  }
  assert(caught >= 30 && accused <= 5, `${caught} caught and ${accused} accused of 40`);
});

Deno.test("on cases that were fixed or not, the shuffled test is Fisher's", () => {
  const units = (count, gain, held_out) => Array(count).fill({ before: 0, gain, held_out });
  const all = [...units(8, 1, false), ...units(12, 0, false), ...units(2, 1, true), ...units(8, 0, true)];
  // scipy.stats.fisher_exact([[2, 8], [8, 12]], alternative="less")
  assert(Math.abs(heldOutShortfall(all, seededRandom(1)) - 0.250724) < 0.02);
});

Deno.test("the hash holds out no critical case, nor the group of one", () => {
  const cases = okCases(200, (n) => ({ tags: n < 20 ? ["safety"] : [], ...n < 60 && { group: `g${n % 20}` } }));
  const suite = suiteOf(() => "ok", { cases, holdout: 0.5, slices: { safety: { critical: true } } });
  const held = suite.cases.map((testCase) => testCase.holdout);
  assert(!held.slice(0, 60).includes(true) && held.filter(Boolean).length > 50);
});

Deno.test("held-out cases that the baseline lacks, or that the budget does not reach, give no pass", async () => {
  const random = seededRandom(1);
  const suite = suiteOf(({ id }) => id.endsWith("7") && random() < 0.5 ? "no" : "ok", { policy: { detect: 0.5 } });
  const baseline = await recordBaseline(suite, { tier: "release" });
  const rules = async (suite, options) =>
    (await runGate(suite, baseline, { tier: "release", ...options })).findings.map(({ rule }) => rule);
  const steady = (more) => suiteOf(() => "ok", { policy: { detect: 0.5 }, ...more });
  assert.deepEqual(await rules(steady()), ["pass"]);
  const { calls } = await runGate(steady(), baseline, { tier: "release" });
  assert.deepEqual(await rules(steady(), { budget: { calls: calls - 1 } }), ["budget"]);
  const replaced = cases.map((testCase) => testCase.holdout ? { ...testCase, id: `new ${testCase.id}` } : testCase);
  assert.deepEqual(await rules(steady({ cases: replaced })), ["held_out_unpaired"]);
});

Deno.test("an error about a held-out case does not quote it", async () => {
  const baseline = await recordBaseline(suiteOf(() => "ok"), { tier: "release", runs: 1 });
  const picky = ({ input, holdout }) => {
    if (holdout) throw new Error(`cannot handle ${input}`);
    return "ok";
  };
  const result = await runGate(suiteOf(picky), baseline, { tier: "release", retryMs: 1 });
  assert.equal(result.verdict, "infra");
  assert.doesNotMatch(JSON.stringify(result), /secret/);
  const checked = suiteOf(() => "ok", { checks: [{ function: (_, testCase) => picky(testCase) === "ok" }] });
  await assert.rejects(runGate(checked, baseline, { tier: "release" }), /threw on a held-out case$/);
});

Deno.test("a log of looks with a merge conflict in it counts those of both branches", async () => {
  using files = project();
  const looks = files.path("looks.jsonl");
  const baseline = await recordBaseline(suiteOf(() => "no"), { tier: "release", runs: 2 });
  for (const output of ["ok", "no"]) await checkOverfitting(suiteOf(() => output), baseline, { looks });
  const [ours, theirs] = files.read("looks.jsonl").split("\n");
  files.write("looks.jsonl", ["<<<<<<< HEAD", ours, "=======", theirs, ">>>>>>> other", ""].join("\n"));
  assert.deepEqual(readLooks(looks).map(({ held_out }) => held_out.candidate), [1, 0]);
});
