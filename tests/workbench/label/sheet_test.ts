import assert from "node:assert/strict";
import { readTable, toCsv } from "../../../lib/util/table.ts";
import { exportLabels, importLabels } from "../../../lib/mod.ts";
import { readLabels } from "../../../lib/calibrate/labels.ts";
import { exists } from "../../../lib/util/files.ts";
import { keysOf } from "../../../lib/util/values.ts";
import { assignmentOf } from "../../../lib/workbench/label/assignment.ts";
import { LabellingSession } from "../../../lib/workbench/label/session.ts";
import { project } from "../../support/project.ts";
import { scene } from "../../calibrate/scene.ts";

Deno.test("labels go out to a spreadsheet and come back", async (t) => {
  await using it = scene({ cases: 5, each: (index) => ({ holdout: index === 4 }) });
  let drawn = 0;
  it.answer = (index) => `=good("${index}"),\n${drawn++}`;
  const options = { baseline: await it.record({ runs: 2 }), labels: it.files.path("labels.jsonl") };
  const sheet = it.files.path("sheet.csv");
  const rows = () => readTable(sheet, ["item_id"]).map((row) => row.value);
  const fill = (...labels) =>
    it.files.write(
      "sheet.csv",
      toCsv(rows().map((row, index) => ({ ...row, label: labels[index] })), [
        ...Object.keys({ ...rows()[0], label: "" }),
      ]),
    );

  await t.step("the sheet has no grade, formula or held-out case", async () => {
    assert.equal(await exportLabels(it.suite, sheet, options), 8);
    assert.doesNotMatch(it.files.read("sheet.csv"), /so it seems|q4|,"?=good/);
    await assert.rejects(importLabels(it.suite, sheet, options), /no row has anything in its label column/);
  });

  await t.step("one wrong row stops them all", async () => {
    fill("pass", "tie");
    await assert.rejects(importLabels(it.suite, sheet, options), /sheet\.csv:4: the label is one of pass, fail/);
    assert.ok(!exists(options.labels));
  });

  await t.step("a sheet with work in it is not written over", async () => {
    const exported = rows();
    for (const work of [{ note: "hard to say" }, { label: "unsure" }, { second_opinion: "pass" }]) {
      const edited = exported.with(0, { ...exported[0], ...work });
      it.files.write("sheet.csv", toCsv(edited, Object.keys(edited[0])));
      await assert.rejects(exportLabels(it.suite, sheet, options), /choose another name/);
    }
    it.files.write("sheet.csv", "id,input\na,a suite's own case\n");
    await assert.rejects(exportLabels(it.suite, sheet, options), /choose another name/);
    it.files.write(
      "sheet.csv",
      toCsv(exported.map((row) => ({ ...row, rater: "ann", label: "pass" })), ["item_id", "rater", "label"]),
    );
    await assert.rejects(importLabels(it.suite, sheet, { ...options, rater: "bob" }), /its rater is ann, not bob/);
    it.files.write("sheet.csv", toCsv(exported, Object.keys(exported[0])));
    fill("Yes", "0", "", "PASS");
    await assert.rejects(exportLabels(it.suite, sheet, options), /import it/);
  });

  await t.step("labels are added once, and calibrate the judge", async () => {
    assert.deepEqual(await importLabels(it.suite, sheet, options), { added: 3, changed: 0, unchanged: 0 });
    fill("fail", "fail");
    await assert.rejects(importLabels(it.suite, sheet, options), /--rater NAME .* or --replace/);
    assert.deepEqual(await importLabels(it.suite, sheet, { ...options, replace: true }), {
      added: 0,
      changed: 1,
      unchanged: 1,
    });
    await exportLabels(it.suite, sheet, options);
    assert.deepEqual(rows().map((row) => row.label), Array(8).fill(undefined));
    assert.deepEqual((await it.calibrate(options.labels)).calibration.confusion, { tp: 1, fn: 0, fp: 2, tn: 0 });
  });

  await t.step("a sheet outlives the baseline that it came from", async () => {
    fill("", "", "pass");
    await importLabels(it.suite, sheet, { ...options, baseline: await it.record({ runs: 2 }) });
    assert.equal((await it.calibrate(options.labels)).calibration.n, 4);
    it.files.write("other.csv", "item_id,label\nc1,pass\n");
    await assert.rejects(importLabels(it.suite, it.files.path("other.csv"), options), /other\.csv:2: no output has/);
  });

  await t.step("a sheet of pairs is known by its columns, and keeps its rater", async () => {
    Deno.removeSync(sheet);
    assert.equal(await exportLabels(it.suite, sheet, { ...options, pairwise: true, rater: "second" }), 4);
    fill("B");
    await importLabels(it.suite, sheet, options);
    const { label, rater, output_b } = readLabels(options.labels).at(-1);
    assert.deepEqual([label, rater, output_b], ["b", "second", rows()[0].output_b]);
  });
});

/** Three outputs, a page's session for any rater, and a sheet to fill in as a spreadsheet would. */
function labelling(ids = ["i1", "i2", "i3"]) {
  const files = project(), sheet = files.path("sheet.csv");
  const from = {
    items: ids.map((item_id, index) => ({ item_id, output: `answer ${index}` })),
    labels: files.path("labels.jsonl"),
  };
  return {
    ...files,
    from,
    page: (rater) => new LabellingSession(assignmentOf(from, { rater })),
    exportSheet: (options) => exportLabels(from, sheet, options),
    importSheet: (options) => importLabels(from, sheet, options),
    edit(change) {
      const rows = readTable(sheet, ["item_id"]).map(({ value }, index) => ({ ...value, ...change(value, index) }));
      files.write("sheet.csv", toCsv(rows, keysOf(rows)));
    },
    stored: () => readLabels(from.labels).map(({ rater = "", label }) => `${rater} ${label}`.trim()).sort(),
  };
}

Deno.test("a second rater's sheet neither replaces the first rater's labels nor takes them over", async () => {
  using it = labelling();
  for (const position of [0, 1]) it.page().give(position, "pass");
  await it.exportSheet();
  for (const label of ["pass", "fail"]) {
    it.edit((_, index) => index === 0 && { label });
    await assert.rejects(it.importSheet(), /sheet\.csv:2: .*--rater NAME/);
  }
  assert.deepEqual(await it.importSheet({ rater: "Bo" }), { added: 1, changed: 0, unchanged: 0 });
  assert.deepEqual(await it.importSheet({ rater: "ＢＯ" }), { added: 0, changed: 0, unchanged: 1 });
  assert.deepEqual(it.stored(), ["Bo fail", "pass", "pass"]);
});

Deno.test("an import reverts nothing that was given or withdrawn on the page since the export", async () => {
  using it = labelling();
  await it.exportSheet({ rater: "ann" });
  it.edit((_, index) => index < 2 && { label: "pass" });
  await it.importSheet();
  const page = it.page("ann");
  ["fail", null, "fail"].forEach((label, position) => page.give(position, label));
  it.edit(() => ({ label: "pass" }));
  assert.deepEqual(await it.importSheet(), { added: 0, changed: 0, unchanged: 2, kept: [page.taskAt(2).item_id] });
  assert.deepEqual(it.stored(), ["ann fail", "ann fail"]);
  await it.importSheet({ replace: true });
  assert.deepEqual(it.stored(), Array(3).fill("ann pass"));
});

Deno.test("a sheet's rows find their outputs whatever became of their ids, unless the output has changed", async () => {
  using it = labelling(["001", "1", "002"]);
  await it.exportSheet();
  it.edit(({ item_id }) => ({ item_id: Number(item_id), label: item_id === "001" ? "pass" : "fail" }));
  it.from.items[2].output = "another answer";
  assert.deepEqual(await it.importSheet(), { added: 2, changed: 0, unchanged: 0, outdated: ["2"] });
  assert.deepEqual(Object.fromEntries(readLabels(it.from.labels).map((row) => [row.item_id, row.label])), {
    "001": "pass",
    1: "fail",
  });
  it.write("sheet.csv", "item_id,label\n2,pass\n");
  await it.importSheet();
  assert.equal(readLabels(it.from.labels).at(-1).item_id, "002");
});
