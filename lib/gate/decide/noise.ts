import { normalQuantile, tQuantile } from "../../stats/distributions.ts";
import { sampleVariance, sumOf } from "../../stats/moments.ts";
import { betaCdf } from "../../stats/special.ts";
import { baselineRate, failures, firstRate, type Tally, wasFlaky } from "./tally.ts";

/** How the baseline's pass rate moves from run to run. */
export interface RunNoise {
  runs: number;
  /** The variance of a run's pass rate beyond what independent cases explain; 0 unless the runs show it. */
  excess: number;
  /** The mean variance of one sample. A shift of the whole run moves the pass rate in proportion to it. */
  flakiness: number;
}

/** The floor is a one-sided 95% band, whatever alpha is. */
const FLOOR = 0.95;
const FLOOR_Z = normalQuantile(FLOOR);

/** A slice is often too small to show the excess by itself, so it is given at least its part of the suite's. */
export function runNoise(cases: readonly Tally[], suite?: RunNoise): RunNoise {
  const runs = cases.reduce((most, tally) => Math.max(most, runsOf(tally)), 0);
  const flakiness = sumOf(cases, sampleNoise) / Math.max(1, cases.length);
  const inherited = suite?.excess ? suite.excess * (flakiness / suite.flakiness) ** 2 : 0;
  const flaky = cases.filter((tally) => wasFlaky(tally) && runsOf(tally) === runs);
  const own = runs > 1 && flaky.length > 1 ? excessInCases(flaky, runs) / cases.length ** 2 : 0;
  return { runs, excess: Math.max(own, inherited), flakiness };
}

const runsOf = ({ before, evidence }: Tally): number => Math.floor(before / evidence.baseline_per_run);

/** An analysis of variance of cases by runs: do the runs' totals differ more than the cases' own flicker allows? */
function excessInCases(flaky: readonly Tally[], runs: number): number {
  const totals = new Array<number>(runs).fill(0);
  let independent = 0;
  for (const { evidence: { baseline, baseline_per_run: perRun } } of flaky) {
    let total = 0, squares = 0;
    for (let run = 0; run < runs; run++) {
      const rate = failures(baseline.slice(run * perRun, (run + 1) * perRun)) / perRun;
      totals[run]! += rate;
      total += rate;
      squares += rate * rate;
    }
    independent += (squares - total * total / runs) / (runs - 1);
  }
  const observed = sampleVariance(totals);
  if (observed <= independent) return 0;
  const p = betaCdf(1 - observed / (independent * flaky.length), (runs - 1) * (flaky.length - 1) / 2, (runs - 1) / 2);
  // Few runs hide an excess easily, so they need less proof of it.
  return p < Math.min(0.25, 0.75 / runs) ? (observed - independent) * flaky.length / (flaky.length - 1) : 0;
}

/**
 * The variance of one sample of a case, without bias. A lone baseline sample cannot show it; there the cases that went
 * up stand in, since noise moves as many up as down and a drop moves none up.
 */
export function sampleNoise(tally: Tally): number {
  const rate = baselineRate(tally);
  if (tally.before > 1) return rate * (1 - rate) * tally.before / (tally.before - 1);
  return rate === 0 && tally.first > 0 ? firstRate(tally) : 0;
}

/** The variance that sampling alone gives the change in pass rate. */
export function samplingVariance(cases: readonly Tally[], samplesOf: (tally: Tally) => number): number {
  return sumOf(cases, (tally) => sampleNoise(tally) * (1 / samplesOf(tally) + 1 / tally.before)) / cases.length ** 2;
}

/** The variance that shifts of whole runs give the change. All the candidate's samples may share one shift. */
export const shiftVariance = ({ excess, runs }: RunNoise): number => excess > 0 ? excess * (1 + 1 / runs) : 0;

/** How far below the baseline an unchanged system stays 95% of the time, with so many samples of each case. */
export function floorDepth(cases: readonly Tally[], noise: RunNoise, samplesOf: (tally: Tally) => number): number {
  const halfStep = sumOf(cases, (tally) => 0.5 / samplesOf(tally)) / cases.length ** 2;
  return depthOf(samplingVariance(cases, samplesOf), noise, halfStep);
}

/** The same from the sampling variance. Failures come whole, so the band is widened by half of one. */
export function depthOf(sampling: number, noise: RunNoise, halfStep: number): number {
  // The excess is estimated from a few runs, hence Student's t for that part.
  const shifts = noise.excess > 0 ? tQuantile(FLOOR, noise.runs - 1) ** 2 * shiftVariance(noise) : 0;
  return Math.sqrt(FLOOR_Z ** 2 * sampling + shifts) + Math.min(halfStep, Math.sqrt(sampling));
}
