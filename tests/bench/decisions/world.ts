// A made-up system with known pass rates, before and after a change.
import { mean } from "../../../lib/stats/moments.ts";
import { root } from "../../../lib/stats/search.ts";
import { gaussian, times } from "../../support/simulation.ts";

/** More than the gate asks of any ordinary case. */
const SAMPLES = 20;

const shifted = (rate, logits) => rate / (rate + (1 - rate) * Math.exp(-logits));

/** Ways to give `cases` cases their true pass rates. In `reference`, 70% are solid, 10% hopeless and 20% flaky. */
export const PROFILES = {
  reference: (cases, random) =>
    times(cases, (i) => i < 0.7 * cases ? 0.995 : i < 0.8 * cases ? 0.005 : 0.3 + 0.6 * random()),
  deterministic: (cases) => times(cases, (i) => i < 0.9 * cases ? 1 : 0),
  "all 0.995": (cases) => times(cases, () => 0.995),
  "all 0.95": (cases) => times(cases, () => 0.95),
  "all 0.5": (cases) => times(cases, () => 0.5),
  "all 0.1": (cases) => times(cases, () => 0.1),
  uniform: (cases, random) => times(cases, () => random()),
  "half flaky": (cases, random) => times(cases, (i) => i % 2 ? 0.995 : 0.2 + 0.6 * random()),
};

/** Every case moved by the same amount on the logit scale, so that the mean falls by `drop`. */
export function slipped(rates, drop) {
  const lowered = (logits) => rates.map((rate) => shifted(rate, -logits));
  return lowered(root((logits) => mean(rates) - mean(lowered(logits)) - drop, 0, 10));
}

/**
 * Draws every answer in advance, so that any two designs, or two ways to run one, meet the same luck.
 * `luck(random)` is called once for each baseline run, and makes that run's `(rate, index) => passed`. The candidate's
 * samples get new luck for each sample number, or with `lasting` one for the whole gate.
 */
export function worldOf({ before, after = before, runs = 10, luck = independent, lasting = false, ...rest }, random) {
  const byCase = (rates, draws) => rates.map((rate, index) => draws.map((draw) => draw(rate, index)));
  const forGate = luck(random);
  return {
    before,
    after,
    runs,
    baseline: rest.baseline ?? byCase(before, times(runs, () => luck(random))),
    candidate: rest.candidate ?? byCase(after, times(SAMPLES, () => lasting ? forGate : luck(random))),
    cases: before.map((_, index) => ({
      id: caseId(index),
      tags: rest.tags?.(index) ?? [],
      ...(rest.group && { group: rest.group(index) }),
    })),
    broken: (rest.broken ?? []).map(caseId),
  };
}

const caseId = (index) => `c${1_000_000 + index}`;

const independent = (random) => (rate) => random() < rate;

/** A provider's bad hour: one shift on the logit scale for a whole run. */
export const sharedShift = (sd) => (random) => {
  const logits = sd * gaussian(random);
  return (rate) => random() < shifted(rate, logits);
};

/** The cases of a group share one draw in each run, so that they pass and fail together. */
export const movingTogether = (size) => (random) => {
  const draws = [];
  return (rate, index) => (draws[Math.floor(index / size)] ??= random()) < rate;
};
