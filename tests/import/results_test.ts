import assert from "node:assert/strict";
import { Zip, zipSync } from "fflate";
import { crc32, zstdCompressSync } from "node:zlib";
import { exists } from "../../lib/util/files.ts";
import { project } from "../support/project.ts";
import { evalArchive, imported, log, questions, result, results, sample } from "./support.ts";

const outcomes = ({ read: [{ passed, failed, errors, unscored }] }) => [passed, failed, errors, unscored];

Deno.test("two commands give a verdict on two files, whatever their order of tests", async () => {
  using home = project({
    "before.json": results(questions(60)),
    "after.json": results(questions(60, (index) => index >= 15).reverse()),
  });
  const first = await home.run(["import", "before.json", "after.json", "--name", "qa"]);
  assert.match(first.stdout, /45 passed, 15 failed[^]*errorbar gate suites\/qa.yaml/);
  assert.equal((await home.run(["gate"])).code, 1);

  const kept = home.read("baselines/qa.jsonl");
  Deno.removeSync(home.path("suites"), { recursive: true });
  await assert.rejects(imported(home, ["after.json"], { name: "qa" }), /not to overwrite .*qa.jsonl/);
  assert.equal(home.read("baselines/qa.jsonl"), kept);
  assert.ok(!exists(home.path("suites")));
});

