// Several raters, several sources, and labels that outlive their outputs.
import assert from "node:assert/strict";
import { appendLabel } from "../../lib/calibrate/append.ts";
import { calibrate } from "../../lib/calibrate/calibrate.ts";
import { readLabels } from "../../lib/calibrate/labels.ts";
import { labelFor, labellingQueue } from "../../lib/calibrate/queue.ts";
import { calibrationReport } from "../../lib/report/calibration.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { assignmentOf } from "../../lib/workbench/label/assignment.ts";
import { screenHtml } from "../../lib/workbench/label/screen.ts";
import { LabellingSession } from "../../lib/workbench/label/session.ts";
import { project } from "../support/project.ts";
import { scene } from "./scene.ts";
import { rowsFor } from "./support.ts";

const reported = (found) => toTerminal(calibrationReport(found)).replace(/\s+/g, " ");
const opposite = (label) => label === "pass" ? "fail" : "pass";

Deno.test("a person's label outranks a reference's", () => {
  const { labels, verdicts } = rowsFor({ tp: 10, tn: 10 });
  const reference = labels.map((row) => ({ ...row, source: "reference", rater: "checks" }));
  const own = labels.slice(0, 3).map((row) => ({ ...row, label: "fail" }));
  const { confusion, left_out, sources } = calibrate({ labels: [...reference, ...own], verdicts });
  assert.deepEqual([confusion, left_out.tied, sources], [{ tp: 7, fn: 0, fp: 3, tn: 10 }, [], {
    human: 3,
    reference: 17,
  }]);
});

Deno.test("raters are known however their names are spelt, and every pair of them is reported", () => {
  const { labels, verdicts } = rowsFor({ tp: 10, tn: 10 });
  const by = (nameOf, wrong) =>
    labels.map((row, index) => ({ ...row, rater: nameOf(index), label: index < wrong ? "fail" : row.label }));
  const found = calibrate({
    labels: [...by((n) => n % 2 ? "ann" : "Ann", 0), ...by(() => "Bo", 2), ...by(() => "Cy", 4)],
    verdicts,
  });
  assert.deepEqual(found.raters.pairs.map(({ n }) => n), [20, 20, 20]);
  // Half of Ann's labels pass, so chance agreement with her is 0.5: (0.9 - 0.5) / 0.5 and (0.8 - 0.5) / 0.5.
  assert.match(reported(found), /Ann and Bo 0\.800, Ann and Cy 0\.600, Bo and Cy 0\.783/);
});

Deno.test("a pair that the labels call a tie is neither right nor wrong", () => {
  const labels = ["a", "b", "tie", "tie"].map((label, item_id) => ({ item_id, label }));
  const verdicts = labels.flatMap(({ item_id }) =>
    ["ab", "ba"].map((order) => ({ item_id, order, verdict: "ab"[item_id % 2] }))
  );
  const { pairwise, accuracy } = calibrate({ labels, verdicts });
  assert.deepEqual([accuracy, pairwise.accuracy, pairwise.kappa_ab, pairwise.n, pairwise.position.pairs], [
    1,
    1,
    1,
    2,
    4,
  ]);
});

Deno.test("ties count as half a pass in the corrected rate, and can be settled without losing a label", async () => {
  await using it = scene({ cases: 60 });
  it.answer = (index) => index % 2 ? "good" : "poor";
  const options = { baseline: await it.record({ runs: 1 }), labels: it.files.path("labels.jsonl") };
  const tasks = labellingQueue(it.suite, it.baseline).slice(0, 20);
  const disputed = tasks.filter(({ output }) => output === "good").slice(0, 4);
  for (const task of tasks) {
    const label = task.output === "good" ? "pass" : "fail";
    appendLabel(options.labels, labelFor(task, { rater: "ann", label }));
    appendLabel(
      options.labels,
      labelFor(task, { rater: "bo", label: disputed.includes(task) ? opposite(label) : label, note: "terse" }),
    );
  }
  const measured = async () => (await it.calibrate(options.labels, { retest: 0 })).calibration;
  const tied = await measured();
  assert.deepEqual([tied.left_out.tied.length, tied.corrected.method, tied.corrected.rate], [4, "ppi", 0.4]);
  assert.match(reported(tied), /errorbar label --settle/);

  const session = new LabellingSession(assignmentOf(it.suite, { ...options, rater: "ann", settle: true }));
  assert.equal(session.progress.total, 4);
  assert.match(screenHtml(session, 0).markup, /ann: Pass.*bo: Fail<\/b> terse/);
  for (let position = 0; position < 4; position++) session.give(position, "fail");
  const settled = await measured();
  assert.deepEqual([settled.left_out.tied, settled.confusion.fp, settled.corrected.rate], [[], 4, 0.3]);
  assert.deepEqual(settled.raters, tied.raters);
});

Deno.test("two branches' labels merge by themselves, and a conflict that is left in the file loses neither", async () => {
  using files = project({ "README": "" });
  const file = files.path("labels.jsonl");

  const commit = async (item_id, rater) => {
    appendLabel(file, { item_id, rater, label: "pass" });
    await files.git("add", "-A");
    await files.git("commit", "-m", rater);
  };
  await files.git("init", "-b", "main");
  await commit("a", "first");
  await files.git("checkout", "-b", "other");
  await commit("b", "ann");
  await files.git("checkout", "main");
  await commit("b", "bo");
  await files.git("merge", "other");
  const raters = () => readLabels(file).map(({ rater }) => rater).sort();
  assert.deepEqual([raters(), files.read(".gitattributes")], [["ann", "bo", "first"], "labels.jsonl merge=union\n"]);

  const [first, ours, theirs] = files.read("labels.jsonl").split("\n");
  files.write(
    "labels.jsonl",
    [first, "<<<<<<< HEAD", ours, "||||||| base", "=======", theirs, ">>>>>>> other", ""].join("\n"),
  );
  assert.deepEqual(raters(), ["ann", "bo", "first"]);
});

Deno.test("a label does not stay on an id whose output has changed", () => {
  using files = project();
  const labels = files.path("labels.jsonl"),
    items = [{ item_id: "a", output: "one\r\ntwo" }, { item_id: "b", output: "old" }];
  const open = () => new LabellingSession(assignmentOf({ items, labels }, {}));
  for (const position of [0, 1]) open().give(position, "pass");
  items[0].output = "one\ntwo\n";
  items[1].output = "new";
  assert.deepEqual(open().progress, { labelled: 1, total: 2 });
  const { n, left_out } = calibrate({
    labels,
    items,
    verdicts: items.map(({ item_id }) => ({ item_id, verdict: "pass" })),
  });
  assert.deepEqual([n, left_out.output_changed], [1, ["b"]]);
});

Deno.test("an id that a spreadsheet has turned from 001 to 1 still finds its grade", () => {
  const verdicts = ["001", "002"].map((item_id) => ({ item_id, verdict: "pass" }));
  assert.equal(calibrate({ labels: [{ item_id: "1", label: "pass" }, { item_id: 2, label: "fail" }], verdicts }).n, 2);
});

Deno.test("a report says why trust has lower bounds than its table, where a case has several outputs", () => {
  const { labels, verdicts } = rowsFor({ tp: 12, tn: 12 });
  const inThrees = labels.map((row, index) => ({ ...row, case_id: `case-${Math.floor(index / 3)}` }));
  assert.match(reported(calibrate({ labels: inThrees, verdicts })), /NOT TRUSTED.* The bounds for trust are lower/);
  assert.doesNotMatch(reported(calibrate({ labels, verdicts })), /NOT TRUSTED|The bounds for trust/);
});
