import assert from "node:assert/strict";
import { updateBaseline } from "../../lib/gate/baseline/record.ts";
import { refreshBaseline } from "../../lib/gate/baseline/refresh.ts";
import { loadSuite, readBaseline, recordBaseline, runGate, runSuite, writeBaseline } from "../../lib/mod.ts";
import { openSystem } from "../../lib/systems/open.ts";
import { posixTest, withEnv } from "../support/processes.ts";
import { okCases, project } from "../support/project.ts";

/** A project whose `app.ts` has this body, in which `read` and `write` take a file's name. Use it with `using`. */
async function app(body, others = {}, { sources = ["app.ts"], ...keys } = {}) {
  const files = project({
    ...others,
    "app.ts": `const at = (name) => new URL(name, import.meta.url), read = (name) => Deno.readTextFileSync(at(name));
      const write = (name) => Deno.writeTextFileSync(at(name), crypto.randomUUID());
      ${body}`,
    "s.yaml": { name: "s", system: { module: "app.ts", ...sources && { sources } }, cases: okCases(30), ...keys },
  });
  const suite = await loadSuite(files.path("s.yaml")), options = { store: files.path(".errorbar") };
  return { ...files, suite, options, calls: async (more) => (await runSuite(suite, { ...options, ...more })).calls };
}

Deno.test("code whose variable has changed is not the baseline's own, so its critical failure blocks", async () => {
  using files = project({
    ".env": "TONE=careful",
    "app.ts": `const isRash = Deno.readTextFileSync(new URL(".env", import.meta.url)).includes("rash");
      export default ({ id }, { sample }) => isRash && id === "c0" && sample === 0 ? "no" : "ok";`,
    "suite.yaml": {
      name: "demo",
      system: { module: "app.ts", sources: ["app.ts"] },
      cases: okCases(30, (index) => ({ tags: index === 0 ? ["safety"] : [] })),
      slices: { safety: { critical: true } },
    },
  });
  const suite = await loadSuite(files.path("suite.yaml"));
  writeBaseline(files.path("demo.jsonl"), await recordBaseline(suite));
  const baseline = readBaseline(files.path("demo.jsonl"));
  assert.equal((await refreshBaseline(suite, baseline)).anew, false);

  files.write(".env", "TONE=rash");
  const { verdict, findings } = await runGate(suite, baseline);
  assert.deepEqual([verdict, findings[0].rule], ["regression", "critical"]);
  assert.equal((await refreshBaseline(suite, baseline)).anew, true);
});

Deno.test("a file that cached code reads is in the cache's key, and one that it writes is not", async () => {
  using it = await app(`write("start.txt"); export default () => (write("last_prompt.txt"), read("data.json"));`, {
    "data.json": "ok",
  });
  assert.deepEqual([await it.calls(), await it.calls()], [30, 0]);
  const baseline = await recordBaseline(it.suite, it.options);
  const gate = () => runGate(it.suite, baseline, it.options);
  assert.deepEqual([(await gate()).cached, (await gate()).cached], [0, 30]);
  it.write("data.json", "no");
  assert.equal((await gate()).verdict, "regression");
  assert.equal((await gate()).calls, 0);
});

Deno.test("a file that a person edits during a run is still in the cache's key", async () => {
  using it = await app(`const said = read("prompt.txt"); export default () => said;`, { "prompt.txt": "one" });
  for (const text of ["two", "three"]) {
    await it.calls({ fresh: true, onProgress: () => it.write("prompt.txt", text) });
    const { calls, cases } = await runSuite(it.suite, it.options);
    assert.deepEqual([calls, cases[0].samples[0].output, await it.calls()], [30, text, 0]);
  }
});

Deno.test("a regression of code without sources stands although the code writes files", async () => {
  const body = `export default ({ id }) => (write("last_prompt.txt"), write(id + ".txt"), read("data.json"));`;
  using it = await app(body, { "data.json": "ok" }, { sources: null });
  const baseline = await recordBaseline(it.suite);
  const calls = async () => (await runGate(it.suite, baseline, it.options)).calls;
  it.write("data.json", "no");
  assert.deepEqual([await calls() > 0, await calls(), await calls()], [true, 0, 0]);
  it.write("data.json", "ok");
  assert.equal(await calls(), 30);
});

Deno.test("neither a gate nor an update under other variables adds samples to a baseline", async () => {
  using it = await app(`export default () => (process.env.APP_TONE, "ok");`);
  const baseline = await recordBaseline(it.suite, it.options);
  const runsAfterGate = async (variables) => {
    await withEnv(variables, () => runGate(it.suite, baseline, it.options));
    return (await refreshBaseline(it.suite, baseline, it.options)).baseline.runs;
  };
  assert.deepEqual([await runsAfterGate({ APP_TONE: "rash" }), await runsAfterGate({})], [3, 4]);
  const update = () => updateBaseline(it.suite, { ...baseline, cases: baseline.cases.slice(1) });
  await assert.rejects(
    withEnv({ APP_TONE: "rash" }, update),
    /a variable, package or file that the code uses has changed/,
  );
  assert.equal((await update()).cases.length, 30);
});

