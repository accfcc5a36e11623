import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { exists } from "../../lib/util/files.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { until } from "../support/processes.ts";
import { okCases, project, startErrorbar } from "../support/project.ts";

const projectOn = ({ url }) =>
  project({
    "suites/s.yaml": { name: "s", system: { model: "m", base_url: url, prompt_file: "p.txt" }, cases: okCases(4) },
    "suites/p.txt": "{{ input }}",
  });

Deno.test("run exits 0 whatever fails and 3 if samples are missing, and its JSON makes a report", async () => {
  await using mock = mockEndpoint((text) => text === "q3" ? new Response("{}", { status: 400 }) : "wrong");
  using files = projectOn(mock);
  const run = await files.run(["run", "--limit", "3", "--json", "run.json"]);
  assert.equal(run.code, 0, run.output);
  assert.deepEqual(JSON.parse(files.read("run.json")).suites.map(({ pass_rate, calls }) => [pass_rate.mean, calls]), [[
    0,
    3,
  ]]);
  const short = await files.run(["run", "--json", "run.json"]);
  assert.equal(short.code, 3);
  assert.match(short.stdout, /Samples of 1 case are missing \(c3\): .*400/);
  assert.match((await files.run(["report", "--json", "run.json"])).stdout, /Wrote report.html: s \(run\)/);
});

Deno.test("a store that cannot be written is found before any call", async () => {
  await using mock = mockEndpoint(() => "ok");
  using files = projectOn(mock);
  const { code, stderr } = await files.run(["run", "--store", "suites/p.txt/store"]);
  assert.deepEqual([code, /cannot use the store/.test(stderr), mock.requests.length], [3, true, 0]);
});

Deno.test("run --watch runs again after an edit, outlives a mistake, and ends on Ctrl-C", async () => {
  await using mock = mockEndpoint((text) => text === "Please: q2" ? "wrong" : "ok");
  using files = projectOn(mock);
  const { child, finished } = startErrorbar(["run", "--watch", "--json", "run.json"], { cwd: files.folder });
  const untilRun = (id) =>
    until(() => exists(files.path("run.json")) && files.read("run.json").includes(`"run_id":${id},"suite"`));
  await untilRun(1);
  files.write("suites/p.txt", "{{ imput }}");
  await sleep(1500);
  files.write("suites/p.txt", "Please: {{ input }}");
  await untilRun(2);
  await sleep(500);
  child.kill("SIGINT");
  const { code, stdout, stderr } = await finished;
  assert.deepEqual([code, mock.requests.length], [0, 8], stderr);
  assert.equal(stdout.match(/^RUN: s/gm).length, 2, "its own JSON is no edit");
  assert.match(stdout, /1 case got worse/);
});

Deno.test("a command that a report suggests can be pasted, though a path has a space in it", async () => {
  const variants = { other: { system: { command: ["echo", "no"] } } };
  using files = project({
    "my suite.yaml": { name: "s", system: { command: ["echo", "ok"] }, cases: okCases(2), variants },
  });
  const outputOf = async (...args) => (await files.run(args)).stdout.replace(/\s+/g, " ");
  assert.match(await outputOf("run", "my suite.yaml"), /errorbar report 'my suite.yaml' 1/);
  assert.match(await outputOf("run", "my suite.yaml", "--store", "my store"), /errorbar report --store 'my store' 1/);
  assert.match(await outputOf("compare", "my suite.yaml"), /errorbar compare 'my suite.yaml' --adopt NAME/);
});
