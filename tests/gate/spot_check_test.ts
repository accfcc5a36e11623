// What may change behind an unchanged cache key.
import assert from "node:assert/strict";
import { loadSuite, recordBaseline, runGate, runSuite } from "../../lib/mod.ts";
import { drawShard, mergeShards } from "../../lib/gate/shards/mod.ts";
import { withStore } from "../../lib/store/store.ts";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { rules, trustedSuite } from "../support/gate.ts";
import { withEnv } from "../support/processes.ts";
import { numberIn, okCases, project } from "../support/project.ts";
import { said } from "../calibrate/scene.ts";

const FORBIDDING = { cases: okCases(36, () => ({ expected: undefined })), checks: [{ not: { contains: "secret" } }] };

/** A suite whose model never words an answer the same way twice, with a `pass` in its cache. */
async function cachedPass(keys) {
  let calls = 0;
  const varied = (text) => `About ${text}, take ${calls++}`;
  const demo = await trustedSuite({ reply: varied, runs: 3, ...FORBIDDING, policy: { detect: 0.3 }, ...keys });
  assert.equal((await demo.gate()).verdict, "pass");
  return Object.assign(demo, { varied });
}

Deno.test("a slice that is a third of the suite is always spot-checked", async () => {
  await using demo = await cachedPass({ cases: okCases(36, (n) => ({ expected: undefined, tags: [`t${n % 3}`] })) });
  for (const third of [0, 1, 2]) {
    demo.mock.reply = (text) => numberIn(text) % 3 === third ? `secret ${text}` : demo.varied(text);
    assert.notEqual((await demo.gate()).verdict, "pass");
    demo.mock.reply = demo.varied;
    assert.equal((await demo.gate({}, { fresh: true })).verdict, "pass");
  }
});

Deno.test("every case has its spot check within a third as many gates as there are cases", async () => {
  await using demo = await cachedPass();
  demo.mock.requests.length = 0;
  for (let gate = 0; gate < 12; gate++) await demo.gate();
  const asked = demo.mock.requests.map(({ messages }) => messages[0].content);
  assert.deepEqual([asked.length, new Set(asked).size], [36, 36]);
});

Deno.test("one failure of a case that always passed voids a cached pass, even in a flaky suite", async () => {
  // A quarter of the cases fail once, each in one of the baseline's three runs or in the gate.
  const asked = new Map();
  const flaky = (text) => {
    const run = asked.set(text, (asked.get(text) ?? -1) + 1).get(text);
    return numberIn(text) % 16 === run && run < 4 ? "no" : "ok";
  };
  await using demo = await trustedSuite({ reply: flaky, runs: 3, cases: okCases(100), policy: { detect: 0.3 } });
  assert.equal((await demo.gate()).verdict, "pass");
  let calls = 0;
  demo.mock.reply = () => calls++ === 0 ? "no" : "ok";
  assert.equal((await demo.gate()).cached, 0);
});

Deno.test("an outage that no check forbids voids the cache, and a redraw that is cut short leaves none of it", async () => {
  await using demo = await cachedPass();
  let calls = 0;
  demo.mock.reply = () => calls++ < 3 ? "Service unavailable" : new Response("", { status: 401 });
  assert.equal((await demo.gate()).verdict, "infra");
  demo.mock.reply = demo.varied;
  assert.equal((await demo.gate()).cached, 0);
  demo.mock.reply = () => "Service unavailable";
  assert.deepEqual(rules(await demo.gate()), ["same_answer"]);
});

Deno.test("answers that only the judge can fault void the cache", async () => {
  await using judge = mockEndpoint((text) => said(text.includes("Rubbish") ? "fail" : "pass"));
  const rubric = { criteria: { quality: "It is good." } };
  await using demo = await cachedPass({ judge: { models: [{ model: "j", base_url: judge.url }], rubric } });
  judge.requests.length = 0;
  const again = await demo.gate();
  assert.deepEqual([again.verdict, again.calls, again.judge.calls], ["pass", 3, judge.requests.length]);
  demo.mock.reply = (text) => `Rubbish ${demo.varied(text)}`;
  assert.deepEqual(rules(await demo.gate())[0], "judge_drop");
});

Deno.test("another model behind the simulated user's name is stale, until the baseline is recorded again", async () => {
  const playedBy = (model) => () => completion("[DONE]", { model });
  await using user = mockEndpoint(playedBy("user-1"));
  await using demo = await trustedSuite({
    runs: 2,
    user: { model: "u", base_url: user.url },
    cases: okCases(4, () => ({ user_goal: "Get an answer." })),
  });
  await demo.gate();
  user.reply = playedBy("user-2");
  const moved = await demo.gate();
  assert.equal(moved.verdict, "stale");
  assert.match(moved.reasons[0], /user-2 now plays the user where user-1 did/);

  user.reply = playedBy("user-3");
  const options = { store: demo.store, runs: 2 };
  const renewed = await runGate(demo.suite(), await recordBaseline(demo.suite(), options), options);
  assert.notEqual(renewed.verdict, "stale", renewed.reasons[0]);
});

