import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  errorCorrectedRate,
  moreLabelsUntil,
  predictionPoweredRate,
  stratify,
} from "../../../lib/stats/agreement/correction.ts";
import { proportionalOrder } from "../../../lib/stats/agreement/sampling.ts";
import { seededRandom } from "../../../lib/stats/random.ts";
import { near } from "../../support/close.ts";
import { proportion } from "../../../lib/stats/estimate.ts";

const JUDGES = [{ rate: 0.55, tpr: 0.83, tnr: 0.87 }, { rate: 0.9, tpr: 0.97, tnr: 0.7 }, {
  rate: 0.7,
  tpr: 0.99,
  tnr: 0.99,
}];

function outputs(count, { rate, tpr, tnr }, random) {
  return Array.from({ length: count }, () => {
    const label = random() < rate;
    return { label, grade: label ? random() < tpr : random() >= tnr };
  });
}

function coverage(truth, estimate) {
  const intervals = Array.from({ length: 400 }, () => estimate()?.interval ?? [0, 1]);
  return intervals.filter(([low, high]) => low <= truth && truth <= high).length / intervals.length;
}

Deno.test("the prediction-powered interval covers the true rate, even with a useless judge", () => {
  const random = seededRandom(1);
  for (const judge of [...JUDGES, { rate: 0.6, tpr: 0.5, tnr: 0.5 }]) {
    const hidden = () => outputs(400, judge, random).map((one, index) => index < 80 ? one : { grade: one.grade });
    assert.ok(coverage(judge.rate, () => predictionPoweredRate(stratify(hidden()))) >= 0.92);
  }
});

Deno.test("the TPR/TNR interval covers the true rate with labels from another mix of outputs", () => {
  const random = seededRandom(2);
  for (const judge of JUDGES) {
    const estimate = () => {
      const labelled = outputs(100, { ...judge, rate: 0.5 }, random);
      const cell = (label, grade) => labelled.filter((one) => one.label === label && one.grade === grade).length;
      const raw = proportion(outputs(200, judge, random).filter((one) => one.grade).length, 200);
      return errorCorrectedRate(raw, {
        tp: cell(true, true),
        fn: cell(true, false),
        fp: cell(false, true),
        tn: cell(false, false),
      });
    };
    assert.ok(coverage(judge.rate, estimate) >= 0.92);
  }
});

Deno.test("the TPR/TNR correction is Rogan and Gladen's, and declines where it would mislead", () => {
  const confusion = { tp: 900, fn: 100, fp: 200, tn: 800 };
  near(errorCorrectedRate(proportion(55, 100), confusion).value, 0.5);
  assert.equal(errorCorrectedRate(proportion(55, 100), { tp: 6, fn: 4, fp: 5, tn: 5 }), null);
  assert.equal(errorCorrectedRate(proportion(0, 1000), confusion), null);
});

Deno.test("a prediction-powered rate lies inside its interval, and that inside 0 to 1", () => {
  const output = fc.record({ grade: fc.nat(3), label: fc.option(fc.boolean(), { nil: undefined }) });
  fc.assert(
    fc.property(fc.array(output), (some) => {
      const { value, interval: [low, high] } = predictionPoweredRate(stratify([...some, { grade: 0, label: true }]));
      assert.ok(0 <= low && low <= value + 1e-12 && value <= high + 1e-12 && high <= 1 && low < high);
    }),
    { seed: 1 },
  );
});

Deno.test("the labels needed are the fewest that suffice", () => {
  assert.equal(moreLabelsUntil((factor) => factor >= 2.5, 100), 150);
  assert.equal(moreLabelsUntil(() => true, 100), 0);
  assert.equal(moreLabelsUntil((factor) => factor >= 2.5, 100, 200), null);
});

Deno.test("a proportional order reaches every item equally often, and keeps the strata's shares", () => {
  const items = Array.from({ length: 40 }, (_, index) => index), reached = items.map(() => 0), random = seededRandom(3);
  for (let trial = 0; trial < 2000; trial++) {
    const first = proportionalOrder(items, (item) => item < 8, random).slice(0, 10);
    near(first.filter((item) => item < 8).length, 2, 1);
    for (const item of first) reached[item] += 1 / 2000;
  }
  near(reached, items.map(() => 0.25), 0.04);
});
