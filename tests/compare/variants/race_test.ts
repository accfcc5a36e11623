import assert from "node:assert/strict";
import * as fc from "fast-check";
import { boundaryFor } from "../../../lib/compare/variants/boundary.ts";
import { inRaceOrder } from "../../../lib/compare/variants/order.ts";
import { contendersOf, designOf, leaderOf, race } from "../../../lib/compare/variants/race.ts";
import { selectionBias } from "../../../lib/compare/variants/selection_bias.ts";
import { mean } from "../../../lib/stats/moments.ts";
import { seededRandom } from "../../../lib/stats/random.ts";
import { near } from "../../support/close.ts";
import { drawSuite, simulateRaces } from "../../support/races.ts";
import { dataTest } from "../../support/shared_data.ts";
import { cruxeval } from "../../support/simulation.ts";

const eachAlone = (cases) => [...Array(cases).keys()];

function finish(tables, design, margin) {
  const entrants = tables.map((table) => ({ values: [], cost: null, table }));
  for (const look of race(entrants, design, margin)) {
    for (const one of look.entrants) one.values = one.table.slice(0, look.cases);
  }
  return entrants;
}

Deno.test("the boundary is Dunnett's at one look, and Pocock's for one pair", () => {
  // Dunnett (1955): one-sided 5% with seven comparisons and a known variance. Pocock (1977): two-sided 5%, five looks.
  near(boundaryFor([100], 8, 0.05)(8), 2.34, 0.04);
  near(boundaryFor([20, 40, 60, 80, 100], 2, 0.05)(2), 2.413, 0.04);
  near(boundaryFor([100], 2, 0.05)(2), 1.96, 0.04);
});

Deno.test("a race always has a leader among its contenders, whatever is missing", () => {
  const design = designOf(eachAlone(40), { variants: 4, alpha: 0.05 });
  const table = fc.array(fc.constantFrom(0, 1, 0.5, undefined), { minLength: 40, maxLength: 40 });
  fc.assert(
    fc.property(fc.array(table, { minLength: 2, maxLength: 4 }), (tables) => {
      const entrants = finish(tables, design, 0.1);
      assert(contendersOf(entrants).includes(leaderOf(entrants)));
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("an error is never a loss, a few differences prove nothing, and a group counts once", () => {
  const full = (clusters) => designOf(clusters, { variants: 2, alpha: 0.05, full: true });
  const beaten = (tables, design) => finish(tables, design).map((one) => !!one.beaten);
  const passing = (count) => eachAlone(60).map((index) => Number(index < count));
  const singly = full(eachAlone(60));
  assert.deepEqual(beaten([passing(60), passing(30)], singly), [false, true]);
  assert.deepEqual(beaten([passing(60), passing(30).map((value) => value || undefined)], singly), [false, false]);
  // The two-sided sign test gives 0.0625 for five differences, and 0.031 for six.
  assert.deepEqual(beaten([passing(60), passing(55)], singly), [false, false]);
  assert.deepEqual(beaten([passing(60), passing(54)], singly), [false, true]);
  const inThrees = full(eachAlone(60).map((index) => Math.floor(index / 3)));
  assert.deepEqual(beaten([passing(60), passing(48)], inThrees), [false, false]);
});

Deno.test("equal answers on a few cases do not prove a variant to be within a margin", () => {
  const within = (cases) => {
    const design = designOf(eachAlone(cases), { variants: 2, alpha: 0.05, full: true });
    return finish([Array(cases).fill(1), Array(cases).fill(1)], design, 0.02)[1].margin;
  };
  assert.deepEqual([within(100), within(300)], [undefined, "within"]);
});

Deno.test("adding a case moves no other in the race's order", () => {
  const cases = eachAlone(50).map((index) => ({ id: `c${index}` }));
  assert.deepEqual(inRaceOrder(cases).cases.filter(({ id }) => id !== "c49"), inRaceOrder(cases.slice(0, 49)).cases);
});

Deno.test("the winner of equal variants is not flattered, and a clear winner loses nothing", () => {
  const random = seededRandom(2);
  const answers = (rate) => eachAlone(60).map(() => Number(random() < rate));
  const winners = eachAlone(40).map(() => {
    const variants = eachAlone(6).map(() => answers(0.6)), top = Math.max(...variants.map((values) => mean(values)));
    return { top, corrected: top - selectionBias(variants) };
  });
  assert(mean(winners.map(({ top }) => top)) > 0.66);
  near(mean(winners.map(({ corrected }) => corrected)), 0.6, 0.02);
  near(selectionBias([answers(0.95), answers(0.2)]), 0, 0.01);
});

dataTest("on real systems a race takes a third of the calls at most, and keeps the best", () => {
  const systems = [...cruxeval().values()];
  const found = simulateRaces((random) => drawSuite(systems, { variants: 8, cases: 300 }, random), { trials: 100 });
  assert(found.calls < 0.33 && found.bestDropped <= 0.02, JSON.stringify(found));
});
