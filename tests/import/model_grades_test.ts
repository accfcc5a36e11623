import assert from "node:assert/strict";
import { project } from "../support/project.ts";
import { imported, log, result, results, sample } from "./support.ts";

const ASSERTIONS = [{ type: "contains", value: "yes" }, { type: "llm-rubric", value: "Is kind" }];

/** Sixty tests, of which the first fifteen fail these types of assertion. */
const run = (...failing) =>
  results(Array.from({ length: 60 }, (_, index) => {
    const parts = ASSERTIONS.map((assertion) => ({
      assertion,
      pass: index >= 15 || !failing.includes(assertion.type),
    }));
    return result(`q${index}`, parts.every(({ pass }) => pass), {
      testCase: { vars: { question: `q${index}` }, assert: ASSERTIONS },
      gradingResult: { componentResults: parts },
    });
  }));

const scored = (scorer, wrong) =>
  log(
    Array.from({ length: 60 }, (_, id) => sample(id, 0, { scores: { [scorer]: { value: id < wrong ? "I" : "C" } } })),
  );

async function verdictOn(before, after) {
  using home = project({ "a.json": before, "b.json": after });
  return (await (await imported(home, ["a.json", "b.json"])).gate()).verdict;
}

Deno.test("an imported grade by a model asks for review, and one by code beside it still blocks", async () => {
  assert.equal(await verdictOn(run(), run("llm-rubric")), "review");
  assert.equal(await verdictOn(run(), run("contains")), "regression");
  assert.equal(await verdictOn(run(), run("contains", "llm-rubric")), "regression");
  assert.equal(await verdictOn(scored("model_graded_qa", 0), scored("model_graded_qa", 15)), "review");
  assert.equal(await verdictOn(scored("match", 0), scored("match", 15)), "regression");
});