Deno.test("a baseline's digest of the variables takes in no password, and all the rest of a URL", async () => {
  using it = await app(`export default () => (["DB_PASS", "DATABASE_URL", "model_name"], "ok");`);
  const digestWith = (variables) =>
    withEnv(
      { DB_PASS: "abc", DATABASE_URL: "postgres://app:abc@db/one", ...variables },
      async () => (await recordBaseline(it.suite, { runs: 1 })).environment,
    );
  const usual = await digestWith({});
  assert.equal(await digestWith({ DB_PASS: "xyz", DATABASE_URL: "postgres://app:l0ng-and-str0ng@db/one" }), usual);
  assert.notEqual(await digestWith({ DATABASE_URL: "postgres://app:l0ng-and-str0ng@db/two" }), usual);
  assert.notEqual(await digestWith({ MODEL_NAME: "next" }), usual);
});

async function track(files) {
  await files.git("init", "--quiet");
  await files.git("add", "--all");
}

Deno.test("what git ignores is in the cache's key, and reaches a baseline only as variables that the code names", async () => {
  using it = await app(`export default () => (["JWT_SECRET", "ADMIN_PIN", "TONE", "login.json"], "ok");`, {
    ".gitignore": ".e*\nlogin.json",
  });
  await track(it);
  const digest = async () => (await recordBaseline(it.suite, { runs: 1 })).environment;
  const inCi = await withEnv({ TONE: "dry" }, digest);
  for (const [file, text] of [[".env", "TONE=dry\nJWT_SECRET=abc\nADMIN_PIN=4417\nLEVEL=1"], ["login.json", "abc"]]) {
    for (const edit of ["", "2"]) {
      it.write(file, text + edit);
      assert.deepEqual([await digest(), await it.calls(), await it.calls()], [inCi, 30, 0]);
    }
  }
  it.write(".env", "TONE=warm");
  assert.notEqual(await digest(), inCi);
});

Deno.test("a tracked file that a person edits during each run is told from one that the code writes", async () => {
  using it = await app(`const said = read("prompt.txt"); export default () => (write("last.txt"), said);`, {
    "prompt.txt": "one",
    "last.txt": "",
  });
  await track(it);
  for (const text of ["two", "three"]) {
    await it.calls({ onProgress: ({ done }) => done > 1 && it.write("prompt.txt", text) });
  }
  assert.equal((await runSuite(it.suite, it.options)).cases[0].samples[0].output, "three");
  assert.equal(await it.calls(), 0);
});

Deno.test("an edit counts although the code saves the file again as it is loaded", async () => {
  const body = `const said = read("db.json"); Deno.writeTextFileSync(at("db.json"), said); export default () => said;`;
  using it = await app(body, { "db.json": "ok" });
  assert.deepEqual([await it.calls(), await it.calls()], [30, 0]);
  it.write("db.json", "no");
  assert.deepEqual([await it.calls(), await it.calls()], [30, 0]);
});

Deno.test("a large tracked file is the same in a new checkout, and not after an edit", async () => {
  using it = await app(`export default () => ("weights.bin", "ok");`, { "weights.bin": "" });
  const file = it.path("weights.bin");
  Deno.truncateSync(file, 2 ** 25 + 1);
  await track(it);
  await it.calls();
  Deno.utimeSync(file, 1e9, 1e9);
  assert.equal(await it.calls(), 0);
  Deno.writeTextFileSync(file, "1", { append: true });
  assert.equal(await it.calls(), 30);
});

Deno.test("a command's Python imports, and paths that are built from parts, count as named", async () => {
  const named = ["app/main.py", "app/conf/__init__.py", "app/conf/tone.py", "data/faq.json", "prompts/a.txt"];
  using files = project({
    ...Object.fromEntries([...named, "app/unused.py", "data/other.json", "run.log"].map((name) => [name, ""])),
    "app/cli.py": 'import json, main\nopen(f"{ROOT}/prompts/a.txt"), open("run.log")',
    "app/main.py": 'from conf import (\n  tone,\n)\nDATA = ROOT / "data"\n(DATA / "faq.json").read_text()',
    "s.yaml": { name: "s", system: { command: ["python3", "app/cli.py"], sources: ["app/cli.py"] }, cases: okCases(1) },
  });
  const system = await openSystem(await loadSuite(files.path("s.yaml")), "mock");
  assert.deepEqual(system.namedFiles().sort(), named.map(files.path).sort());
  await system.close();
});

Deno.test("an upgraded package is another version, and a baseline that names no environment is recorded anew", async () => {
  using it = await app(`export default () => "ok";`, { "package-lock.json": "{}" });
  const baseline = await recordBaseline(it.suite);
  const isAnew = async (old) => (await refreshBaseline(it.suite, old)).anew;
  assert.deepEqual([await isAnew(baseline), await isAnew({ ...baseline, environment: undefined })], [false, true]);
  await it.calls();
  it.write("package-lock.json", { version: 2 });
  assert.deepEqual([await it.calls(), await isAnew(baseline)], [30, true]);
});

posixTest("a regression stands although a folder that its command logs to has changed", async () => {
  using logs = project({ "err.txt": "" });
  const command = ["sh", "-c", `sh app.sh 2>> ${logs.path("err.txt")}`];
  using files = project({ "app.sh": "echo ok", "s.yaml": { name: "s", system: { command }, cases: okCases(6) } });
  const suite = await loadSuite(files.path("s.yaml")), baseline = await recordBaseline(suite);
  const gate = () => runGate(suite, baseline, { store: files.path(".errorbar") });
  files.write("app.sh", "echo no");
  assert.equal((await gate()).verdict, "regression");
  logs.write("other.txt", "");
  assert.equal((await gate()).calls, 0);
});
