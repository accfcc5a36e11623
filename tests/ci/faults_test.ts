// Real processes, killed, interrupted, and short of disk.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineSuite, readBaseline, recordBaseline, writeBaseline } from "../../lib/mod.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { exists } from "../../lib/util/files.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { FAULTS, faultyEndpoint } from "../support/faults.ts";
import { failing } from "../support/gate.ts";
import { withFullDisk } from "../support/processes.ts";
import { okCases, project, REPOSITORY, startErrorbar } from "../support/project.ts";

/** A project with a baseline in which every case passed. */
async function trusted(url, cases = 60) {
  const suite = {
    name: "s",
    system: { model: "mock", base_url: url },
    cases: okCases(cases),
    policy: { latency_increase: 1e6 },
  };
  const files = project({ "s.json": suite });
  const baseline = await recordBaseline(defineSuite({ ...suite, system: { model: "mock", module: () => "ok" } }));
  writeBaseline(files.path("baselines/s.jsonl"), baseline);
  return files;
}

const WORSE = failing("q0", "q1", "q2", "q3", "q4", "q5", "q6");

Deno.test("a gate that is killed or interrupted again and again ends as an unbroken one does", async () => {
  await using mock = mockEndpoint(WORSE);
  using files = await trusted(mock.url);
  const whole = await files.run(["gate", "s.json", "--store", "other", "--json", "whole.json"]);
  const needed = mock.requests.splice(0).length;

  const random = seededRandom(1);
  for (const signal of ["SIGKILL", "SIGINT", "SIGKILL"]) {
    const { child, finished } = startErrorbar(["gate", "s.json", "--concurrency", "2"], { cwd: files.folder });
    const last = mock.requests.length + 12 + Math.floor(random() * 10);
    mock.reply = async (text) => {
      if (mock.requests.length === last) child.kill(signal);
      await sleep(mock.requests.length >= last ? 300 : 10);
      return WORSE(text);
    };
    assert.equal((await finished).code, signal === "SIGINT" ? 130 : 137);
  }
  mock.reply = WORSE;
  const resumed = await files.run(["gate", "s.json", "--json", "resumed.json"]);
  const [before, after] = ["whole.json", "resumed.json"].map((name) => JSON.parse(files.read(name)).suites[0]);
  assert.deepEqual([whole.code, resumed.code, after.reasons], [1, 1, before.reasons]);
  assert(after.cached > 0 && after.cached + after.calls === needed);
});

Deno.test("a baseline that is killed while it is written leaves the old one whole", async () => {
  using files = project({
    "s.json": {
      name: "s",
      system: { module: "app.ts" },
      checks: [{ contains: "x" }],
      cases: okCases(300, () => ({ expected: undefined })),
    },
    "app.ts": 'export default () => "x".repeat(20_000);',
  });
  await files.run(["baseline", "s.json", "--runs", "1"]);
  using changes = Deno.watchFs(files.path("baselines"));
  const { child, finished } = startErrorbar(["baseline", "s.json", "--runs", "3"], { cwd: files.folder });
  await changes[Symbol.asyncIterator]().next();
  child.kill("SIGKILL");
  await finished;
  const { runs, cases } = readBaseline(files.path("baselines/s.jsonl"));
  assert(cases.length === 300 && cases.every(({ samples }) => samples.length === runs));
});

Deno.test("two gates share one store", async () => {
  await using mock = mockEndpoint(WORSE);
  using files = await trusted(mock.url, 200);
  const both = await Promise.all([1, 2].map(() => files.run(["gate", "s.json"])));
  assert.deepEqual(both.map(({ code }) => code), [1, 1], both.map(({ output }) => output).join());
  assert.match((await files.run(["gate", "s.json"])).stdout, /: 0 calls/);
});

