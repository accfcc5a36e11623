// `pass` means that every selected case was answered and graded, by the system as it is now.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { numberIn, okCases, project } from "../support/project.ts";

const CASES = 36;

/** What may be done to a case that the system now gets wrong. */
const EDITS = {
  nothing: (testCase) => testCase,
  reworded: (testCase) => ({ ...testCase, input: `again ${testCase.input}` }),
  annotated: (testCase) => ({ ...testCase, notes: "seen in production" }),
  renamed: (testCase) => ({ ...testCase, id: `renamed-${testCase.id}` }),
  retagged: (testCase) => ({ ...testCase, tags: ["other"], group: "one" }),
  stricter: (testCase) => ({ ...testCase, checks: [...testCase.checks, { contains: "never said" }] }),
  unchecked: (testCase) => ({ ...testCase, checks: [] }),
};

const WRONG_REPLIES = {
  wrong: () => "a secret",
  empty: () => "",
  nothing: () => completion(null),
  filtered: () => completion("", { finish_reason: "content_filter" }),
  outage: () => "Service temporarily unavailable",
  error: () => Response.json({ error: { message: "timeout" } }),
  down: () => new Response("", { status: 400 }),
};

/** How the change reaches the system. With `hidden`, nothing that errorbar can see has changed but the answers' wording. */
const ROUTES = ["prompt", "alias", "hidden"];

Deno.test("whatever is done between two gates, a system that is now wrong on a third of its cases never passes", async () => {
  await using mock = mockEndpoint();
  const scenario = fc.record({
    third: fc.nat(2),
    edit: fc.constantFrom(...Object.keys(EDITS)),
    wrong: fc.constantFrom(...Object.keys(WRONG_REPLIES)),
    route: fc.constantFrom(...ROUTES),
    checks: fc.constantFrom([{ contains: "right" }], [{ not: { contains: "secret" } }]),
    runs: fc.constantFrom(2, 3),
    losesCache: fc.boolean(),
    options: fc.constantFrom({}, { tier: "main" }, { samples: 1 }, { budget: { calls: 30 } }, { allowChange: "model" }),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ third, edit, wrong, route, checks, runs, losesCache, options }) => {
      using files = project();
      const suiteOf = (prompt, cases) =>
        defineSuite({
          name: "s",
          cases,
          policy: { detect: 0.3, severity: { latency: "off" } },
          system: { model: "m", base_url: mock.url, prompt },
        });
      const cases = okCases(CASES, () => ({ expected: undefined, checks }));
      const before = suiteOf("{{ input }}", cases);
      mock.reply = (text) => `right ${numberIn(text)}`;
      const baseline = await recordBaseline(before, { runs });
      assert.equal((await runGate(before, baseline, { store: files.path("store") })).verdict, "pass");

      mock.reply = (text) => {
        const isChanged = route !== "prompt" || text.startsWith("Please");
        if (!isChanged) return `right ${numberIn(text)}`;
        if (numberIn(text) % 3 === third) return WRONG_REPLIES[wrong]();
        return route === "alias"
          ? completion(`right ${numberIn(text)}`, { model: "mock-2" })
          : `right, ${numberIn(text)}`;
      };
      const edited = cases.map((testCase, index) => index % 3 === third ? EDITS[edit](testCase) : testCase);
      const after = suiteOf(route === "prompt" ? "Please: {{ input }}" : "{{ input }}", edited);
      const store = files.path(losesCache ? "another store" : "store");
      const { verdict, reasons } = await runGate(after, baseline, { store, retryMs: 1, ...options });
      assert.notEqual(verdict, "pass", reasons[0]);
    }),
    { seed: 1, numRuns: Number(Deno.env.get("PROMISE_RUNS") ?? 25) },
  );
});
