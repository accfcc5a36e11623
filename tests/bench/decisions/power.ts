// Checks the promise that comes with every `pass`: the smallest drop stated is flagged about four times in five.
import { mean } from "../../../lib/stats/moments.ts";
import { directly } from "./gates.ts";
import { PROFILES, worldOf } from "./world.ts";

export const promises = () =>
  ["reference", "deterministic", "all 0.95", "all 0.5", "uniform"].flatMap((profile) =>
    [[30, 10], [100, 1], [100, 3], [100, 10], [500, 10]].map(([cases, runs]) => ({
      name: `${profile}, ${cases} cases, ${runs} runs`,
      // Four in five, less two standard errors of 2,000 trials.
      targets: { flagged: { least: 0.78 } },
      make(random) {
        const before = PROFILES[profile](cases, random);
        const world = worldOf({ before, runs }, random);
        const drop = directly(world).suite.detectable_drop ?? 1;
        // The promise is made of one baseline, so the worse system meets that one.
        return {
          before,
          runs,
          baseline: world.baseline,
          after: before.map((rate) => rate * Math.max(0, 1 - drop / mean(before))),
        };
      },
    }))
  );
