import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as engine from "../../lib/gate/gate.ts";
import * as errorbar from "../../lib/mod.ts";
import { sanitize } from "../../lib/util/untrusted_text.ts";
import { html } from "../../lib/report/html/template.ts";
import { reportHtml } from "../../lib/report/html/report.ts";
import { bodyOf } from "../support/markup.ts";
import { okCases, project, REPOSITORY } from "../support/project.ts";
import { displayed, world } from "./world.ts";
import { worded } from "../../lib/report/findings/mod.ts";

Deno.test("any text stays text, in an element and in an attribute", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."<>&\"'/=; \nabp#1", "&lt;", "<!--") }), (text) => {
      const [element, ...others] = bodyOf(html`<pre title="${text}">${[text, false, null]}</pre>`).querySelectorAll(
        "*",
      );
      assert.deepEqual([element.textContent, element.getAttribute("title"), others], [
        sanitize(text),
        sanitize(text),
        [],
      ]);
    }),
    { seed: 1 },
  );
});

Deno.test("no part of a report can add markup or a script link", () => {
  const attack = "`<img src=x onerror=alert(1)>`<img src=x>";
  const blocks = [
    { kind: "text", text: attack },
    { kind: "list", items: [attack] },
    { kind: "table", head: [attack], rows: [[attack]] },
    { kind: "case", title: attack, summary: attack, fields: [[attack, attack]], link: "javascript:alert(1)" },
  ];
  const sections = [true, false].map((folded) => ({ title: attack, blocks, folded }));
  const body = bodyOf(reportHtml({ title: attack, lead: attack, sections }));
  assert.equal(body.querySelectorAll("img, a").length, 0);
  assert.equal(body.textContent.split("onerror").length - 1, 20);
});

Deno.test("the engine's values show as reports, and are otherwise the plain values that they were", async () => {
  using home = project();
  const store = new errorbar.Store(home.folder);
  const { suite, baseline, preview, result } = await world({ store });
  errorbar.writeBaseline(home.path("baseline.jsonl"), baseline);
  const rows = (column) => ["pass", "fail"].map((value) => ({ item_id: value, [column]: value }));
  const expected = [
    [suite, "SUITE: demo"],
    [baseline, "10 runs of 100 cases"],
    [errorbar.readBaseline(home.path("baseline.jsonl")), "10 runs of 100 cases"],
    [preview, "Noise floor"],
    [result, "REGRESSION: demo"],
    [errorbar.readRun(store, 2), "REGRESSION: demo"],
    [errorbar.listRuns(store), "2 runs, the latest first"],
    [await errorbar.runGate(suite, null), "STALE: demo"],
    [errorbar.calibrate({ labels: rows("label"), verdicts: rows("verdict") }), "NOT TRUSTED"],
    [await errorbar.checkProduction(suite, baseline, [{ passed: true }]), "PRODUCTION: demo"],
    [await errorbar.checkUpkeep(suite, baseline), "demo"],
  ];
  store.close();
  for (const [value, text] of expected) {
    const shown = await displayed(value);
    assert.ok(bodyOf(shown["text/html"]).textContent.includes(text) && shown["text/plain"].includes(text), text);
    assert.deepEqual(value, Array.isArray(value) ? [...value] : { ...value });
  }
  assert.match((await displayed(result))["text/html"], /<img src="data:image\/svg\+xml/);
  const undated = (result) => ({ ...result, started_at: "" });
  assert.deepEqual(undated(await errorbar.runGate(suite, null)), undated(worded(await engine.runGate(suite, null))));
  assert.equal(errorbar.readBaseline(home.path("none.jsonl")), null);
});

Deno.test("a suite shows neither its held-out cases nor a secret", async () => {
  const cases = okCases(
    3,
    (index) => ({ holdout: index === 0, tags: [`tag${index}`], input: `q${index} sk-in-a-case-123` }),
  );
  Deno.env.set("DISPLAY_TEST_KEY", "sk-in-a-case-123");
  const shown = JSON.stringify(await displayed(errorbar.defineSuite({ name: "demo", system: () => "ok", cases })));
  Deno.env.delete("DISPLAY_TEST_KEY");
  assert.match(shown, /2 cases and 1 held out.*q1 \[secret\]/);
  assert.doesNotMatch(shown, /c0|q0|tag0|sk-in/);
});

Deno.test("defineSuite still takes paths from the file that calls it", () => {
  const suite = errorbar.defineSuite({ name: "demo", system: () => "ok", cases: okCases(1) });
  assert.equal(suite.folder, import.meta.dirname);
});

Deno.test("the public API loads no chart, view or DOM until one is used", () => {
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["info", "--json", "lib/mod.ts"], cwd: REPOSITORY })
    .outputSync();
  const { roots, modules } = JSON.parse(new TextDecoder().decode(stdout));
  const imports = new Map(modules.map(({ specifier, dependencies = [] }) => [specifier, dependencies]));
  const loaded = new Set(roots);
  for (const specifier of loaded) {
    for (const { code, isDynamic } of imports.get(specifier) ?? []) if (code && !isDynamic) loaded.add(code.specifier);
  }
  assert.ok([...loaded].some((specifier) => specifier.endsWith("workbench/engine.ts")));
  assert.deepEqual(
    [...loaded].filter((specifier) =>
      /plot|linkedom|workbench\/(charts|explain|advise|open|jupyter)|views/.test(specifier)
    ),
    [],
  );
});
