import assert from "node:assert/strict";
import * as fc from "fast-check";
import { kendallTau, pearson, spearman } from "../../../lib/stats/agreement/correlation.ts";
import { cohensKappa, quadraticKappa } from "../../../lib/stats/agreement/kappa.ts";
import { fitLine, slopeWithin } from "../../../lib/stats/agreement/regression.ts";
import { krippendorffAlpha } from "../../../lib/stats/agreement/reliability.ts";
import { near } from "../../support/close.ts";
import { clusteredProportion, proportion, weightedSum } from "../../../lib/stats/estimate.ts";

const pairsOf = (table) => table.flatMap((row, a) => row.flatMap((count, b) => Array(count).fill([a, b])));
const ratings = [[1, 2], [2, 1], [2, 3], [3, 3], [4, 5], [4, 4], [5, 4], [5, 5], [3, 2], [1, 2]];
const anyRatings = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 5 })), {
  maxLength: 40,
});

Deno.test("kappa and its interval match statsmodels' cohens_kappa", () => {
  near(cohensKappa(pairsOf([[40, 9], [6, 45]])), { value: 0.6995192, interval: [0.5595903, 0.8394481] });
  near(cohensKappa(pairsOf([[10, 4, 1], [2, 12, 3], [0, 5, 9]])), {
    value: 0.5060845,
    interval: [0.2996702, 0.7124987],
  });
});

Deno.test("kappa is unknown where chance explains everything, and never certain", () => {
  assert.equal(cohensKappa(pairsOf([[5]])), null);
  assert.equal(cohensKappa([]), null);
  const perfect = cohensKappa(pairsOf([[5, 0], [0, 5]]));
  assert.ok(perfect.value === 1 && perfect.interval[0] < 0.5);
});

Deno.test("correlations match SciPy, and weighted kappa scikit-learn", () => {
  near([pearson(ratings), spearman(ratings).value, kendallTau(ratings)], [0.8158924, 0.8176262, 0.6835991]);
  near(quadraticKappa(ratings), 0.8108108);
});

Deno.test("Kendall's tau equals its definition over all pairs", () => {
  fc.assert(
    fc.property(anyRatings, (pairs) => {
      const over = (term) =>
        pairs.flatMap((a) => pairs.map((b) => term(Math.sign(a[0] - b[0]), Math.sign(a[1] - b[1]))));
      const total = (term) => over(term).reduce((a, b) => a + b, 0);
      const literal = total((x, y) => x * y) / Math.sqrt(total((x) => x * x) * total((_, y) => y * y));
      if (Number.isNaN(literal)) assert.equal(kendallTau(pairs), null);
      else near(kendallTau(pairs), literal);
    }),
    { seed: 1 },
  );
});

Deno.test("alpha matches the krippendorff package, with ratings missing", () => {
  const items = [[1, 1], [2, 2, 3], [3, 3, 3], [3, 4, 3], [2, 2], [1, 2, 3], [4, 4, 5], [1, 1, 1], [5]];
  const levels = ["nominal", "ordinal", "interval"];
  near(levels.map((level) => krippendorffAlpha(items, level)), [0.4807692, 0.8106472, 0.8055556]);
  assert.equal(krippendorffAlpha([[1, 1], [1, 1]], "nominal"), null);
});

Deno.test("a line and its intervals match statsmodels' OLS with HC3", () => {
  near(fitLine(ratings.map(([x, y]) => ({ x, y }))), {
    slope: { value: 0.75, interval: [0.3534947, 1.1465053] },
    intercept: { value: 0.85, interval: [-0.5352515, 2.2352515] },
  });
  assert.equal(fitLine(ratings.map(([, y]) => ({ x: 1, y }))), null);
});

Deno.test("a slope within groups ignores what sets the groups apart", () => {
  const group = (from, y) => [0, 1, 2].map((step) => ({ x: from + step, y }));
  near(slopeWithin([group(0, 0), group(10, 1)]).value, 0);
});

Deno.test("a difference of shares matches Newcombe's interval in statsmodels", () => {
  near(weightedSum([[1, proportion(56, 70)], [-1, proportion(48, 80)]]).interval, [0.0524315, 0.3338727]);
});

Deno.test("copies of one trial are worth one trial", () => {
  const trials = Array.from({ length: 20 }, (_, index) => index < 15);
  for (const copies of [1, 10]) {
    near(clusteredProportion(trials.map((trial) => Array(copies).fill(trial))), proportion(15, 20));
  }
});
