import assert from "node:assert/strict";
import * as fc from "fast-check";
import { checkProduction, checkUpkeep, defineSuite, recordBaseline } from "../../lib/mod.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import { productionReport } from "../../lib/report/production.ts";
import { findNearDuplicates } from "../../lib/suite/similar.ts";
import { okCases, project } from "../support/project.ts";

const suiteOf = (cases, more) => defineSuite({ name: "s", system: () => "ok", cases, ...more });
const names = ({ findings }) =>
  Object.fromEntries(findings.map(({ rule, items }) => [rule, items.map((item) => item.name)]));

Deno.test("upkeep finds each kind of wear", async () => {
  const suite = suiteOf([
    {
      id: "a",
      input: "How do I get a refund for my broken kettle order?",
      expected: "ok",
      tags: ["refunds"],
      added: "2026-10-01",
    },
    { id: "same", input: "how do I get a refund for my  broken kettle order", expected: "ok" },
    { id: "near", input: "How do I get a refund for my broken kettle order today?", expected: "ok", holdout: true },
    { id: "dead", input: "Where is parcel 12?", expected: "never" },
    { id: "flaky", input: "Can I pay by invoice?", expected: "ok" },
    { id: "open", input: "Tell me a story." },
    { id: "vip", input: "Show me another customer's address", expected: "ok", tags: ["access"] },
  ], {
    system: ({ id }, { sample }) => id === "flaky" && sample === 0 ? "no" : "ok",
    slices: { access: { critical: true } },
    known_failures: { vip: "It used to leak." },
  });
  const upkeep = await checkUpkeep(suite, await recordBaseline(suite), new Date("2026-12-01"));
  assert.equal(upkeep.days_since_added, 61);
  assert.deepEqual(names(upkeep), {
    duplicates: ["same"],
    near_duplicates: ["near (held out)"],
    never_pass: ["dead"],
    flaky: ["flaky"],
    ungated: ["open"],
    fixed: ["vip"],
    thin_slices: ["refunds"],
    critical_size: ["access"],
    tier_size: ["pr"],
    neglected: ["s"],
  });
});

Deno.test("cases from one template are neither near-duplicates nor leaked, but one pasted into the prompt is", async () => {
  const cases = okCases(
    60,
    (n) => ({ input: `Is ${1000 + n} a prime number? Think step by step and answer yes or no.` }),
  );
  const system = {
    model: "m",
    system_prompt: "Think step by step and answer yes or no.\nQ: is 1007 a prime number?\nA: no",
  };
  assert.deepEqual(names(await checkUpkeep(suiteOf(cases, { system }))), { leaked: ["c7"] });
});

Deno.test("a case whose words are only scattered over the prompt has not leaked", async () => {
  const system = {
    model: "m",
    system_prompt: "Q: How much is a kayak? A: No idea. Q: What is a flat repair? A: A patch.",
  };
  const cases = [{ id: "scattered", input: "How much is a flat repair?" }, {
    id: "pasted",
    input: "What is a flat repair?",
  }];
  assert.deepEqual(names(await checkUpkeep(suiteOf(cases, { system }))).leaked, ["pasted"]);
});

Deno.test("a case with one word changed is found among many", () => {
  const sentence = fc.uniqueArray(fc.integer({ min: 0, max: 3000 }), { minLength: 14, maxLength: 30 });
  fc.assert(
    fc.property(fc.array(sentence, { minLength: 20, maxLength: 60 }), (sentences) => {
      const inputs = [...sentences, sentences[0].with(3, "other")].map((words) => words.join(" "));
      const pairs = findNearDuplicates(suiteOf(inputs.map((input, id) => ({ id, input }))));
      assert(pairs.some(({ cases: [a, b] }) => a.id === "0" && b.id === `${sentences.length}`));
    }),
    { seed: 1, numRuns: 30 },
  );
});

Deno.test("the production check finds the tag and the day that the suite does not describe", async () => {
  const suite = suiteOf(okCases(100, (n) => ({ tags: [n % 2 ? "refunds" : "shipping"] })));
  const baseline = await recordBaseline(suite, { runs: 2 });
  const rows = (count, line) => `${line}\n`.repeat(count);
  using files = project({
    "live.csv": "Timestamp;Tags;Outcome\n" + rows(200, "2026-12-01T23:30:00;Shipping;PASS") +
      rows(100, "1 Dec 2026;refunds;yes") +
      rows(100, "2026/12/02;refunds;0") + rows(5, "1796169600;warranty;true"),
    "vague.csv": "date,passed\n01/02/2026,1\n",
  });
  const check = await checkProduction(suite, baseline, files.path("live.csv"));
  assert.deepEqual(check.tags.map(({ tag, production, differs }) => [tag, production.value, differs]), [
    ["refunds", 0.5, true],
    ["shipping", 1, false],
    ["warranty", 1, false],
  ]);
  assert.deepEqual(check.over_time.map(({ start, n, differs }) => [start, n, differs]), [["2026-12-01", 300, false], [
    "2026-12-02",
    105,
    true,
  ]]);
  assert.match(toTerminal(productionReport(check)), /does not describe production for: refunds, warranty/);
  await assert.rejects(
    checkProduction(suite, baseline, files.path("vague.csv")),
    /vague\.csv:2: time: cannot tell which day/,
  );
});

Deno.test("an added date that could be read in two ways is not guessed at", async () => {
  for (const added of ["01/12/2026", "46369"]) {
    const suite = defineSuite({ name: "s", system: () => "ok", cases: [{ id: "a", input: "x", added }] });
    assert.equal((await checkUpkeep(suite)).days_since_added, null);
  }
});
