import assert from "node:assert/strict";
import * as fc from "fast-check";
import { distance } from "fastest-levenshtein";
import { scoreValue } from "../../../lib/core/sample.ts";
import { Runner } from "../../../lib/run/runner.ts";
import { gradersFor } from "../../../lib/scorers/checks/grading.ts";
import { classificationOf } from "../../../lib/scorers/metrics/classification.ts";
import { editSimilarity, rougeL, tokenF1 } from "../../../lib/scorers/metrics/text.ts";
import { withStore } from "../../../lib/store/store.ts";
import { scoreDefinitions } from "../../../lib/suite/scores.ts";
// Made by make_reference.py, beside it. Its `origin` has the versions of the reference implementations.
import reference from "../../fixtures/metrics/reference.json" with { type: "json" };
import { near } from "../../support/close.ts";
import { serve } from "../../support/endpoint.ts";
import { project } from "../../support/project.ts";
import { suiteOf } from "../../systems/support.ts";

const matches = (found, wanted) => near(found, wanted, 1e-9);

async function graderOf(scores, fields = {}, more = {}) {
  const suite = suiteOf({ system: () => "", scores, cases: [{ id: "a", input: "q", ...fields }], ...more });
  return (await gradersFor(suite, suite.cases))[0];
}

async function measure(metric, fields, answer) {
  const grader = await graderOf({ it: metric }, fields);
  return scoreValue(await grader.grade(typeof answer === "string" ? { output: answer } : answer), "it");
}

Deno.test("text metrics agree with SQuAD's script, rouge-score and RapidFuzz", async () => {
  for (const { output, reference: summary, ...values } of [...reference.texts, ...reference.edits]) {
    for (const name in values) {
      matches(await measure({ [name]: { field: "summary" } }, { summary }, output), values[name]);
    }
  }
});

