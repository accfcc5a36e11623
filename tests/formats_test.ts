// Files that users have stored must go on opening. A failure here asks for a new format version, not for new fixtures.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Panel } from "../lib/scorers/judge/panel.ts";
import { readRecord } from "../lib/scorers/judge/record.ts";
import { judgeTrust } from "../lib/scorers/judge/trust.ts";
import {
  baselinePath,
  htmlReport,
  listRuns,
  loadSuite,
  readBaseline,
  readRun,
  runGate,
  runSuite,
  Store,
  writeBaseline,
} from "../lib/mod.ts";
import { updateBaseline } from "../lib/gate/baseline/record.ts";
import { toMarkdown } from "../lib/report/markdown.ts";
import { readResults } from "../lib/report/read_results.ts";
import { readLabels } from "../lib/calibrate/labels.ts";
import { mergeShards } from "../lib/gate/shards/mod.ts";
import { looksPath, readLooks } from "../lib/gate/holdout/looks.ts";
import { gateReport } from "../lib/report/gate.ts";
import { calibrationPath, labelsPath } from "../lib/scorers/judge/input.ts";
import { Recording } from "../lib/store/recording.ts";
import { Traces } from "../lib/store/traces.ts";
import { project, REPOSITORY } from "./support/project.ts";
import { sameChecks } from "../lib/scorers/checks/grading.ts";
import { plain } from "./support/values.ts";

const outputsOf = ({ cases }) => cases.map(({ id, samples }) => [id, samples.map(({ output }) => output)]);
const OUTPUTS = [["a", ["ok, says the mock"]], ["b", ["no, says the mock"]]];

/** Runs a test on a copy of the fixtures. Nothing listens at their endpoint, so a sample that is not found is lost. */
function onFixtures(name, test) {
  Deno.test(`version 1: ${name}`, async () => {
    using files = project();
    cpSync(join(REPOSITORY, "tests/fixtures/v1"), files.folder, { recursive: true });
    const suite = await loadSuite(files.path("suite.yaml"));
    const baseline = readBaseline(baselinePath(suite));
    const rows = (name) => files.read(name).trim().split("\n").map((line) => JSON.parse(line));
    const gate = (options) => runGate(suite, baseline, { retryMs: 1, ...options });
    await test({ files, suite, baseline, rows, gate });
  });
}

onFixtures("a baseline is read whole, and its revisions and verdicts still stand", async (it) => {
  writeBaseline(it.files.path("again.jsonl"), it.baseline);
  const [{ cases: _, ...header }, ...lines] = it.rows("baselines/demo.jsonl");
  const [newHeader, ...newLines] = it.rows("again.jsonl").filter((row) => !("end_of_bucket" in row));
  assert.deepEqual([newHeader, new Set(newLines)], [{ ...header, version: 2 }, new Set(lines)]);
  it.files.write("cut.jsonl", it.rows("baselines/demo.jsonl").slice(0, 2));
  assert.throws(() => readBaseline(it.files.path("cut.jsonl")), /cut short, with 1 of its 2 cases/);
  // An update grades the outputs again, which adds their scores and the edition of the checks.
  const updated = plain(await updateBaseline(it.suite, it.baseline, { retryMs: 1 }));
  for (const [index, entry] of updated.cases.entries()) {
    const { checks_revision } = it.baseline.cases[index];
    assert(sameChecks(checks_revision, entry.checks_revision));
    Object.assign(entry, { checks_revision, samples: entry.samples.map(({ scores: _, ...sample }) => sample) });
  }
  assert.deepEqual(updated, plain(it.baseline));
});

onFixtures("a recording is read whole, and replays", async ({ files, rows, gate }) => {
  const result = await gate();
  assert.deepEqual([outputsOf(result), result.replayed, result.unpaired], [OUTPUTS, 2, []]);
  const stored = rows("recording.jsonl");
  new Recording(files.path("recording.jsonl")).save();
  assert.deepEqual(rows("recording.jsonl"), stored);
});

onFixtures("the store gives its runs, and its samples and verdicts by their keys", async ({ files, suite }) => {
  const store = new Store(files.path("store"));
  try {
    assert.deepEqual(listRuns(store).map(({ kind }) => kind), ["baseline", "gate"]);
    const { run_id, kind, started_at, commit, ...stored } = plain(readRun(store, 2));
    assert.deepEqual([run_id, kind, started_at, commit], [2, "gate", listRuns(store)[1].started_at, null]);
    const asScores = files.read("result.json").replaceAll('"grades":', '"scores":')
      .replace(
        /"check":("\w+"),"passed":(\w+)/g,
        (_, name, passed) => `"name":${name},"kind":"check","value":${Number(passed === "true")},"passed":${passed}`,
      );
    assert.deepEqual(stored, JSON.parse(asScores).suites[0]);
    assert.deepEqual(readResults(files.path("result.json"))[0].cases, stored.cases);
    // A gate would spot-check the cache, and nothing listens.
    const result = await runSuite(suite, { store, mode: "live", retryMs: 1 });
    assert.deepEqual([outputsOf(result), result.cached, result.calls], [OUTPUTS, 2, 0]);
    assert.deepEqual([result.judge.cached, result.judge.unscored], [2, 0]);
  } finally {
    store.close();
  }
});

onFixtures("a shard merges", async ({ files, suite, baseline, gate }) => {
  const result = await gate(
    await mergeShards(suite, baseline, { mode: "live", folder: files.path("shards") }),
  );
  assert.deepEqual([outputsOf(result), result.judge.unscored], [OUTPUTS, 0]);
});

onFixtures("a result makes a report", async ({ files }) => {
  const results = readResults(files.path("result.json"));
  assert.deepEqual(outputsOf(results[0]), OUTPUTS);
  assert.match(toMarkdown(gateReport(results[0])), /INCONCLUSIVE[^]*mock-judge/);
  assert((await htmlReport(results)).includes("INCONCLUSIVE: demo"));
});

onFixtures("a calibration record is read whole, and is still of this judge", ({ files, suite }) => {
  const record = readRecord(calibrationPath(suite));
  assert.deepEqual(record, JSON.parse(files.read("baselines/demo.calibration.json")));
  const { figures } = judgeTrust(new Panel(suite, {}), [["mock-judge-1"]]);
  assert.deepEqual(figures.confusion, { tp: 1, fn: 0, fp: 0, tn: 1 });
});

onFixtures("labels, looks and tool traces are read whole", async ({ files, suite, rows }) => {
  assert.deepEqual(plain(readLabels(labelsPath(suite))), rows("labels.jsonl"));
  assert.deepEqual(plain(readLooks(looksPath(suite))), rows("baselines/demo.looks.jsonl"));
  const agent = await loadSuite(files.path("agent.yaml"));
  assert.deepEqual(new Traces(agent).of(agent.cases[0]), rows("agent.traces.jsonl")[1].traces);
});

onFixtures("calls made at once and a schema's order are read back, and still count", async ({ files, rows }) => {
  const suite = await loadSuite(files.path("parallel.yaml"));
  const baseline = readBaseline(baselinePath(suite));
  const { cases: [{ samples: [sample] }], replayed } = await runGate(suite, baseline);
  for (const { tool_calls, passed } of [sample, baseline.cases[0].samples[0]]) {
    assert.deepEqual([tool_calls.map((call) => call.parallel), passed], [[undefined, true], false]);
  }
  const [, { key }] = rows("parallel.recording.jsonl");
  assert.deepEqual([
    replayed,
    new Recording(files.path("parallel.recording.jsonl")).get({ key, sample: 0, layout: "another" }),
  ], [
    1,
    undefined,
  ]);
});
