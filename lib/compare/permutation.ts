// The stratified permutation test, with each case as a stratum. On passes and failures it is the exact
// Cochran-Mantel-Haenszel test, and with one sample a side the exact McNemar test.
import { type ScoreDefinition, signOf } from "../core/score.ts";
import { sum, sumOf } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { logChoose } from "../stats/special.ts";
import { subsetSums } from "../stats/subset_sums.ts";
import { type Discrete, sumTail } from "../stats/sum_tail.ts";
import { isBinary, type Series } from "./series.ts";

/** Values are rounded to this many steps of their range. The rounding ignores sides, so the test stays exact. */
const STEPS = 16;

/**
 * A case's loss is raised to this power. That breaks ties in favour of one case that fell far over several that fell
 * a little, which matters where few cases leave the plain count with few values to take.
 */
const EXPONENT = 1.25;

/** One case's part in a test statistic, and the distribution of that part if nothing changed. */
export interface Term {
  observed: number;
  distribution: Distribution;
}

export interface Distribution extends Discrete {
  mean: number;
  variance: number;
}

/** The terms of one mixed case, on its first `samples` candidate values. Higher is worse in each. */
export interface CaseTerms {
  /** The candidate's total. For a check, the number of its failures. */
  total: Term;
  /** The same less its mean, in a unit that all cases share. */
  excess: Term;
  /** The loss in the case's mean, which weighs every case the same. */
  loss: Term;
  /** The candidate's total where the baseline's is 0: the failures of a case that had always passed. */
  newFailures: Term;
}

export type TermsOf = (series: Series, samples: number) => CaseTerms;

/** Works out the terms of these cases on demand. Cases with the same values share their distributions. */
export function termsFor(cases: readonly Series[], better: ScoreDefinition["better"] = "higher"): TermsOf {
  const sign = -signOf(better);
  const mixed = cases.filter((series) => series.mixed);
  const typicalRange = Math.sqrt(sumOf(mixed, (series) => rangeOf(series) ** 2) / mixed.length);
  const known = new Map<string | number, ReturnType<typeof permuted>>();
  return (series, samples) => {
    const { baseline, candidate, initial } = series, read = candidate.slice(0, samples);
    const terms = known.getOrInsertComputed(
      pooledKey(baseline, read, initial),
      () => permuted(baseline.concat(read), { initial, samples, sign, typicalRange }),
    );
    return terms(read);
  };
}

function rangeOf({ baseline, candidate, initial }: Series): number {
  let least = Infinity, most = -Infinity;
  for (let index = 0; index < baseline.length + initial; index++) {
    const value = index < initial ? candidate[index]! : baseline[index - initial]!;
    least = Math.min(least, value), most = Math.max(most, value);
  }
  return most - least;
}

/** Equal for cases with the same null distribution. Counting passes is much quicker than sorting and printing them. */
function pooledKey(baseline: readonly number[], read: readonly number[], initial: number): string | number {
  const radix = 1000;
  return baseline.length + read.length < radix && isBinary(baseline) && isBinary(read)
    ? (((sum(baseline) + sum(read)) * radix + baseline.length) * radix + read.length) * radix + initial
    : `${initial} ${read.length} ${Float64Array.from(baseline.concat(read)).sort()}`;
}

/** The null distributions for one case's pooled values. Gives the terms for the observed split. */
function permuted(
  bothSides: readonly number[],
  { initial, samples, sign, typicalRange }: Record<"initial" | "samples" | "sign" | "typicalRange", number>,
): (candidate: readonly number[]) => CaseTerms {
  const pooled = bothSides.map((value) => sign * value).sort((a, b) => a - b);
  const least = pooled[0]!, range = pooled.at(-1)! - least, before = pooled.length - samples;
  const step = new Set(pooled).size === 2 ? range : range / STEPS;
  const rounded = (value: number) => Math.round((value - least) / step);
  const all = sumOf(pooled, rounded), { values, chances } = subsetSums(pooled.map(rounded), samples);

  // The case was sampled again only because it was mixed, so the orders in which it is not are left out.
  const weights = [...chances], screened = before + initial;
  for (const [value, { length }] of Map.groupBy(pooled, (value) => value)) {
    if (length < screened) continue;
    const unmixed = Math.exp(logChoose(length, screened) - logChoose(pooled.length, screened));
    const index = values.indexOf(all - before * rounded(value));
    weights[index] = Math.max(0, weights[index]! - unmixed);
  }

  const termOf = (statistic: (total: number) => number) => {
    const distribution = distributionOf(values.map(statistic), weights);
    return (total: number): Term => ({ observed: statistic(total), distribution });
  };
  const expected = distributionOf(values, weights).mean;
  const total = termOf((total) => total), newFailures = termOf((total) => total === all ? total : 0);
  const excess = termOf((total) => (total - expected) * step / typicalRange);
  const loss = termOf((total) => {
    const loss = (total - expected) * step * (1 / samples + 1 / before) / typicalRange;
    return Math.sign(loss) * Math.round(STEPS * Math.abs(loss) ** EXPONENT);
  });
  const byTotal: CaseTerms[] = [];
  return (candidate) => {
    const observed = sumOf(candidate, (value) => rounded(sign * value));
    return byTotal[observed] ??= {
      total: total(observed),
      excess: excess(observed),
      loss: loss(observed),
      newFailures: newFailures(observed),
    };
  };
}

/** From values in rising order, of which neighbours may be equal, and their weights. */
function distributionOf(outcomes: readonly number[], weights: readonly number[]): Distribution {
  const values: number[] = [], chances: number[] = [], whole = sum(weights);
  let mean = 0, squares = 0;
  outcomes.forEach((value, index) => {
    const chance = weights[index]! / whole;
    if (value === values.at(-1)) chances[chances.length - 1]! += chance;
    else values.push(value), chances.push(chance);
    mean += chance * value;
    squares += chance * value ** 2;
  });
  return { values, chances, mean, variance: Math.max(0, squares - mean ** 2) };
}

/** The sum of some terms beside its null distribution. */
export interface Test {
  /** Standard deviations above chance. Rough, and used only to choose whether to sample on. */
  z: number;
  /** The exact chance of a sum this high, and of one this low. */
  pHigh(): number;
  pLow(): number;
}

export function testOf(terms: readonly Term[]): Test {
  const counts = new Map<Distribution, number>();
  for (const { distribution } of terms) counts.set(distribution, (counts.get(distribution) ?? 0) + 1);
  const observed = sumOf(terms, (term) => term.observed);
  const variance = sumOf(terms, ({ distribution }) => distribution.variance);
  const mirrored = ({ values, chances }: Discrete): Discrete => ({
    values: values.map((value) => -value).reverse(),
    chances: chances.toReversed(),
  });
  return {
    z: variance > ROUNDING ? sumOf(terms, excessOf) / Math.sqrt(variance) : 0,
    pHigh: () => sumTail(counts, observed),
    pLow: () => sumTail(new Map([...counts].map(([one, count]) => [mirrored(one), count])), -observed),
  };
}

/** How far a term is above what chance gives on average. */
export const excessOf = ({ observed, distribution }: Term): number => observed - distribution.mean;
