// Numeric scores: HANNA's 1 to 5 ratings of 11 systems' stories, with a story's three raters as its repeated samples.
import { simulateGate } from "../../../lib/gate/policy/simulate.ts";
import { mean } from "../../../lib/stats/moments.ts";
import { pairedTTest } from "../../support/paired_t.ts";
import { DEFAULTS, evidence } from "../../compare/evidence.ts";
import { dataRows } from "../../support/shared_data.ts";
import { pick } from "../../support/simulation.ts";
import { DEFAULT_RUNS } from "./changes.ts";

/** For each criterion and system, the ratings of each prompt's story. */
function ratings() {
  const items = new Map(dataRows("hanna/items.jsonl").map((item) => [item.item_id, item]));
  const rows = dataRows("hanna/human.jsonl").map((row) => ({ ...items.get(row.item_id), ...row }))
    .sort((a, b) => String(a.case_id).localeCompare(String(b.case_id)));
  const grouped = (some, key) => [...Map.groupBy(some, (row) => row[key]).values()];
  return grouped(rows, "criterion").map((ofCriterion) =>
    grouped(ofCriterion, "system").map((ofSystem) =>
      grouped(ofSystem, "case_id").map((story) => story.map((row) => row.label))
    )
  );
}

const meanOf = (system) => mean(system.map(mean));

/** One gate. Each score is a pair of systems' ratings, and a sample draws one rater of the story for each. */
function gateScores(pairs, random) {
  const sample = (side, index) => ({
    passed: null,
    scores: pairs.map((pair, score) => ({ name: `s${score}`, kind: "metric", value: pick(pair[side][index], random) })),
  });
  const samples = (side, count) =>
    pairs[0][0].map((_, index) => Array.from({ length: count }, () => sample(side, index)));
  const baseline = samples(0, DEFAULT_RUNS), candidate = samples(1, 4);
  const scores = pairs.map((_, score) => ({ name: `s${score}`, better: "higher", tolerance: 0.05 }));
  const cases = baseline.map((outcomes, index) => evidence({ id: `c${index}`, baseline: outcomes }));
  const result = simulateGate(cases, { ...DEFAULTS, scores }, (index, drawn) => candidate[index][drawn.length]);

  const first = (outcomes) => mean(outcomes.slice(0, 3).map(({ scores }) => scores[0].value));
  const { difference, p } = pairedTTest(baseline.map((before, index) => first(candidate[index]) - first(before)));
  const truth = meanOf(pairs[0][1]) - meanOf(pairs[0][0]), [low, high] = result.scores.s0.change_interval;
  return {
    red: result.verdict === "regression",
    pass: result.verdict === "pass",
    calls: result.calls / cases.length,
    "change covered": low <= truth && truth <= high,
    "paired t, 3 calls": difference < 0 && p / 2 <= 0.05,
  };
}

export function scores() {
  const criteria = ratings(), systems = criteria.flat();
  const pairs = criteria.flatMap((all) => all.flatMap((from) => all.map((to) => [from, to])));
  const down = (least, most) =>
    pairs.filter(([from, to]) => 1 - meanOf(to) / meanOf(from) >= least && 1 - meanOf(to) / meanOf(from) < most);
  const same = (random) => Array(2).fill(pick(systems, random));
  const cell = (name, targets, draw) => ({
    name,
    targets,
    intervals: ["change covered"],
    trial: (random) => gateScores(draw(random), random),
  });
  const asPairedT = { red: { rival: "paired t, 3 calls", less: 0.05 } },
    worse = down(0.1, 1),
    closest = down(0.1, 0.15);
  return [
    cell("unchanged", { red: { most: 0.05 }, calls: { most: 1.6 } }, (random) => [same(random)]),
    cell("down 10% or more", asPairedT, (random) => [pick(worse, random)]),
    cell("of those, down 10% to 15%", {}, (random) => [pick(closest, random)]),
    cell("five scores, unchanged", { red: { most: 0.05 } }, (random) => Array.from({ length: 5 }, () => same(random))),
  ];
}
