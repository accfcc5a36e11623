import assert from "node:assert/strict";
import { charts, compareRuns } from "../../lib/mod.ts";
import { textsOf } from "../support/markup.ts";
import { comparisonOf } from "./variants_scene.ts";

const percent = (rate) => `${(rate * 100).toFixed(1)}%`;

Deno.test("a comparison's charts show its own figures", async () => {
  const comparison = await comparisonOf({ variants: 4, cases: 200 }), { best, variants } = comparison;
  const [ranking, frontier, slices, race] = await charts.variantCharts(comparison);
  assert.deepEqual([best, ranking.title], ["v0", "v0 is best on pass rate"]);
  for (const { pass_rate, cases } of variants) {
    assert.ok(textsOf(ranking).includes(`${percent(pass_rate.mean)} on ${cases} cases`));
  }
  const efficient = variants.filter((row) =>
    !variants.some((other) => other.cost_usd < row.cost_usd && other.pass_rate.mean >= row.pass_rate.mean)
  );
  assert.equal(
    frontier.title,
    `On the frontier of pass rate and cost: ${efficient.map(({ name }) => name).join(", ")}`,
  );
  const refunds = variants[0].run.cases.filter(({ tags }) => tags.includes("refunds"));
  const passes = refunds.filter(({ samples }) => samples[0].passed).length;
  assert.ok(textsOf(slices).includes(`${percent(passes / refunds.length)} (${refunds.length})`));
  const early = variants.filter(({ cases }) => cases < variants[0].cases).length;
  assert.equal(race.title, `${early} of 4 variants left the race early`);
  for (const chart of [ranking, frontier, slices, race]) assert.doesNotMatch(chart.svg, /NaN|undefined/);

  const byStored = compareRuns(variants.map(({ run }) => run), { score: "steps" });
  assert.ok((await charts.race(byStored)).empty);
  assert.match((await charts.ranking(byStored)).svg, /Lower is better/);
});

Deno.test("variants with no price are drawn against their tokens", async () => {
  const comparison = await comparisonOf({ variants: 2, cases: 20 });
  const withTokens = (tokens) => ({
    ...comparison,
    variants: comparison.variants.map((row, index) => {
      const cases = [{ samples: [{ input_tokens: tokens[index], output_tokens: 5 }] }];
      return { ...row, cost_usd: null, pass_rate: { mean: 0.9 - index / 2, interval: null }, run: { cases } };
    }),
  });
  assert.equal((await charts.frontier(withTokens([90, 10]))).title, "On the frontier of pass rate and tokens: v0, v1");
  assert.equal((await charts.frontier(withTokens([10, 90]))).title, "On the frontier of pass rate and tokens: v0");
  assert.ok((await charts.frontier(withTokens([]))).empty);
});
