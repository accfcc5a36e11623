import { initialSamples, type Run, type RunCase } from "../../core/run.ts";
import { scoreValue } from "../../core/sample.ts";
import { InputError, unknownName } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { meanCost } from "../mean.ts";
import { inRaceOrder } from "./order.ts";
import { designOf, race } from "./race.ts";
import { type RacedVariant, raceValue, type RankedScore, type Ranking, rankingOf } from "./table.ts";

export interface RankingOptions {
  /** The score to rank by. Default: the pass rate, else the first metric, else the judge. */
  score?: string;
  /** A loss that is accepted for a lower cost, in the score's units: 0.02 is two points of a pass rate. */
  margin?: number;
}

/** A ranking, and what it took. */
export interface VariantComparison extends Ranking {
  suite: string;
  /** Answers that a system was called for, that came from the cache, and that came from a recording. */
  calls: number;
  cached: number;
  replayed: number;
  /** What the calls cost, with the judge's, the simulated user's and those for embeddings. Null if unknown. */
  spent_usd: number | null;
  /** The answers that the whole table takes. */
  full_table: number;
  out_of_budget: boolean;
  /** The first error of each variant that had one. */
  errors: Record<string, string>;
}

/** Ranks runs that are there already, on the cases that they share. It calls nothing. */
export function compareRuns(
  runs: readonly Run[],
  { score: name, margin = 0, alpha = 0.05 }: RankingOptions & { alpha?: number } = {},
): VariantComparison {
  if (runs.length < 2) throw new InputError("Cannot compare runs: give two or more");
  const score = rankedScore(scoresIn(runs), name, margin);
  // A case whose input was edited is another case.
  const keyOf = ({ id, input, context }: RunCase) => `${id} ${digest([input, context])}`;
  const byKey = runs.map(({ cases }) => new Map(cases.map((entry) => [keyOf(entry), entry])));
  const shared = [...byKey[0]!].filter(([key]) => byKey.every((cases) => cases.has(key)));
  if (shared.length === 0) throw new InputError("Cannot compare runs: they have no case in common");
  const { cases: order, clusters } = inRaceOrder(shared.map(([key, { id, group }]) => ({ key, id, group })));

  const names = namesOf(runs);
  const variants = runs.map((run, index): RacedVariant => {
    const cases = order.map(({ key }) => byKey[index]!.get(key)!);
    const values = cases.map((entry) => raceValue(entry, score));
    return { name: names[index]!, run, cases, values, cost: meanCost(cases.map(initialSamples)), missing: 0 };
  });
  const scored = [...order.keys()].filter((index) => variants.some(({ values }) => values[index] !== undefined));
  for (const variant of variants) {
    variant.missing = scored.filter((index) => variant.values[index] === undefined).length;
  }

  const design = designOf(clusters, { variants: runs.length, alpha, full: true });
  Array.from(race(variants, design, margin));
  const nothingSpent = { calls: 0, cached: 0, replayed: 0, spent_usd: 0, out_of_budget: false, errors: {} };
  const suite = [...new Set(runs.map((run) => run.suite))].join(", ");
  return { suite, ...rankingOf(variants, { design, score, margin }), ...nothingSpent, full_table: 0 };
}

/** The score that is named, else the first of those available. */
export function rankedScore(available: readonly RankedScore[], name: string | undefined, margin: number): RankedScore {
  const score = name === undefined ? available[0] : available.find((one) => one.name === name);
  if (!score) {
    const names = available.map((one) => one.name);
    throw new InputError(
      name ? unknownName("score", name, names) : "Cannot compare: no check, score or trusted judge grades the answers",
    );
  }
  if (!(margin >= 0) || (score.name === "pass_rate" && margin >= 1)) {
    throw new InputError(`margin is a loss in the score's own units, such as 0.02 for two points, not ${margin}`);
  }
  return { name: score.name, better: score.better };
}

/** What a run or a gate may say beside its samples. */
interface Described extends Run {
  scores?: Record<string, object & { better?: RankedScore["better"] }>;
  judge?: { advisory: string | null };
}

/** The scores that every run has. A judge's is among them only if it was trusted in each. */
function scoresIn(runs: readonly Described[]): RankedScore[] {
  const samples = runs.map(({ cases }) => cases.flatMap((entry) => entry.samples));
  const metrics = samples[0]!.flatMap(({ scores = [] }) =>
    scores.flatMap(({ kind, name }) => kind === "metric" ? name : [])
  );
  const judged = runs.every(({ judge }) => judge?.advisory === null) ? ["judge"] : [];
  const betterIn = (name: string) => ({ definitions, scores }: Described) =>
    (definitions?.find((one) => one.name === name) ?? scores?.[name])?.better;
  return [...new Set(["pass_rate", ...metrics, ...judged])]
    .filter((name) => samples.every((own) => own.some((sample) => scoreValue(sample, name) !== undefined)))
    .map((name) => ({ name, better: runs.map(betterIn(name)).find(Boolean) ?? "higher" }));
}

/** The first way of naming them that tells all the runs apart. */
function namesOf(runs: readonly Run[]): string[] {
  const namings: ((run: Run, index: number) => string | undefined)[] = [
    ({ variant }) => variant,
    ({ system }) => system,
    ({ suite }) => suite,
    ({ run_id }) => run_id ? `run ${run_id}` : undefined,
    ({ variant, system }, index) => `${variant ?? system} (${index + 1})`,
  ];
  return namings.map((nameOf) => runs.flatMap((run, index) => nameOf(run, index) ?? []))
    .find((names) => new Set(names).size === runs.length)!;
}
