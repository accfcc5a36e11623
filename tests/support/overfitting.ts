// Simulated changes to a suite of 100 visible and 50 held-out cases.
import { checkOverfitting, defineSuite, recordBaseline } from "../../lib/mod.ts";
import { shuffled } from "../../lib/stats/random.ts";
import { okCases } from "./project.ts";

/** Each gives a case's pass rate. */
export const CASE_RATES = {
  reference: (random, draw = random()) => draw < 0.7 ? 0.995 : draw < 0.8 ? 0.005 : 0.3 + 0.6 * random(),
  deterministic: (random) => random() < 0.7 ? 1 : 0,
  "half failing": (random) => random() < 0.5 ? 0.98 : 0.4 * random(),
};

/** Whether the check objects to fixing 15 of the visible cases that fail, or the same share of them on both sides. */
export async function accuses(profile, honest, random) {
  const cases = okCases(150, (index) => ({ holdout: index >= 100, index }));
  const before = cases.map(() => profile(random));
  const weak = cases.filter(({ index }) => before[index] < 0.95);
  const visible = weak.filter((testCase) => !testCase.holdout);
  const fixed = new Set(
    (honest ? weak.filter(() => random() < 15 / visible.length) : shuffled(visible, random).slice(0, 15)).map((
      { index },
    ) => index),
  );
  const suiteOf = (rate) =>
    defineSuite({ name: "s", cases, system: ({ index }) => random() < rate(index) ? "ok" : "no" });
  const baseline = await recordBaseline(suiteOf((index) => before[index]), { tier: "release" });
  return (await checkOverfitting(suiteOf((index) => fixed.has(index) ? 0.995 : before[index]), baseline)).overfitted;
}
