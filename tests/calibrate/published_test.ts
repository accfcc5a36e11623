// Public data with human labels: NQ301 (Kamalloo et al.), LLMBar (Zeng et al.) and HANNA (Chhun et al.).
import assert from "node:assert/strict";
import { calibrate } from "../../lib/calibrate/calibrate.ts";
import { rateFromSample } from "../../lib/calibrate/measures/corrected.ts";
import { halfWidth } from "../../lib/stats/agreement/correction.ts";
import { mean } from "../../lib/stats/moments.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";
import { near } from "../support/close.ts";
import { dataPath, dataRows, dataTest, figures } from "../support/shared_data.ts";
import { proportion } from "../../lib/stats/estimate.ts";

const nq301 = (labels, where) =>
  calibrate({ labels: dataPath(`nq301/${labels}`), verdicts: dataPath("nq301/verdicts.jsonl") }, { where });
const rowsOf = (rows, { judge, prompt }) => rows.filter((row) => row.judge === judge && row.prompt === prompt);

dataTest("NQ301: GPT-4 is trusted and exact match is not", () => {
  for (const { of, value } of figures("nq301", "judge_vs_human")) {
    const found = nq301("items.jsonl", [`judge=${of.judge}`]);
    near({ ...found, ...found.confusion, tpr_wilson95: found.tpr_interval, tnr_wilson95: found.tnr_interval }, value);
    assert.equal(found.trusted, of.judge === "gpt-4");
    assert.equal(found.left_out.unscored.length, 1490 - value.n);
  }
  assert.throws(() => nq301("items.jsonl"), /--judge "gpt-4" \| "exact-match"/);
});

dataTest("NQ301: the raters' own agreement", () => {
  const { raters } = nq301("human.jsonl", ["judge=gpt-4"]);
  near(raters.pairs[0], figures("nq301", "human_agreement")[0].value);
  near(raters.alpha_nominal, figures("nq301", "krippendorff_alpha_nominal")[0].value);
});

dataTest("NQ301: 100 random labels cover the human rate and are worth 170", () => {
  const verdicts = new Map(
    rowsOf(dataRows("nq301/verdicts.jsonl"), { judge: "gpt-4" }).map((row) => [row.item_id, row.verdict]),
  );
  const outputs = dataRows("nq301/items.jsonl").filter((row) => verdicts.get(row.item_id))
    .map((row) => ({
      case_id: row.case_id,
      grade: verdicts.get(row.item_id) === "pass",
      label: row.label === "pass",
    }));
  const truth = mean(outputs.map(({ label }) => Number(label))), random = seededRandom(1);
  const intervals = Array.from({ length: 2000 }, () => {
    const drawn = shuffled(outputs, random).map((one, place) =>
      place < 100 ? one : { case_id: one.case_id, grade: one.grade }
    );
    return rateFromSample(drawn, 1).interval;
  });
  assert.ok(mean(intervals.map(([low, high]) => Number(low <= truth && truth <= high))) >= 0.93);
  assert.ok(mean(intervals.map(halfWidth)) <= halfWidth(proportion(truth * 170, 170).interval));
});

dataTest("LLMBar: the published counts and the biases of every judge and prompt", () => {
  const labels = dataRows("llmbar/pairs.jsonl"), verdicts = dataRows("llmbar/verdicts.jsonl");
  const run = (of) => calibrate({ labels, verdicts: rowsOf(verdicts, of) }, { where: [`subset=${of.subset}`] });
  const counts = figures("llmbar", "counts [correct_ab, correct_ba, correct_both, same_verdict]");
  assert.equal(counts.length, 63);
  for (const { of, value } of counts) {
    const { correct_ab, correct_ba, correct_both, position } = run(of).pairwise;
    assert.deepEqual([correct_ab, correct_ba, correct_both, position.same_verdict], value);
  }
  for (const { of, value: { no_verdict: _, ...value } } of figures("llmbar", "judge_summary")) {
    const { pairwise, pairwise: { position }, length } = run(of);
    near({
      ...pairwise,
      ...position,
      positional_agreement: position.same_verdict / position.pairs,
      position_p: position.p_value,
      longer_rate: length.judge_longer_rate,
      gold_longer_rate: length.label_longer_rate,
    }, value);
  }
  const flagged = (judge) => run({ judge, prompt: "Vanilla", subset: "natural" }).pairwise.position.flagged;
  assert.deepEqual([flagged("Falcon"), flagged("GPT-4")], [true, false]);
});

dataTest("HANNA: the raters' alphas and every judge's correlations", () => {
  const labels = dataRows("hanna/human.jsonl"),
    scores = dataRows("hanna/scores.jsonl"),
    items = dataRows("hanna/items.jsonl");
  const run = (of, ...where) =>
    calibrate({ labels, verdicts: rowsOf(scores, of), items }, { where: [`criterion=${of.criterion}`, ...where] });
  const everyStory = calibrate({ labels, verdicts: rowsOf(scores, { judge: "ChatGPT", prompt: 1 }) });
  const ratersOn = ({ criterion }) => everyStory.criteria.find(({ name }) => name === criterion).raters;
  for (const { of, value } of figures("hanna", "human_agreement")) {
    const { alpha_interval, alpha_nominal, pairs } = ratersOn(of);
    near([alpha_interval, alpha_nominal, pairs[0].kappa], [
      value.alpha_interval,
      value.alpha_nominal,
      value.quadratic_kappa_rater_1_2,
    ]);
    near(run({ ...of, judge: "ChatGPT", prompt: 1 }, "system!=Human").length.label_spearman, value.spearman_length);
  }
  for (const { of, value } of figures("hanna", "ICC(1,1) of the human labels")) near(ratersOn(of).icc, value);
  const judged = figures("hanna", "judge_vs_human");
  assert.equal(judged.length, 16);
  for (const { of, value } of judged) {
    const { scale, length, trusted } = run(of, "system!=Human");
    near({ ...scale, spearman_length: length.judge_spearman }, value);
    assert.equal(trusted, false);
  }
});