Deno.test("errors and graders' outages are neither passes nor failures", async () => {
  const outage = { pass: false, reason: "503", metadata: { graderError: true } };
  const odd = [
    result("a", false, { failureReason: 2, response: { error: "500" } }),
    result("b", false, { gradingResult: { componentResults: [{ pass: true }, outage] } }),
    result("c", false, { gradingResult: { componentResults: [{ pass: false }, outage] } }),
    result("d", false, { failureReason: undefined, response: undefined }),
  ];
  using home = project({ "a.json": results(questions(9)), "b.json": results([...questions(9), ...odd]) });
  const strict = await imported(home, ["a.json", "b.json"], { name: "strict" });
  assert.deepEqual(outcomes({ read: strict.read.slice(1) }), [9, 1, 3, 0]);
  assert.equal((await strict.gate()).verdict, "infra");
  const lenient = await imported(home, ["a.json", "b.json"], { name: "lenient", skipErrors: true });
  assert.notEqual((await lenient.gate()).verdict, "infra");
  assert.match(lenient.said, /out of the outputs \(3 cases/);
});

Deno.test("only grades by the same assertions are compared, and a test with none is ungated", async () => {
  const testCase = (question, ...values) => ({ vars: { question }, assert: values.map((value) => ({ value })) });
  const shared = [...questions(4), result("free", true, { testCase: testCase("free") })];
  using home = project({
    "a.json": results([...shared, result("edited", true), result("gone", true)]),
    "b.json": results([...shared, result("edited", false, { testCase: testCase("edited", "stricter") })]),
  });
  const { gate, said } = await imported(home, ["a.json", "b.json"]);
  const { unpaired, ungated, pass_to_fail } = await gate();
  assert.match(`${unpaired} ${ungated} ${pass_to_fail}`, /^edited-\w+ free-\w+ $/);
  assert.match(said, /only the earlier results hold \(1 case: gone/);
});

Deno.test("ids survive another checkout and an edit of a default variable", async () => {
  const run = (folder, style) =>
    results(
      ["a", "b"].map((part) =>
        result("", true, { testCase: { vars: { style, text: `file://${folder}/${part}/in.txt` }, assert: [{}] } })
      ),
      { defaultTest: { vars: { style } } },
    );
  using home = project({ "a.json": run("/home/one", "terse"), "b.json": run("/ci/build/two", "warm") });
  const { suite, gate } = await imported(home, ["a.json", "b.json"]);
  assert.equal(suite.cases.length, 2);
  assert.deepEqual((await gate()).unpaired, []);
});

Deno.test("columns pair by prompt and provider, and two of one file can be compared", async () => {
  const column = (promptIdx, label, passes) =>
    questions(30, () => passes).map((one) => ({ ...one, promptIdx, prompt: { label } }));
  using home = project({
    "a.json": results([...column(0, "good", true), ...column(1, "bad", false)]),
    "b.json": results([...column(0, "bad", false), ...column(1, "good", true)]),
  });
  const { loaded, gate } = await imported(home, ["a.json", "b.json"]);
  for (const suite of loaded) assert.deepEqual((await gate(suite)).pass_to_fail, []);
  assert.equal((await (await imported(home, ["a.json#1", "a.json#2"], { name: "ab" })).gate()).verdict, "regression");
});

Deno.test("a cache's copies are not further samples", async () => {
  const copy = result("a", true, { response: { output: "yes", cached: true }, latencyMs: 1 });
  using home = project({ "a.json": results([copy, copy, copy]) });
  await imported(home, ["a.json"], { outputs: home.path("rows.jsonl") });
  assert.match(home.read("rows.jsonl"), /^\{"case_id":"a-\w+","sample":0,"output":"yes","passed":true\}\n$/);
});

Deno.test("no key of an old export reaches a file or a message", async () => {
  const [plain, shaped] = ["opaquekeyvalue", `sk-${"Ab1".repeat(12)}`];
  const config = { description: shaped, providers: [{ config: { headers: { Authorization: `Bearer ${plain}` } } }] };
  const leaky = [
    result(`use ${plain}`, true, { provider: { id: "https://example.com/?key=abcd1234efgh" } }),
    result("b", false, { failureReason: 2, error: `Incorrect API key ${shaped} or ${plain}` }),
  ];
  using home = project({ "a.json": results(leaky, config) });
  const { files, notes, read } = await imported(home, ["a.json"]);
  const everything = JSON.stringify([files, notes, read, files.map((file) => Deno.readTextFileSync(file))]);
  assert.doesNotMatch(everything, /opaquekeyvalue|Ab1Ab1|abcd1234/i);
});

Deno.test("Inspect's scores: letters, NaN, errors, and a pass mark", async () => {
  const samples = ["C", "I", "P", "N", true, "NAN", "maybe"].map((value, id) => sample(id, value));
  const text = JSON.stringify(log([...samples, sample(9, "I", { error: { message: 'NaN "x' } })]));
  using home = project({
    "letters.json": text.replace('"NAN"', "NaN"),
    "numbers.json": log([0.9, 0.4].map((f1, id) => sample(id, { exact: 0, f1 }))),
  });
  const letters = await imported(home, ["letters.json"]);
  assert.deepEqual(outcomes(letters), [2, 3, 1, 2]);
  assert.equal((await letters.gate()).verdict, "infra");
  const lined = await imported(home, ["numbers.json"], { name: "n", scorer: "match.f1", passAt: 0.5 });
  assert.deepEqual(outcomes(lined), [1, 1, 0, 0]);
});

Deno.test("the cases that a cancelled run never reached make it infra", async () => {
  const all = [1, 2, 3, 4].map((id) => sample(id, "C"));
  using home = project({ "a.eval": evalArchive(log(all)), "b.eval": evalArchive(log(all.slice(1), "cancelled")) });
  assert.equal((await (await imported(home, ["a.eval", "b.eval"])).gate()).verdict, "infra");
});

/** An archive of zstd entries, each declaring `size` bytes if that is given. */
function zstdArchive(entries, size) {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [filename, value, copies = 1] of entries) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const entry = { filename, compression: 93, size: size ?? text.length, crc: crc32(text) };
    zip.add(entry);
    entry.ondata(null, Buffer.concat(Array(copies).fill(zstdCompressSync(text))), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

Deno.test("an archive may be zstd, repeat an entry, and refer to attachments", async () => {
  const again = sample(1, "C", { input: "attachment://k", attachments: { k: "the question" } });
  const name = "samples/1_epoch_1.json";
  using home = project({ "a.eval": zstdArchive([[name, sample(1, "I")], [name, again], ["header.json", log()]]) });
  const outcome = await imported(home, ["a.eval"]);
  assert.deepEqual(outcomes(outcome), [1, 0, 0, 0]);
  assert.equal(outcome.suite.cases[0].input, "the question");
});

Deno.test("an archive that is too large inside, cut short or no log is refused", async () => {
  using home = project({
    "declared.eval": zstdArchive([["header.json", "{}"]], 2 ** 30),
    "hidden.eval": zstdArchive([["header.json", " ".repeat(2 ** 22), 101]], 10),
    "cut.eval": evalArchive(log([sample(1, "C")])).slice(0, -40),
    "other.eval": zipSync({ "a.txt": new Uint8Array(1) }),
  });
  const causes = { declared: /over 400 MB/, hidden: /over 400 MB/, cut: /ZIP archive/, other: /no header.json/ };
  for (const [name, cause] of Object.entries(causes)) await assert.rejects(imported(home, [`${name}.eval`]), cause);
});

/** Thirty values near 0.9, less `fall`. */
const scoresLowerBy = (fall) =>
  Array.from({ length: 30 }, (_, index) => 0.8 + (index * 7 % 10) / 50 - fall * (1 + index % 3 / 10));
const inspectLog = (name, values) => log(values.map((value, id) => sample(id, 0, { scores: { [name]: { value } } })));
const promptfooRun = (assertion, values) =>
  results(
    values.map((score, index) =>
      result(`q${index}`, true, { gradingResult: { componentResults: [{ pass: true, score, assertion }] } })
    ),
  );

async function compared(before, after) {
  using home = project({ "a.json": before, "b.json": after });
  return await (await imported(home, ["a.json", "b.json"])).gate();
}

Deno.test("imported scores stay numbers, and a fall blocks unless a model gave them", async () => {
  const table = [
    [inspectLog, "f1", "f1", "regression"],
    [inspectLog, "model_graded_qa", "by_model.model_graded_qa", "review"],
    [promptfooRun, { type: "rouge-n", metric: "Overlap" }, "Overlap", "regression"],
    [promptfooRun, { type: "llm-rubric" }, "by_model.llm-rubric", "review"],
  ];
  for (const [file, scorer, name, expected] of table) {
    const { verdict, scores } = await compared(file(scorer, scoresLowerBy(0)), file(scorer, scoresLowerBy(0.2)));
    assert.deepEqual([verdict, scores[name].baseline.toFixed(2), scores[name].candidate.toFixed(2)], [
      expected,
      "0.89",
      "0.67",
    ]);
  }
  const fromPerfect = await compared(inspectLog("f1", Array(30).fill(1)), inspectLog("f1", scoresLowerBy(0)));
  assert.deepEqual([fromPerfect.scores.f1.baseline, fromPerfect.pass_to_fail], [1, []]);
});
