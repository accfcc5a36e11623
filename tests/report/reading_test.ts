// What a reader gets from a report: little where all is well, and where to look where it is not.
import assert from "node:assert/strict";
import { parseHTML } from "linkedom";
import { defineSuite, previewGate, recordBaseline, runGate } from "../../lib/mod.ts";
import { previewReport } from "../../lib/report/preview.ts";
import { gateCharts } from "../../lib/report/charts/sets.ts";
import { toComment } from "../../lib/report/comment.ts";
import { briefGateReport, gateReport } from "../../lib/report/gate.ts";
import { gateCases } from "../../lib/report/html/explorer/run_cases.ts";
import { htmlReport } from "../../lib/report/html/mod.ts";
import { toJson } from "../../lib/report/json.ts";
import { toJunit } from "../../lib/report/junit.ts";
import { toMarkdown } from "../../lib/report/markdown.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { fractionOf } from "../../lib/util/hash.ts";
import { scene } from "../calibrate/scene.ts";
import { bodyOf, renderedMarkdown } from "../support/markup.ts";
import { failingFirst, okCases } from "../support/project.ts";
import { gateBetween, gateOfEachVerdict, gateWithExtraCall, gateWithFallenMetric, ok } from "./scenes.ts";

const brief = (result) => toTerminal(briefGateReport(result), { width: 120 });
const full = (result) => toTerminal(gateReport(result));
const titles = (result) => gateCharts(result).map(({ title }) => title);

Deno.test("a pass takes five lines, and any other verdict one screen that ends with the next step", async () => {
  const { pass, ...others } = await gateOfEachVerdict();
  assert.equal(brief(pass).split("\n").filter(Boolean).length, 5, brief(pass));
  for (const [verdict, result] of Object.entries(others)) {
    const text = brief(result);
    assert.ok(text.startsWith(`${verdict.toUpperCase()}: s\n`) && text.split("\n").length <= 36, text);
    assert.match(text, /\nNext\n +- .+/);
  }
  assert.match(brief(others.regression), /Worse than the baseline[^]*Cases \(20\)\n +c\d+ .*\n +reason /);
});

Deno.test("one result has the same figures in every format", async () => {
  const result = await gateBetween(failingFirst(3), failingFirst(20));
  const [{ pass_rate: rate }] = JSON.parse([...toJson([result])].join("")).suites;
  const hundredths = (figure) => (figure * 100).toFixed(1), [low, high] = rate.change_interval.map(hundredths);
  const figures = ["95.0%", "66.7%", `-28.3 [${low}, ${high}] points`];
  assert.deepEqual([rate.baseline, rate.candidate, rate.change].map(hundredths), ["95.0", "66.7", "-28.3"]);
  const textOf = (markup) => bodyOf(markup).textContent;
  const page = parseHTML(await htmlReport(result)).document;
  const formats = {
    brief: brief(result),
    full: full(result),
    markdown: renderedMarkdown(toMarkdown(gateReport(result))).textContent,
    comment: renderedMarkdown(toComment([result], 60_000)).textContent,
    junit: textOf(toJunit([result], () => true)),
    page: page.querySelector(".overview table").textContent,
    chart: textOf(gateCharts(result)[0].svg),
  };
  for (const [format, text] of Object.entries(formats)) {
    for (const figure of figures) assert.ok(text.includes(figure), `${format} lacks ${figure}:\n${text}`);
  }
  assert.match(result.reasons[0], /fell from 95\.0% to 66\.7%/);
  assert.equal(titles(result)[0], "The pass rate fell 28.3 points, beyond chance");
});

Deno.test("the charts say of slices and held-out cases what the text says", async () => {
  const cases = okCases(60, (n) => ({ tags: [n === 0 ? "access" : "rest"] }));
  const critical = await gateBetween(ok, failingFirst(1), { cases, slices: { access: { critical: true } } });
  assert.match(full(critical), /access +1 .* worse\n/);
  assert.ok(titles(critical).includes("One slice is worse: access"));

  const hidden = await gateBetween(ok, failingFirst(20), {
    cases: okCases(60, (n) => ({ holdout: n < 20 })),
    options: { tier: "release" },
  });
  const counted = "20 cases broke, 20 of them held out, and none got fixed";
  assert.ok(full(hidden).includes(counted) && titles(hidden).includes(counted), full(hidden));
  assert.match(brief(hidden), /No visible case got worse/);
});

