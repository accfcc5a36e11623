// Coverage and width of the corrected pass rate on NQ301, whose outputs all have human labels: hide all but 100.
import {
  errorCorrectedRate,
  halfWidth,
  predictionPoweredRate,
  stratify,
} from "../../lib/stats/agreement/correction.ts";
import { proportionalOrder } from "../../lib/stats/agreement/sampling.ts";
import { mean } from "../../lib/stats/moments.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";
import { dataRows, hasData } from "../support/shared_data.ts";
import { proportion } from "../../lib/stats/estimate.ts";

const DRAWS = 2000;
const LABELS = Number(Deno.args[1] ?? 100);

if (!hasData) throw new Error("This benchmark needs the NQ301 data");
const grades = new Map(dataRows("nq301/grades.jsonl").map((row) => [`${row.judge} ${row.item_id}`, row.grade]));
const items = dataRows("nq301/items.jsonl").map((row) => ({
  label: row.label === "pass",
  one: grades.get(`gpt-4 ${row.item_id}`),
  both: `${grades.get(`gpt-4 ${row.item_id}`)} ${grades.get(`exact-match ${row.item_id}`)}`,
})).filter((item) => item.one !== null);
const truth = mean(items.map((item) => Number(item.label)));
const count = (some, test) => some.filter(test).length;
const raw = proportion(count(items, (item) => item.one === "pass"), items.length);

const atRandom = (random) => shuffled(items, random);
const queued = (by) => (random) => proportionalOrder(items, (item) => item[by], random);
const labelsAlone = (order) => proportion(count(order.slice(0, LABELS), (item) => item.label), LABELS);
const powered = (by, of) => (order) =>
  predictionPoweredRate(
    stratify(order.map((item, place) => ({ grade: item[by], label: place < LABELS ? item.label : undefined }))),
    of,
  );

function errorCorrected(order) {
  const cell = (label, one) => count(order.slice(0, LABELS), (item) => item.label === label && item.one === one);
  const confusion = {
    tp: cell(true, "pass"),
    fn: cell(true, "fail"),
    fp: cell(false, "pass"),
    tn: cell(false, "fail"),
  };
  return errorCorrectedRate(raw, confusion) ?? { value: raw.value, interval: [0, 1] };
}

function labelsForWidth(width) {
  let labels = 1;
  while (halfWidth(proportion(truth * labels, labels).interval) > width) labels++;
  return labels;
}

function measure(draw, estimate) {
  const random = seededRandom(301);
  const estimates = Array.from({ length: DRAWS }, () => estimate(draw(random)));
  const width = mean(estimates.map(({ interval }) => halfWidth(interval)));
  return {
    "coverage %": 100 * count(estimates, ({ interval: [low, high] }) => low <= truth && truth <= high) / DRAWS,
    "bias, points": Number((100 * (mean(estimates.map(({ value }) => value)) - truth)).toFixed(2)),
    "± points": Number((100 * width).toFixed(2)),
    "worth in labels alone": labelsForWidth(width),
  };
}

console.log(`${items.length} outputs, ${LABELS} labelled, ${DRAWS} draws.`);
console.log(`People pass ${(100 * truth).toFixed(1)}% and GPT-4 ${(100 * raw.value).toFixed(1)}%.`);
console.table({
  "labels alone": measure(atRandom, labelsAlone),
  "TPR/TNR correction, GPT-4": measure(atRandom, errorCorrected),
  "PPI, GPT-4": measure(atRandom, powered("one")),
  "PPI, GPT-4, labelling queue": measure(queued("one"), powered("one")),
  "PPI, GPT-4 and exact match": measure(atRandom, powered("both")),
  "PPI, both, labelling queue": measure(queued("both"), powered("both")),
  "PPI, GPT-4, these outputs only": measure(atRandom, powered("one", "outputs")),
});
