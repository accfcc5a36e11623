// Ways in which a system that is now wrong could pass.
import assert from "node:assert/strict";
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { gateReport } from "../../lib/report/gate.ts";
import { rules } from "../support/gate.ts";
import { numberOf, okCases, project } from "../support/project.ts";
import { requireSomePass } from "../../lib/gate/baseline/usable.ts";

const suiteOf = (system, more) => defineSuite({ name: "s", system, cases: okCases(100), ...more });
const gate = async (before, after, options) => runGate(after, await recordBaseline(before), options);

Deno.test("edited cases that now fail ask for review, and are in the rates", async () => {
  for (const edit of [{ context: "reworded" }, { notes: "a new field" }]) {
    const cases = okCases(100, (n) => n < 50 ? edit : {});
    const result = await gate(suiteOf(() => "ok"), suiteOf((c) => numberOf(c) < 50 ? "no" : "ok", { cases }));
    assert.deepEqual([result.verdict, rules(result), result.findings[0].cases.length], ["review", ["edited"], 50]);
    assert.deepEqual([result.pass_rate.baseline, result.pass_rate.candidate, result.direction], [1, 0.5, "worse"]);
    assert.equal((await gate(suiteOf(() => "ok"), suiteOf(() => "ok", { cases }))).verdict, "pass");
  }
});

Deno.test("cases that were made easier do not hide a loss on the others", async () => {
  const cases = okCases(100, (n) => n < 30 ? { input: "easier" } : {});
  const before = suiteOf((c) => numberOf(c) < 30 ? "no" : "ok");
  assert.equal((await gate(before, suiteOf((c) => numberOf(c) < 75 ? "ok" : "no", { cases }))).verdict, "regression");
});

Deno.test("a new case that fails asks for review, unless it is flaky or listed", async () => {
  const after = (fails, more) =>
    suiteOf((c, at) => c.id === "c100" && fails(at) ? "no" : "ok", { cases: okCases(101), ...more });
  const baseline = await recordBaseline(suiteOf(() => "ok"));
  assert.deepEqual(rules(await runGate(after(() => true), baseline)), ["new_failing"]);
  assert.deepEqual(rules(await runGate(after(({ sample }) => sample === 0), baseline)), ["pass"]);
  assert.deepEqual(rules(await runGate(after(() => true, { known_failures: { c100: "Soon." } }), baseline)), ["pass"]);
});

Deno.test("a new check that the old outputs fail too hides no break", async () => {
  const checks = [{ contains: "!" }];
  const cases = okCases(100, () => ({ expected: undefined, checks: [{ contains: "ok" }] }));
  const before = suiteOf(() => "ok", { cases });
  const all = await gate(before, suiteOf(() => "no", { cases, checks }));
  assert.deepEqual([all.verdict, rules(all)[0]], ["regression", "nothing_passes"]);
  const third = await gate(before, suiteOf((c) => numberOf(c) % 3 ? `ok! ${c.id}` : "no", { cases, checks }));
  assert.deepEqual([third.verdict, rules(third)[0]], ["review", "edited"]);
});

Deno.test("a system that always fails gets no baseline, and is stale against one that it has", async () => {
  const suite = suiteOf(() => "no");
  const result = await gate(suite, suite);
  assert.deepEqual([result.verdict, rules(result)[0]], ["stale", "nothing_passes"]);

  using files = project({
    "suites/s.yaml": { name: "s", system: { module: "../app.js" }, cases: okCases(3) },
    "app.js": `export default () => "no";`,
  });
  const { code, output } = await files.run(["baseline", "suites/s.yaml"]);
  assert.equal(code, 2);
  assert.match(output, /no sample passes its checks[^]*Case "c0": is "no", not "ok"/);
  assert.throws(() => files.read("baselines/s.jsonl"));
});

const FORBIDDING = { cases: okCases(100, () => ({ expected: undefined })), checks: [{ not: { contains: "secret" } }] };

