import assert from "node:assert/strict";
import { readBaseline, writeBaseline } from "../../lib/mod.ts";
import { updateBaseline } from "../../lib/gate/baseline/record.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { gateReport } from "../../lib/report/gate.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { fair, said, scene } from "../calibrate/scene.ts";
import { near } from "../support/close.ts";
import { rules } from "../support/gate.ts";

const report = (result) => toTerminal(gateReport(result));
const worse = (count) => (index) => `${index < count ? "poor" : "good"} ${index}`;

Deno.test("an advisory judge only keeps its fall from passing, and a trusted one asks for review and never more", async () => {
  await using it = scene();
  await it.record();
  it.answer = worse(60);
  const advisory = await it.gate();
  assert.deepEqual([advisory.verdict, rules(advisory)], ["inconclusive", ["judge_drop", "nothing_gated"]]);
  assert.equal(advisory.judge.score.change, -1);
  assert.match(report(advisory), /Judge \(advisory\)[^]*has not been calibrated/);
  await it.trust();
  const trusted = await it.gate();
  assert.deepEqual([trusted.verdict, rules(trusted)], ["review", ["judge_drop"]]);
  assert.match(report(trusted), /c0 {2}worse by the judge[^]*quality: so it seems[^]*poor 0/);
  it.answer = worse(3);
  const slight = await it.gate();
  assert.equal(slight.verdict, "pass");
  assert.ok(slight.judge.corrected.interval[0] < 0.95 && 0.95 < slight.judge.corrected.interval[1]);
});

