import assert from "node:assert/strict";
import * as fc from "fast-check";
import { toComment } from "../../lib/report/comment.ts";
import { toMarkdown } from "../../lib/report/markdown.ts";
import { withLabels } from "../../lib/gate/base_ref/labels.ts";
import { renderedMarkdown } from "../support/markup.ts";
import { commandsIn, HOSTILE, regression, unfenced } from "./hostile.ts";

const bytesOf = (text) => new TextEncoder().encode(text).length;

Deno.test("a comment shows the verdict, three figures, labels and high-risk cases, and folds the rest", async () => {
  const comment = toComment([withLabels(await regression("plain"), ["errorbar:accept"])], 60_000);
  const [open, ...folded] = comment.split("<details>");
  const shown = ["REGRESSION: demo", "| pass rate | 100.0%", "| cost a sample | $0.0100", "| p95 latency | 5.0 ms"];
  const ofCase = ["**c0 plain.**", "tag plain", "reason ", "[trace](https://traces.example/1)"];
  for (const part of [...shown, ...ofCase, "Accepted with the label"]) assert.ok(open.includes(part), part);
  for (const part of ["Slices", "noise floor", "against a baseline"]) {
    assert.ok(!open.includes(part) && folded.join().includes(part), part);
  }
});

Deno.test("hostile text stays text in a comment", async () => {
  const comment = toComment([await regression(HOSTILE)], 60_000);
  assert.match(comment, /octocat/);
  assert.deepEqual(commandsIn(comment), []);
  assert.doesNotMatch(comment, /[^\P{Cc}\n\t]|\p{Cs}/u);
  const outside = unfenced(comment).replace(/&#\d+;/g, "");
  assert.doesNotMatch(outside, /@\w|#\d|GH-\d|<img|!\[|`|http:\/\//);
  assert.equal(outside.split("</details>").length, outside.split("<details>").length);
});

Deno.test("no text escapes from the place that it has in Markdown", () => {
  const pieces = [
    "`",
    "```",
    "`errorbar ",
    "\n",
    "\r",
    " ",
    "@a",
    "<b>",
    "::",
    "##[",
    "|",
    "[a](b)",
    "[1](b)",
    "[1]: b",
    "a",
    "\\",
    "~~~",
  ];
  const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const blocks = [
        { kind: "list", items: [text] },
        { kind: "table", head: [text], rows: [[text]] },
        { kind: "case", title: text, summary: text, fields: [["output", text]] },
      ];
      const markdown = toMarkdown({ title: text, lead: text, sections: [{ title: text, blocks }] });
      assert.deepEqual(commandsIn(markdown), []);
      assert.doesNotMatch(unfenced(markdown).replace(/`errorbar [^`\n]+`/g, ""), /@\w|<b>|\][(:]|`|~~~/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a comment fits in its bytes by giving up detail, and keeps the gravest verdict", async () => {
  const red = await regression("😀".repeat(2000));
  const greens = Array(50).fill({ ...await regression("plain", { cases: 1 }), verdict: "pass" });
  for (const [results, bytes] of [[[red], 64_000], [[red], 2000], [[...greens, red], 3000]]) {
    const comment = toComment(results, bytes);
    assert.ok(bytesOf(comment) <= bytes);
    assert.match(comment, /^## ❌ REGRESSION[^]*did not fit/);
  }
});

Deno.test("rendered as GitHub does, a comment has only our own markup, and no two dollar signs make a formula", async () => {
  const text = `costs $5 or $x$ ${HOSTILE} me@example.com`;
  const result = await regression(text);
  const cost = { ...result.cost, candidate_interval: [0.009, 0.011] };
  const body = renderedMarkdown(toComment([{ ...result, cost }], 60_000));
  const all = (selector) => [...body.querySelectorAll(selector)];
  const ours = "h2 h3 p ul li table thead tbody tr th td strong span pre code a details summary".split(" ");
  assert.deepEqual(all("*").map(({ localName }) => localName).filter((name) => !ours.includes(name)), []);
  assert.deepEqual(new Set(all("a").map((link) => link.getAttribute("href"))), new Set(["https://traces.example/1"]));
  assert.ok(all("td").some(({ textContent }) => textContent === "$0.0100 [$0.00900, $0.0110]"));
  assert.match(all("strong")[0].textContent, /^c\d costs \$5 or \$x\$ /);
  body.normalize();
  const prose = all(":not(code)").flatMap(({ childNodes }) => [...childNodes]).filter(({ nodeType }) => nodeType === 3);
  assert.deepEqual(prose.map(({ data }) => data).filter((data) => /\$.*\$/.test(data)), []);
});
