import assert from "node:assert/strict";
import { forecast, needed, powerOf } from "../../lib/mod.ts";
import { mean } from "../../lib/stats/moments.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { directly, evidenceOf } from "../bench/decisions/gates.ts";
import { PROFILES, worldOf } from "../bench/decisions/world.ts";
import { DEFAULTS, evidence, outcomes } from "./evidence.ts";

const random = seededRandom(3), before = PROFILES.reference(100, random);
const world = worldOf({ before, tags: (index) => index < 20 ? ["solid"] : [] }, random), baseline = evidenceOf(world);

/** Gates new candidates with these rates against the one baseline. */
const gates = (after, random) =>
  Array.from({ length: 200 }, () => directly({ ...world, candidate: worldOf({ before: after }, random).candidate }));

Deno.test("the forecast agrees with the gates that follow it", () => {
  const predicted = forecast(baseline, DEFAULTS), results = gates(before, seededRandom(1));
  const { suite, slices } = results[0];
  assert.deepEqual(predicted, forecast(baseline, DEFAULTS));
  assert.deepEqual([predicted.pass_rate, predicted.floor, predicted.detectable_drop], [
    suite.baseline,
    suite.floor,
    suite.detectable_drop,
  ]);
  assert.equal(predicted.slices[0].detectable_drop, slices[0].detectable_drop);
  assert.equal(predicted.flaky.length, world.baseline.filter((answers) => new Set(answers).size === 2).length);
  assert.ok(predicted.false_alarm_rate <= 0.05);
  assert.ok(Math.abs(predicted.expected_calls - mean(results.map(({ calls }) => calls))) < 30);
});

Deno.test("the smallest drop that is promised is flagged four times in five", () => {
  const drop = forecast(baseline, DEFAULTS).detectable_drop;
  const results = gates(before.map((rate) => rate * (1 - drop / mean(before))), seededRandom(2));
  const flagged = mean(results.map(({ verdict }) => Number(verdict === "regression" || verdict === "review")));
  assert.ok(flagged > 0.75 && flagged < 0.97, `flagged ${flagged}`);
});

Deno.test("critical cases in a flaky suite add false alarms, unless the system is provably the same", () => {
  const fields = { critical: true, first_samples: 5, baseline_per_run: 5, baseline: outcomes("P".repeat(50)) };
  const critical = Array.from({ length: 20 }, (_, index) => evidence({ id: `k${index}`, ...fields }));
  assert.ok(forecast([...baseline, ...critical], DEFAULTS).false_alarm_rate > 0.05);
  assert.ok(forecast([...baseline, ...critical], { ...DEFAULTS, same_system: true }).false_alarm_rate <= 0.05);
  assert.equal(forecast(critical, DEFAULTS).false_alarm_rate, 0);
});

Deno.test("the cases or samples that a drop is said to need are just enough", () => {
  const drop = 0.03, { cases, samples } = needed(baseline, DEFAULTS, drop);
  const power = (size) => powerOf(baseline, DEFAULTS, { drop, ...size });
  assert.ok(power({}) < 0.8);
  assert.ok(power({ cases: 100 + cases }) >= 0.8 && power({ cases: 99 + cases }) < 0.8);
  assert.ok(power({ samples }) >= 0.8 && power({ samples: samples - 1 }) < 0.8);
  assert.deepEqual(needed(baseline, DEFAULTS, 0.2), { cases: 0, samples: 1 });
});

Deno.test("a baseline of one run claims no false alarm rate, and takes its cases to be flaky", () => {
  const oneRun = forecast(baseline.map((one) => ({ ...one, baseline: one.baseline.slice(0, 1) })), DEFAULTS);
  assert.deepEqual([oneRun.false_alarm_rate, oneRun.floor], [null, null]);
  assert.ok(oneRun.detectable_drop > forecast(baseline, DEFAULTS).detectable_drop);
});