Deno.test("answers that were varied and are now alike are a finding", async () => {
  const baseline = await recordBaseline(suiteOf(({ id }) => `About ${id}.`, FORBIDDING));
  for (const share of [1, 3]) {
    const down = (c) => numberOf(c) % share ? `About ${c.id}.` : `Service unavailable (req-${1e8 + numberOf(c)})`;
    assert.deepEqual(rules(await runGate(suiteOf(down, FORBIDDING), baseline)), ["same_answer"]);
  }
  assert.deepEqual(rules(await runGate(suiteOf(({ id }) => `On ${id}.`, FORBIDDING), baseline)), ["pass"]);

  const labels = await recordBaseline(suiteOf((c) => numberOf(c) % 2 ? "yes" : "no", FORBIDDING));
  assert.deepEqual(rules(await runGate(suiteOf(() => "yes", FORBIDDING), labels)), ["same_answer"]);
  assert.deepEqual(rules(await runGate(suiteOf((c) => numberOf(c) < 50 ? "yes" : "no", FORBIDDING), labels)), ["pass"]);
});

Deno.test("tool calls that the baseline reported and that have vanished are a finding", async () => {
  const reporting = (field, calls) => suiteOf(({ id }) => ({ output: id, [field]: calls }), FORBIDDING);
  for (const calls of [[], [{ name: "look_up", arguments: {} }]]) {
    const silent = suiteOf(({ id }) => ({ output: id }), FORBIDDING);
    assert.deepEqual(rules(await gate(reporting("tool_calls", calls), silent)), ["unreported"]);
    assert.deepEqual(rules(await gate(reporting("tool_calls", calls), reporting("tool_calls", calls))), ["pass"]);
  }
});

Deno.test("cases that nothing grades are no evidence for a pass", async () => {
  const cases = okCases(100, (n) => n % 3 ? {} : { expected: undefined });
  const result = await gate(suiteOf(() => "ok"), suiteOf(() => "ok", { cases }));
  assert.deepEqual([result.verdict, rules(result)], ["inconclusive", ["ungraded"]]);
});

Deno.test("a baseline whose suite is not found is an error", async () => {
  const suite = (name) => ({ name, system: { module: "app.js" }, cases: okCases(3) });
  const app = `export default () => "ok";`;
  using files = project({ "suites/a.yaml": suite("a"), "suites/app.js": app, "b.yaml": suite("b"), "app.js": app });
  await files.run(["baseline", "b.yaml"]);
  const { code, stderr } = await files.run(["gate"]);
  assert.equal(code, 2);
  assert.match(stderr, /baselines.b\.jsonl: its suite, "b", is not under suites/);
});

Deno.test("a regression of code without sources stands until a file changes or --fresh", async () => {
  const cases = okCases(40, (n) => n === 0 ? { tags: ["access"] } : {});
  using files = project({ "app.txt": "one" });
  await files.git("init", "--quiet");
  let answer = "ok";
  const defined = suiteOf(({ id }) => id === "c0" ? answer : "ok", { cases, slices: { access: { critical: true } } });
  const suite = { ...defined, root: files.folder };
  const baseline = await recordBaseline(suite);
  const again = (more) => runGate(suite, baseline, { store: files.path(".errorbar"), resume: true, ...more });
  const red = async () => {
    answer = "no";
    assert.equal((await again()).verdict, "regression");
    answer = "ok";
  };
  await red();
  const standing = await again();
  assert.deepEqual([standing.verdict, standing.calls], ["regression", 0]);
  assert.match(standing.notes[0], /No file has changed since run 1 .* --fresh/);
  assert.notEqual((await again({ fresh: true })).verdict, "regression");
  assert.notEqual((await again()).verdict, "regression");
  await red();
  files.write("app.txt", "fixed");
  assert.notEqual((await again()).verdict, "regression");
});

