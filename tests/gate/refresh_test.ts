import assert from "node:assert/strict";
import { defineSuite, loadSuite, readBaseline, recordBaseline, runGate } from "../../lib/mod.ts";
import { BASELINE, repository, SUITE } from "./base_ref/repository.ts";
import { refreshBaseline } from "../../lib/gate/baseline/refresh.ts";
import { scene } from "../calibrate/scene.ts";
import { EDITED, rules, trustedSuite } from "../support/gate.ts";
import { failingFirst, okCases } from "../support/project.ts";

Deno.test("a baseline is recorded anew only where the system may have changed", async () => {
  using repo = await repository();
  const old = readBaseline(repo.path(BASELINE));
  const refresh = async (options) => refreshBaseline(await loadSuite(repo.path(SUITE)), old, options ?? {});
  assert.equal((await refresh()).anew, false);
  assert.equal((await refresh({ force: true })).anew, true);

  repo.edit((suite) => suite.cases.push({ id: "new", input: "new", expected: "ok" }));
  const { anew, baseline } = await refresh();
  assert.deepEqual([anew, baseline.cases.length], [false, old.cases.length + 1]);

  repo.breaks("c10");
  const { moved } = await refresh();
  assert.deepEqual([moved.broken, moved.unpaired, moved.calls], [["c10"], ["new"], 0]);
});

Deno.test("refresh does not choose between two suites of one name", async () => {
  using repo = await repository();
  const before = repo.read(BASELINE);
  repo.write("suites/try.yaml", { name: "demo", system: { module: "demo/app.js" }, cases: [{ id: "a", input: "a" }] });
  const { code, stderr } = await repo.run(["refresh"]);
  assert.deepEqual([code, repo.read(BASELINE)], [2, before]);
  assert.match(stderr, /it is the baseline of suites.demo.suite.yaml and suites.try.yaml/);
});

const suiteFailing = (count, more) =>
  defineSuite({
    name: "s",
    cases: okCases(100),
    system: failingFirst(count),
    ...more,
  });
const unsaved = { save: () => assert.fail("it was saved") };

Deno.test("refresh puts no collapsed baseline in place of a good one", async () => {
  const old = await recordBaseline(suiteFailing(0));
  await assert.rejects(refreshBaseline(suiteFailing(100), old, unsaved), /no sample passes/);
  await assert.rejects(refreshBaseline(suiteFailing(60), old, unsaved), /would fall from 100.0% to 40.0%/);

  const forbidding = (system) =>
    defineSuite({
      name: "s",
      system,
      cases: okCases(20, () => ({ expected: undefined })),
      checks: [{ not: { contains: "x" } }],
    });
  const varied = await recordBaseline(forbidding(({ id }) => id));
  await assert.rejects(refreshBaseline(forbidding(() => "Unavailable"), varied, unsaved), /one and the same answer/);
});

Deno.test("refresh writes no baseline that the judge left unscored or fails", async () => {
  await using it = scene({ cases: 4 });
  await it.record({ runs: 1 });
  it.answer = (index) => `poor ${index}`;
  await assert.rejects(refreshBaseline(it.suite, it.baseline, unsaved), /judge's pass rate would go from 1.00 to 0.00/);
  it.judge = () => new Response("no such model", { status: 404 });
  await assert.rejects(refreshBaseline(it.suite, it.baseline, unsaved), {
    name: "InfraError",
    message: /no such model/,
  });
});

Deno.test("refresh stops at its budget and writes nothing", async () => {
  const old = await recordBaseline(suiteFailing(0), { runs: 3 });
  await assert.rejects(refreshBaseline(suiteFailing(1), old, { ...unsaved, budget: { calls: 299 } }), /budget ran out/);
  assert.equal((await refreshBaseline(suiteFailing(1), old, { budget: { calls: 300 } })).baseline.runs, 3);
});

Deno.test("a gate of the trusted branch pays for a run of the next baseline, and later ones join it", async () => {
  await using demo = await trustedSuite({ runs: 3 });
  const [suite, options] = [demo.suite(EDITED), { store: demo.store }];
  await demo.gate(EDITED, { tier: "main" });
  let { baseline } = await refreshBaseline(suite, demo.baseline, options);
  assert.deepEqual([demo.mock.requests.length, baseline.runs, baseline.cases[0].samples.length], [150, 3, 3]);

  for (const tier of ["nightly", "main", "nightly"]) await runGate(suite, baseline, { ...options, tier });
  demo.mock.requests.length = 0;
  for (let again = 0; again < 2; again++) {
    ({ baseline } = await refreshBaseline(suite, baseline, options));
    assert.deepEqual([demo.mock.requests.length, baseline.runs, baseline.cases[0].samples.length], [0, 5, 5]);
  }
  assert.equal((await refreshBaseline(demo.suite(), baseline, { ...options, force: true })).baseline.runs, 3);
});

Deno.test("small losses add up against the anchor, which follows a proven gain, until a person records a baseline", async () => {
  const decays = async (suite, baseline, tier = "main") =>
    rules(await runGate(suite, baseline, { tier })).includes("decay");
  let baseline = await recordBaseline(suiteFailing(30));
  for (let failing = 4; failing <= 12; failing++) {
    ({ baseline } = await refreshBaseline(suiteFailing(failing), baseline));
  }
  const nightly = await runGate(suiteFailing(12), baseline, { tier: "nightly" });
  assert.deepEqual([nightly.verdict, rules(nightly)], ["review", ["decay"]]);
  assert.match(nightly.reasons[0], /the pass rate has gone from 96.0% to 88.0%/);
  assert.equal(await decays(suiteFailing(12), baseline, "pr"), false);
  assert.equal(await decays(suiteFailing(4), baseline), false);
  assert.equal(await decays(suiteFailing(12, { policy: { margin: 0.1 } }), baseline), false);
  assert.equal(await decays(suiteFailing(12), await recordBaseline(suiteFailing(12))), false);
});
