// Checks the promise that comes with every `pass`: the smallest drop stated is flagged about four times in five.
import { mean } from "../../../lib/stats/moments.ts";
import { directly } from "./gates.ts";
import { PROFILES, worldOf } from "./world.ts";

export const promises = () =>
  ["reference", "deterministic", "all 0.95", "all 0.5", "uniform"].flatMap((profile) =>
    [[30, 10], [100, 1], [100, 3], [100, 10], [500, 10]].map(([cases, runs]) => ({
      name: `${profile}, ${cases} cases, ${runs} runs`,
      // The figure comes from a formula, fed with rates that are themselves estimates.
      targets: { flagged: { least: 0.75 } },
      make(random) {
        const before = PROFILES[profile](cases, random);
        const drop = directly(worldOf({ before, runs }, random)).suite.detectable_drop ?? 1;
        return { before, runs, after: before.map((rate) => rate * Math.max(0, 1 - drop / mean(before))) };
      },
    }))
  );
