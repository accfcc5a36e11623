// Cells whose pass rates are those of real models on CRUXEval, ten samples a case, on random subsets of its cases.
import { mean } from "../../../lib/stats/moments.ts";
import { cruxeval } from "../../support/simulation.ts";
import { subset } from "./changes.ts";

const SIZES = [30, 100, 800];

const perSystem = (cell) =>
  [...cruxeval()].flatMap(([system, rates]) =>
    SIZES.map((size) => ({ name: `${system}, ${size}`, ...cell(rates, size) }))
  );

export const unchanged = () =>
  perSystem((rates, size) => ({
    targets: {
      red: { most: 0.05 },
      ...(mean(rates.map((rate) => Number(rate > 0 && rate < 1))) < 0.5 && { calls: { most: 2 } }),
    },
    make: (random) => ({ before: subset(rates.length, size, random).map((index) => rates[index]) }),
  }));

export const twoBroken = () =>
  perSystem((rates, size) => ({
    targets: { flagged: { least: 0.95 } },
    make(random) {
      for (;;) {
        const before = subset(rates.length, size, random).map((index) => rates[index]);
        const broken = [...before.keys()].filter((index) => before[index] === 1).slice(0, 2);
        if (broken.length === 2) {
          return {
            before,
            after: before.map((rate, i) => broken.includes(i) ? 0 : rate),
            broken,
          };
        }
      }
    },
  }));

const PAIRS = [
  ["gpt-4-0613_temp0.2", "gpt-3.5-turbo-0613_temp0.2"],
  ["gpt-4-0613+cot_temp0.8", "gpt-4-0613_temp0.8"],
  ["codellama-34b_temp0.2", "codellama-13b_temp0.2"],
  ["gpt-3.5-turbo-0613_temp0.2", "gpt-3.5-turbo-0613_temp0.8"],
  ["gpt-4-0613_temp0.2", "gpt-4-0613_temp0.8"],
  ["codellama-13b_temp0.2", "codellama-python-13b_temp0.2"],
];

export function pairs() {
  const all = cruxeval();
  return PAIRS.flatMap(([from, to]) => {
    const before = all.get(from), after = all.get(to), change = 100 * (mean(after) - mean(before));
    return SIZES.map((size) => ({
      name: `${from} to ${to} (${change.toFixed(1)} points), ${size}`,
      targets: {},
      make(random) {
        const chosen = subset(before.length, size, random);
        return { before: chosen.map((index) => before[index]), after: chosen.map((index) => after[index]) };
      },
    }));
  });
}
