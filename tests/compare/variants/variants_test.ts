import assert from "node:assert/strict";
import { compareRuns } from "../../../lib/compare/variants/compare_runs.ts";
import { toTerminal } from "../../../lib/report/terminal.ts";
import { variantsReport } from "../../../lib/report/variants.ts";
import { compareVariants } from "../../../lib/run/compare_variants.ts";
import { adoptVariant } from "../../../lib/suite/adopt_variant.ts";
import { loadSuite } from "../../../lib/suite/load.ts";
import { defineSuite } from "../../../lib/suite/suite.ts";
import { variantDefinitions } from "../../../lib/suite/variants.ts";
import { mockEndpoint } from "../../support/endpoint.ts";
import { numberIn, okCases, project } from "../../support/project.ts";

/** A system that fails one case in `every`. */
const failsOneIn = (every, more = {}) => ({
  system: { module: ({ input }) => ({ output: numberIn(input) % every === 0 ? "no" : "ok", ...more }) },
});
const suiteOf = (variants, keys) => defineSuite({ name: "demo", cases: okCases(200), variants, ...keys });
const rowsOf = ({ variants }) => Object.fromEntries(variants.map((row) => [row.name, row]));

Deno.test("a matrix is one file, one command and one screen, and its winner is adopted with no call", async () => {
  await using mock = mockEndpoint((text, { model }) =>
    numberIn(text) % (model === "large" && text.startsWith("Careful") ? 50 : 2) === 0 ? "no" : "ok"
  );
  using files = project({
    "cases.jsonl": okCases(150, (index) => ({ holdout: index >= 140 })),
    "a.txt": "Plain {{ input }}",
    "b.txt": "Short {{ input }}",
    "c.txt": "Careful {{ input }}",
    "suite.yaml": `name: demo # the choice\ncases: cases.jsonl\nsystem: { base_url: "${mock.url}" }\n` +
      "matrix: { model: [small, medium, large], prompt_file: [a.txt, b.txt, c.txt] }\n",
  });
  const raced = await files.run(["compare", "suite.yaml", "--json", "out.json"]);
  assert.equal(raced.code, 0, raced.output);
  assert.match(raced.stdout, /large\+c\.txt is best/);
  assert(raced.stdout.split("\n").length < 24, raced.stdout);
  const { best, contenders, variants, calls } = JSON.parse(files.read("out.json"));
  assert.deepEqual([best, contenders, variants.length, calls], ["large+c.txt", [best], 9, mock.requests.length]);
  assert(calls < 9 * 140 / 3);
  assert(!/q14\d/.test(JSON.stringify(mock.requests)));

  adoptVariant(await loadSuite(files.path("suite.yaml")), best);
  const suite = await loadSuite(files.path("suite.yaml"));
  assert.deepEqual([suite.system.model, suite.system.prompt_file], ["large", "c.txt"]);
  assert.match(files.read("suite.yaml"), /# the choice/);
  const again = await compareVariants(suite, { store: files.path(".errorbar") });
  assert.deepEqual([again.best, again.calls], [best, 0]);

  const stored = await files.run(["compare", "1", String(variants[0].run.run_id)]);
  assert.match(stored.stdout, /large\+c\.txt is best/, stored.output);
  assert.equal(mock.requests.length, calls);
});

Deno.test("variants that are not proven apart are contenders, with what would separate them", async () => {
  const found = await compareVariants(suiteOf({ a: failsOneIn(10), b: failsOneIn(9), c: failsOneIn(1) }));
  assert.deepEqual([found.best, found.contenders], [null, ["a", "b"]]);
  const { b, c } = rowsOf(found);
  assert.deepEqual([b.cases, c.cases, b.beaten_by], [200, 20, null]);
  assert(b.difference.interval[1] > 0 && c.difference.interval[1] < 0 && found.cases_to_separate > 200);
  assert.match(toTerminal(variantsReport(found)), /No variant is proven best[^]*cases in all would prove it/);
  assert.equal((await compareVariants(suiteOf({ a: failsOneIn(10), c: failsOneIn(1) }), { full: true })).calls, 400);
});

Deno.test("a beaten variant whose interval against the leader holds zero is shown with the one that beat it", async () => {
  const found = await compareVariants(suiteOf({ a: failsOneIn(10), b: failsOneIn(9), c: failsOneIn(1) }));
  assert.match(toTerminal(variantsReport(found)), /^ +c .* beaten$/m);
  Object.assign(rowsOf(found).c, { beaten_by: "b", difference: { mean: -0.4, interval: [-0.9, 0.1], cases: 20 } });
  assert.match(toTerminal(variantsReport(found)), /^ +c .* beaten by b$/m);
});

Deno.test("a cheaper variant stays in the race until it is proven within the margin or outside it", async () => {
  const suite = suiteOf({
    dear: failsOneIn(1e6, { cost_usd: 1 }),
    cheap: failsOneIn(25, { cost_usd: 0.25 }),
    cheapest: failsOneIn(2, { cost_usd: 0.01 }),
  }, { cases: okCases(1500) });
  const found = await compareVariants(suite, { margin: 0.06 });
  const { cheap, cheapest } = rowsOf(found);
  assert.deepEqual([found.best, found.cheapest, cheap.within_margin, cheapest.within_margin], [
    "dear",
    "cheap",
    true,
    false,
  ]);
  assert(cheap.cases > rowsOf(await compareVariants(suite)).cheap.cases);
  assert.match(variantsReport(found).lead, /less than 6 points is cheap, at 75% less than dear/);
  await assert.rejects(async () => await compareVariants(suite, { margin: 2 }), /such as 0.02/);
});

Deno.test("a numeric score ranks them in its own direction, in a race and in stored runs", async () => {
  const saying = (words) => ({ system: { module: ({ input }) => "word ".repeat(words + numberIn(input) % 5) } });
  const found = await compareVariants(suiteOf({ long: saying(9), short: saying(3) }, {
    cases: okCases(60, () => ({ expected: undefined })),
    scores: { length: { function: (output) => output.length, better: "lower" } },
  }));
  assert.deepEqual([found.best, rowsOf(found).long.difference.mean], ["short", 30]);
  assert.equal(compareRuns(found.variants.map(({ run }) => run)).best, "short");
});

Deno.test("a variant that errs is not beaten for it, a budget ends the race, and contenders run the critical cases", async () => {
  const down = { system: { module: () => Promise.reject(new Error("it is down")) } };
  const erring = await compareVariants(suiteOf({ down, up: failsOneIn(3) }), { retryMs: 1 });
  assert.deepEqual([erring.best, erring.contenders], [null, ["up", "down"]]);
  assert.match(erring.errors.down, /it is down/);
  const shown = toTerminal(variantsReport(erring));
  assert(/since down got no score/.test(shown) && !/Nothing separates/.test(shown), shown);

  const short = await compareVariants(suiteOf({ a: failsOneIn(10), b: failsOneIn(9) }), { budget: { calls: 70 } });
  assert.deepEqual([short.calls, short.out_of_budget, short.best, short.errors], [70, true, null, {}]);

  // The command passes every limit, and those that were not typed are undefined.
  const limited = suiteOf({ a: failsOneIn(10), b: failsOneIn(9) }, { budget: { calls: 70 } });
  assert.equal((await compareVariants(limited, { budget: { calls: undefined } })).calls, 70);

  const critical = await compareVariants(suiteOf({ a: failsOneIn(100), b: failsOneIn(1) }, {
    cases: okCases(200, (index) => ({ tags: index % 50 === 0 ? ["safety"] : [] })),
    slices: { safety: { critical: true } },
  }));
  assert.deepEqual(rowsOf(critical).a.critical_failures.toSorted(), ["c0", "c100"]);
  assert.match(toTerminal(variantsReport(critical)), /a fails 2 critical cases/);
});

Deno.test("adopting a variant leaves every variant with the meaning that it had", async () => {
  using files = project({
    "short.txt": "Short {{ input }}",
    "suite.yaml": `name: demo
cases: [{ id: a, input: q, expected: ok }]
system: { model: m, prompt: "Long {{ input }}" }
recording: recordings/trusted.jsonl
variants:
  current:
  short: { system: { prompt_file: short.txt } }
  other: { system: { model: n } }
`,
  });
  const load = () => loadSuite(files.path("suite.yaml"));
  const before = variantDefinitions((await load()).definition);
  for (const name of ["short", "other", "current"]) {
    adoptVariant(await load(), name);
    const { definition } = await load();
    assert.deepEqual([definition.system, variantDefinitions(definition)], [before.get(name).system, before]);
  }
  await assert.rejects(async () => adoptVariant(await load(), "shrt"), /did you mean "short"/);
});

Deno.test("adopting a variant keeps the other lines, and refuses to change another through an alias", async () => {
  const head = "name: demo\r\ncases: [{id: a, input: q, expected: ok}]   # one\r\n";
  const plain = `${head}system:\r\n    model: m\r\nvariants: {large: {system: {model: n}}}\r\n`;
  const aliased = `${head}system: &own {model: m}\nvariants: {small: {system: *own}, large: {system: {model: n}}}\n`;
  using files = project({ "suite.yaml": plain, "aliased.yaml": aliased });
  const file = files.path("suite.yaml");
  adoptVariant(await loadSuite(file), "large");
  assert.ok(Deno.readTextFileSync(file).startsWith(`${head}system:\r\n    model: n\r\n`));

  const suite = await loadSuite(files.path("aliased.yaml"));
  assert.throws(() => adoptVariant(suite, "large"), /cannot edit system.model here/);
  assert.equal(Deno.readTextFileSync(suite.file), aliased);
});

Deno.test("a mistake in a variant is named before any call", async () => {
  const compare = async (variants, keys) => await compareVariants(suiteOf(variants, { ...failsOneIn(2), ...keys }));
  await assert.rejects(compare({ a: {}, b: { system: { promt: "x" } } }), /variant "b".*promt/);
  await assert.rejects(compare({ a: { cases: [] } }), /a variant cannot change/);
  await assert.rejects(compare(undefined), /nothing to compare/);
  await assert.rejects(compare({ a: {} }, { matrix: { model: ["m"] } }), /not both/);
  assert.deepEqual((await compare({ a: failsOneIn(50) })).variants.map(({ name }) => name), ["a", "current"]);
});
