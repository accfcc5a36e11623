// Results in which users' and models' text does its worst.
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { okCases } from "../support/project.ts";

export const HOSTILE =
  "\n::error::boom\r  ::add-mask::x ##[error]boom @octocat #12 GH-3 ``` ```` </details><img src=x> " +
  "![a](http://127.0.0.1/a) ]]> &amp; \0\x1b[31m\ud800\uffff|%0A";

/** A regression in which every case fails with `text`, which is also in its id, tag and input. */
export async function regression(text, { cases = 8, name = "demo" } = {}) {
  let answer = "ok";
  const suite = defineSuite({
    name,
    system: () => ({ output: answer, cost_usd: 0.01, latency_ms: 5, trace_url: "https://traces.example/1" }),
    cases: okCases(cases, (index) => ({ id: `c${index} ${text}.`, input: text, tags: [`tag ${text}`], risk: "high" })),
  });
  const baseline = await recordBaseline(suite);
  answer = `no ${text}`;
  return await runGate(suite, baseline);
}

/** The lines of a log that a GitHub runner would take as commands. */
export const commandsIn = (log) => log.split(/\r\n?|\n/).filter((line) => /^\s*::|##\[/.test(line));

/** Markdown without its fenced blocks. */
export const unfenced = (markdown) => markdown.replace(/^(`{3,})text\n[^]*?\n\1$/gm, "");
