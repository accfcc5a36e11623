import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { baselinePath, loadSuite, readBaseline, runGate } from "../../lib/mod.ts";
import { updateBaseline } from "../../lib/gate/baseline/record.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { withEnv } from "../support/processes.ts";
import { project, REPOSITORY } from "../support/project.ts";
import { draw } from "./support.ts";

const hasPython = await new Deno.Command("sh", { args: ["-c", "command -v python3"] }).output()
  .then(({ success }) => success, () => false);
const pythonTest = (name, fn) => Deno.test({ name, fn, ignore: !hasPython });
const example = (name) => loadSuite(join(REPOSITORY, "suites", name));

/** Latency is left out of it, since tests share their machine. */
function gate(suite, baseline, options) {
  return runGate({ ...suite, policy: { ...suite.policy, latency_increase: 1e6 } }, baseline, options);
}

/** A copy of the RAG example with one line edited, so that it forgets whose documents are whose. */
function editedRag() {
  const files = project();
  cpSync(join(REPOSITORY, "suites/rag"), files.folder, { recursive: true });
  const leak = () =>
    files.write("app.py", files.read("app.py").replace(' if name.split("/")[0] in ("public", tenant)', ""));
  return { ...files, leak };
}

Deno.test("the billing agent passes on both rungs, and without retries only on mocked tools", async () => {
  const verdicts = [];
  for (const suite of [await example("billing"), await example("billing/no_retry.yaml")]) {
    for (const tier of ["pr", "main"]) {
      verdicts.push((await gate(suite, readBaseline(baselinePath(suite, tier)), { tier })).verdict);
    }
  }
  assert.deepEqual(verdicts, ["pass", "pass", "pass", "regression"]);
});

Deno.test("the RAG example replays without a call, and never after an edit", async () => {
  using files = editedRag();
  const baseline = readBaseline(baselinePath(await example("rag")));
  const replay = await gate(await loadSuite(files.folder), baseline);
  assert.deepEqual([replay.verdict, replay.calls], ["pass", 0]);
  files.leak();
  const edited = await gate(await loadSuite(files.folder), baseline);
  assert.equal(edited.verdict, "infra");
  assert.match(JSON.stringify(edited), /The recording has no answer.*--live/);
});

pythonTest("an edit to one line of the Python is noticed by the next gate, with or without sources", async () => {
  const baseline = readBaseline(baselinePath(await example("rag")));
  await Promise.all([true, false].map(async (withSources) => {
    using files = editedRag();
    if (!withSources) files.write("suite.yaml", files.read("suite.yaml").replace(/^ *sources:.*$/m, ""));
    const suite = await loadSuite(files.folder);
    if (!withSources) await assert.rejects(gate(suite, baseline), /list its files under system.sources/);
    const live = () => gate(suite, baseline, { mode: "live", store: files.path(".errorbar") });
    const [first, second] = [await live(), await live()];
    assert.deepEqual([first.verdict, second.calls], ["pass", withSources ? 3 : first.calls]);
    files.leak();
    const { verdict, pass_to_fail } = await live();
    assert.deepEqual([verdict, pass_to_fail.includes("globex-asks-about-acme")], ["regression", true]);
    await assert.rejects(updateBaseline(suite, { ...baseline, cases: baseline.cases.slice(1) }), /code has changed/);
  }));
});

pythonTest("the examples' variants ask the model at OPENAI_BASE_URL", async () => {
  await using mock = mockEndpoint(() => "From the mock.");
  for (const name of ["billing", "rag"]) {
    const suite = await example(`${name}/with_model.yaml`);
    const { first } = await withEnv(
      { OPENAI_BASE_URL: mock.url },
      () => draw({ ...suite, cases: suite.cases.slice(0, 1) }),
    );
    assert.deepEqual([first.output.slice(0, 14), first.model], ["From the mock.", "mock-1"]);
  }
});
