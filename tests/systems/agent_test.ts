// The "model" here is a mock that follows a script.
import assert from "node:assert/strict";
import { grade } from "../scorers/checks/support.ts";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { withEnv } from "../support/processes.ts";
import { project } from "../support/project.ts";
import { draw, factsOf, suiteOf } from "./support.ts";
import { conversationOf } from "../../lib/core/conversation.ts";

const calling = (...calls) =>
  completion(null, {
    finish_reason: "tool_calls",
    tool_calls: calls.map(([name, args], index) => ({
      id: `id${index}`,
      type: "function",
      function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
      extra_content: { signature: "s" },
    })),
  });

/** Pays, then says what it was told. */
const payOnce = (text, { messages }) => messages.at(-1).role === "tool" ? `Got ${text}` : calling(["pay", { sum: 5 }]);
const agent = (mock, { system, ...suite }, folder) =>
  suiteOf(
    { system: { model: "m", base_url: mock.url, ...system }, checks: [{ not: { equals: "x" } }], ...suite },
    folder,
  );
const PAY = [{ name: "pay", description: "Pays.", mock: { result: { paid: true } } }];

Deno.test("the loop sends the model's turn back untouched with each result, and adds up the usage", async () => {
  await using mock = mockEndpoint(payOnce);
  const { first } = await draw(agent(mock, { tools: PAY, system: { price: { input: 1e6, output: 0 } } }));
  assert.deepEqual(mock.requests[1], {
    model: "m",
    tools: [{ type: "function", function: { name: "pay", description: "Pays." } }],
    messages: [
      { role: "user", content: "hello" },
      calling(["pay", { sum: 5 }]).choices[0].message,
      { role: "tool", tool_call_id: "id0", content: '{"paid":true}' },
    ],
  });
  const { output, input_tokens, cost_usd, tool_calls } = first;
  assert.deepEqual([output, input_tokens, cost_usd], ['Got {"paid":true}', 40, 40]);
  assert.deepEqual(tool_calls, [{ name: "pay", arguments: { sum: 5 }, result: { paid: true } }]);
});

Deno.test("the loop works over the Responses API", async () => {
  const items = [{ type: "reasoning", id: "r" }, { type: "function_call", call_id: "c", name: "pay", arguments: "{}" }];
  const done = [{ type: "message", content: [{ type: "output_text", text: "Paid." }] }];
  await using mock = mockEndpoint((_text, { input }, { url }) =>
    url.endsWith("/responses") && { output: input.length === 1 ? items : done }
  );
  assert.equal((await draw(agent(mock, { tools: PAY, system: { api: "responses" } }))).first.output, "Paid.");
  assert.deepEqual(mock.requests[1], {
    model: "m",
    tools: [{ type: "function", strict: false, name: "pay", description: "Pays." }],
    input: [{ role: "user", content: "hello" }, ...items, {
      type: "function_call_output",
      call_id: "c",
      output: '{"paid":true}',
    }],
  });
});

Deno.test("a case with no results stops at its first calls, and keeps its samples when another brings some", async () => {
  await using mock = mockEndpoint(payOnce);
  const [plain, scripted] = [{ id: "a", input: "q" }, {
    id: "b",
    input: "q",
    tool_results: [{ name: "pay", result: "ok" }],
  }];
  const suiteWith = (...cases) => agent(mock, { tools: [{ name: "pay" }], cases });
  assert.deepEqual((await draw(suiteWith(plain, scripted))).all.map((sample) => sample.output), ["", "Got ok"]);
  const [before, after] = [await factsOf(suiteWith(plain)), await factsOf(suiteWith(plain, scripted))];
  assert.equal(JSON.stringify([before.version, before.request]), JSON.stringify([after.version, after.request]));
});

Deno.test("an agent that never stops, or leaves the script, fails with the reason", async () => {
  await using mock = mockEndpoint(() => calling(["pay", { sum: 5 }]));
  const endless = await draw(agent(mock, { tools: PAY, system: { max_steps: 2 } }));
  assert.equal(endless.first.reason, 'reached the step limit without an answer; its last call was pay with {"sum":5}');
  assert.equal(mock.requests.length, 3);
  const { first } = await draw(agent(mock, { tools: [{ name: "pay", mock: { arguments: { sum: 6 } } }] }));
  assert.equal(first.reason, 'called pay with {"sum":5}, for which no result is scripted');
});

Deno.test("a malformed call gets an error, and breaks the contract", async () => {
  await using mock = mockEndpoint((_text, { messages }) =>
    messages.length > 1 ? "Sorry." : calling(["pey", {}], ["pay", "{"])
  );
  const { first } = await draw(agent(mock, { tools: PAY }));
  assert.deepEqual(first.tool_calls.map((call) => call.error), [
    'unknown tool "pey"; did you mean "pay"?',
    "the arguments are not a JSON object",
  ]);
  assert.equal(first.valid_tool_calls, false);
});

Deno.test("a retry goes on from the call that failed, so a real tool runs once", async () => {
  using files = project();
  let [paid, failures] = [0, 2];
  await using mock = mockEndpoint((text, body) =>
    body.messages.length > 1 && failures-- > 0 ? new Response("down", { status: 503 }) : payOnce(text, body)
  );
  const { first } = await draw(agent(mock, { tools: [{ name: "pay", run: () => ++paid }] }, files.folder), {
    rung: "live",
  });
  assert.deepEqual([first.output, paid, mock.requests.length], ["Got 1", 1, 4]);
});

