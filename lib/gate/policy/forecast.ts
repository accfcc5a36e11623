import { blocksAtOnce } from "../../compare/analysis.ts";
import type { Evidence, Outcome, Settings } from "../../compare/evidence.ts";
import { previewPassRate, type ScopePreview } from "../../compare/preview.ts";
import { idsOf, meanOfFirst, passSeries, type Series, varianceOfFirst, varies } from "../../compare/series.ts";
import { sumOf } from "../../stats/moments.ts";
import { type Random, seededRandom, shuffled } from "../../stats/random.ts";
import { sortedById } from "../../util/lists.ts";
import { simulateGate } from "./simulate.ts";

/** False alarms and calls a case hardly depend on a suite's size, so a large one is simulated on a part. */
const SIMULATED_CASES = 200;
const TRIALS = 200;

/** What gating an unchanged system against a baseline would be like. */
export interface Forecast extends Omit<ScopePreview, "cases"> {
  flaky: string[];
  slices: (ScopePreview & { name: string })[];
  /** How often it would go red, critical cases included. Null for a baseline of one run, which shows no noise. */
  false_alarm_rate: number | null;
  expected_calls: number;
}

/** What gating an unchanged system against this baseline would be like. The same baseline gives the same figures. */
export function forecast(evidence: readonly Evidence[], settings: Settings): Forecast {
  const { suite: { pass_rate, floor, detectable_drop }, slices } = previewPassRate(evidence, settings);
  const paired = sortedById(evidence).filter(({ baseline }) => baseline.length > 0)
    .map((one) => ({ ...one, candidate: [], closed: undefined }));
  const checked = passSeries(paired, settings.fixed), passChance = predictor(checked);
  const { redShare, furtherCalls } = simulateUnchanged(paired, settings, passChance);
  // Critical cases are too few to leave to a part of the suite, and are worked out in full.
  let allPass = 1;
  for (const { info } of checked.filter((series) => blocksAtOnce(series, settings))) {
    for (let sample = 0; sample < info.first_samples; sample++) {
      allPass *= passChance([...info.baseline, ...Array<Outcome>(sample).fill({ passed: true })]);
    }
  }
  const showsNoise = paired.some(({ baseline }) => baseline.length > 1) && (pass_rate === null || floor !== null);
  return {
    pass_rate,
    floor,
    detectable_drop,
    flaky: idsOf(checked.filter(({ baseline }) => varies(baseline))),
    slices,
    false_alarm_rate: showsNoise ? 1 - (1 - redShare) * allPass : null,
    expected_calls: Math.round(sumOf(evidence, ({ first_samples }) => first_samples) + furtherCalls),
  };
}

/** The chance that a case's next sample passes, given all that it has. */
type Predictor = (outcomes: readonly Outcome[]) => number;

function simulateUnchanged(paired: readonly Evidence[], settings: Settings, passChance: Predictor) {
  if (paired.length === 0) return { redShare: 0, furtherCalls: 0 };
  const random = seededRandom(1), pool = shuffled(paired, random), size = Math.min(SIMULATED_CASES, pool.length);
  let red = 0, further = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    // Slices share the suite's alpha and add little to either figure, while hundreds of them would take minutes.
    const cases = Array.from(
      { length: size },
      (_, index) => ({ ...pool[(trial * size + index) % pool.length]!, tags: [] }),
    );
    const seen = cases.map((one) => [...one.baseline]);
    const { findings, calls } = simulateGate(cases, settings, (index) => nextOutcome(seen[index]!, passChance, random));
    if (findings.some(({ verdict, rule }) => verdict === "regression" && rule !== "critical")) red++;
    further += calls - sumOf(cases, ({ first_samples }) => first_samples);
  }
  return { redShare: red / TRIALS, furtherCalls: further / TRIALS * pool.length / size };
}

/** Draws a case's next sample and adds it to those `seen`. Its metrics are those of any earlier sample. */
function nextOutcome(seen: Outcome[], passChance: Predictor, random: Random): Outcome {
  const { passed, scores } = seen[Math.floor(random() * seen.length)]!;
  const outcome = { passed: passed === null ? null : random() < passChance(seen), scores };
  seen.push(outcome);
  return outcome;
}

/**
 * Three passes in three do not make the chance 1: each case is pulled towards the suite's rate as far as the suite's
 * flakiness warrants (a beta prior, fitted by its moments).
 */
function predictor(checked: readonly Series[]): Predictor {
  const rate = sumOf(checked, ({ baseline }) => meanOfFirst(baseline)) / checked.length;
  const within = sumOf(checked, ({ baseline }) => varianceOfFirst(baseline)) / checked.length;
  const weight = within / Math.max(1e-6, rate * (1 - rate) - within);
  return (outcomes) => (weight * rate + sumOf(outcomes, ({ passed }) => Number(passed))) / (weight + outcomes.length);
}