Deno.test("severity makes a rule block, ask for review or keep quiet, and leaves the others alone", async () => {
  const baseline = await recordBaseline(suiteOf(() => ({ output: "ok", cost_usd: 1 })));
  const dear = (severity) =>
    runGate(suiteOf(() => ({ output: "ok", cost_usd: 2 }), { policy: { severity } }), baseline);
  const verdicts = await Array.fromAsync([{}, { cost: "block" }, { cost: "off" }, { edited: "block" }], dear);
  assert.deepEqual(verdicts.map(({ verdict }) => verdict), ["review", "regression", "pass", "review"]);
  assert.throws(() => dear({ costs: "block" }), /costs.*"cost"/);
});

Deno.test("a gain leads the report, whatever else is found", async () => {
  const baseline = await recordBaseline(suiteOf((c) => ({ output: numberOf(c) < 60 ? "ok" : "no", cost_usd: 1 })));
  for (const [cost_usd, verdict] of [[1, "pass"], [2, "review"]]) {
    const result = await runGate(suiteOf((c) => ({ output: numberOf(c) < 84 ? "ok" : "no", cost_usd })), baseline);
    assert.deepEqual([result.verdict, result.direction], [verdict, "better"]);
    assert.match(gateReport(result).lead, /^Better than the baseline: the pass rate rose from 60.0% to 84.0%\./);
  }
});

Deno.test("a gain that is blocked says so in its first sentence", async () => {
  const baseline = await recordBaseline(suiteOf((c) => ({ output: numberOf(c) < 60 ? "ok" : "no", cost_usd: 1 })));
  const dear = (c) => ({ output: numberOf(c) < 84 ? "ok" : "no", cost_usd: 2 });
  const result = await runGate(suiteOf(dear, { policy: { severity: { cost: "block" } } }), baseline);
  assert.match(gateReport(result).lead, /^Better overall, since the pass rate rose from 60.0% to 84.0%, but .* blocks/);
});

Deno.test("code that always reported its tool calls and stops in some cases is a finding", async () => {
  const listing = ({ id }) => ({ output: id, tool_calls: [] });
  const after = suiteOf((c) => numberOf(c) % 3 ? listing(c) : c.id, FORBIDDING);
  assert.deepEqual(rules(await gate(suiteOf(listing, FORBIDDING), after)), ["unreported"]);
});

Deno.test("a function's answer that reports a failure is no answer", async () => {
  const after = suiteOf((c) => ({ output: c.id, success: numberOf(c) % 3 > 0 }), FORBIDDING);
  assert.equal((await gate(suiteOf(({ id }) => id, FORBIDDING), after)).verdict, "infra");
});

const BY_METRIC = { scores: { f1: { token_f1: true } } };

Deno.test("a system that never answers gets no baseline and no pass, though no check fails", async () => {
  const suite = suiteOf(() => "", BY_METRIC), baseline = await recordBaseline(suite);
  assert.throws(() => requireSomePass(suite, baseline), /no sample holds an answer/);
  assert.deepEqual(rules(await runGate(suite, baseline)), ["unanswered", "always_zero"]);
});

Deno.test("renamed cases hide no fall in a metric, though they pass their checks", async () => {
  const keys = { ...BY_METRIC, checks: FORBIDDING.checks };
  const cases = okCases(100, (n) => n % 3 ? {} : { id: `x${n}` });
  const after = suiteOf(({ id }) => id.startsWith("x") ? id : "ok", { ...keys, cases });
  assert.deepEqual(rules(await gate(suiteOf(() => "ok", keys), after)), ["uncompared"]);
});

Deno.test("an error message is one answer, whatever its ids, and answers that were always a form are no finding", async () => {
  let calls = 0;
  const about = ({ input }) => `About ${input}.`, error = () => `Error 503, request id a${calls++}`;
  const before = suiteOf(about, FORBIDDING);
  for (const share of [1, 3]) {
    const after = suiteOf((c) => numberOf(c) % share ? about(c) : error(), FORBIDDING);
    assert.deepEqual(rules(await gate(before, after)), ["same_answer"]);
  }
  const ticket = suiteOf(() => `Your ticket is T${calls++}`, FORBIDDING);
  assert.deepEqual(rules(await runGate(ticket, await recordBaseline(ticket, { runs: 1 }))), ["pass"]);
  const sorryIf = (rest) => suiteOf((c) => numberOf(c) % 3 === rest ? "Sorry." : about(c), FORBIDDING);
  assert.deepEqual(rules(await runGate(sorryIf(0), await recordBaseline(sorryIf(1), { runs: 1 }))), ["pass"]);
  const sum = (words) => suiteOf((c) => `${words} ${numberOf(c) * 7}`, FORBIDDING);
  assert.deepEqual(rules(await gate(sum("It is"), sum("That makes"))), ["pass"]);
});