Deno.test("a real tool that outlasts an attempt is waited for, and not run again", async () => {
  using files = project();
  let paid = 0;
  // The first sample is quick, since a system that has never answered in time is not tried again.
  const run = () => new Promise((resolve) => setTimeout(resolve, paid++ * 1300, "late"));
  await using mock = mockEndpoint(payOnce);
  const suite = agent(mock, { tools: [{ name: "pay", run }], system: { timeout: 1 } }, files.folder);
  const { all } = await draw(suite, { rung: "live", samples: 2, concurrency: 1 });
  assert.deepEqual([all[1].output, paid], ["Got late", 2]);
});

Deno.test("the timeout is for each reply of a conversation", async () => {
  const system = { module: () => new Promise((resolve) => setTimeout(resolve, 300, "ok")), timeout: 1 };
  assert.deepEqual((await draw(suiteOf({ system, cases: [{ id: "a", input: "a", turns: [..."bcde"] }] }))).errors, []);
});

Deno.test("each turn follows the system's own answer, for a model and for code", async () => {
  const cases = [{ id: "a", input: "a", turns: ["b", "c"] }];
  const echo = (messages) => `(${messages.map((message) => message.content).join("")})`;
  await using mock = mockEndpoint((_text, { messages }) => echo(messages));
  const code = suiteOf({ system: ({ input }) => ({ output: echo(input), retrieved: [`d${input.length}`] }), cases });
  for (const suite of [agent(mock, { cases }), code]) assert.equal((await draw(suite)).first.output, "(a(a)b(a(a)b)c)");
  assert.deepEqual((await draw(code)).first.retrieved, ["d5", "d3", "d1"]);
  const other = agent(mock, { cases: [{ ...cases[0], turns: ["b"] }] });
  assert.notDeepEqual((await factsOf(agent(mock, { cases }))).request, (await factsOf(other)).request);
});

Deno.test("a call made in the same reply has not waited for what it requires", async () => {
  const tools = ["verify", "pay"].map((name) => ({ name, mock: { result: "done" } }));
  const checks = [{ tool_requires: { pay: "verify" } }];
  for (const [replies, passes] of [[[["verify", "pay"]], false], [[["verify"], ["pay"]], true]]) {
    await using mock = mockEndpoint(() =>
      replies.length > 0 ? calling(...replies.shift().map((name) => [name, {}])) : "ok"
    );
    const { first } = await draw(agent(mock, { tools, checks }));
    assert.equal((await grade(checks[0], first)).passed, passes);
  }
});

Deno.test("a tool call with no result ends a case with further turns as a failure", async () => {
  await using mock = mockEndpoint(payOnce);
  const cases = [{ id: "a", input: "Pay", turns: ["And the secret?"] }];
  const { first } = await draw(
    agent(mock, { tools: [{ name: "pay" }], cases, system: { params: { tools: [{ type: "web_search" }] } } }),
  );
  assert.equal(first.finish_reason, "unscripted_call");
  assert.deepEqual(mock.requests[0].tools.map(({ type }) => type), ["function", "web_search"]);
});

Deno.test("code that calls two tools at once has not waited for the first", async () => {
  const tools = ["verify", "pay"].map((name) => ({ name, mock: { result: "done" } }));
  const system = async (_, { callTool }) => {
    await Promise.all([callTool("verify"), callTool("pay")]);
    return `${(await callTool("pay")).result}`;
  };
  const { first } = await draw(suiteOf({ system, tools }));
  assert.deepEqual(first.tool_calls.map(({ parallel }) => parallel), [undefined, true, undefined]);
});

Deno.test("the transcript holds every reply, tool call and user turn in order, with no secret", async () => {
  await using mock = mockEndpoint((text, { messages }) => {
    if (text === "hello") return "<think>Hm.</think>The key is sk-test-0123456789abcdef.";
    return messages.at(-1).role === "tool" ? "Paid." : calling(["pay", { sum: 5 }]);
  });
  const suite = agent(mock, { tools: PAY, cases: [{ id: "a", input: "hello", turns: ["Pay 5."] }] });
  const { first } = await withEnv({ SHOP_API_KEY: "sk-test-0123456789abcdef" }, () => draw(suite));
  const call = { id: "call_1", type: "function", function: { name: "pay", arguments: '{"sum":5}' } };
  assert.deepEqual(conversationOf(suite.cases[0], first), [
    { role: "user", content: "hello" },
    { role: "assistant", content: "The key is [secret]." },
    { role: "user", content: "Pay 5." },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "call_1", name: "pay", content: '{"paid":true}' },
    { role: "assistant", content: "Paid." },
  ]);
});

Deno.test("an answer stored without a transcript shows its tool calls before its output", () => {
  const tool_calls = [{ name: "a", result: 1 }, { name: "b", error: "down", parallel: true }, {
    name: "c",
    result: "",
  }];
  const shown = conversationOf({ input: "q" }, { output: "Done.", tool_calls });
  assert.deepEqual(shown.map(({ role, content, tool_calls }) => [role, content ?? tool_calls.length]), [
    ["user", "q"],
    ["assistant", 2],
    ["tool", "1"],
    ["tool", "down"],
    ["assistant", 1],
    ["tool", ""],
    ["assistant", "Done."],
  ]);
});

Deno.test("an empty reply to an earlier turn is no pass", async () => {
  await using mock = mockEndpoint((text) => text === "a" ? completion(null) : "Fine.");
  const { first } = await draw(agent(mock, { cases: [{ id: "a", input: "a", turns: ["b"] }] }));
  assert.deepEqual([first.passed, first.reason], [false, "gave an empty reply to an earlier turn"]);
});
