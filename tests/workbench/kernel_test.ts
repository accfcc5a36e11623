// One session on the real kernel: edits, errors, the stop button, and the notebooks that init writes.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { recordBaseline } from "../../lib/gate/baseline/record.ts";
import { baselinePath, writeBaseline } from "../../lib/store/baseline.ts";
import { loadSuite } from "../../lib/suite/load.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { kernelIn, shownBy, sourcesOf, workspace } from "../support/notebook.ts";
import { until } from "../support/processes.ts";
import { okCases } from "../support/project.ts";

const OPEN = `import { advise, openBaseline, openSql, runGate } from "errorbar";
  const { suite, baseline, store } = await openBaseline("../suites/demo");`;
const GATE = `const result = await runGate(suite, baseline, { store, concurrency: 1 }); result;`;
const DECIDE = `await advise.merge(result);`;

const statuses = (cells) => cells.map(({ status }) => status);

/** Unlike `isRunning`, this counts a process that is dead but not yet collected. */
function processExists(pid) {
  try {
    Deno.kill(pid, "SIGCONT");
    return true;
  } catch {
    return false;
  }
}

Deno.test("a cell works on the files as they are or refuses, and nothing runs on after an error or Stop", async (t) => {
  const answer = (prompt) => prompt.startsWith("Badly") ? "wrong" : "ok";
  await using model = mockEndpoint(answer);
  using home = workspace({});
  assert.equal((await home.run(["init", "--workflows", "none"])).code, 0);
  const setPrompt = (text) => home.write("suites/demo/prompt.txt", text);
  const system = { model: "mock-1", base_url: model.url, prompt_file: "prompt.txt" };
  home.write("suites/demo/suite.yaml", { name: "demo", system, cases: okCases(40), policy: { latency_increase: 1e6 } });
  setPrompt("Answer {{ input }}");
  const suite = await loadSuite(home.path("suites/demo"));
  writeBaseline(baselinePath(suite), await recordBaseline(suite, { runs: 2 }));
  await using session = new AsyncDisposableStack();
  const kernel = session.use(await kernelIn(home, { ERRORBAR_COMMAND: "npx errorbar" }));
  const [{ text: pid }] = await kernel.runAll(["console.log(String(Deno.pid))"]);

  /** Runs cells, and presses Stop once the first has said that it started. */
  async function stopped(first, ...others) {
    const cells = kernel.runAll([`await Deno.writeTextFile("started", ""); ${first}`, ...others]);
    await until(() => Deno.remove(home.path("notebooks/started")).then(() => true, () => false));
    kernel.stop();
    return await cells;
  }

  await t.step("Stop spares a kernel that has run no gate, and skips the cells that wait", async () => {
    const cells = await stopped("await new Promise((resolve) => setTimeout(resolve, 1000))", OPEN);
    assert.deepEqual(statuses(cells), ["ok", "aborted"]);
  });

  await t.step("an error in an early cell leaves no verdict from the old variables", async () => {
    assert.deepEqual(statuses(await kernel.runAll([OPEN, GATE, DECIDE])), ["ok", "ok", "ok"]);
    setPrompt("Answer {{ custmer }}");
    const cells = await kernel.runAll([OPEN, GATE, DECIDE]);
    assert.deepEqual(cells.at(-1), { status: "aborted", text: "" });
    assert.match(cells.find(({ status }) => status === "error").text, /custmer/);
  });

  await t.step("after an edit a cell alone refuses, and Run All agrees with the command line", async () => {
    setPrompt("Badly answer {{ input }}");
    for (const cell of [GATE, DECIDE, "result;"]) {
      assert.match((await kernel.runAll([cell]))[0].text, /^the suite "demo".* has changed/);
    }
    const [, gate, decision] = await kernel.runAll([OPEN, GATE, DECIDE]);
    assert.match(gate.text + decision.text, /REGRESSION: demo[^]*Do not merge/);
    const { code, stdout } = await home.run(["gate", "suites/demo"]);
    assert.equal(code, 1);
    assert.ok(gate.text.includes(stdout.split("\n").slice(0, 2).join("\n")), stdout);
  });

  await t.step("Stop ends a gate and the cells after it, and the next gate keeps its samples", async () => {
    setPrompt("Kindly answer {{ input }}");
    model.requests.length = 0;
    model.reply = async (_prompt, _body, { signal }) => {
      if (model.requests.length === 5) await setTimeout(400);
      if (model.requests.length < 10) return "ok";
      kernel.stop();
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
      return "ok";
    };
    const cells = await kernel.runAll([OPEN, GATE, GATE, DECIDE]);
    assert.deepEqual(statuses(cells), ["ok", "error", "aborted", "aborted"]);
    assert.match(cells[1].text, /^\w+: \d+ of 40.*The run was interrupted/);
    assert.equal(model.requests.length, 10);
    model.reply = answer;
    assert.equal((await kernel.runAll([GATE, "console.log(String(result.cached))"]))[1].text, "9\n");
  });

  await t.step("Stop ends a long query, and the database lives on", async () => {
    await kernel.runAll([`const db = await openSql(); await db.query("CREATE TABLE mine AS SELECT 7 AS seven");`]);
    const [long] = await stopped("await db.query`SELECT sum(hash(range)) FROM range(${1e13})`");
    assert.deepEqual(long, { status: "error", text: "The query was interrupted." });
    assert.match((await kernel.runAll([`await db.query("FROM mine")`]))[0].text, /^seven\n7/);
  });

  await t.step(
    "in a new project, the notebooks for a judge, a first prompt and variants each reach a decision",
    async () => {
      const runAll = (name) => kernel.runAll(sourcesOf(JSON.parse(home.read(`notebooks/${name}.ipynb`))));
      assert.match(shownBy(await runAll("4_judge")), /89 reference labels/);
      assert.match(
        shownBy(await runAll("7_first_prompt")),
        /cases failed.*`npx errorbar baseline suites\/starter\/suite.yaml`/,
      );
      const variants = await runAll("8_variants");
      assert.match(shownBy(variants), /COMPARE: starter.*last_match.*Keep current/);

      home.write("suites/starter/route.ts", `${home.read("suites/starter/route.ts")}// An edit.\n`);
      const [refused] = await kernel.runAll(["await advise.variant(suite, comparison);"]);
      assert.match(refused.text, /^suites\/starter\/route.ts has changed/);
    },
  );

  await t.step("the kernel ends with its Jupyter", async () => {
    await session.disposeAsync();
    for (let tries = 0; tries < 200 && processExists(Number(pid)); tries++) await setTimeout(50);
    assert.ok(!processExists(Number(pid)));
  });
});