Deno.test("a regression that also costs more is first advised to be fixed", async () => {
  const costing = (answer, cost_usd) => (testCase) => ({ output: answer(testCase), cost_usd });
  const result = await gateBetween(costing(ok, 0.01), costing(failingFirst(20), 0.05));
  assert.match(brief(result), /Next\n +- Read the cases and fix the change\..*\n +- Decide whether .* worth its cost/);
});

Deno.test("a broken contract shows its case with the wrong call and the tool's error", async () => {
  const result = await gateWithExtraCall();
  assert.equal(result.findings[0].rule, "tool_calls");
  for (const text of [brief(result), toComment([result], 60_000).split("<details>")[0]]) {
    assert.match(text, /c0\W+invalid tool call/);
    assert.match(
      text,
      /tool call +delete_account\(\{"id":7\}\)\n *tool error +permission denied\n *tool calls +4 that/,
    );
  }
});

Deno.test("a case shows every turn of its conversation", async () => {
  const chat = (first) => () => ({
    output: "ok",
    transcript: [
      { role: "assistant", content: first },
      { role: "user", content: "Thanks" },
      { role: "assistant", content: "ok" },
    ],
  });
  const result = await gateBetween(chat("Hello"), chat("Card 4111"), { checks: [{ not: { contains: "4111" } }] });
  assert.match(full(result), /baseline +Hello → Thanks → ok\n +candidate +Card 4111\n +user +Thanks\n +candidate +ok/);
});

Deno.test("a fallen metric has its cases, its floor and its slices", async () => {
  const result = await gateWithFallenMetric();
  assert.match(brief(result), /c\d+ +worse on overlap, .*overlap 0\.\d+ → 0\.\d+/);
  assert.match(titles(result)[0], /^The mean overlap fell 0\.2\d\d, beyond chance/);
  assert.ok(titles(result).includes("2 of 2 slices are worse on overlap"), titles(result).join("\n"));
});

Deno.test("the cases behind a judge's review come first, and the page keeps the judge's section", async () => {
  await using it = scene();
  await it.record();
  await it.trust();
  it.answer = (index) => `${index >= 30 ? "poor" : "good"} ${index}`;
  const result = await it.gate();
  assert.equal(result.verdict, "review");
  const [first] = gateCases(result).cases;
  assert.deepEqual([first.detail.id, first.status, first.good], ["c30", "worse by the judge", false]);
  assert.match(brief(result), /c30 +worse by the judge.*\n +judge +quality: .*so it seems/);
  assert.match(await htmlReport(result), /Judge \(trusted\)/);
});

Deno.test("a known failure is called so, and comes last", async () => {
  const result = await gateBetween(failingFirst(1), failingFirst(1), {
    cases: okCases(60, (n) => ({ tags: n === 0 ? ["access"] : [] })),
    slices: { access: { critical: true } },
    known_failures: { c0: "waits for the new index" },
  });
  const { detail, status } = gateCases(result).cases.at(-1);
  assert.deepEqual([detail.id, status, detail.known_failure], ["c0", "known failure", "waits for the new index"]);
});

Deno.test("a baseline's report and a red gate's give one noise floor and one smallest drop", async () => {
  const flaky = (count) => (testCase, { sample }) =>
    fractionOf([testCase.id, sample]) < 0.1 ? "no" : failingFirst(count)(testCase);
  const suiteOf = (system) => defineSuite({ name: "s", cases: okCases(100), system });
  const baseline = await recordBaseline(suiteOf(flaky(0)));
  const stated = toTerminal(previewReport(await previewGate(suiteOf(flaky(0)), baseline)));
  const gated = full(await runGate(suiteOf(flaky(30)), baseline));
  for (const figure of [/noise floor(?::| is) ([\d.]+%)/i, /smallest[a-z ]+drop[a-z :]+([\d.]+ points)/i]) {
    assert.equal(gated.match(figure)[1], stated.match(figure)[1]);
  }
});
