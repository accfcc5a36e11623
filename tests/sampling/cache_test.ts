// A re-run is not a re-roll.
import assert from "node:assert/strict";
import { defineSuite, listRuns, readRun, recordBaseline, runGate, Store } from "../../lib/mod.ts";
import { Runner } from "../../lib/run/runner.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { withStore } from "../../lib/store/store.ts";
import { completion } from "../support/endpoint.ts";
import { EDITED, failing, trustedSuite } from "../support/gate.ts";
import { okCases } from "../support/project.ts";
import { plain } from "../support/values.ts";

/** Each input has its own draws, so the order in which calls arrive changes no answer. */
const coin = (seed) => {
  const draws = new Map();
  return (text) => {
    const random = draws.getOrInsertComputed(text, () => seededRandom(1000 * seed + Number(text.match(/\d+$/))));
    return random() < 0.7 ? "ok" : `wrong ${random()}`;
  };
};
const outputs = (result) =>
  result.cases.map(({ samples }) => samples.map((sample) => [sample.output, sample.latency_ms]));

Deno.test("a second run makes only three spot checks and gives the same verdict, latency included", async () => {
  await using demo = await trustedSuite({ reply: coin(1), concurrency: 1 });
  const first = await demo.gate();
  assert.deepEqual(
    [first.cached, first.calls],
    [0, demo.mock.requests.length],
    "the baseline's samples are not reused",
  );
  const second = await demo.gate();
  assert.deepEqual([second.calls, demo.mock.requests.length], [3, first.calls + 3]);
  assert.deepEqual([second.reasons, outputs(second), second.latency], [first.reasons, outputs(first), first.latency]);
  assert.match(second.notes.join(), /came from the cache, and 3 spot checks agreed/);

  const fresh = await demo.gate({}, { fresh: true });
  assert.match(fresh.notes.join(), /afresh/);
  assert.notDeepEqual(outputs(fresh), outputs(first));
  assert.deepEqual(outputs(await demo.gate()), outputs(fresh));
});

Deno.test("repeats get their own answers, and cases with one input do not share theirs", async () => {
  let count = 0;
  await using demo = await trustedSuite({
    reply: () => `${count++}`,
    runs: 2,
    cases: okCases(3, () => ({ input: "same" })),
  });
  await demo.gate({}, { samples: 3 });
  const { cases, calls } = await demo.gate({}, { samples: 3 });
  assert.deepEqual([calls, new Set(cases.flatMap(({ samples }) => samples.map((sample) => sample.output))).size], [
    3,
    9,
  ]);
});