Deno.test("edit similarity agrees with another implementation on texts of several blocks", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abc"), maxLength: 130, size: "max" });
  fc.assert(
    fc.property(
      text,
      text,
      (a, b) => matches(editSimilarity(a, b), 1 - distance(a, b) / Math.max(a.length, b.length, 1)),
    ),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("ranking metrics agree with trec_eval", async () => {
  for (const { retrieved, gains, k, ...values } of reference.rankings) {
    for (const name in values) {
      const metric = { [name]: { relevant: { field: "gains" }, k } };
      matches(await measure(metric, { gains }, { output: "", retrieved }), values[name]);
    }
  }
  const twice = { output: "x", retrieved: ["a", "a", "c"] };
  assert.equal(await measure({ recall: { relevant: { field: "ids" } } }, { ids: "a, b" }, twice), 0.5);
  assert.equal(await measure({ mrr: { relevant: ["a"] } }, {}, "nothing retrieved"), 0);
});

Deno.test("JSON field accuracy agrees with scikit-learn's accuracy on pandas' flattened records", async () => {
  for (const { output, expected, json_field_accuracy } of reference.records) {
    const found = await measure({ json_field_accuracy: true }, { expected_json: expected }, JSON.stringify(output));
    matches(found, json_field_accuracy);
  }
  assert.equal(await measure({ json_field_accuracy: { field: "record" } }, { record: '{"a":null}' }, "{}"), 0);
});

Deno.test("per-class figures agree with scikit-learn, also for extracted labels", async () => {
  const { expected, given, ...wanted } = reference.labels;
  const cases = expected.map((label, id) => ({ id, input: `Label: ${given[id]}`, expected: label }));
  const suite = suiteOf({ system: ({ input }) => input, cases, checks: [{ extract: { pattern: "Label: (.+)" } }] });
  await using runner = await Runner.open(suite);
  await runner.draw(suite.cases.map((testCase, index) => ({ testCase, count: 1 + index % 2 })));
  const run = await runner.toRun("run");
  const { confusion, classes, macro_f1 } = classificationOf(run);
  assert.deepEqual(confusion, wanted.confusion);
  for (const name of ["precision", "recall", "f1"]) classes.forEach((one, at) => matches(one[name], wanted[name][at]));
  matches(macro_f1, wanted.macro_f1);
  assert.equal(classificationOf({ cases: run.cases.map((one) => ({ ...one, expected: one.id })) }), null);
});

Deno.test("embedding similarity is scikit-learn's cosine, and is cached, costed and recorded", async () => {
  let calls = 0;
  await using server = serve(async (request) => {
    calls++;
    const { input } = await request.json();
    return Response.json({ data: [{ embedding: JSON.parse(input) }], usage: { prompt_tokens: 1000 } });
  });
  using files = project();
  const base_url = `${server.url}/v1`;
  const cases = reference.vectors.map(({ a, b }) => ({ input: JSON.stringify(a), expected: JSON.stringify(b) }));
  async function run(options, recording) {
    const embedding_similarity = { model: "e", base_url, price: { input: 1, output: 0 }, recording };
    const suite = suiteOf(
      { system: ({ input }) => input, cases, scores: { it: { embedding_similarity } } },
      files.folder,
    );
    await using runner = await Runner.open(suite, options);
    await runner.draw(suite.cases.map((testCase) => ({ testCase, count: 2 })));
    suite.cases.forEach((one, at) => matches(scoreValue(runner.samplesOf(one)[1], "it"), reference.vectors[at].cosine));
    return runner.embeddings.samplers[0].spent_usd;
  }
  await withStore(files.path("store"), async (store) => {
    matches(await run({ store }), 0.01);
    assert.deepEqual([await run({ store }), calls], [0, 10]);
  });
  await assert.rejects(run({}, "vectors.jsonl"), /its recording lacks a text/);
  await run({ mode: "record" }, "vectors.jsonl");
  await run({}, "vectors.jsonl");
  assert.equal(calls, 20);

  // Variants, or suites, that record into one file at the same time.
  await Promise.all([cases.slice(0, 2), cases.slice(2)].map((some) => record(some)));
  await run({}, "shared.jsonl");
  async function record(cases) {
    const scores = { it: { embedding_similarity: { model: "e", base_url, recording: "shared.jsonl" } } };
    const suite = suiteOf({ system: ({ input }) => input, cases, scores }, files.folder);
    await using runner = await Runner.open(suite, { mode: "record" });
    await runner.draw(suite.cases.map((testCase) => ({ testCase, count: 1 })));
  }
});

Deno.test("text metrics are symmetric, lie between 0 and 1, and give a text 1 against itself", () => {
  const text = fc.array(fc.constantFrom("cat", "the", "é", "東京", "😀", ".", "да")).map((words) =>
    `x ${words.join(" ")}`
  );
  fc.assert(
    fc.property(fc.constantFrom(tokenF1, rougeL, editSimilarity), text, text, (metric, a, b) => {
      assert(metric(a, b) >= 0 && metric(a, b) <= 1 && metric(a, a) === 1);
      matches(metric(a, b), metric(b, a));
    }),
    { seed: 1 },
  );
});

Deno.test("a metric that reads expected takes the place of equals, and the closest reference counts", async () => {
  const grader = await graderOf({ f1: { token_f1: true } }, { expected: ["New York City", "NYC"] });
  const sample = await grader.grade({ output: "New York" });
  assert.deepEqual([grader.hasChecks, sample.passed, scoreValue(sample, "f1")], [false, null, 0.8]);
  assert.equal((await graderOf({ steps: { function: () => 1 } }, { expected: "x" })).hasChecks, true);
});

Deno.test("no number is dropped: a check's score and the system's become metrics", async () => {
  const f1 = () => ({ passed: true, score: 0.85 });
  const grader = await graderOf({ steps: { reported: true, better: "lower" } }, { checks: [{ function: f1 }] });
  const sample = await grader.grade({ output: "x", reported_scores: { steps: 3, cost: 2 } });
  assert.deepEqual(["f1", "steps", "reported_cost"].map((name) => scoreValue(sample, name)), [0.85, 3, 2]);
  const scores = { steps: { better: "lower", tolerance: 0.1 } };
  assert.deepEqual(scoreDefinitions({ scores }, [sample]).slice(0, 2), [
    { name: "steps", better: "lower", tolerance: 0.1 },
    { name: "f1", better: "higher", tolerance: 0.05 },
  ]);
  const bare = await graderOf({}, { checks: [{ function: () => 0.85 }] });
  await assert.rejects(
    bare.grade({ output: "x" }),
    /returned 0.85: a check passes or fails. For a number, write scores/,
  );
});

Deno.test("a sample with no answer gets the worst value, and never a good one", async () => {
  const silent = { output: "", finish_reason: "content_filter" };
  assert.equal(await measure({ rouge_l: "text" }, {}, silent), 0);
  assert.equal(await measure({ function: () => 0, better: "lower", worst: 10 }, {}, ""), 10);
  assert.equal(await measure({ function: () => 0, better: "lower" }, {}, ""), undefined);
});

Deno.test("a metric that cannot be computed ends the run", async () => {
  const refusals = [
    [{ rouge_l: { field: "summary" } }, /case "a" has no "summary"/],
    [{ ndcg: { relevant: [] } }, /no document is relevant/],
    [{ reported: true }, /no such number was reported for case "a"/],
    [{ function: () => NaN }, /returned NaN for case "a"/],
    [{ function: () => undefined }, /returned nothing/],
    [{ function: () => JSON.parse("{") }, /threw on case "a"/],
    [{ rouge_l: true, token_f1: true }, /give exactly one of/],
    [{ rouge: true }, /did you mean "rouge_l"/],
  ];
  for (const [metric, message] of refusals) await assert.rejects(measure(metric, {}, "x"), message);
  await assert.rejects(graderOf({ cost: { reported: true } }), /built-in score/);
});

Deno.test("the revision follows the metric and its reference, and not how it is compared", async () => {
  const revision = async (metric, summary) => (await graderOf({ it: metric }, { summary })).revision;
  const rouge = { rouge_l: { field: "summary" } };
  const first = await revision(rouge, "a");
  assert.equal(await revision({ ...rouge, tolerance: 0.2 }, "a"), first);
  assert.notEqual(await revision(rouge, "b"), first);
  assert.notEqual(await revision({ token_f1: { field: "summary" } }, "a"), first);
});