Deno.test("the variables and prompts that cached code names, and its .env file, are part of the cache's key", async () => {
  using files = project({
    "s.yaml": { name: "s", system: { module: "app.ts", sources: ["app.ts"] }, cases: okCases(2) },
    "app.ts": "export default () => (process.env.APP_MODEL, process.env.APP_API_KEY, 'prompt.txt', 'ok');",
    "prompt.txt": "Be brief.",
  });
  const suite = await loadSuite(files.path("s.yaml"));
  const cachedWith = (variables) =>
    withEnv(variables, async () => (await runSuite(suite, { store: files.path(".errorbar") })).cached);
  await cachedWith({});
  assert.equal(await cachedWith({ NOT_NAMED: "1", APP_API_KEY: "k3y-0f-the-app-0123456789" }), 2);
  assert.equal(await cachedWith({ APP_MODEL: "next" }), 0);
  for (const file of [".env", "prompt.txt"]) {
    files.write(file, "temperature=1");
    assert.deepEqual([await cachedWith({}), await cachedWith({})], [0, 2], file);
  }
});

Deno.test("samples from a provider's bad day outlive neither its recovery nor a new baseline", async () => {
  await using demo = await trustedSuite({ runs: 3 });
  const [bad, good] = [(text) => numberIn(text) % 5 ? "ok" : "no", () => "ok"];
  demo.mock.reply = bad;
  assert.equal((await demo.gate()).verdict, "stale");
  demo.mock.reply = good;
  assert.equal((await demo.gate()).verdict, "pass");

  const options = { store: demo.store };
  for (const reply of [bad, good]) {
    demo.mock.reply = reply;
    const { verdict, cached } = await runGate(demo.suite(), await recordBaseline(demo.suite(), options), options);
    assert.deepEqual([verdict === "regression", cached], [false, 0]);
  }
});

Deno.test("a variable that CI sets anew for a re-run is no part of the cache's key", async () => {
  const names = ["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "CI_JOB_ID", "BUILD_NUMBER", "HOSTNAME"];
  using files = project({
    "s.yaml": { name: "s", system: { module: "app.ts", sources: ["app.ts"] }, cases: okCases(2) },
    "app.ts": `export default () => (${names.map((name) => `process.env.${name}`)}, "ok");`,
  });
  const suite = await loadSuite(files.path("s.yaml"));
  const cachedIn = (attempt) =>
    withEnv(
      Object.fromEntries(names.map((name) => [name, attempt])),
      async () => (await runSuite(suite, { store: files.path(".errorbar") })).cached,
    );
  assert.deepEqual([await cachedIn("1"), await cachedIn("2")], [0, 2]);
});

Deno.test("a change behind the model's name that spares the cases checked still shows in their token counts", async () => {
  await using demo = await cachedPass();
  demo.mock.reply = (text) => completion(demo.varied(text), { usage: { prompt_tokens: 21, completion_tokens: 5 } });
  assert.equal((await demo.gate()).cached, 0);
  assert.equal((await demo.gate()).cached, 36);
  demo.mock.reply = (text) =>
    completion(demo.varied(text), { finish_reason: "length", usage: { prompt_tokens: 21, completion_tokens: 5 } });
  assert.deepEqual(rules(await demo.gate()), ["cut_off"]);
});

const age = (demo) =>
  withStore(demo.store, (store) => store.statement("UPDATE answers SET stored_at = stored_at - 9e7").run());

Deno.test("samples keep their age on the way through a shard", async () => {
  await using demo = await cachedPass();
  await age(demo);
  const suite = demo.suite(), folder = demo.files.path("shards"), store = demo.files.path("merge");
  await drawShard(suite, demo.baseline, { store: demo.store, shard: { index: 1, total: 1, folder } });
  const merged = await runGate(suite, demo.baseline, await mergeShards(suite, demo.baseline, { store, folder }));
  assert.deepEqual([merged.verdict, merged.cached], ["pass", 0]);
});

Deno.test("a finding on latency is not drawn again the next day", async () => {
  const latency = (ms) => ({ "app.ts": `export default () => ({ output: "ok", latency_ms: ${ms} });` });
  const system = { module: "app.ts", sources: ["app.ts"] }, policy = { severity: { latency: "block" } };
  using files = project({ ...latency(100), "s.yaml": { name: "s", system, policy, cases: okCases(30) } });
  const suite = await loadSuite(files.path("s.yaml")), options = { store: files.path(".errorbar") };
  const baseline = await recordBaseline(suite);
  files.write("app.ts", latency(900)["app.ts"]);
  await runGate(suite, baseline, options);
  await age(options);
  const { verdict, cached } = await runGate(suite, baseline, options);
  assert.deepEqual([verdict, cached], ["regression", 30]);
});

Deno.test("samples over a day old give no pass, and still hold any other verdict", async () => {
  await using demo = await cachedPass();
  await age(demo);
  assert.deepEqual([(await demo.gate()).cached, (await demo.gate()).cached], [0, 36]);

  demo.mock.reply = (text) => numberIn(text) % 3 ? demo.varied(text) : "Service unavailable";
  assert.deepEqual(rules(await demo.gate({}, { fresh: true })), ["same_answer"]);
  await age(demo);
  assert.equal((await demo.gate()).cached, 36);
});

Deno.test("an advisory judge that is down keeps a gate from passing", async () => {
  await using judge = mockEndpoint(() => said("pass"));
  const rubric = { criteria: { quality: "It is good." } };
  await using demo = await cachedPass({ judge: { models: [{ model: "j", base_url: judge.url }], rubric } });
  judge.reply = () => new Response("", { status: 500 });
  const down = await demo.gate({}, { fresh: true });
  assert.deepEqual([down.verdict, rules(down)], ["inconclusive", ["judge_unscored"]]);
  judge.reply = (text) => /\bq7\b/.test(text) ? "Hmm." : said("pass");
  assert.equal((await demo.gate({}, { fresh: true })).verdict, "pass");
});