Deno.test("a changed check regrades both sides, and calls only for the spot check", async () => {
  await using demo = await trustedSuite();
  await demo.gate();
  const result = await demo.gate({ cases: okCases(50, (n) => n < 10 ? { expected: "other" } : {}) });
  assert.deepEqual([result.calls, result.pass_rate.baseline, result.pass_rate.candidate], [3, 0.8, 0.8]);
  assert.match(result.notes.join(), /checks of 10 cases have changed.*never passes 10 cases \(c0, /);
});

Deno.test("whatever shapes a sample is in its key", async () => {
  await using demo = await trustedSuite({ runs: 1 });
  await demo.gate();
  const url = demo.mock.url.replace("/v1", "/v2");
  for (const system of [EDITED.system, { params: { top_p: 0.5 } }, { model: "other" }, { base_url: url }]) {
    assert.equal((await demo.gate({ system }, { allowChange: "model" })).cached, 0, JSON.stringify(system));
  }
});

Deno.test("a new baseline draws afresh, but one that was cut short goes on", async () => {
  await using demo = await trustedSuite({ runs: 2 });
  demo.mock.reply = () => demo.mock.requests.length > 30 ? new Response("", { status: 401 }) : "ok";
  const options = { runs: 2, store: demo.store, concurrency: 1 };
  await assert.rejects(recordBaseline(demo.suite(), options), { name: "InfraError", message: /HTTP 401/ });
  demo.mock.reply = () => "ok";
  await recordBaseline(demo.suite(), options);
  assert.equal(demo.mock.requests.length, 101);
});

Deno.test("another model answering under the same name makes the baseline stale and voids the cache", async () => {
  await using demo = await trustedSuite();
  await demo.gate();
  demo.mock.reply = () => completion("wrong", { model: "mock-2" });
  const more = { cases: okCases(51) };
  const across = await demo.gate(more, { allowChange: "model" });
  assert.deepEqual([across.verdict, across.answered, across.pass_rate.candidate], ["regression", ["mock-2"], 0]);
  const stale = await demo.gate(more);
  assert.equal(stale.verdict, "stale");
  assert.match(stale.reasons[0], /mock-2 now answers where mock-1 did/);
});

Deno.test("a recording replays with no model, and has nothing for another prompt", async () => {
  await using demo = await trustedSuite();
  const keys = { ...EDITED, recording: demo.files.path("recording.jsonl") };
  demo.mock.reply = failing("q1");
  const live = await demo.gate(keys, { mode: "record" });
  const elsewhere = (system) =>
    runGate(demo.suite({ ...keys, system: { ...system, base_url: "http://127.0.0.1:9/v1" } }), demo.baseline);
  const replay = await elsewhere(EDITED.system);
  assert.deepEqual([replay.calls, replay.broken, outputs(replay)], [0, ["c1"], outputs(live)]);
  assert.match(replay.notes[0], /replay of recorded answers of mock-1/);
  const edited = await elsewhere({ prompt: "Kindly: {{ input }}" });
  assert.deepEqual([edited.verdict, edited.replayed], ["infra", 0]);
  assert.match(edited.reasons[0], /The recording has no answer for 50 cases/);
});

Deno.test("a budget gives the same samples at any concurrency and on a re-run, and never a pass", async () => {
  await using demo = await trustedSuite({ system: { price: { input: 500, output: 0 } }, runs: 3 });
  for (const budget of [{ calls: 20 }, { dollars: 0.195 }]) {
    for (const concurrency of [16, 1]) {
      const { verdict, cases } = await demo.gate({}, { budget, concurrency });
      assert.deepEqual([verdict, cases.findIndex(({ samples }) => samples.length === 0)], ["inconclusive", 20]);
    }
  }
  assert.equal((await demo.gate(EDITED, { budget: { minutes: 1e-6 } })).verdict, "inconclusive");
  await assert.rejects(
    demo.gate({ system: { price: undefined, prompt: "x" } }, { budget: { dollars: 1 } }),
    /set system.price/,
  );
});

Deno.test("the history gives a run back whole, whatever the model said", async () => {
  await using demo = await trustedSuite({ runs: 2 });
  demo.mock.reply = (text) => text.includes(" ") ? "a\0b \ud800 '; DROP TABLE runs; --" : "ok";
  const result = await demo.gate(EDITED);
  const store = new Store(demo.store);
  const runs = listRuns(store, "demo");
  assert.deepEqual(runs.map((run) => [run.kind, run.verdict, run.pass_rate]), [["baseline", null, 1], [
    "gate",
    "regression",
    0,
  ]]);
  assert.deepEqual(readRun(store, runs[1].run_id), plain(result));
  store.close();
});

Deno.test("once the baseline is of the new model, the old one's cached samples are drawn again", async () => {
  await using demo = await trustedSuite();
  await demo.gate();
  demo.mock.reply = () => completion("ok", { model: "mock-2" });
  const renewed = await recordBaseline(demo.suite(), { store: demo.store });
  const gate = () => runGate(demo.suite(), renewed, { store: demo.store });
  const [first, again] = [await gate(), await gate()];
  assert.deepEqual([first.verdict, first.answered, first.calls, again.calls], ["pass", ["mock-2"], 50, 3]);
});

Deno.test("one limit given for a run leaves the suite's other limits standing", async () => {
  await using demo = await trustedSuite();
  const result = await demo.gate({ budget: { calls: 20 } }, { budget: { calls: undefined, minutes: 30 } });
  assert.deepEqual([result.verdict, result.calls], ["inconclusive", 20]);
});

Deno.test("a schema's properties in another order are another prompt, to the cache and to a recording", async () => {
  const asking = (...names) => {
    const schema = { properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])) };
    return { system: { params: { response_format: { type: "json_schema", json_schema: { schema } } } } };
  };
  await using demo = await trustedSuite(asking("reasoning", "answer"));
  const recording = demo.files.path("recording.jsonl");
  const before = await demo.gate({ recording }, { mode: "record" });
  assert.equal((await demo.gate({ recording })).replayed, 50);
  const after = await demo.gate(asking("answer", "reasoning"));
  assert.deepEqual([after.calls, after.prompt_version === before.prompt_version], [50, false]);
  assert.equal((await demo.gate({ ...asking("answer", "reasoning"), recording })).verdict, "infra");
});

Deno.test("a prefetched call that no draw asks for is counted, and has no bearing on the run", async () => {
  const replies = {
    c0: { output: "ok", model: "m" },
    c1: { output: "", error: "down" },
    c2: { output: "ok", model: "next" },
  };
  const suite = defineSuite({ name: "s", cases: okCases(3), system: ({ id }) => replies[id] });
  await using runner = await Runner.open(suite, { retryMs: 1, stopAt: ({ model }) => model !== "m" });
  const { sampler } = runner, [first, ...others] = suite.cases.map((testCase) => ({ testCase, sample: 0 }));
  await sampler.draw([first], "sampling");
  sampler.prefetch(others);
  await sampler.settlePrefetched();
  assert.deepEqual([sampler.failures, sampler.stopped, [...sampler.models]], [[], undefined, ["m"]]);
  assert.equal(sampler.counts.calls, 2);
});

Deno.test("a baseline that was cut short resumes for a day, and no longer", async () => {
  await using demo = await trustedSuite({ runs: 1, cases: okCases(5) });
  const record = () => recordBaseline(demo.suite(), { runs: 1, store: demo.store });
  for (const [age, calls] of [[0, 1], [9e7, 5]]) {
    demo.mock.reply = (text) => text === "q4" ? new Response("", { status: 400 }) : "ok";
    await assert.rejects(record(), /No answer came/);
    await withStore(demo.store, (store) => store.statement("UPDATE answers SET stored_at = stored_at - ?").run(age));
    Object.assign(demo.mock, { reply: () => "ok", requests: [] });
    await record();
    assert.equal(demo.mock.requests.length, calls);
  }
});