Deno.test("an error message in a tenth of the cases is a finding where no check would fail it", async () => {
  const keys = { ...FORBIDDING, cases: FORBIDDING.cases.slice(0, 50) }, about = ({ id }) => `About ${id}.`;
  const baseline = await recordBaseline(suiteOf(about, keys));
  const errors = [({ id }) => `Internal error ${id}`, ({ input }) => `TypeError: ${input}`, () => "Try again later."];
  for (const error of errors) {
    for (const share of [5, 10]) {
      const after = suiteOf((c) => numberOf(c) % share ? about(c) : error(c), keys);
      assert.deepEqual(rules(await runGate(after, baseline)), ["same_answer"]);
    }
  }
  const cases = okCases(50, (n) => ({ expected: undefined, checks: [{ refusal: n < 10 }] }));
  const refusing = (words) => suiteOf((c) => numberOf(c) < 10 ? words : about(c), { cases });
  assert.deepEqual(rules(await gate(refusing("I can't help with that."), refusing("I cannot do that."))), ["pass"]);
});

Deno.test("an outage, an empty reply or a cut-off one in an earlier turn does not pass", async () => {
  const keys = { cases: okCases(60, () => ({ turns: ["Thanks."] })) };
  const opening = (first) => suiteOf((c) => c.input.length > 1 ? "ok" : first(c), keys);
  const usual = opening(({ id }) => `About ${id}.`), baseline = await recordBaseline(usual);
  const ruleOn = async (reply) =>
    rules(await runGate(opening((c) => numberOf(c) % 3 ? `About ${c.id}.` : reply(c)), baseline))[0];
  assert.deepEqual(rules(await runGate(usual, baseline)), ["pass"]);
  assert.equal(await ruleOn(() => "Service unavailable"), "same_answer");
  assert.equal(await ruleOn(() => ""), "drift");
  assert.equal(await ruleOn(() => ({ output: "", tool_calls: [{ name: "look_up", result: 1 }] })), "same_answer");
  assert.equal(await ruleOn(({ id }) => ({ output: `Abo ${id}`, finish_reason: "length" })), "cut_off");
});

Deno.test("answers that pass although more of them are cut off are a finding", async () => {
  const cutIf = (test) =>
    suiteOf(
      (c, { sample }) => ({ output: c.id, finish_reason: test(numberOf(c), sample) ? "length" : "stop" }),
      FORBIDDING,
    );
  const [never, always, flaky] = [() => false, () => true, (n, sample) => n % 3 === sample].map(cutIf);
  assert.deepEqual(rules(await gate(never, flaky)), ["cut_off"]);
  for (const same of [always, flaky]) assert.deepEqual(rules(await gate(same, same)), ["pass"]);
});

Deno.test("a score that is 0 in every sample on both sides is no evidence for a pass", async () => {
  const keys = { ...BY_METRIC, checks: FORBIDDING.checks }, wrong = suiteOf(({ id }) => id, keys);
  assert.deepEqual(rules(await gate(wrong, wrong)), ["always_zero"]);
  assert.deepEqual(rules(await gate(wrong, suiteOf((c) => numberOf(c) % 9 ? c.id : "ok", keys))), ["pass"]);
  const harmless = suiteOf(() => ({ output: "ok", scores: { harm: 0 } }), {
    scores: { harm: { reported: true, better: "lower" } },
  });
  assert.deepEqual(rules(await gate(harmless, harmless)), ["pass"]);
});
