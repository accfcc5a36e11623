import assert from "node:assert/strict";
import { mockEndpoint, serve } from "../support/endpoint.ts";
import { withEnv } from "../support/processes.ts";
import { project } from "../support/project.ts";
import { draw, factsOf, suiteOf } from "./support.ts";

const call = (mock, system, suite) => draw(suiteOf({ system: { url: mock.url, ...system }, ...suite }));

Deno.test("a service gets the case without its expectations, and its body is the output", async () => {
  await using mock = mockEndpoint(() => new Response("plain"));
  const { first } = await call(mock, {}, { cases: [{ id: "a", input: "q", expected: "plain" }] });
  assert.deepEqual([first.passed, mock.requests], [true, [{ id: "a", input: "q" }]]);
});

Deno.test("the body is filled in field by field, and paths pick the answer from the reply", async () => {
  await using mock = mockEndpoint(() => ({
    data: { text: "ok", docs: [{ name: "a" }, { name: 2 }], steps: [{ name: "t", args: { x: 1 } }] },
    meta: { tokens: { prompt_tokens: 3, completion_tokens: 1 }, link: "https://traces.example/1" },
  }));
  const input = 'say "hi"\n{{ id }}';
  const { first } = await call(mock, {
    body: { q: "Q: {{ input }}", who: "{{ user }}", history: "{{ messages }}", options: [{ k: 3 }, null] },
    reply: {
      output: "data.text",
      retrieved: "data.docs[*].name",
      tool_calls: "data.steps",
      usage: "meta.tokens",
      trace_url: "meta.link",
    },
    price: { input: 1e6, output: 1e6 },
  }, { cases: [{ id: "a", input, user: { id: 7 } }] });
  assert.deepEqual(mock.requests, [{
    q: `Q: ${input}`,
    who: { id: 7 },
    history: [{ role: "user", content: input }],
    options: [{ k: 3 }, null],
  }]);
  assert.deepEqual(
    [first.output, first.retrieved, first.tool_calls, first.cost_usd, first.trace_url],
    ["ok", ["a", "2"], [{ name: "t", arguments: { x: 1 } }], 4, "https://traces.example/1"],
  );
  assert.match((await call(mock, { reply: { output: "data.answer" } })).errors[0], /has nothing at data.answer/);
});

Deno.test("GET sends the body's fields as the query", async () => {
  await using server = serve(({ url }) => new Response(new URL(url).search));
  const system = { url: `${server.url}/?v=1`, method: "GET", body: { q: "{{ input }}" } };
  assert.equal(
    (await draw(suiteOf({ system, cases: [{ id: "a", input: "a&b=c" }] }))).first.output,
    "?v=1&q=a%26b%3Dc",
  );
});

Deno.test("headers come from the environment, and a credential reaches no sample or message", async () => {
  let status = 200;
  await using mock = mockEndpoint((_text, _body, { headers }) =>
    new Response(`${headers.get("authorization").slice(7)} for ${headers.get("x-tenant")}`, { status })
  );
  const system = {
    url: "${APP_URL}/ask",
    headers: { Authorization: "Bearer ${APP_LOGIN}", "X-Tenant": "${APP_TENANT}" },
  };
  const env = { APP_URL: mock.url, APP_LOGIN: "0123456789abc", APP_TENANT: "acme-corporation" };
  const under = (changes, work) => withEnv({ ...env, ...changes }, work);
  assert.equal((await under({}, () => call(mock, system))).first.output, "[secret] for acme-corporation");
  status = 401;
  assert.deepEqual((await under({}, () => call(mock, system))).errors, ["HTTP 401: [secret] for acme-corporation"]);
  assert.deepEqual((await under({ APP_LOGIN: undefined }, () => call(mock, system))).errors, ["APP_LOGIN is not set"]);

  const namespace = async (changes) => (await under(changes, () => factsOf(suiteOf({ system })))).endpoint;
  assert.equal(await namespace({}), await namespace({ APP_LOGIN: "rotated" }));
  assert.notEqual(await namespace({}), await namespace({ APP_TENANT: "other" }));
});

Deno.test("errors are retried or not by their status, and none is graded", async () => {
  await using mock = mockEndpoint();
  for (
    const [init, attempts, message] of [
      [{ status: 503 }, 5, /HTTP 503/],
      [{ status: 422 }, 1, /HTTP 422/],
      [{ status: 429, headers: { "retry-after": "3600" } }, 1, /HTTP 429.*3600 s/],
      [{ status: 307, headers: { location: `${mock.url}/elsewhere` } }, 1, /give the URL that it redirects to/],
      [{ headers: { "content-type": "text/html" } }, 5, /is a web page/],
    ]
  ) {
    mock.requests = [];
    mock.reply = () => new Response("no", init);
    const { first, errors } = await call(mock);
    assert.deepEqual([first, mock.requests.length], [undefined, attempts]);
    assert.match(errors[0], message);
  }
  mock.reply = () => new Response(new Uint8Array(17 * 2 ** 20));
  assert.match((await call(mock)).errors[0], /over the limit/);
});

Deno.test("a service that is down is named without its query", async () => {
  const mock = mockEndpoint();
  await mock[Symbol.asyncDispose]();
  const { errors, sampler } = await call(mock, { url: `${mock.url}?key=hunter2` });
  assert.match(errors[0], /^no reply from http:\/\/127.0.0.1:\d+: /);
  assert.doesNotMatch(errors[0] + sampler.system.label, /hunter2/);
});

Deno.test("a service has a version, and is cached, only with sources", async () => {
  using files = project({ "app.py": "1" });
  const facts = (more) => factsOf(suiteOf({ system: { url: "http://127.0.0.1:9", ...more } }, files.folder));
  const [bare, listed] = [await facts({}), await facts({ sources: "*.py" })];
  assert.deepEqual([bare.version, bare.cacheable, listed.cacheable], [null, false, true]);
  assert.notEqual(listed.version, (await facts({ sources: "*.py", body: { k: 1 } })).version);
});
