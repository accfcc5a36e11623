// `calibrate --improve` on HANNA, over random splits of its stories. A mean human rating of 3.5 is a pass.
import { judgesIn, rankAndTest } from "../../lib/calibrate/improve.ts";
import { accuracyOf, inPart } from "../../lib/calibrate/outcomes.ts";
import { withPassMark } from "../../lib/calibrate/ranking.ts";
import { mean } from "../../lib/stats/moments.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";
import { dataPath } from "../support/shared_data.ts";

const TUNE_LABELS = 100;

/** For each criterion, the five judges and then their mean. */
export function hannaJudges() {
  const files = {
    labels: dataPath("hanna/human.jsonl"),
    verdicts: dataPath("hanna/scores.jsonl"),
    items: dataPath("hanna/items.jsonl"),
  };
  return ["relevance", "coherence"].map((criterion) =>
    judgesIn(files, { where: [`criterion=${criterion}`, "prompt=1"], judge: "ChatGPT", passAt: 3.5 }).judges
  );
}

/** The judges on a new random split: 100 stories to tune on, and `testLabels` of the others to test on. */
function split(judges, random, testLabels) {
  const order = shuffled(judges[0].outcomes.map(({ item_id }) => item_id), random).slice(0, TUNE_LABELS + testLabels);
  const parts = new Map(order.map((id, place) => [id, place < TUNE_LABELS ? "tune" : "test"]));
  return judges.map(({ name, outcomes }) => ({
    name,
    outcomes: outcomes.filter(({ item_id }) => parts.has(item_id)).map((one) => ({
      ...one,
      part: parts.get(one.item_id),
    })),
  }));
}

/** Means of what `trial(judges, random)` gives, over criteria and splits. The judge in use comes first, each in turn. */
function overSplits(all, { splits, testLabels = Infinity }, trial) {
  const random = seededRandom(17);
  const results = all.flatMap((judges) =>
    Array.from({ length: splits }, (_, index) => {
      const others = split(judges, random, testLabels), [inUse] = others.splice(index % 5, 1);
      return trial([inUse, ...others], random);
    })
  );
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, mean(results.map((one) => Number(one[key])))]));
}

/** Balanced accuracy on the test part, and how often the gain is proven. */
export function gains(all, options) {
  return overSplits(all, options, (judges) => {
    const asItComes = accuracyOf(inPart(judges[0].outcomes, "test")).balanced_accuracy;
    const alone = rankAndTest({ judges: [judges[0]], rated: true }), raced = rankAndTest({ judges, rated: true });
    const panel = judges.at(-1), { judge_pass_at } = raced.candidates.find(({ name }) => name === panel.name);
    return {
      as_it_comes: asItComes,
      fitted: alone.test?.after.balanced_accuracy ?? asItComes,
      mean_of_five: accuracyOf(inPart(withPassMark(panel.outcomes, judge_pass_at), "test")).balanced_accuracy,
      leader: raced.test?.after.balanced_accuracy ?? asItComes,
      offered: raced.improved,
    };
  });
}

/** How often a gain is claimed in two worlds that have none. */
export function falseGains(all, options) {
  return overSplits(all, options, (judges, random) => {
    // With the labels dealt out again at random, every judge at every pass mark has a balanced accuracy of a half.
    const labels = shuffled(judges[0].outcomes, random);
    const useless = judges.map(({ name, outcomes }) => ({
      name,
      outcomes: outcomes.map((one, index) => ({
        ...one,
        label: labels[index].label,
        should_pass: labels[index].should_pass,
      })),
    }));
    // With each story's five grades dealt out at random, the five judges are equally good.
    const five = judges.slice(0, 5),
      verdicts = five[0].outcomes.map((_, index) => shuffled(five.map(({ outcomes }) => outcomes[index]), random));
    const equal = five.map(({ name }, judge) => ({ name, outcomes: verdicts.map((all) => all[judge]) }));
    return {
      useless_judges: rankAndTest({ judges: useless, rated: true }).improved,
      equal_judges: rankAndTest({ judges: equal, rated: false }).improved,
    };
  });
}
