import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { globSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { COMMANDS } from "../../ci/support/commands.ts";
import { openLabelling } from "../../lib/mod.ts";
import { result, results } from "../import/support.ts";
import { said } from "../calibrate/scene.ts";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { notebookOf } from "../support/notebook.ts";
import { withEnv } from "../support/processes.ts";
import { errorbar, okCases, project } from "../support/project.ts";
import { KEY } from "../support/values.ts";

const FROM_ENV = 'Deno.env.get("OPENAI_API_KEY")';

/** An HTML report holds its cases as gzip in Base64. */
const unpacked = (text) =>
  text.replace(/H4sI[\w+/=]+/g, (packed) => gunzipSync(Buffer.from(packed, "base64")).toString());

/** A server that repeats the request's credentials in every part of its reply. */
function careless(text, { model }, request) {
  const header = request.headers.get("authorization");
  assert.equal(header, `Bearer ${KEY}`);
  if (model === "judge") return said(JSON.parse(text).answer.includes("ok") ? "pass" : "fail", `sent with ${header}`);
  if (text.startsWith("refused")) return Response.json({ error: { message: `bad key ${KEY}` } }, { status: 401 });
  const call = { id: "1", function: { name: "echo", arguments: JSON.stringify({ header, [KEY]: 1 }) } };
  const more = text.endsWith("q0") ? { tool_calls: [call] } : { finish_reason: KEY };
  return completion(`${text.startsWith("worse") ? "no" : "ok"}, ${KEY}`, { model: `mock for ${KEY}`, ...more });
}

Deno.test("a key that the endpoint repeats is in no file and no output of any command", async () => {
  await using mock = mockEndpoint(careless);
  const suite = (prompt, more) => ({
    name: "demo",
    system: { model: "mock", base_url: mock.url, prompt: `${prompt} {{ input }}` },
    cases: "cases.jsonl",
    checks: [{ contains: "ok" }],
    judge: { models: [{ model: "judge", base_url: mock.url }], rubric: { criteria: { quality: "It is good." } } },
    ...more,
  });
  const cases = okCases(8, (n) => ({ expected: undefined, ...n === 7 && { input: `Is ${KEY} valid?` } }));
  using given = project({
    "shown.ipynb": notebookOf(`console.log(${FROM_ENV}); await Deno.jupyter.display(${FROM_ENV});`),
    "thrown.ipynb": notebookOf(`throw new Error(${FROM_ENV});`),
    "chat.json": [{ role: "user", content: `Is ${KEY} valid?` }, { role: "assistant", content: `Yes, ${KEY}.` }],
    "items.jsonl": [0, 1].map((n) => ({ item_id: `i${n}`, input: `Is ${KEY} valid?`, output: `Yes, ${KEY}.` })),
    "filled.csv": `item_id,label,note\ni0,fail,it repeats ${KEY}\n`,
    "promptfoo.json": results([
      result(`about ${KEY}`, false, { response: { output: KEY }, gradingResult: { reason: KEY } }),
      result("down", false, { failureReason: 2, error: `bad key ${KEY}` }),
    ]),
  });
  using files = project({
    "good.yaml": suite("good"),
    "worse.yaml": suite("worse", { recording: "recording.jsonl" }),
    "refused.yaml": suite("refused"),
    "edited.yaml": suite("edited"),
    "variants.yaml": suite("good", { matrix: { model: ["mock", "other"] } }),
    "cases.jsonl": cases,
    "labels.jsonl": cases.flatMap(({ id }) =>
      [["ok", "pass"], ["no", "fail"]].map(([output, label]) => ({ case_id: id, output, label }))
    ),
  });
  const exports = (name) => `--json ${name}.json --markdown ${name}.md --junit ${name}.xml`;
  const commands = [
    [0, "baseline good.yaml --runs 2"],
    [0, "calibrate good.yaml --json calibration.json"],
    [1, `gate worse.yaml --record ${exports("worse")}`],
    [3, `gate refused.yaml ${exports("refused")}`],
    [3, "baseline refused.yaml --baseline none.jsonl"],
    [0, "gate good.yaml --shard 1/1"],
    [0, "gate good.yaml --merge"],
    [0, "report 2 --out worse.html"],
    [0, "run good.yaml --json run.json"],
    [0, "compare variants.yaml --json run.json"],
    [0, "upkeep good.yaml --json upkeep.json"],
    [0, "label good.yaml --export sheet.csv"],
    [0, "label --labels own.jsonl --items", given.path("items.jsonl"), "--import", given.path("filled.csv")],
    [0, "github publish worse.json"],
    [0, "refresh edited.yaml --markdown moved.md"],
    [0, "add good.yaml worse.json --case c0 --id again"],
    [0, "add good.yaml", given.path("chat.json")],
    [0, "import --name imported", given.path("promptfoo.json")],
    [0, "init"],
    [0, "lab"],
  ];
  // JupyterLab takes a minute to install. This stands in for it, and shows what it was started with.
  files.write(".errorbar/jupyter/venv/lab.installed", "");
  files.write(".errorbar/jupyter/venv/bin/python", '#!/bin/sh\necho "$@"\n');
  Deno.chmodSync(files.path(".errorbar/jupyter/venv/bin/python"), 0o755);
  const env = {
    OPENAI_API_KEY: KEY,
    GITHUB_STEP_SUMMARY: files.path("summary.md"),
    GITHUB_OUTPUT: files.path("step.txt"),
    GITHUB_EVENT_PATH: "",
    GITHUB_TOKEN: "",
  };
  for (const [expected, line, ...paths] of commands) {
    const { code, output } = await files.run([...line.split(" "), ...paths], env);
    assert.equal(code, expected, `${line}\n${output}`);
    assert(!output.includes(KEY), line);
  }
  await withEnv({ OPENAI_API_KEY: KEY }, async () => {
    await using page = await openLabelling({ items: given.path("items.jsonl"), labels: files.path("clicked.jsonl") });
    const body = JSON.stringify({ action: "label", position: 0, label: "fail", note: `it repeats ${KEY}` });
    for (const request of [{}, { method: "POST", body }]) {
      const shown = await (await fetch(page.url, request)).text();
      assert.deepEqual([shown.includes(KEY), shown.includes("Yes, [secret].")], [false, true]);
    }
  });
  // This one runs where Jupyter is installed.
  const notebooks = ["shown", "thrown"].map((name) => given.path(`${name}.ipynb`));
  const { code, output } = await errorbar(["notebooks", ...notebooks, "--write", "--html", files.folder], { env });
  assert.deepEqual([code, output.includes(KEY), output.includes("Error: [secret]")], [1, false, true]);
  files.write("shown.ipynb", given.read("shown.ipynb"));
  const tried = new Set([...commands.map(([, line]) => line.split(" ")[0]), "notebooks"]);
  assert.deepEqual(tried, new Set(Object.keys(COMMANDS)));

  // The user put it there.
  files.write("cases.jsonl", files.read("cases.jsonl").replace(KEY, ""));
  const written = globSync(["**/*.*", ".{errorbar,github}/**/*.*"], { cwd: files.folder });
  assert.deepEqual(written.filter((name) => unpacked(files.read(name)).includes(KEY)), []);
  // The key did come back by each way, or its absence would show nothing.
  const blanked = written.filter((name) => unpacked(files.read(name)).includes("[secret]")).join(" ");
  const stems =
    "store.sqlite shards demo.jsonl recording worse.json refused.json worse.html sheet.csv cases imported " +
    "own.jsonl clicked.jsonl summary.md shown.ipynb shown.html thrown.html";
  for (const stem of stems.split(" ")) assert(blanked.includes(stem), stem);
  assert.match(files.read("worse.json"), /sent with Bearer \[secret\]/);
});
