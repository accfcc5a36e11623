import { rankedScore, type RankingOptions, type VariantComparison } from "../compare/variants/compare_runs.ts";
import { inRaceOrder } from "../compare/variants/order.ts";
import { designOf, race } from "../compare/variants/race.ts";
import { type RankedScore, rankingOf } from "../compare/variants/table.ts";
import type { Case } from "../core/case.ts";
import { JUDGE_SCORE, PASS_RATE } from "../core/score.ts";
import { BudgetMeter, withLimits } from "../sampling/budget.ts";
import { Limiters } from "../sampling/limiter.ts";
import type { RunOptions } from "../sampling/options.ts";
import { runAll } from "../sampling/pool.ts";
import { totalSpent } from "../sampling/spending.ts";
import { userSpendingOf } from "../sampling/user_sampler.ts";
import { judgeSamples } from "../scorers/judge/judge_samples.ts";
import { Panel } from "../scorers/judge/panel.ts";
import { judgeTrust } from "../scorers/judge/trust.ts";
import { sumOf } from "../stats/moments.ts";
import { withStore } from "../store/store.ts";
import type { Budget } from "../suite/schema.ts";
import { scoreDefinitions } from "../suite/scores.ts";
import { buildSuite, checksOf, isCritical, type Suite } from "../suite/suite.ts";
import { casesOf, tierOf } from "../suite/tiers.ts";
import { variantDefinitions } from "../suite/variants.ts";
import { InputError, requireCounts, withContext } from "../util/errors.ts";
import { Runner } from "./runner.ts";
import { saveComparison } from "./stored_comparison.ts";
import { VariantRunner } from "./variant_runner.ts";

export interface CompareOptions extends RunOptions, RankingOptions {
  /** Asks every variant every case. */
  full?: boolean;
  /** Samples of each case. Default: 1. Two or more measure consistency. */
  samples?: number;
  /** For all the variants and the judge together. Default: the suite's. */
  budget?: Budget;
}

/**
 * Races a suite's variants on its cases, and says which is best as far as that is proven. A variant that is proven
 * beaten gets no more calls. Held-out cases stay out.
 */
export function compareVariants(suite: Suite, options: CompareOptions = {}): Promise<VariantComparison> {
  const { margin = 0, full, samples = 1 } = options;
  requireCounts({ samples, concurrency: options.concurrency });
  const suites = variantSuites(suite);
  const { cases, clusters } = inRaceOrder(casesOf(suite, { ...tierOf(suite), holdout: false }));
  const score = rankedScore(scoresOf([...suites.values()][0]!), options.score, margin);
  const design = designOf(clusters, { variants: suites.size, alpha: suite.policy.alpha, full });

  return withStore(options.store, async (store) => {
    const meter = new BudgetMeter(withLimits(suite.budget, options.budget)), inTurn = meter.hasLimit;
    const shared = { ...options, store, meter, limiters: new Limiters() };
    const panel = suite.judge && new Panel(suite, shared);
    if (panel && score.name === "judge") requireTrusted(panel);
    const variants: VariantRunner[] = [];
    await using _closing = {
      [Symbol.asyncDispose]: async () =>
        void await Promise.all(variants.map((one) => one.runner[Symbol.asyncDispose]())),
    };
    for (const [name, own] of suites) {
      const runner = await Runner.open(own, shared);
      variants.push(new VariantRunner(name, runner, { score, samples }));
    }

    const looks = race(variants, design, margin);
    for (let look = looks.next(); !look.done; look = looks.next(variants.some((one) => one.outOfBudget))) {
      await advance(look.value.entrants, cases.slice(0, look.value.cases), { panel, inTurn });
    }
    if (panel && score.name === "judge") requireTrusted(panel);
    const critical = cases.filter((testCase) => isCritical(suite, testCase));
    const choices = variants.filter((one) => !one.beaten || one.margin === "within");
    await runAll(choices.map((one) => () => one.checkCritical(critical)), { inTurn });
    const raced = await Promise.all(variants.map((one) => one.withRun()));

    const samplers = variants.map(({ runner }) => runner.sampler);
    const spenders = [
      ...samplers,
      panel?.spending,
      userSpendingOf(samplers),
      ...variants.flatMap(({ runner }) => runner.embeddings.samplers),
    ].filter((spender) => spender !== undefined);
    const comparison = {
      suite: suite.name,
      ...rankingOf(raced, { design, score, margin }),
      calls: sumOf(samplers, ({ counts }) => counts.calls),
      cached: sumOf(samplers, ({ counts }) => counts.cached),
      replayed: sumOf(samplers, ({ counts }) => counts.replayed),
      spent_usd: totalSpent(spenders),
      full_table: suites.size * cases.length * samples,
      out_of_budget: variants.some((one) => one.outOfBudget),
      errors: Object.fromEntries(variants.flatMap(({ name, error }) => error ? [[name, error]] : [])),
    };
    const calls = new Map(variants.map(({ name, runner }) => [name, runner.sampler.counts.calls]));
    return store ? saveComparison(store, comparison, calls) : comparison;
  });
}

function variantSuites({ definition, folder, file }: Suite): Map<string, Suite> {
  const definitions = variantDefinitions(definition, () => ({ file }));
  if (definitions.size < 2) {
    throw new InputError("there is nothing to compare: add variants, or a line such as matrix: { model: [a, b] }", {
      file,
    });
  }
  return new Map([...definitions].map(([name, own]) => {
    try {
      return [name, buildSuite(own, folder, () => ({ file }))];
    } catch (error) {
      throw withContext(error, `variant "${name}": `);
    }
  }));
}

/** What a suite can be ranked by, the default first. */
function scoresOf(suite: Suite): RankedScore[] {
  const hasChecks = suite.cases.some((testCase) => checksOf(suite, testCase).length > 0);
  return [
    ...hasChecks ? [PASS_RATE] : [],
    ...scoreDefinitions(suite),
    ...suite.judge ? [JUDGE_SCORE] : [],
  ];
}

function requireTrusted(panel: Panel): void {
  const { trusted, reason } = judgeTrust(panel, panel.answered_by.map((names) => [...names]));
  if (trusted) return;
  throw new InputError(
    `the judge cannot rank the variants, since ${reason}: see \`errorbar calibrate SUITE\``,
    panel.suite,
  );
}

/** Draws and scores the cases that are new to the variants. All are judged at once, so equal outputs score the same. */
async function advance(
  variants: readonly VariantRunner[],
  cases: readonly Case[],
  { panel, inTurn }: { panel?: Panel; inTurn: boolean },
): Promise<void> {
  const drawn = await runAll(variants.map((one) => () => one.draw(cases)), { inTurn });
  const judged = panel && (await judgeSamples(panel, drawn.flat())).samples.values();
  for (const [index, one] of variants.entries()) {
    one.add(drawn[index]!.map(({ testCase, samples }) => ({ testCase, samples: judged?.next().value ?? samples })));
  }
}
