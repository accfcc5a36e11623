import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Unsupported } from "../../lib/import/notes.ts";
import { toLiquid } from "../../lib/import/promptfoo/nunjucks.ts";
import { parseJson } from "../../lib/util/document.ts";
import { addCase, InputError, loadSuite } from "../../lib/mod.ts";
import { project } from "../support/project.ts";
import { plain } from "../support/values.ts";
import { evalArchive, imported, log, otlp, questions, results, sample } from "./support.ts";

const RUNS = { seed: 1, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 100) };

const pathsIn = (value) =>
  Object.entries(typeof value === "object" && value || {})
    .flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);

/** The value with one of its parts replaced by anything. */
function damaged(value) {
  const odd = fc.constantFrom(null, "", [], {}, [null], -1, 1e300, "{{", "file://", "__proto__", { toString: 1 });
  return fc.tuple(fc.constantFrom(...pathsIn(value)), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }))).map(
    ([path, part]) => {
      const copy = plain(value);
      path.slice(0, -1).reduce((holder, key) => holder[key] ??= {}, copy)[path.at(-1)] = part;
      return copy;
    },
  );
}

const orInputError = (work) => work.then(() => {}, (error) => assert.ok(error instanceof InputError, error.stack));

const CONFIG = {
  prompts: ["{{q}}", { label: "l", raw: '[{"role":"user","content":"{{q}}"}]', config: { top_p: 1 } }],
  providers: [{ id: "openai:m", config: { apiHost: "example.com", tools: [{ name: "f" }] } }],
  defaultTest: { vars: { d: "x" }, options: { provider: "openai:g", prefix: "p" } },
  tests: [{ vars: { q: ["a"] }, metadata: { tags: ["t"] }, assert: [{ type: "is-json", value: {} }, { $ref: "#/x" }] }],
  scenarios: [{ config: [{}], tests: [{ assert: [{ type: "llm-rubric", value: "{{d}}" }] }] }],
  x: { type: "contains-any", value: "a,b" },
};

Deno.test("a damaged config, export or log imports or is refused as bad input", async () => {
  const archive = evalArchive(log([sample(1, "C")]));
  const bytes = fc.tuple(fc.nat(archive.length - 1), fc.nat(255)).map(([at, byte]) => archive.with(at, byte));
  const files = fc.oneof(...[CONFIG, results(questions(2)), log([sample(1, "C")])].map(damaged), bytes);
  await fc.assert(
    fc.asyncProperty(files, async (content) => {
      const name = content instanceof Uint8Array ? "f.eval" : "f.json";
      using home = project({ [name]: content });
      await orInputError(imported(home, [name]));
    }),
    RUNS,
  );
});

Deno.test("a damaged transcript or trace is added or refused as bad input", async () => {
  const chat = [
    { role: "user", content: [{ type: "text", text: "a@b.example" }] },
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "f", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: "r", is_error: true },
  ];
  const tool = {
    "openinference.span.kind": "TOOL",
    "output.value": "r",
    "retrieval.documents.0.document.content": "d",
  };
  const trace = otlp({ attributes: { "gen_ai.input.messages": chat } }, { attributes: tool, status: { code: 2 } });
  using home = project({ "suite.json": { name: "s", system: { model: "m" }, cases: [{ id: "a", input: "a" }] } });
  const suite = await loadSuite(home.folder);
  const adds = (from) => orInputError(addCase(suite, { from, dryRun: true }));
  await fc.assert(fc.asyncProperty(fc.oneof(damaged(chat), damaged(trace)), adds), RUNS);
});

Deno.test("any template is translated or refused", () => {
  const pieces = "{{ }} {% %} {# #} - if for in endfor raw set = a . | ( ) [ ] ' default load , 1".split(" ");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, " "), { size: "medium" }), (list) => {
      try {
        assert.equal(typeof toLiquid(list.join(""), (name) => name), "string");
      } catch (error) {
        assert.ok(error instanceof Unsupported, error.stack);
      }
    }),
    RUNS,
  );
});

Deno.test("a bare NaN is null, and one in a string is text", () => {
  const text = fc.array(fc.constantFrom("NaN", "-Infinity", '"', "\\", " ")).map((list) => list.join(""));
  fc.assert(
    fc.property(text, (value) => {
      assert.deepEqual(parseJson(`[${JSON.stringify(value)},NaN,-Infinity]`, {}), [value, null, null]);
    }),
    RUNS,
  );
});
