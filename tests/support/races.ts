// Races between variants whose pass rate on each case is known, for tests and benchmarks.
import { contendersOf, designOf, leaderOf, race } from "../../lib/compare/variants/race.ts";
import { mean } from "../../lib/stats/moments.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";

/** Some random systems on a random suite of their cases. */
export function drawSuite(systems, { variants, cases }, random) {
  const chosen = shuffled([...systems[0].keys()], random).slice(0, cases);
  return shuffled(systems, random).slice(0, variants).map((rates) => chosen.map((index) => rates[index]));
}

/** Runs `trials` races on the pass rates that `ratesOf(random)` gives, and averages each outcome. */
export function simulateRaces(ratesOf, { trials, margin = 0, full = false }) {
  const random = seededRandom(7);
  let design;
  const outcomes = Array.from({ length: trials }, () => {
    const rates = ratesOf(random), cases = rates[0].length;
    design ??= designOf([...rates[0].keys()], { variants: rates.length, alpha: 0.05, full });
    const entrants = rates.map((own) => {
      const table = own.map((rate) => Number(random() < rate));
      // The worse a variant is, the cheaper, which keeps the most of them in a race with a margin.
      return { values: [], cost: mean(own), truth: mean(own), table };
    });
    for (const look of race(entrants, design, margin)) {
      for (const one of look.entrants) one.values = one.table.slice(0, look.cases);
    }
    const best = Math.max(...entrants.map(({ truth }) => truth)), contenders = contendersOf(entrants);
    const fullLeader = entrants.reduce((a, b) => mean(b.table) > mean(a.table) ? b : a);
    return {
      calls: mean(entrants.map(({ values }) => values.length / cases)),
      bestDropped: !contenders.some(({ truth }) => truth === best),
      firstDropped: !contenders.includes(entrants[0]),
      leaderNear: leaderOf(entrants).truth >= best - 0.01,
      fullLeaderNear: fullLeader.truth >= best - 0.01,
      named: contenders.length === 1,
      wronglyWithin: entrants.some((one) => one.margin === "within" && one.truth < best - margin),
    };
  });
  return Object.fromEntries(
    Object.keys(outcomes[0]).map((key) => [key, mean(outcomes.map((one) => Number(one[key])))]),
  );
}
