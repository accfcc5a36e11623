import assert from "node:assert/strict";
import { compareRuns, defineSuite, htmlReport, listRuns, readRun, runSuite, Store } from "../../lib/mod.ts";
import { runReport } from "../../lib/report/run.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { scene } from "../calibrate/scene.ts";
import { near } from "../support/close.ts";
import { EDITED, failing, trustedSuite } from "../support/gate.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { okCases, project } from "../support/project.ts";
import { plain } from "../support/values.ts";

const shown = (run) => toTerminal(runReport(run));
const inCode = (system, keys) => defineSuite({ name: "s", system, cases: okCases(10), ...keys });

Deno.test("a run needs no baseline, and gives each score with its interval and the failures with their reasons", async () => {
  const scores = { size: { function: (output) => output.length, better: "lower" } };
  const run = await runSuite(inCode(({ id }) => id === "c3" || id === "c4" ? "wrong" : "ok", { scores }));
  assert.deepEqual([run.kind, run.run_id, run.calls, run.pass_rate.mean, run.scores.size.mean], [
    "run",
    null,
    10,
    0.8,
    2.6,
  ]);
  // 2.6 ± 2.2622 × 1.2649 / √10, with Student's t for 9 degrees of freedom from tables.
  near(run.scores.size.interval, [1.695, 3.505], 1e-3);
  assert.match(
    shown(run),
    /8 passed and 2 failed[^]*pass rate +80.0% \[[^]*Failures\n +c3.*\n +reason +is "wrong"[^]*output +wrong/,
  );
  assert.match((await run[Symbol.for("Jupyter.display")]())["text/html"], /RUN: s[^]*wrong/);
});

Deno.test("a new store keeps itself out of git, and a folder that was there is left as it is", () => {
  using files = project({ "mine/notes.txt": "" });
  for (const folder of [".errorbar", "mine"]) new Store(files.path(folder)).close();
  assert.equal(files.read(".errorbar/.gitignore"), "*\n");
  assert.throws(() => files.read("mine/.gitignore"), Deno.errors.NotFound);
});

Deno.test("cases are chosen by id, tag and limit, and a held-out one is never run", async () => {
  const asked = [];
  const cases = okCases(6, (n) => ({ tags: [n % 2 ? "odd" : "even"], holdout: n === 1 }));
  const suite = inCode(({ id }) => (asked.push(id), "ok"), { cases });
  const idsOf = async (options) => (await runSuite(suite, options)).cases.map(({ id }) => id).join();
  assert.equal(await idsOf({}), "c0,c2,c3,c4,c5");
  assert.equal(await idsOf({ tags: ["ODD"], limit: 1 }), "c3");
  assert.equal(await idsOf({ cases: ["c4", "c0"] }), "c0,c4");
  assert.equal((await runSuite(suite, { limit: 2, samples: 3 })).calls, 6);
  await assert.rejects(idsOf({ cases: ["c1"] }), /"c1" is held out/);
  await assert.rejects(idsOf({ cases: ["c9"] }), /unknown case "c9"/);
  await assert.rejects(idsOf({ tags: ["evn"] }), /did you mean "even"/);
  await assert.rejects(idsOf({ limit: 0 }), /limit must be/);
  assert(!asked.includes("c1"));
});

Deno.test("a second run says which cases changed, against the latest run that has the most of them", async () => {
  using files = project();
  const store = files.folder;
  const answering = (outputs, keys) => inCode(({ id }) => outputs[id] ?? "ok", keys);
  assert.equal((await runSuite(answering({ c1: "no", c2: "no" }), { store })).changes, undefined);
  const edited = { c2: "never", c3: "no", c9: "no" };
  await runSuite(answering(edited), { store, cases: ["c1"] });
  const cases = okCases(10, (n) => n === 9 ? { input: "reworded" } : {});
  const run = await runSuite(answering(edited, { cases }), { store });
  const { run_id, compared, scores } = run.changes;
  assert.deepEqual([run_id, compared, scores.pass_rate.direction], [1, 9, "unclear"]);
  assert.deepEqual(run.changes.cases.map(({ id, direction }) => `${id} ${direction}`), [
    "c1 better",
    "c3 worse",
    "c2 same",
  ]);
  assert.match(
    shown(run),
    /Since run 1, 1 case got worse and 1 got better[^]*Worse than in run 1\n +c3[^]*before +ok\n +output +no/,
  );
});

Deno.test("a run and a gate share their samples, and no run can roll a red gate again", async () => {
  await using demo = await trustedSuite({ runs: 3 });
  const [suite, store] = [demo.suite(EDITED), demo.store];
  const broken = failing(...okCases(12).map(({ input }) => input));
  demo.mock.reply = (text) => text.startsWith("Please") ? broken(text) : "ok";
  assert.equal((await runSuite(suite, { store })).calls, 50);
  const red = await demo.gate(EDITED);
  assert.deepEqual([red.verdict, red.cached], ["regression", 50]);

  demo.mock.reply = () => "ok";
  const [cached, fresh] = [await runSuite(suite, { store }), await runSuite(suite, { store, fresh: true })];
  assert.deepEqual([cached.calls, cached.pass_rate.mean, fresh.calls, fresh.pass_rate.mean], [0, 0.76, 50, 1]);
  assert.equal((await demo.gate(EDITED)).verdict, "regression");
});

Deno.test("the suite's judge scores a run, within the run's budget", async () => {
  const verdict = (text) => text.includes("rude") ? "fail" : "pass";
  await using judge = mockEndpoint((text) =>
    JSON.stringify({ polite: { reason: "Its tone.", verdict: verdict(text) } })
  );
  const suite = inCode(({ id }) => ({ output: id === "c0" ? "rude" : "kind", cost_usd: 0 }), {
    cases: okCases(10, () => ({ expected: undefined })),
    judge: {
      models: [{ model: "j", base_url: judge.url, price: { input: 10_000, output: 0 } }],
      rubric: { criteria: { polite: "It is polite." } },
    },
  });
  const run = await runSuite(suite);
  assert.deepEqual([run.pass_rate, run.scores.judge.mean, run.judge.calls], [null, 0.9, 10]);
  assert.match(shown(run), /The judge failed 1[^]*judge +polite: Its tone[^]*advisory/);

  judge.requests.length = 0;
  const short = await runSuite(suite, { budget: { dollars: 0.5 } });
  assert.deepEqual([judge.requests.length, short.judge.unscored], [3, 7], "each call costs $0.20");

  judge.requests.length = 0;
  judge.reply = () => "no verdict here";
  const unreadable = await runSuite(suite, { budget: { calls: 25 }, retryMs: 1 });
  assert.deepEqual([judge.requests.length, unreadable.judge.calls], [15, 15]);
  assert(Math.abs(unreadable.judge.spent_usd - 3) < 1e-9, "the failed tries are paid for");
});

Deno.test("labels get their precision, recall and confusion matrix", async () => {
  const cases = okCases(8, (n) => ({ expected: n < 4 ? "cat" : "dog" }));
  const run = await runSuite(inCode(({ id, expected }) => id === "c7" ? "cat" : expected, { cases }));
  assert.match(
    shown(run),
    /macro-F1 0.87\n.*→ cat +→ dog\n +cat +4 +80% +100% +0.89 +4 +–\n +dog +4 +100% +75% +0.86 +1 +3/,
  );
});

Deno.test("the history opens any run with its figures, a baseline's too", async () => {
  await using demo = await trustedSuite({ runs: 2, reply: failing("q0") });
  const run = await runSuite(demo.suite(), { store: demo.store, limit: 5 });
  const store = new Store(demo.store);
  try {
    assert.deepEqual(listRuns(store).map(({ kind, calls }) => [kind, calls]), [["baseline", 100], ["run", 5]]);
    assert.deepEqual(plain(readRun(store, 2)), plain(run));
    const baseline = readRun(store, 1);
    assert.deepEqual([baseline.pass_rate.mean, baseline.identity.answered], [0.98, ["mock-1"]]);
    assert.match(await htmlReport(baseline), /BASELINE: demo[^]*98.0%[^]*class="explorer"/);
    assert.equal(readRun(store, 3), undefined);
  } finally {
    store.close();
  }
});

Deno.test("a run and a comparison of runs give a judge's score the same interval", async () => {
  await using it = scene({ cases: 20 });
  const twoRuns = async () => [await runSuite(it.suite), await runSuite(it.suite)];
  await assert.rejects(async () => compareRuns(await twoRuns()), /no check, score or trusted judge/);
  await it.trust();
  const runs = await twoRuns();
  const [{ scores }] = compareRuns(runs).variants;
  assert.deepEqual(scores.judge, runs[0].scores.judge);
  // scipy.stats.binomtest(20, 20).proportion_ci(method="wilson"), SciPy 1.17.1
  near(scores.judge.interval, [0.8388748, 1]);
});
