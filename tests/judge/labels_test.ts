import assert from "node:assert/strict";
import { appendLabel, calibrate, readLabels } from "../../lib/judge/mod.ts";

function inFolder(name, test) {
  Deno.test(name, () => {
    const folder = Deno.makeTempDirSync();
    try {
      test(folder);
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  });
}

inFolder("a later label replaces the rater's earlier one, and null withdraws it", (folder) => {
  const file = `${folder}/new/labels.jsonl`;
  const standing = () => readLabels(file).map(({ rater, label }) => `${rater} ${label}`);
  assert.deepEqual(standing(), []);
  for (const [rater, label] of [["x", "pass"], ["y", "pass"], ["x", "fail"]]) {
    appendLabel(file, { item_id: "a", rater, label });
  }
  assert.deepEqual(standing(), ["x fail", "y pass"]);
  appendLabel(file, { item_id: "a", rater: "y", label: null });
  assert.deepEqual(standing(), ["x fail"]);
});

inFolder("a label is added whole to a file whose last line has no end, and never to a CSV", (folder) => {
  const file = `${folder}/labels.jsonl`;
  Deno.writeTextFileSync(file, '{"item_id": 1, "label": "Yes"}');
  appendLabel(file, { item_id: "2", label: "fail", note: "two\nlines" });
  assert.deepEqual(readLabels(file).map(({ item_id, label }) => [item_id, label]), [["1", "pass"], ["2", "fail"]]);
  assert.throws(() => appendLabel(`${folder}/labels.csv`, { item_id: "1", label: "pass" }), /only to a .jsonl/);
});

inFolder("a rating of 1 stays a rating", (folder) => {
  const file = `${folder}/labels.jsonl`;
  for (const label of [1, 4]) appendLabel(file, { item_id: `item-${label}`, label });
  assert.deepEqual(readLabels(file).map(({ label }) => label), [1, 4]);
});

inFolder("a spreadsheet's CSV joins with JSONL", (folder) => {
  const labels = `${folder}/labels.csv`;
  Deno.writeTextFileSync(labels, "\uFEFFMarch review\r\nItem ID;Label\r\n1;TRUE\r\n\r\n 2 ;No\r\n3;\r\n");
  const found = calibrate({ labels, verdicts: [1, 2, 3].map((item_id) => ({ item_id, verdict: "pass" })) });
  assert.deepEqual([found.confusion, found.left_out.no_label], [{ tp: 1, fn: 0, fp: 1, tn: 0 }, ["3"]]);
});

inFolder("the latest label stands, wherever it is and however its rater is spelt", (folder) => {
  const file = `${folder}/labels.csv`;
  Deno.writeTextFileSync(file, "item_id,label,rater,at\na,fail,Ann,2027-01-02\na,pass,ann,2027-01-01\n");
  assert.deepEqual(readLabels(file).map(({ label }) => label), ["fail"]);
});
