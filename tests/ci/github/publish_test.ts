import assert from "node:assert/strict";
import { toJson } from "../../../lib/report/json.ts";
import { commandsIn, HOSTILE, regression } from "../../report/hostile.ts";
import { renderedMarkdown } from "../../support/markup.ts";
import { project } from "../../support/project.ts";
import { BOT, jobEnv, mockGitHub, pullEvent, TOKEN } from "./mock.ts";

async function publish(github, results, { event, env } = {}) {
  using files = project(results ? { "results.json": [...toJson(results)].join("") } : {});
  const args = ["github", "publish", "results.json", "--comment", "pr"];
  const { code, output } = await files.run(args, { ...jobEnv(github, files, event), ...env });
  assert.equal(code, 0, output);
  return { log: output, summary: files.read("summary"), outputs: files.read("outputs") };
}

Deno.test("one comment is found among pages of others and rewritten, also by a run with no verdict", async () => {
  await using github = mockGitHub();
  const pasted = { body: "<!-- errorbar pr -->\nmine", user: { login: "someone", type: "User" } };
  const ofOtherGate = { body: "<!-- errorbar other -->\n", user: BOT };
  github.comments.push(...Array.from({ length: 230 }, (_, at) => ({ id: at + 1, ...at % 2 ? pasted : ofOtherGate })));
  const first = await publish(github, [await regression("plain")]);
  assert.equal(first.outputs, "verdict=regression\naccepted=false\n");
  assert.match(first.summary, /REGRESSION: demo/);
  assert.match(github.comments[230].body, /REGRESSION: demo[^]*commit abcdef0/);

  assert.match((await publish(github, undefined)).outputs, /verdict=none/);
  assert.match(github.comments[230].body, /NO VERDICT/);
  assert.deepEqual(github.writes, ["POST /issues/7/comments", "PATCH /issues/comments/231"]);
});

Deno.test("a 403, or no token, leaves the report in the summary and fails nothing", async () => {
  await using github = Object.assign(mockGitHub(), { readOnly: true });
  const results = [await regression("plain")];
  const [fork, tokenless] = await Promise.all([
    publish(github, results, { event: pullEvent({ from: "other/app" }) }),
    publish(github, results, { env: { GITHUB_TOKEN: "" } }),
  ]);
  assert.match(fork.log, /::notice .*No comment was posted \(GitHub answered 403/);
  assert.match(tokenless.log, /::warning .*there is no token/);
  for (const { summary } of [fork, tokenless]) assert.match(summary, /REGRESSION/);
  assert.deepEqual(github.comments, []);
});

Deno.test("an oversized report is cut to each of GitHub's limits, and further if the comment is still refused", async () => {
  await using github = Object.assign(mockGitHub(), { longest: 10_000 });
  const result = await regression("😀".repeat(3000));
  const findings = result.findings.map((finding) => ({ ...finding, message: "x".repeat(5000) }));
  const { log, summary } = await publish(github, Array.from({ length: 15 }, () => ({ ...result, findings })));
  assert.equal(github.writes.length, 2);
  assert.match(github.comments[0].body, /REGRESSION[^]*did not fit/);
  assert.ok(new TextEncoder().encode(summary).length < 2 ** 20 && summary.includes("REGRESSION"));
  assert.equal(commandsIn(log).filter((line) => line.startsWith("::error")).length, 10);
  assert.ok(commandsIn(log).every((line) => line.length < 4096));
});

Deno.test("a comment close to GitHub's limit is taken at the first try, and renders whole", async () => {
  await using github = mockGitHub();
  const result = await regression("$1 or $2 😀", { cases: 4 });
  await publish(github, Array.from({ length: 600 }, (_, index) => ({ ...result, suite: `suite ${index}` })));
  const [{ body }] = github.comments, bytes = new TextEncoder().encode(body).length;
  assert.ok(github.writes.length === 1 && bytes > 60_000 && bytes <= github.longest, String(bytes));
  const rendered = renderedMarkdown(body);
  assert.equal(rendered.querySelectorAll("h2").length, body.match(/^## /gm).length);
  assert.match(rendered.textContent, /REGRESSION: suite 0[^]*did not fit[^]*commit abcdef0/);
});

Deno.test("hostile text gives the runner no command of its own, and the token is shown nowhere", async () => {
  await using github = mockGitHub();
  const result = await regression(HOSTILE + TOKEN);
  const findings = [{ verdict: "regression", rule: "slice", message: HOSTILE + TOKEN }];
  const { log, summary } = await publish(github, [{ ...result, findings }]);
  assert.equal(log.trim().split(/[\r\n]/).length, 1);
  assert.match(log, /^::error title=demo%3A regression::.*%250A/);
  assert.doesNotMatch(log, /##\[/);
  assert.ok(!(log + summary + github.comments[0].body).includes(TOKEN));
});

Deno.test("the comment says who accepted", async () => {
  await using github = mockGitHub();
  github.events.push({ event: "labeled", label: { name: "errorbar:accept" }, actor: { login: "reviewer" } });
  const event = pullEvent({ action: "labeled", label: "errorbar:accept", labels: ["errorbar:accept"] });
  const { log, outputs } = await publish(github, [{ ...await regression("plain"), accepted: true }], { event });
  assert.match(github.comments[0].body, /`errorbar:accept` added by `reviewer`/);
  assert.match(outputs, /accepted=true/);
  assert.doesNotMatch(log, /::error/);
});
