import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { loadSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { buildSuite } from "../../lib/suite/suite.ts";
import { okCases, project } from "../support/project.ts";

const RESTART = /word\.ts: it has been edited.*restart/;
const app = () => ({
  "app.ts": 'export { answer as default } from "./lib/answer.ts";',
  "check.ts": 'import { word } from "./lib/word.ts"; export default (output) => output === word;',
  "lib/answer.ts": 'import { word } from "./word.ts"; export const answer = () => word;',
  "lib/word.ts": 'export const word = "ok";',
  "suite.ts": `import system from "./app.ts";
    export default { name: "demo", system, cases: [{ id: "a", input: "q", expected: "ok" }] };`,
});
const suiteIn = (files, keys) => buildSuite({ name: "demo", cases: okCases(1), ...keys }, files.folder, () => ({}));
const functionIn = async (files) => (await import(pathToFileURL(files.path("app.ts")).href)).default;

Deno.test("old code never answers for an edited import, however the function was given", async () => {
  const ways = [
    (files) => suiteIn(files, { system: { module: "app.ts" } }),
    (files) => suiteIn(files, { system: { module: "app.ts", sources: "lib" } }),
    (files) => suiteIn(files, { system: () => "ok", checks: [{ function: "check.ts" }] }),
    (files) => loadSuite(files.path("suite.ts")),
    async (files) => suiteIn(files, { system: { module: await functionIn(files), sources: "lib" } }),
  ];
  for (const load of ways) {
    using files = project(app());
    const baseline = await recordBaseline(await load(files), { runs: 1 });
    files.write("lib/word.ts", 'export const word = "wrong";');
    await assert.rejects(runGate(await load(files), baseline, { store: files.path("store") }), RESTART);
  }
});

Deno.test("an edit to the module itself is loaded", async () => {
  using files = project(app());
  const suite = suiteIn(files, { system: { module: "app.ts", sources: "." } });
  const baseline = await recordBaseline(suite, { runs: 1 });
  files.write("app.ts", 'export default () => "wrong";');
  Deno.utimeSync(files.path("app.ts"), 1, 1);
  assert.deepEqual((await runGate(suite, baseline)).pass_to_fail, ["c0"]);
});

Deno.test("a function that may have been loaded before an edit has a version that no other process has", async () => {
  using files = project(app());
  const suite = suiteIn(files, { system: { module: await functionIn(files), sources: "lib/word.ts" } });
  const version = async () => (await recordBaseline(suite, { runs: 1 })).prompt_version;
  const young = await version();
  assert.equal(await version(), young);
  Deno.utimeSync(files.path("lib/word.ts"), 1, 1);
  assert.notEqual(await version(), young);
});
