// The chance of flagging a drop, by normal approximations because every `pass` needs it. It depends on the baseline
// alone, so that a preview and the gates that follow it state the same figure.
import { normalCdf, normalQuantile } from "../stats/distributions.ts";
import { sumOf } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { least } from "../stats/search.ts";
import { logChoose } from "../stats/special.ts";
import { LONG_BASELINE_RUNS, POWER } from "./design.ts";
import { caseChange } from "./estimate.ts";
import { certainNoise, depthOf, type Noise, shiftVariance } from "./noise.ts";
import { largestShift } from "./run_shift.ts";
import type { Scope } from "./scopes.ts";
import type { ScoreContext } from "./sequential.ts";
import { meanOfFirst, type Series, varianceOfFirst } from "./series.ts";

/** A drop is rounded up to the tenth of a point that reports show. */
const RESOLUTION = 1e-3;

/** The chance of a flag for a drop of this size. */
export type PowerCurve = (drop: number) => number;

/** How a gate would sample a scope, and which rules other than its test would flag a drop. */
export interface PowerOptions extends Pick<ScoreContext, "looks" | "noise"> {
  initialOf(series: Series): number;
  /** No samples beyond the initial ones. */
  fixed: boolean;
  /** The suite with so many times its cases. */
  factor?: number;
  /** The drop that asks for a review without proof. */
  reviewAt?: number;
  /** The initial samples of which any one failure is flagged. */
  criticalSamples?: number;
}

/** For a drop of pass rate that is spread evenly: every answer that would have passed is lost with the same chance. */
export function ratePower(scope: Scope, options: PowerOptions): { rate: number; power: PowerCurve } {
  const { reviewAt = Infinity, factor = 1, criticalSamples = 0, noise } = options;
  const rate = sumOf(scope.cases, ({ baseline }) => meanOfFirst(baseline)) / scope.cases.length;
  const shifts = shiftVariance(scope.cases, certainNoise(noise)), suspected = shiftVariance(scope.cases, noise);
  // One run shows no flakiness, so every case is taken to be as flaky as the pass rate allows.
  const looks = looksOf(
    scope,
    options,
    ({ baseline }) => noise.runs > 1 ? varianceOfFirst(baseline) : rate * (1 - rate),
  );

  /** The chance that the measured drop exceeds a threshold, when `lost` of the passing answers are lost. */
  const exceeds = ({ sampling, exposure }: LookSums, lost: number, threshold: number) =>
    normalCdf((rate * lost - threshold) / Math.sqrt(sampling + exposure * lost * (1 - lost) + shifts + 1e-12));
  /** The test takes its variance from both sides pooled, so that it rises with the drop. */
  const testError = ({ sampling, pooling }: LookSums, lost: number) =>
    Math.sqrt(sampling + pooling * lost * (1 - lost / 2));
  const flags = (look: LookSums, lost: number) => {
    const { z, sampling, step } = look, floor = depthOf({ sampling, shifts });
    // Failures come whole, so each threshold is corrected for continuity.
    const byTest = Math.max(z * testError(look, lost) + step / 2, largestShift({ sampling, shifts: suspected }, noise));
    const byRule = (Math.floor(Math.max(reviewAt, floor) / step + ROUNDING) + 0.5) * step;
    return exceeds(look, lost, Math.min(byTest, byRule));
  };
  const power = (drop: number) => {
    if (!(rate > 0)) return 0;
    const lost = Math.min(1, drop / rate), interim = looks.slice(0, -1);
    const goesOn = interim.map((look) => exceeds(look, lost, look.futilityZ * testError(look, lost)));
    const byCriticalCase = 1 - (1 - lost) ** (criticalSamples * factor);
    return Math.max(byCriticalCase, flags(looks[0]!, lost), allOf([...goesOn, flags(looks.at(-1)!, lost)], noise));
  };
  return { rate, power };
}

/**
 * The looks share samples, so the chance of passing all lies between that for independent events and for nested ones.
 * Those of a long baseline share few, and are taken as independent.
 */
