import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../lib/stats/random.ts";
import { readBaseline, writeBaseline } from "../../lib/store/baseline.ts";
import { baselineFiles } from "../../lib/store/baseline_file.ts";
import { project } from "../support/project.ts";
import { plain } from "../support/values.ts";

const identity = { model: null, answered: [], params: {}, rung: null, judge: null, judge_answered: [] };
const ids = (count) => Array.from({ length: count }, (_, index) => `c${index}`);

/** `sample(id, run)` gives what a sample has besides its output "ok". */
function baselineOf(caseIds, sample = () => ({}), runs = 3) {
  const cases = caseIds.toSorted().map((id) => ({
    id,
    revision: "r",
    checks_revision: "k",
    per_run: 1,
    samples: Array.from({ length: runs }, (_, run) => ({ output: "ok", passed: true, ...sample(id, run) })),
  }));
  return {
    format: "errorbar-baseline",
    version: 2,
    suite: "s",
    runs,
    identity,
    prompt_version: "p",
    prompt: [],
    cases,
  };
}

/** Samples as a provider gives them: the same answer, with another latency, trace and call id each time. */
function noisy(seed, slowdown = 1) {
  const random = seededRandom(seed);
  return () => ({
    latency_ms: Math.round(slowdown * (400 + 600 * random())),
    trace_url: `https://traces.example/${random()}`,
    transcript: [{ role: "assistant", tool_calls: [{ id: `${random()}`, function: { name: "find" } }] }],
  });
}

Deno.test("recorded again, only the cases whose answers changed get a new line", () => {
  using files = project();
  const changedLines = (baseline) => {
    const before = new Set(files.read("b.jsonl").split("\n"));
    writeBaseline(files.path("b.jsonl"), baseline);
    return files.read("b.jsonl").split("\n").filter((line) => !before.has(line)).map((line) => JSON.parse(line));
  };
  writeBaseline(files.path("b.jsonl"), baselineOf(ids(40), noisy(1)));
  assert.deepEqual(changedLines(baselineOf(ids(40), noisy(2))), []);
  const again = noisy(3);
  const edited = (id, run) => ({ ...again(), ...id === "c7" && run === 2 && { output: "no" } });
  assert.deepEqual(changedLines(baselineOf(ids(40), edited)).map(({ id }) => id), ["c7"]);

  const slow = noisy(4, 2);
  const slower = baselineOf(ids(40), (id, run) => ({ ...edited(id, run), ...slow() }));
  assert.deepEqual(changedLines(slower).map(({ format }) => format), ["errorbar-baseline"]);
  const latencies = ({ cases }) => cases.map(({ samples }) => samples.map(({ latency_ms }) => latency_ms));
  assert.deepEqual(latencies(readBaseline(files.path("b.jsonl"))), latencies(slower));
  assert.deepEqual(changedLines(readBaseline(files.path("b.jsonl"))), []);
});

Deno.test("two branches that each add a case merge in git, also with neighbouring ids in a small suite", async () => {
  using files = project();
  const file = files.path("b.jsonl");

  const commit = async (caseIds, seed) => {
    writeBaseline(file, baselineOf(caseIds, noisy(seed)));
    await files.git("add", ".");
    await files.git("commit", "-m", "Record");
  };
  await files.git("init", "-b", "main");
  await commit(ids(3), 1);
  await files.git("checkout", "-b", "other");
  await commit([...ids(3), "c3"], 2);
  await files.git("checkout", "main");
  await commit([...ids(3), "c4"], 3);
  await files.git("merge", "other", "-m", "Merge");
  assert.deepEqual(readBaseline(file).cases.map(({ id }) => id), ids(5));
});

Deno.test("two added cases fall between the same two lines, which git cannot merge, in under 2% of pairs", () => {
  using files = project();
  const [old, added] = [ids(20), ids(320).slice(20)];
  writeBaseline(files.path("b.jsonl"), baselineOf([...old, ...added]));
  const gaps = files.read("b.jsonl").trim().split("\n").map((line) => added.includes(JSON.parse(line).id) ? "+" : " ");
  const pairs = (count) => count * (count - 1) / 2;
  const colliding = gaps.join("").split(" ").reduce((total, gap) => total + pairs(gap.length), 0);
  assert(colliding / pairs(added.length) < 0.02, `${colliding} pairs`);
});

Deno.test("a large baseline is kept in parts, which must all be there, and goes back to one file when it shrinks", () => {
  using files = project();
  const file = files.path("b.jsonl");
  const large = baselineOf(ids(420), (id) => ({ output: id.padEnd(100_000, ".") }), 1);
  writeBaseline(file, large);
  const sizes = baselineFiles(file).map((name) => Deno.statSync(name).size);
  assert.deepEqual([sizes.length, Math.max(...sizes) < 2 ** 21], [65, true]);
  assert(readBaseline(file).cases.every(({ samples }, at) => samples[0].output === large.cases[at].samples[0].output));
  Deno.removeSync(baselineFiles(file)[1]);
  assert.throws(() => readBaseline(file), /parts.00\.ndjson: cannot read it/);
  writeBaseline(file, baselineOf(ids(2)));
  assert.deepEqual([baselineFiles(file), readBaseline(file).cases.length], [[file], 2]);
});

Deno.test("a baseline is read as it was written, whatever its ids and outputs, and any cut is refused", () => {
  using files = project();
  const file = files.path("b.jsonl");
  const text = fc.string({ unit: "binary" });
  const property = fc.property(fc.uniqueArray(text, { minLength: 1 }), text, fc.nat(), (caseIds, output, cut) => {
    const scores = [{ name: "f1", kind: "metric", value: 0.5 }];
    const baseline = baselineOf(caseIds, (_, run) => ({ output: output + run % 2, latency_ms: run, scores }));
    files.write("b.jsonl", "");
    writeBaseline(file, baseline);
    assert.deepEqual(plain(readBaseline(file)), baseline);
    const whole = files.read("b.jsonl");
    files.write("b.jsonl", whole.slice(0, cut % (whole.length - 1)));
    assert.throws(() => readBaseline(file), { name: "InputError" });
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