Deno.test("a damaged store and a full disk are infra, and a store from a later release is left alone", async () => {
  await using mock = mockEndpoint(() => "ok".padEnd(5000));
  using files = await trusted(mock.url);
  files.write("damaged/store.sqlite", "not a database ".repeat(100));
  const damaged = await files.run(["gate", "s.json", "--store", "damaged"]);
  assert.deepEqual([damaged.code, /It is damaged: move it aside/.test(damaged.stdout)], [3, true]);

  const gate = [
    Deno.execPath(),
    "run",
    "-A",
    "--no-code-cache",
    "--config",
    `${REPOSITORY}deno.json`,
    `${REPOSITORY}ci/main.ts`,
    "gate",
    "s.json",
  ];
  const full = await withFullDisk(gate, files.folder);
  assert.deepEqual([full.code, /cannot use the store/.test(full.stdout)], [3, true]);
  assert.equal((await files.run(["gate", "s.json"])).code, 0);

  const bytes = Deno.readFileSync(files.path(".errorbar/store.sqlite"));
  // SQLite keeps user_version in bytes 60 to 63 of its header.
  files.write("later/store.sqlite", bytes.with(63, 99));
  const later = await files.run(["gate", "s.json", "--store", "later"]);
  assert.deepEqual([later.code, /version 99.*upgrade errorbar/.test(later.stderr)], [2, true]);
});

Deno.test("an endpoint that goes silent, at once or later, is found out before any call times out", async () => {
  await Promise.all([0, 5].map(async (answers) => {
    await using endpoint = await faultyEndpoint(() => answers-- > 0 ? "ok" : FAULTS.stall);
    using files = await trusted(endpoint.url);
    const { code, stdout } = await files.run(["gate", "s.json"]);
    assert.deepEqual([code, /replies to nothing/.test(stdout)], [3, true], stdout);
  }));
});

Deno.test("a run that ends with no verdict leaves no earlier run's reports, and any other file", async () => {
  await using mock = mockEndpoint(() => "ok");
  using files = await trusted(mock.url);
  files.write("ends.ts", "Deno.exit(0);");
  const gate = async (suite) => {
    const { code } = await files.run([
      "gate",
      suite,
      "--json",
      "out.json",
      "--markdown",
      "out.md",
      "--junit",
      "out.xml",
    ]);
    return [code, ["out.json", "out.md", "out.xml"].map(files.path).filter(exists).length];
  };
  assert.deepEqual([await gate("s.json"), await gate("ends.ts")], [[0, 3], [2, 0]]);
  files.write("notes.md", "mine");
  assert.equal((await files.run(["gate", "ends.ts", "--markdown", "notes.md"])).code, 2);
  assert.equal(files.read("notes.md"), "mine");
});

Deno.test("a report replaces an earlier one, and never a suite, rows or a stored record", async () => {
  const suite = { name: "s", system: { command: ["echo", "ok"] }, cases: okCases(2) };
  const inputs = {
    "suites/s.yaml": suite,
    "s.json": `\ufeff${JSON.stringify(suite)}`,
    "labels.json": [{ item_id: "a", label: "pass" }],
    "verdicts.jsonl": [{ verdict: "pass", item_id: "a" }],
    "s.calibration.json": { format: 1 },
  };
  using files = project({ ...inputs, "placeholder.json": "" });
  const calibrate = "calibrate --labels labels.json --verdicts verdicts.jsonl --json";
  const commands = ["upkeep --json", "gate --json", "refresh --markdown", "gate --junit", calibrate];
  await Promise.all(
    Object.keys(inputs).map(async (name, index) => {
      const before = files.read(name);
      const { code, stderr } = await files.run([...commands[index].split(" "), name]);
      assert.deepEqual([code, files.read(name)], [2, before], name);
      assert.match(stderr, /names the file to write/);
    }),
  );
  const twice = async (line) => [(await files.run(line.split(" "))).code, (await files.run(line.split(" "))).code];
  const again = ["gate --json out.jsonl", "upkeep --json placeholder.json", `${calibrate} figures.json`];
  assert.deepEqual(await Promise.all(again.map(twice)), [[4, 4], [0, 0], [0, 0]]);
});

Deno.test("a baseline that finds the disk full is infra, and is then written for no calls", {
  ignore: !exists("/dev/full"),
}, async () => {
  await using mock = mockEndpoint(() => "ok");
  using files = await trusted(mock.url);
  const codeOf = async (file) => (await files.run(["baseline", "s.json", "--runs", "2", "--baseline", file])).code;
  assert.deepEqual([await codeOf("/dev/full"), await codeOf("b.jsonl"), mock.requests.length], [3, 0, 120]);
});
