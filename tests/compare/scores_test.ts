import assert from "node:assert/strict";
import { compareScore } from "../../lib/compare/score.ts";
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { scoreFormat } from "../../lib/report/figures.ts";
import { gate } from "./evidence.ts";

const F1 = { name: "f1", better: "higher", tolerance: 0.05 };

const scored = (value, passed = null) => ({
  passed,
  scores: value === null ? [] : [{ name: "f1", kind: "metric", value }],
});

/** Deterministic cases with this value in three baseline runs, and that in the candidate. */
const moving = (count, from, to, fields) =>
  Array.from({ length: count }, () => ({ baseline: Array(3).fill(scored(from)), script: [scored(to)], ...fields }));

Deno.test("a metric blocks when it is worse beyond chance and by over its tolerance", () => {
  const verdictOf = (to, definition) => gate(moving(40, 0.98, to), { scores: [{ ...F1, ...definition }] }).verdict;
  assert.deepEqual([0.98, 0.95, 0.85, 1].map((to) => verdictOf(to)), ["pass", "pass", "regression", "pass"]);
  assert.equal(verdictOf(0.85, { tolerance: 0.2 }), "pass");
  assert.deepEqual([0.85, 1.2].map((to) => verdictOf(to, { better: "lower" })), ["pass", "regression"]);
});

Deno.test("a slice whose metric falls blocks though the suite's rises", () => {
  const { findings, direction } = gate([...moving(5, 0.9, 0.3, { tags: ["long"] }), ...moving(60, 0.5, 0.7)], {
    scores: [F1],
  });
  assert.deepEqual([findings[0].verdict, direction], ["regression", "better"]);
  assert.match(findings[0].message, /"f1" of slice "long" fell from 0.900 to 0.300/);
});

Deno.test("a sample without a score is never evidence for a pass", () => {
  assert.deepEqual(gate([...moving(2, 1, null), ...moving(38, 1, 1)], { scores: [F1] }).rules, ["score_missing"]);
  assert.equal(gate([...moving(20, 1, null), ...moving(20, 0.2, 0.2)], { scores: [F1] }).verdict, "regression");
});

Deno.test("values that go missing as often on both sides are no loss", () => {
  const oneRun = (count, from, to) => Array(count).fill({ baseline: [scored(from)], script: [scored(to)] });
  const cases = [...oneRun(10, 1, null), ...oneRun(10, null, 1), ...oneRun(5, 0, 0), ...oneRun(25, 1, 1)];
  const { verdict, scores } = gate(cases, { scores: [F1] });
  assert.deepEqual([verdict, scores.f1.change], ["inconclusive", 0]);
});

Deno.test("a few noisy cases with only a metric are inconclusive", () => {
  const noisy = [[0.2, 0.9, 0.5], [0.8, 0.1, 0.6], [0.4, 0.5, 1]]
    .map((values) => ({ baseline: values.map((value) => scored(value)), script: [scored(0.55)] }));
  assert.deepEqual(gate(noisy, { scores: [F1] }).rules, ["score_too_small"]);
});

Deno.test("compareScore gives no interval without width, and proves nothing from one value a side", () => {
  const compared = (...pairs) =>
    compareScore(pairs.map(([baseline, candidate], id) => ({ id: String(id), baseline, candidate })), F1, {
      alpha: 0.05,
    });
  const same = compared([[139, 139], [139]], [[139, 139], [139]]);
  assert.deepEqual([same.change, same.baseline_interval, same.change_interval], [0, null, null]);
  assert.deepEqual([compared([[9], [1]]).direction, compared([[9], [1]]).detectable_drop], ["unclear", null]);
});

Deno.test("a suite of scores alone passes and regresses through the gate", async () => {
  const suiteOf = (output) =>
    defineSuite({
      name: "lengths",
      cases: Array.from({ length: 12 }, (_, index) => ({ id: `c${index}`, input: `question ${index}` })),
      scores: { length: { function: (output) => output.length } },
      system: ({ input }) => `${input}: ${output}`,
    });
  const baseline = await recordBaseline(suiteOf("a full answer"));
  assert.equal((await runGate(suiteOf("a fine answer"), baseline)).verdict, "pass");
  const { verdict, direction, scores } = await runGate(suiteOf("short"), baseline);
  assert.deepEqual([baseline.runs, verdict, direction, scores.length.change], [3, "regression", "worse", -8]);
});

Deno.test("a steady pass rate does not excuse a metric that fell far in too few cases to prove it", () => {
  const oneRun = (count, from, to) =>
    Array.from({ length: count }, () => ({ baseline: [scored(from, true)], script: [scored(to, true)] }));
  const { rules } = gate([...oneRun(3, 0.9, 0.2), ...oneRun(60, null, null)], { scores: [F1] });
  assert.deepEqual(rules, ["score_too_small"]);
});

Deno.test("a shift that three runs only hint at keeps a fall unproven, unless caution is off as for a judge", () => {
  const runs = [[10, [1, 1, 0]], [4, [1, 0, 1]], [4, [0, 1, 1]]];
  const cases = runs.flatMap(([count, baseline]) => Array(count).fill(baseline))
    .map((baseline, index) => ({ id: `c${index}`, baseline, candidate: [Number(index % 6 === 0)] }));
  const statusIf = (cautious) => compareScore(cases, F1, { alpha: 0.05, cautious }).status;
  assert.deepEqual([statusIf(true), statusIf(false)], ["unproven", "worse"]);
});

Deno.test("a score that moves far keeps its digits on both sides", () => {
  assert.match(gate(moving(40, 150, 0.3), { scores: [F1] }).findings[0].message, /from 150 to 0\.300/);
  assert.equal(scoreFormat("f1", 1e-17)(0.5), "0.500");
});
