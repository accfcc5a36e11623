import assert from "node:assert/strict";
import * as fc from "fast-check";
import { defineSuite, previewGate, recordBaseline, runGate } from "../../lib/mod.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { toJson } from "../../lib/report/json.ts";
import { previewReport } from "../../lib/report/preview.ts";
import { gateReport } from "../../lib/report/gate.ts";
import { okCases } from "../support/project.ts";
import { plain } from "../support/values.ts";

const FIELDS = { 7: { risk: "high" }, 9: { tags: ["access"] } };

async function gateOf(wrong) {
  const keys = {
    name: "s",
    cases: okCases(50, (n) => ({ tags: ["all"], ...FIELDS[n] })),
    slices: { access: { critical: true } },
  };
  const baseline = await recordBaseline(defineSuite({ ...keys, system: ({ id }) => id === "c0" ? "no" : "ok" }));
  return await runGate(
    defineSuite({ ...keys, system: ({ id }) => ["c3", "c7", "c9"].includes(id) ? wrong : "ok" }),
    baseline,
  );
}

Deno.test("the report goes from the verdict and the next step to the detail, with the worst case first", async () => {
  const text = toTerminal(gateReport(await gateOf("wrong")));
  const order = [
    /^REGRESSION: s\n.*critical/,
    /pass rate +98\.0% \[.*94\.0% \[/,
    /p95 latency/,
    /For other cases like these, it is between/,
    /\nNext\n/,
    /c9 .*\(critical, access\)\n +reason +is "wrong", not "ok"\n +input +q9\n +expected +ok\n +baseline +ok\n +candidate +wrong/,
    /c7 .*high risk/,
    /c3 +broken/,
    /c0 +fixed/,
    /Slices[^]*access +1 +100\.0% +0\.0% .* worse\n/,
    /same grade[^]*same output[^]*pass\^3/,
  ].map((pattern) => text.search(pattern));
  assert.deepEqual(order, order.filter((at) => at >= 0).sort((a, b) => a - b), text);
  assert.doesNotMatch(text, /cost a sample|–/);
});

Deno.test("the JSON is the results, and no output can command a terminal or a runner", async () => {
  const piece = fc.constantFrom(
    "::error::x",
    "##[group]",
    "\x1b[31m",
    "\r",
    "\n",
    " ",
    "\u202e",
    "`",
    "a",
    "\ud800",
    "\0",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece, { minLength: 1, maxLength: 40 }),
      fc.integer({ min: 20, max: 100 }),
      async (pieces, width) => {
        const result = await gateOf(pieces.join(""));
        assert.doesNotMatch(toTerminal(gateReport(result), { width }), /^\s*::|##\[|[^\P{Cc}\n]|\u202e/mu);
        assert.deepEqual(
          JSON.parse([...toJson([result])].join("")),
          plain({ verdict: "regression", suites: [result] }),
        );
      },
    ),
    { seed: 1, numRuns: 25 },
  );
});

Deno.test("tables fit a narrow terminal, and keep each interval whole", async () => {
  const report = gateReport(await gateOf("wrong"));
  const narrow = toTerminal(report, { width: 76 });
  assert.deepEqual(narrow.split("\n").filter((line) => line.length > 76), []);
  const intervals = (text) => text.match(/\[.*?\]/g).sort();
  assert.deepEqual(intervals(narrow), intervals(toTerminal(report)));
});

Deno.test("a baseline's report says what to do about cases that never pass, and about many false alarms", async () => {
  const system = ({ id }, { sample }) => id === "c0" || (id < "c2" && sample % 5 === 0) ? "no" : "ok";
  const cases = okCases(50, (n) => ({ tags: n >= 40 ? ["access"] : [] }));
  const suite = defineSuite({ name: "s", system, cases, slices: { access: { critical: true } } });
  const text = toTerminal(previewReport(await previewGate(suite, await recordBaseline(suite))));
  assert.match(text, /never pass: 1 \(c0\)\. .*errorbar upkeep/);
  assert.match(text, /would go red in .* more `--runs`/);
});

Deno.test("a new case that fails asks for a review", async () => {
  const suiteOf = (count) =>
    defineSuite({ name: "s", cases: okCases(count), system: ({ id }) => id === "c50" ? "no" : "ok" });
  const text = toTerminal(gateReport(await runGate(suiteOf(51), await recordBaseline(suiteOf(50)))));
  assert.match(
    text,
    /^REVIEW: s\n1 new case failed\.[^]*Next\n +- Fix the system or the cases[^]*c50 +new and failing/,
  );
});