Deno.test("a judge's fall that a shift of the run could explain is inconclusive, unless the rule is off", async () => {
  await using it = scene({ each: () => ({ checks: [{ contains: "o" }] }) });
  it.definition.system = ({ index }, { sample }) => worse(sample === 0 ? 0 : 10)(index);
  await it.record({ runs: 2 });
  await it.trust();
  it.definition.system = ({ index }) => worse(40)(index);
  for (const judge_drop of ["review", "block"]) {
    it.definition.policy = { severity: { judge_drop } };
    const result = await it.gate();
    assert.deepEqual([result.verdict, rules(result)], ["inconclusive", ["judge_drop"]]);
    assert.match(result.reasons[0], /fell from 91.7% to 33.3%, but the baseline's runs differ/);
  }
  it.definition.policy = { severity: { judge_drop: "off" } };
  assert.equal((await it.gate()).verdict, "pass");
});

Deno.test("a suite that only its judge gates must be large enough to pass", async () => {
  await using it = scene({ cases: 12 });
  await it.record();
  await it.trust();
  assert.deepEqual(rules(await it.gate()), ["judge_power"]);
});

Deno.test("each distinct output is judged once, resamples never, and a re-run calls nothing", async () => {
  await using it = scene({ cases: 10, each: () => ({ checks: [{ contains: "good" }] }) });
  it.options.store = it.files.path("store");
  await it.record({ runs: 10 });
  assert.equal(it.endpoint.requests.length, 10 + 1);
  let drawn = 0;
  it.answer = (index) => index === 0 ? `poor ${drawn++}` : `good ${index}`;
  const first = await it.gate();
  assert.deepEqual([first.judge.calls, first.judge.scored, first.calls > 10], [1, 10, true]);
  drawn = 0;
  const again = await it.gate();
  assert.deepEqual([again.judge.calls, again.judge.score], [0, first.judge.score]);
});

Deno.test("a changed rubric is stale and ends trust, and an update rejudges without the system", async () => {
  await using it = scene({ cases: 12 });
  await it.record();
  await it.trust();
  it.definition.judge.rubric.criteria.quality = "It is very good.";
  assert.equal((await it.gate()).verdict, "stale");
  const { answer } = it;
  it.answer = () => assert.fail("the system was called");
  it.judge = () => said("fail");
  writeBaseline(it.files.path("baseline.jsonl"), await updateBaseline(it.suite, it.baseline));
  it.baseline = readBaseline(it.files.path("baseline.jsonl"));
  it.answer = answer;
  const { judge, notes } = await it.gate();
  assert.deepEqual([judge.trusted, judge.score.baseline], [false, 0]);
  assert.match(notes.join(), /no longer trusted: its rubric changed/);
});

Deno.test("another model behind the endpoint is stale and ends trust, whatever is cached", async () => {
  await using it = scene({ cases: 12 });
  it.options.store = it.files.path("store");
  await it.record();
  await it.trust();
  it.release = "b";
  assert.match((await it.gate()).reasons[0], /no longer applies: one-b now answers for the judge/);
  it.baseline = await updateBaseline(it.suite, it.baseline, it.options);
  assert.deepEqual(it.baseline.identity.judge_answered, ["one-b"]);
  assert.match((await it.gate()).judge.advisory, /one-b now answers/);
  await it.trust();
  assert.equal((await it.gate()).judge.trusted, true);
  it.definition.judge.trust = 0.9;
  assert.equal((await it.gate()).judge.trusted, false);
});

Deno.test("an edited expectation rejudges that case's baseline, and no other", async () => {
  await using it = scene({ cases: 4 });
  await it.record();
  it.definition.cases[0].expected_behavior = "Rhymes.";
  it.judge = (data) => data.expected_behavior ? said("fail") : fair(data);
  const { judge } = await it.gate();
  assert.deepEqual([judge.calls, judge.score.baseline, judge.score.change], [1, 0.75, 0]);
});

Deno.test("a noisy system that has not changed seldom gets a review, and a worse one does", async () => {
  await using it = scene({ cases: 30 });
  it.options.store = it.files.path("store");
  await it.trust();
  const random = seededRandom(1);
  async function reviews(trials, rate) {
    let count = 0;
    for (let trial = 0; trial < trials; trial++) {
      it.answer = () => random() < 0.7 ? "good one" : "poor one";
      await it.record();
      it.answer = () => random() < rate ? "good one" : "poor one";
      count += Number((await it.gate()).verdict === "review");
    }
    return count;
  }
  assert.ok(await reviews(40, 0.7) <= 4);
  assert.ok(await reviews(10, 0.3) >= 9);
});

Deno.test("a panel's split votes mark their cases, and a rise in them asks for review", async () => {
  await using it = scene({ models: ["one", "two", "three"], each: (index) => ({ holdout: index === 0 }) });
  it.definition.tiers = { release: { baseline: undefined }, cheap: { judges: 1 } };
  await it.record();
  await it.trust();
  it.answer = (index) => `good ${index < 15 ? "odd" : ""}${index}`;
  it.judge = (data, { model }) => model === "two" && data.answer.includes("odd") ? said("fail") : fair(data);
  const result = await it.gate({ tier: "release" });
  assert.deepEqual([rules(result), result.judge.score.change], [["judge_disagreement"], 0]);
  assert.deepEqual([result.judge.disagreement.candidate, result.judge.split.length], [0.25, 14]);
  assert.doesNotMatch(JSON.stringify(result), /"c0"/);
  assert.match((await it.gate({ tier: "cheap" })).judge.advisory, /only 1 of its 3/);
});

Deno.test("pairs are judged in both orders, which cancels a taste for the first place", async () => {
  await using it = scene({ cases: 24, pairwise: true });
  await it.record();
  it.answer = worse(12);
  const pair = (id, good) => ({
    case_id: id,
    output_a: good ? "good" : "poor",
    output_b: good ? "poor" : "good",
    label: good ? "a" : "b",
  });
  await it.trust(it.definition.cases.map(({ id, index }) => pair(id, index % 2)));
  const honest = await it.gate();
  assert.deepEqual([rules(honest), honest.judge.pairwise.win_rate, honest.judge.trusted], [
    ["judge_preference", "judge_drop", "judge_power"],
    0.25,
    false,
  ]);
  it.judge = (data) => data.answer ? fair(data) : said("a");
  const { pairwise } = (await it.gate()).judge;
  assert.deepEqual([pairwise.win_rate, pairwise.position.always_first, pairwise.position.flagged], [0.5, 12, true]);
});

Deno.test("a gain from padding is put down to length, and an honest gain is not", async () => {
  await using it = scene();
  it.judge = (data) => data.answer.length > 100 ? said("pass") : fair(data);
  it.answer = worse(30);
  await it.record();
  const padded = (answer, where) => (index) => answer(index) + (where(index) ? " To sum up at length.".repeat(8) : "");
  it.answer = padded(worse(30), (index) => index % 2);
  const some = await it.gate();
  near([some.judge.score.change, some.judge.length.controlled_change], [0.25, 0], 0.05);
  assert.match(report(some), /Length explains this gain/);
  it.answer = padded(worse(30), () => true);
  assert.match(report(await it.gate()), /Length may explain this gain/);
  it.answer = padded(worse(0), (index) => index % 2);
  assert.equal((await it.gate()).judge.length.explains_gain, false);
});

Deno.test("padding cannot hide a drop from a trusted judge", async () => {
  await using it = scene();
  it.judge = (data) => data.answer.length > 100 ? said("pass") : fair(data);
  it.answer = worse(20);
  await it.record();
  await it.trust();
  it.answer = (index) => index < 20 ? "poor".repeat(30) + ` ${index}` : worse(40)(index);
  const result = await it.gate();
  assert.deepEqual([result.judge.score.change, rules(result)], [0, ["judge_padding"]]);
});

Deno.test("ratings are averaged, and a judge's recording replays with no model", async () => {
  await using it = scene({ cases: 4, rubric: { scale: "1-5", criteria: { quality: "It is good." } } });
  it.definition.judge.recording = it.files.path("judge.jsonl");
  it.judge = ({ answer }) => said(answer.includes("good") ? 5 : 1);
  await it.record({ mode: "record" });
  it.answer = worse(1);
  await it.gate({ mode: "record" });
  it.judge = () => assert.fail("the judge was called");
  const { judge } = await it.gate();
  assert.deepEqual([judge.calls, judge.replayed, judge.score.baseline, judge.score.candidate], [0, 1, 5, 4]);
  it.answer = worse(2);
  assert.match((await it.gate()).judge.unscored_reason, /recording has no reply/);
});

Deno.test("a judge that is trusted on pairs alone gives no pass on too few of them", async () => {
  for (const [kept, rule] of [[4, "judge_power"], [30, "judge_power"], [100, "pass"]]) {
    await using it = scene({ cases: 100, pairwise: true });
    await it.trust(it.definition.cases.flatMap(({ id: case_id }) => [
      { case_id, output_a: "good one", output_b: "poor one", label: "a" },
      { case_id, output_a: "poor one", output_b: "good one", label: "b" },
    ]));
    it.definition.cases.length = kept;
    await it.record({ runs: 1 });
    assert.deepEqual(rules(await it.gate()), [rule]);
  }
});

Deno.test("an update keeps the old grades where the new judge gives none", async () => {
  await using it = scene({ cases: 5 });
  await it.record({ runs: 1 });
  it.definition.judge.models[0].model = "misspelt";
  it.judge = () => new Response("no such model", { status: 404 });
  await assert.rejects(updateBaseline(it.suite, it.baseline, it.options), /no such model. Nothing was saved/);
});

Deno.test("a budget in dollars stops the judge too, and its failed tries are calls", async () => {
  await using it = scene({ cases: 40 });
  // The mock's replies take 20 tokens of input.
  it.definition.judge.models[0].price = { input: 5000, output: 0 };
  it.answer = (index) => ({ output: `good ${index}`, cost_usd: 0 });
  await it.record({ runs: 1 });
  it.answer = (index) => ({ output: `good again ${index}`, cost_usd: 0 });
  it.endpoint.requests.length = 0;
  const short = await it.gate({ budget: { dollars: 1 } });
  assert.equal(short.verdict, "inconclusive");
  assert(it.endpoint.requests.length <= 11, `${it.endpoint.requests.length} calls at 10 cents`);

  it.endpoint.requests.length = 0;
  it.judge = (data) => it.endpoint.requests.length % 10 ? fair(data) : new Response("", { status: 500 });
  const { judge } = await it.gate();
  assert.deepEqual([judge.calls > 40, judge.calls], [true, it.endpoint.requests.length]);
});

Deno.test("edited cases that the judge fails do not pass for want of a baseline", async () => {
  await using it = scene({ each: () => ({ checks: [{ not: { contains: "secret" } }] }) });
  await it.record({ runs: 2 });
  for (const testCase of it.definition.cases.slice(0, 20)) testCase.input += "?";
  assert.deepEqual(rules(await it.gate()), ["pass"]);
  it.answer = worse(20);
  assert.deepEqual(rules(await it.gate()), ["uncompared"]);
});
