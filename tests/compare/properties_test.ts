import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decide, forecast, plan } from "../../lib/mod.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";
import { previewPassRate } from "../../lib/compare/preview.ts";
import { DEFAULTS, gate, outcomes } from "./evidence.ts";

const answers = (lengths) =>
  fc.tuple(lengths, fc.constantFrom("P", "P", "F", "PF", "PPPPF", "ssS", "ttttT"), fc.nat()).map(
    ([length, letters, seed]) => {
      const random = seededRandom(seed);
      return outcomes(Array.from({ length }, () => letters[Math.floor(random() * letters.length)]));
    },
  );
const rarely = fc.nat(9).map((value) => value === 0);

const suites = fc.array(
  fc.record({
    baseline: answers(fc.constantFrom(0, 1, 2, 3, 3, 10, 10)),
    script: answers(fc.constant(20)),
    tags: fc.array(fc.constantFrom("a", "b", "g1"), { maxLength: 3 }),
    group: fc.constantFrom(undefined, undefined, "g1", "g1", "g2", "g3"),
    critical: rarely,
    high_risk: rarely,
    known_failure: rarely,
    first_samples: fc.constantFrom(1, 1, 1, 3),
  }),
  { maxLength: 40, size: "max" },
);
const options = fc.record({
  fixed: rarely,
  same_system: fc.boolean(),
  margin: fc.constantFrom(0, 0, 0.1),
  min_pass_rate: fc.constantFrom(undefined, undefined, 0.7),
  alpha: fc.constantFrom(0.05, 0.01, 0.2),
  recorded: fc.constantFrom(Infinity, Infinity, 1, 4),
  budget: fc.constantFrom(Infinity, Infinity, 0, 30),
});
const forAnyGate = (holds, numRuns = 100) =>
  fc.assert(
    fc.property(suites, options, (suite, chosen) => holds(gate(suite, chosen), { ...DEFAULTS, ...chosen })),
    { seed: 1, numRuns },
  );

Deno.test("the order of the cases changes neither the plan nor any digit of the decision", () => {
  forAnyGate(({ cases }, settings) => {
    const reordered = shuffled(cases, seededRandom(1)), wanted = plan(cases, settings);
    assert.deepEqual(decide(reordered, settings), decide(cases, settings));
    assert.deepEqual(plan(reordered, settings), reordered.map((one) => wanted[cases.indexOf(one)]));
  });
});

Deno.test("any suite gets finite figures, intervals that agree with the direction, and sentences that name no case", () => {
  forAnyGate(({ suite, slices, findings, cases, broken, pass_to_fail }) => {
    for (const row of [suite, ...slices].filter((row) => row.cases > 0)) {
      for (const value of Object.values(row).flat()) assert.ok(typeof value !== "number" || Number.isFinite(value));
      for (const key of ["baseline", "candidate", "change"]) {
        const [low, high] = row[`${key}_interval`] ?? [-1, 1];
        assert.ok(low <= row[key] + 1e-12 && row[key] <= high + 1e-12, `${key} lies outside its interval`);
      }
      assert.ok(row.p_value >= 0 && row.p_value <= 1);
      const [low, high] = row.change_interval ?? [-1, 1], [wideLow, wideHigh] = row.population_interval ?? [-1, 1];
      assert.equal(row.direction, high < 0 ? "worse" : low > 0 ? "better" : "unclear");
      assert.ok(wideLow <= low && high <= wideHigh);
      for (const interval of [row.change_interval, row.population_interval]) assert.notDeepEqual(interval, [-1, 1]);
    }
    for (const { verdict, message, next } of findings) {
      assert.doesNotMatch(`${message} ${next ?? ""}`, /NaN|undefined|null|Infinity|\bc\d+\b|fell -/);
      assert.ok(verdict !== "inconclusive" || next);
    }
    assert.ok(broken.every((id) => pass_to_fail.includes(id)));
    assert.ok(cases.every(({ candidate }) => candidate.length <= 20));
  }, 250);
});

Deno.test("a proven gain is inconclusive only for want of a budget, and the baseline sets the smallest drop", () => {
  forAnyGate(({ cases, suite, direction, findings }, settings) => {
    const inconclusive = findings.filter(({ verdict, rule }) => verdict === "inconclusive" && rule !== "budget");
    assert.ok(direction !== "better" || inconclusive.length === 0);
    if (cases.some(({ candidate }) => candidate.length === 0)) return;
    const baseline = cases.map((one) => ({ ...one, candidate: [], closed: undefined }));
    assert.equal(suite.detectable_drop, previewPassRate(baseline, settings).suite.detectable_drop);
  });
});

Deno.test("any baseline gets a forecast with finite figures", () => {
  forAnyGate(({ cases }, settings) => {
    const predicted = forecast(cases.map((one) => ({ ...one, candidate: [], closed: undefined })), settings);
    assert.ok(
      predicted.false_alarm_rate >= 0 && predicted.false_alarm_rate <= 1 && predicted.expected_calls >= cases.length,
    );
    for (const value of [predicted, ...predicted.slices].flatMap(Object.values)) assert.ok(!Number.isNaN(value));
  }, 4);
});
