import assert from "node:assert/strict";
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { okCases, project } from "../support/project.ts";

const CASES = okCases(150, (n) => n === 0 ? { tags: ["access"] } : {});
const run = (output, cases = CASES) => cases.map(({ id }) => ({ case_id: id, output }));
const runs = (count, ...how) => Array.from({ length: count }, () => run(...how)).flat();
const timed = (rows, latency_ms) => rows.map((row) => ({ ...row, latency_ms }));
const TRUSTED = runs(3, "ok");

/** The verdict once a baseline of three runs is taken from `before`, and the file has become `after`. */
async function verdictOn(before, after, cases = CASES, samples = 1) {
  using files = project({ "out.jsonl": before });
  const suite = (cases) =>
    defineSuite({
      name: "s",
      cases,
      slices: { access: { critical: true, samples } },
      system: { recorded: files.path("out.jsonl") },
    });
  const baseline = await recordBaseline(suite(CASES), { runs: 3 });
  files.write("out.jsonl", after);
  return (await runGate(suite(cases), baseline)).verdict;
}

Deno.test("rows added after the baseline's own are the candidate", async () => {
  assert.equal(await verdictOn(TRUSTED, [...TRUSTED, ...run("wrong")]), "regression");
  assert.equal(await verdictOn(TRUSTED, [...TRUSTED, ...run("ok")]), "pass");
});

Deno.test("they are so though an old row was edited, or one case's were removed", async () => {
  const edited = (rows) => rows.with(5, { ...rows[5], output: "ok " });
  assert.equal(await verdictOn(TRUSTED, [...edited(TRUSTED), ...run("wrong")]), "regression");
  assert.equal(await verdictOn(TRUSTED, [...runs(3, "ok", CASES.slice(0, -1)), ...run("wrong")]), "regression");
  // Resampling must not find the old rows behind the new.
  const slip = run("ok").map((row, index) => index > 9 && index < 13 ? { ...row, output: "wrong" } : row);
  assert.notEqual(await verdictOn(timed(TRUSTED, 20.04), [...edited(timed(TRUSTED, 20.04)), ...slip]), "pass");
});

Deno.test("good rows between the baseline's and the newest hide nothing", async () => {
  assert.equal(await verdictOn(runs(5, "ok"), [...runs(5, "ok"), ...run("wrong")]), "regression");
});

Deno.test("a case with no new row is not compared with itself", async () => {
  assert.equal(await verdictOn(TRUSTED, [...TRUSTED, ...run("ok", CASES.slice(0, 1))]), "inconclusive");
  assert.equal(await verdictOn(TRUSTED, TRUSTED), "inconclusive");
});

Deno.test("rows with the baseline's latencies are its own, though only a case was added or removed", async () => {
  const [before, added] = [timed(TRUSTED, 20.04), { id: "new", input: "q", expected: "ok" }];
  assert.equal(await verdictOn(before, [...before, ...run("ok", [added])], [...CASES, added]), "inconclusive");
  const fewer = CASES.slice(0, -1);
  assert.equal(await verdictOn(before, timed(runs(3, "ok", fewer), 20.04), fewer), "inconclusive");
});

Deno.test("a case whose input changed is graded on its new rows alone", async () => {
  const after = [...TRUSTED, ...run("ok").with(0, { case_id: "c0", output: "new" })];
  assert.equal(await verdictOn(TRUSTED, after, CASES.with(0, { ...CASES[0], input: "reworded" })), "regression");
  assert.equal(await verdictOn(TRUSTED, after, CASES.with(0, { ...CASES[0], input: "new", expected: "new" })), "pass");
});

Deno.test("a changed case whose old rows are gone does not make the others' rows the candidate's", async () => {
  const slip = run("ok").map((row, index) => index > 9 && index < 13 ? { ...row, output: "wrong" } : row);
  const after = [...runs(3, "ok", CASES.slice(0, -1)), ...slip];
  assert.notEqual(await verdictOn(TRUSTED, after, CASES.with(-1, { ...CASES.at(-1), input: "new" })), "pass");
});

Deno.test("a file that is written anew is read whole", async () => {
  assert.equal(await verdictOn(TRUSTED, TRUSTED.map((row) => ({ ...row, trace_url: "t" }))), "pass");
  assert.equal(await verdictOn(timed(TRUSTED.slice(1), 20.04), timed(TRUSTED, 21)), "pass");
  const better = TRUSTED.slice(1).map((row) => row.case_id === "c7" ? { ...row, output: "wrong" } : row);
  assert.equal(await verdictOn(better, TRUSTED), "pass");
  assert.equal(
    await verdictOn(TRUSTED, runs(5, "ok").with(0, { case_id: "c0", output: "wrong" }), CASES, 5),
    "regression",
  );
});
