import assert from "node:assert/strict";
import * as fc from "fast-check";
import { digest } from "../../lib/util/hash.ts";
import { recordBaseline, runGate } from "../../lib/mod.ts";
import { replayed, scripted } from "../../lib/systems/agent/responders.ts";
import { posixTest, withEnv } from "../support/processes.ts";
import { project } from "../support/project.ts";
import { draw, factsOf, suiteOf } from "./support.ts";

/** An agent that makes up to `attempts` calls. */
const paying = (attempts, args = { sum: 5 }) => async (_case, { callTool }) => {
  for (let attempt = 0; attempt < attempts; attempt++) if (!(await callTool("pay", args)).error) return "paid";
  return "failed";
};
const pay = (outcome) => ({ name: "pay", arguments: { sum: 5 }, ...outcome });
const CASE = { id: "a", input: "q", expected: "paid" };

Deno.test("an agent that does not retry passes on mocked tools, and fails on a trace with a rate limit", async () => {
  const suiteWith = (system) =>
    suiteOf({
      system,
      tools: [{ name: "pay", mock: { result: "ok" } }],
      cases: [{ ...CASE, tags: ["money"], tool_trace: [pay({ error: "429 rate limit" }), pay({ result: "ok" })] }],
      checks: ["tool_retries"],
      slices: { money: { critical: true } },
      tiers: { main: { rung: "replay" } },
    });
  const gate = async (tier) =>
    await runGate(suiteWith(paying(1)), await recordBaseline(suiteWith(paying(2)), { tier }), { tier });
  const [mocked, replay] = [await gate("pr"), await gate("main")];
  assert.deepEqual([mocked.pass_rate.candidate, mocked.pass_to_fail], [1, []]);
  assert.deepEqual([replay.verdict, replay.pass_to_fail], ["regression", ["a"]]);
  assert.match(JSON.stringify(mocked), /Rung mock: tool results were scripted/);
  assert.match(JSON.stringify(replay), /did not retry pay after \\"429 rate limit/);
});

Deno.test("an unrecorded call fails the sample, even if the code catches it and says the right thing", async () => {
  const system = (...given) => paying(1, { sum: 6 })(...given).catch(() => "paid");
  const { first } = await draw(suiteOf({ system, cases: [{ ...CASE, tool_trace: [pay({ result: 1 })] }] }), {
    rung: "replay",
  });
  assert.deepEqual([first.passed, first.reason], [
    false,
    'called pay with {"sum":6}, which the recorded trace does not hold',
  ]);
});

Deno.test("live tools record what replay then serves, without secrets", async () => {
  using files = project();
  let runs = 0;
  const run = () => {
    if (++runs === 1) throw new Error(`429 for ${Deno.env.get("PAY_TOKEN")}`);
    return { id: runs };
  };
  const suiteWith = (input) =>
    suiteOf({ system: paying(2), tools: [{ name: "pay", run }], cases: [{ ...CASE, input }] }, files.folder);
  await assert.rejects(draw(suiteWith("q"), { rung: "replay" }), /run the live tier, which writes test.traces.jsonl/);
  const live = await withEnv({ PAY_TOKEN: "0123456789abc" }, () => draw(suiteWith("q"), { rung: "live" }));
  const replay = await draw(suiteWith("q"), { rung: "replay", samples: 3 });
  assert.deepEqual(live.first.tool_calls, [pay({ error: "429 for [secret]" }), pay({ result: { id: 2 } })]);
  for (const sample of replay.all) assert.deepEqual(sample.tool_calls, live.first.tool_calls);
  assert.equal(runs, 2);
  await assert.rejects(draw(suiteWith("another question"), { rung: "replay" }), /has no trace of these cases/);
});

posixTest("a live tool may be a command", async () => {
  using files = project();
  const callsWith = async (run) => {
    const suite = suiteOf({
      system: (...given) => paying(1)(...given).catch(() => "paid"),
      tools: [{ name: "pay", run }],
    }, files.folder);
    const { first, errors } = await draw(suite, { rung: "live" });
    return first?.tool_calls ?? errors;
  };
  assert.deepEqual(await callsWith(["cat"]), [pay({ result: { sum: 5 } })]);
  assert.deepEqual(await callsWith(["false"]), [pay({ error: "the command exited with code 1" })]);
  assert.deepEqual(await callsWith(["no-such-tool"]), ["cannot start no-such-tool: there is no such program"]);
});

Deno.test("code that fails after a real tool has run is not run again", async () => {
  using files = project();
  let paid = 0;
  const system = async (...given) => Promise.reject(new Error(`crashed when ${await paying(1)(...given)}`));
  const { errors } = await draw(suiteOf({ system, tools: [{ name: "pay", run: () => ++paid }] }, files.folder), {
    rung: "live",
  });
  assert.deepEqual([paid, errors], [1, ["not retried, since a live tool has run: crashed when paid"]]);
});

Deno.test("the rung and every result are in the key, and live samples are never cached", async () => {
  using files = project({ "app.ts": "" });
  const facts = (rung, { mock = { result: 1 }, max_steps, ...fields } = {}) =>
    factsOf(
      suiteOf({
        system: { model: "m", base_url: "http://127.0.0.1:9/v1", max_steps },
        tools: [{ name: "pay", mock, run: () => 1 }],
        cases: [{ ...CASE, tool_trace: [pay({ result: 1 })], ...fields }],
      }, files.folder),
      rung,
    );
  const all = await Promise.all([
    facts("live"),
    facts("mock"),
    facts("mock", { mock: { result: 2 } }),
    facts("mock", { max_steps: 3 }),
    facts("mock", { tool_results: [pay({ error: "x" })] }),
    facts("replay"),
    facts("replay", { tool_trace: [pay({ result: 2 })] }),
  ]);
  assert.equal(new Set(all.map(({ request }) => digest(request))).size, all.length);
  assert.deepEqual(all.map(({ cacheable }) => cacheable), [false, true, true, true, true, true, true]);
});

Deno.test("a ladder that cannot work is refused before any call", async () => {
  const open = async (suite, rung) => await factsOf(suiteOf({ system: () => "", ...suite }), rung);
  await assert.rejects(open({ tools: [{ name: "pay", mock: {} }] }, "live"), /tool `pay` needs a `run:` key/);
  await assert.rejects(
    open({ tools: [{ name: "pay", mock: { result: 1, error: "x" } }] }),
    /result or error, not both/,
  );
  await assert.rejects(
    open({ tools: [{ name: "pey" }], cases: [{ ...CASE, tool_results: [pay()] }] }),
    /unknown tool "pay"/,
  );
  await assert.rejects(draw(suiteOf({ system: paying(1) })), /gives no tool a mock or run/);
});

Deno.test("calls that code reports join those that errorbar served, and a script cannot be altered", async () => {
  const system = async (_case, { callTool }) => {
    const { result } = await callTool("pay", { sum: 5 });
    return { output: String(result.n++), tool_calls: ["verify", pay()] };
  };
  const { all } = await draw(suiteOf({ system, cases: [{ ...CASE, tool_results: [pay({ result: { n: 1 } })] }] }), {
    samples: 2,
  });
  for (const { output, tool_calls } of all) {
    assert.deepEqual([output, tool_calls], ["1", [{ name: "verify", arguments: {} }, pay({ result: { n: 1 } })]]);
  }
});

Deno.test("a script's particular entries come first, in order, and the last repeats", () => {
  const respond = scripted([[{ name: "pay", result: "any" }, pay({ error: "429" }), pay({ result: "ok" })], [{
    name: "look",
    result: "shared",
  }]]);
  const outcomes = [{ sum: 5, to: "x" }, { sum: 6 }, { sum: 5 }, { sum: 5 }].map((args) => respond("pay", args));
  assert.deepEqual(outcomes.map(({ result, error }) => result ?? error), ["429", "any", "ok", "ok"]);
  assert.deepEqual([respond("look", {}).result, respond("wire", {})], ["shared", undefined]);
});

Deno.test("whatever a replay serves was all in one trace, and a trace replays itself", async () => {
  const entry = fc.record({ name: fc.constantFrom("a", "b"), result: fc.nat(1) });
  const resultsOf = (calls, name) => calls.filter((call) => call.name === name).map((call) => call.result).join("");
  await fc.assert(
    fc.property(fc.array(fc.array(entry), { minLength: 1 }), fc.array(fc.constantFrom("a", "b")), (traces, names) => {
      const [again, respond] = [replayed(traces), replayed(traces)];
      assert.deepEqual(traces[0].map(({ name }) => again(name, {})), traces[0]);
      const served = names.map((name) => respond(name, {})).filter(Boolean);
      assert(
        traces.some((trace) => ["a", "b"].every((name) => resultsOf(trace, name).startsWith(resultsOf(served, name)))),
      );
    }),
    { seed: 7, numRuns: 300 },
  );
});
