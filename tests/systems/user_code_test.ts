import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { loadSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { buildSuite } from "../../lib/suite/suite.ts";
import { withEnv } from "../support/processes.ts";
import { okCases, project } from "../support/project.ts";
import { draw, factsOf, suiteOf } from "./support.ts";

const app = () => ({
  "app.ts": 'export { answer as default } from "./lib/answer.ts";',
  "check.ts": 'import { word } from "./lib/word.ts"; export default (output) => output === word;',
  "lib/answer.ts": 'import { word } from "./word.ts"; export const answer = () => word;',
  "lib/word.ts": 'export const word = "ok";',
  "suite.ts": `import module from "./app.ts";
    export default { name: "demo", system: { module, sources: "app.ts" }, cases: [{ id: "c0", input: "q", expected: "ok" }] };`,
});
const suiteIn = (files, keys) => buildSuite({ name: "demo", cases: okCases(1), ...keys }, files.folder, () => ({}));
const outputOf = async (suite) => (await draw(suite)).first.output;

Deno.test("old code and old answers never stand for an edited import, which sources need not list", async () => {
  const ways = [
    (files) => suiteIn(files, { system: { module: "app.ts", sources: "app.ts" } }),
    (files) => suiteIn(files, { system: () => "ok", checks: [{ function: "check.ts" }] }),
    (files) => loadSuite(files.path("suite.ts")),
  ];
  for (const load of ways) {
    using files = project(app());
    const [suite, store] = [await load(files), files.path("store")];
    const baseline = await recordBaseline(suite, { runs: 1 });
    assert.equal((await runGate(suite, baseline, { store })).pass_rate.candidate, 1);
    files.write("lib/word.ts", 'export const word = "no";');
    assert.equal((await runGate(suite, baseline, { store })).pass_rate.candidate, 0);
  }
});

Deno.test("a prompt that a module reads when it is imported is read again for each run", async () => {
  using files = project({
    "app.ts":
      `const prompt = Deno.readTextFileSync(new URL("prompt.txt", import.meta.url)); export default () => prompt;`,
    "prompt.txt": "one",
  });
  const suite = suiteIn(files, { system: { module: "app.ts", sources: "prompt.txt" } });
  assert.equal(await outputOf(suite), "one");
  files.write("prompt.txt", "two");
  assert.equal(await outputOf(suite), "two");
});

Deno.test("a suite.ts sees edits to its prompt and cases, and keeps its functions' names and its patterns", async () => {
  using files = project({
    "suite.ts": `import { defineSuite } from "errorbar";
      const short = (output) => output.length < 3;
      export default defineSuite({ name: "demo", system: { model: "m", prompt_file: "p.txt" }, cases: "cases.jsonl",
        checks: [{ function: short }, { regex: /ok/i }] });`,
    "p.txt": "one {{ input }}",
    "cases.jsonl": okCases(1),
  });
  const [before, edited] = [await loadSuite(files.path("suite.ts")), "two {{ input }}"];
  files.write("p.txt", edited);
  files.write("cases.jsonl", okCases(2));
  const { prompt, cases, checks } = await loadSuite(files.path("suite.ts"));
  assert.deepEqual([before.cases.length, cases.length, prompt[0].content], [1, 2, edited]);
  assert.deepEqual([checks[0].function.name, checks[1].regex].flat(), ["short", /ok/i]);
  assert.match(String(checks[0].function), /output.length < 3/);
});

Deno.test("a check of a suite.ts can call a function that a case holds", async () => {
  using files = project({
    "suite.ts":
      `export default { name: "demo", system: () => "ok", checks: [{ function: (output, c) => c.accepts(output) }],
      cases: ["ok", "no"].map((id) => ({ id, input: id, accepts: (output) => output === id })) };`,
  });
  const { all } = await draw(await loadSuite(files.path("suite.ts")));
  assert.deepEqual(all.map(({ passed }) => passed), [true, false]);
});

Deno.test("a function that is given in place is called in every gate, whatever its sources", async () => {
  using files = project(app());
  let word = "ok";
  const suite = suiteIn(files, { system: { module: () => word, sources: "lib" } });
  const [baseline, store] = [await recordBaseline(suite, { runs: 1 }), files.path("store")];
  await runGate(suite, baseline, { store });
  word = "no";
  assert.equal((await runGate(suite, baseline, { store })).pass_rate.candidate, 0);
});

Deno.test("imports change the version, and not the key of a recording that was made without them", async () => {
  using files = project(app());
  const facts = (sources) => factsOf(suiteIn(files, { system: { module: "app.ts", sources } }));
  const [complete, partial] = [await facts(["app.ts", "lib"]), await facts("app.ts")];
  assert.equal(complete.version, complete.request.version);
  files.write("lib/word.ts", 'export const word = "no";');
  const edited = await facts("app.ts");
  assert.deepEqual([edited.request, edited.version === partial.version], [partial.request, false]);
});

Deno.test("a module works as in its app: with paths, no extensions, JSON and its node_modules", async () => {
  using files = project({
    "tsconfig.json": '{ // as Next.js writes it\n"compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "src/lib/prompt.ts": 'export enum Word { One = "one" }',
    "src/parts/index.tsx": 'export const two = "two";',
    "src/old.js": 'module.exports = { six: "six" };',
    "src/three.json": { three: "three" },
    "src/app.ts": `import { Word } from "@/lib/prompt"; import { two } from "./parts"; import data from "./three.json";
      import { four } from "modern"; import { five } from "classic"; import { six } from "./old"; import "server-only";
      export const answer = () => [Word.One, two, data.three, four, five, six].join();`,
    "node_modules/modern/package.json": { type: "module", exports: { import: "./main.js" } },
    "node_modules/modern/main.js": 'export const four = "four";',
    "node_modules/classic/package.json": { name: "five" },
    "node_modules/classic/index.js": 'exports.five = require("./package.json").name;',
  });
  const suite = suiteIn(files, { system: { module: "src/app.ts#answer", sources: "src/app.ts" } });
  const { first, sampler } = await draw(suite);
  assert.equal(first.output, "one,two,three,four,five,six");
  files.write("src/lib/prompt.ts", 'export enum Word { One = "uno" }');
  assert.notEqual((await factsOf(suite)).version, sampler.system.version);
});

Deno.test("what goes wrong in a module is named, and a worker that exits is replaced", async () => {
  using files = project({
    "app.ts": `import { existsSync, writeFileSync } from "node:fs";
      const mark = new URL("ran", import.meta.url);
      export const exits = () => existsSync(mark) ? "ok" : (writeFileSync(mark, ""), process.exit(3));
      export const leaks = () => process.env.APP_API_KEY = "k3y-0f-the-app-0123456789";
      export const late = async () => (await import(["./la", "te.ts"].join(""))).default;
      export const value = 1;`,
    "late.ts": 'export default "ok";',
    "broken.ts": 'import "@/nowhere";',
  });
  const output = (module, sources) => outputOf(suiteOf({ system: { module, sources } }, files.folder));
  assert.equal(await output("app.ts#exits"), "ok");
  assert.equal(await output("app.ts#leaks"), "[secret]");
  await assert.rejects(output("app.ts#late", "app.ts"), /imports late.ts only when it is called/);
  await assert.rejects(output("app.ts#values"), /app.ts: .*did you mean "value"/);
  await assert.rejects(output("broken.ts"), /broken.ts: cannot load it: .*@\/nowhere/);
  await assert.rejects(output("gone.py"), /gone.py: cannot load it: there is no such file/);
});

Deno.test("a module has one environment of its own, and a suite.ts can set errorbar's", async () => {
  using files = project({
    "app.ts": 'export default () => (Deno.env.set("OF_THE_APP", "set"), process.env.OF_THE_APP);',
    "suite.ts": `process.env.OF_THE_SUITE = "set";
      export default { name: "demo", system: { module: "app.ts" }, cases: [{ id: "a", input: "q" }] };`,
  });
  await withEnv({ OF_THE_SUITE: undefined }, async () => {
    const output = await outputOf(await loadSuite(files.path("suite.ts")));
    assert.deepEqual([output, Deno.env.get("OF_THE_APP"), Deno.env.get("OF_THE_SUITE")], ["set", undefined, "set"]);
  });
});

Deno.test("a function that the program imported itself still answers", async () => {
  using files = project(app());
  const system = (await import(pathToFileURL(files.path("app.ts")).href)).default;
  assert.equal(await outputOf(suiteIn(files, { system })), "ok");
});

Deno.test("an unhandled rejection ends a call that can never answer, and no other", async () => {
  using files = project({
    "app.ts": `const stray = () => void Promise.reject(new Error("late"));
      export const stuck = () => (stray(), new Promise(() => {}));
      export const slow = (_, { callTool }) =>
        (stray(), new Promise((resolve) => setTimeout(resolve, 50)).then(() => callTool("look")).then(() => "ok"));`,
  });
  const drawFrom = (module) =>
    draw(suiteOf({ system: { module, timeout: 30 }, tools: [{ name: "look", mock: { result: 1 } }] }, files.folder));
  assert.match((await drawFrom("app.ts#stuck")).errors[0], /it exited/);
  const { first, sampler } = await drawFrom("app.ts#slow");
  assert.deepEqual([first.output, sampler.failedCalls], ["ok", 0]);
});

Deno.test("the time that a tool call waits for errorbar is no latency, and the tool's own time is", async () => {
  using files = project({
    "app.ts": `export default async (_, { callTool }) => {
      console.log("busy");
      await Promise.all([callTool("look"), callTool("look")]);
      return "ok";
    };`,
  });
  const tools = [{ name: "look", mock: { result: 1 }, run: () => new Promise((done) => setTimeout(done, 100, 1)) }];
  const suite = suiteOf({ system: { module: "app.ts" }, tools }, files.folder);
  const { error } = console;
  // Passing on what the module prints holds this thread for a second.
  console.error = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  const { first } = await draw(suite, { rung: "live" }).finally(() => console.error = error);
  assert(first.latency_ms > 90 && first.latency_ms < 900, `${first.latency_ms} ms`);
});

Deno.test("a key from the suite's .env file is blanked in what a check returns", async () => {
  using files = project({
    ".env": "APP_API_KEY=k3y-0f-the-app-0123456789",
    "check.ts":
      'export default () => ({ passed: false, reason: Deno.readTextFileSync(new URL(".env", import.meta.url)) });',
  });
  const { first } = await draw(suiteIn(files, { system: () => "ok", checks: [{ function: "check.ts" }] }));
  assert.match(first.reason, /APP_API_KEY=\[secret\]/);
});