function allOf(chances: readonly number[], { runs }: Noise): number {
  const independent = chances.reduce((product, chance) => product * chance);
  return runs < LONG_BASELINE_RUNS ? (independent + Math.min(...chances)) / 2 : independent;
}

/** The smallest drop of pass rate that is flagged four times in five, or null if not even a collapse is. */
export function detectableRateDrop(scope: Scope, options: PowerOptions): number | null {
  const { rate, power } = ratePower(scope, options);
  if (power(rate) < POWER) return null;
  return Math.min(
    rate,
    RESOLUTION * least((steps) => power(steps * RESOLUTION) >= POWER, 1, Math.ceil(rate / RESOLUTION))!,
  );
}

/** The same for a numeric score whose every case shifts alike. It must also exceed `allowance` to be flagged. */
export function detectableShift(scope: Scope, options: PowerOptions, allowance: number): number | null {
  const { cases } = scope, { noise, initialOf } = options;
  // One run shows no noise, so half the variance of the cases' changes stands in for it.
  const spread = varianceOfFirst(cases.map((series) => caseChange(series, 1))) / 2;
  const looks = looksOf(scope, options, ({ baseline }) => noise.runs > 1 ? varianceOfFirst(baseline) : spread);
  const { z, sampling, level, samples } = looks.at(-1)!, shifts = shiftVariance(scope.cases, certainNoise(noise));
  // Too few samples cannot reach the level in any order.
  const logOrders = sumOf(
    cases,
    (one) => logChoose(one.baseline.length + Math.max(initialOf(one), samples), one.baseline.length),
  );
  if (Math.exp(-logOrders) > level) return null;
  const beyond = (threshold: number, variance: number) =>
    threshold + normalQuantile(POWER) * Math.sqrt(variance + shifts);
  const byShift = largestShift({ sampling, shifts: shiftVariance(cases, noise) }, noise);
  return Math.max(
    beyond(Math.max(allowance, z * Math.sqrt(sampling), byShift), sampling),
    ...looks.slice(0, -1).map((look) => beyond(look.futilityZ * Math.sqrt(look.sampling), look.sampling)),
  );
}

/** What the power at one look depends on. Variances are those of the scope's mean. */
interface LookSums {
  samples: number;
  level: number;
  /** The critical values for proof, and for going on. */
  z: number;
  futilityZ: number;
  /** The variance of the change if nothing changed. */
  sampling: number;
  /** What lost answers add to its true variance, and to the test's pooled one, for each unit of their share. */
  exposure: number;
  pooling: number;
  /** What one failed sample takes off the mean. */
  step: number;
}

function looksOf(
  { cases, alpha, peers }: Scope,
  options: PowerOptions,
  varianceOf: (series: Series) => number,
): LookSums[] {
  const { looks, noise, initialOf, fixed, factor = 1 } = options;
  const scale = noise.designEffect / (factor * cases.length ** 2);
  const rows = cases.map((series) => {
    const { baseline } = series;
    return {
      rate: meanOfFirst(baseline),
      variance: varianceOf(series),
      before: baseline.length,
      initial: initialOf(series),
    };
  });
  return (fixed || noise.runs < 2 ? [{ ...looks[0]!, share: 1 }] : looks).map(({ samples: look, share, futility }) => {
    const sums = { sampling: 0, exposure: 0, pooling: 0, step: 0 };
    for (const { rate, variance, before, initial } of rows) {
      const samples = variance > 0 ? Math.max(initial, look) : initial;
      sums.sampling += scale * variance * (1 / samples + 1 / before);
      sums.exposure += scale * rate / samples;
      sums.pooling += scale * rate / before;
      sums.step += scale / samples;
    }
    const level = share * alpha;
    return {
      ...sums,
      samples: look,
      level,
      z: -normalQuantile(level),
      futilityZ: -normalQuantile(futility.loss / peers),
    };
  });
}
