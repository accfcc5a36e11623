import assert from "node:assert/strict";
import { addCase, loadSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { project } from "../support/project.ts";
import { plain } from "../support/values.ts";
import { otlp } from "./support.ts";

const SUITE = { name: "s", system: { model: "m" }, cases: [{ id: "a", input: "a" }] };
const call = (args) => ({ id: "1", type: "function", function: { name: "find", arguments: JSON.stringify(args) } });

async function caseFrom(from, options = {}) {
  using home = project({ "suite.json": SUITE, "chat.txt": typeof from === "string" ? from : "" });
  const given = typeof from === "string" ? home.path("chat.txt") : from;
  return (await addCase(await loadSuite(home.folder), { from: given, ...options })).case;
}

Deno.test("every format of one exchange gives the same case", async () => {
  const [args, json] = [{ n: 1 }, '{"n":1}'];
  const parts = (role, ...parts) => ({ role, parts });
  const user = { role: "user", content: "Q" };
  const reply = { role: "assistant", content: "A" };
  const gemini = [
    parts("user", { text: "Q" }),
    parts("model", { function_call: { name: "find", args } }),
    parts("user", { function_response: { name: "find", response: "R" } }),
  ];
  const formats = {
    openai: [user, { role: "assistant", tool_calls: [call(args)] }, { role: "tool", content: "R" }, reply],
    responses: {
      input: [user, { type: "function_call", name: "find", arguments: json }, {
        type: "function_call_output",
        output: "R",
      }],
      response: { output: [reply] },
    },
    anthropic: {
      messages: [
        user,
        {
          role: "assistant",
          content: [{ type: "thinking" }, { type: "tool_use", id: "1", name: "find", input: args }],
        },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: [{ type: "text", text: "R" }] }] },
        reply,
      ],
    },
    langchain: [
      { type: "human", content: "Q" },
      { type: "ai", content: "", tool_calls: [{ id: "1", name: "find", args }] },
      { type: "tool", tool_call_id: "1", content: "R" },
      { type: "ai", content: "A" },
    ].map((kwargs) => ({ lc: 1, type: "constructor", kwargs })),
    gemini: { contents: [...gemini, parts("model", { text: "A" })] },
    genai: otlp({
      attributes: {
        "gen_ai.input.messages": [
          parts("user", { type: "text", content: "Q" }),
          parts("assistant", { type: "tool_call", id: "1", name: "find", arguments: args }),
          parts("tool", { type: "tool_call_response", id: "1", response: "R" }),
        ],
        "gen_ai.output.messages": [parts("assistant", { type: "text", content: "A" })],
      },
    }),
    events: otlp({
      attributes: {},
      events: [
        ["gen_ai.user.message", { content: "Q" }],
        ["gen_ai.assistant.message", { tool_calls: [call(args)] }],
        ["gen_ai.tool.message", { id: "1", content: "R" }],
        ["gen_ai.choice", { message: { content: "A" } }],
      ],
    }),
    phoenix: [
      {
        openinference: { span: { kind: "TOOL" } },
        tool: { name: "find" },
        input: { value: json },
        output: { value: "R" },
      },
      { llm: { input_messages: [{ message: user }], output_messages: [{ message: reply }] } },
    ].map((attributes) => ({ name: "span", context: { trace_id: "t", span_id: "s" }, attributes })),
  };
  for (const [name, value] of Object.entries(formats)) {
    const { input, tool_trace, source, expected } = await caseFrom(value);
    const trace = [{ name: "find", arguments: args, result: "R" }];
    assert.deepEqual([input, tool_trace, source.output, expected], ["Q", trace, "A", undefined], name);
  }
});

Deno.test("a conversation is cut at the last message that was answered, or where asked", async () => {
  const chat = "System: be kind\nUser: one\nmore: lines\nAssistant: 1\n**User:** two\nAssistant: 2\nUser: wrong!";
  assert.deepEqual((await caseFrom(chat)).input.map(({ content }) => content), ["one\nmore: lines", "1", "two"]);
  assert.equal((await caseFrom(chat, { turn: 1 })).input, "one\nmore: lines");
  await assert.rejects(caseFrom(chat, { turn: 4 }), /it has 3 messages from the user/);
});

Deno.test("a tool's error stays an error, and several traces need a choice", async () => {
  const asked = (content) => ({ "gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": content });
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find" };
  const traces = otlp({ attributes: asked("Q") }, { attributes: tool, status: { code: 2, message: "429" } }, {
    traceId: "other",
    attributes: asked("Z"),
  });
  await assert.rejects(caseFrom(traces), /one of its 2 conversations with --pick/);
  const { tool_trace, source } = await caseFrom(traces, { pick: "abab" });
  assert.deepEqual([tool_trace, source.date], [
    [{ name: "find", arguments: {}, error: "429" }],
    "2023-11-14T22:13:20.000Z",
  ]);
  await assert.rejects(caseFrom(otlp({ attributes: asked("__REDACTED__") })), /0 messages from the user/);
});

Deno.test("a masked case replays: what the model copies from the input is what the trace holds", async () => {
  await using mock = mockEndpoint((last, { messages }) => {
    if (messages.length > 1) return last;
    const args = { email: /\S+@\S+/.exec(last)[0], phone: `+1${/\(.*/.exec(last)[0].replace(/\D/g, "")}` };
    return completion(null, { tool_calls: [call(args)] });
  });
  using home = project({
    "suite.yaml": { ...SUITE, system: { model: "m", base_url: mock.url }, tools: [{ name: "find" }], cases: "c.jsonl" },
    "c.jsonl": [{ id: "a", input: "unused", holdout: true }],
    "chat.json": [
      { role: "user", content: "ann@corp.example or (415) 867-2671" },
      { role: "assistant", tool_calls: [call({ email: "ann@corp.example", phone: "+14158672671" })] },
      { role: "tool", tool_call_id: "1", content: "ann@corp.example has ORD-123456" },
    ],
  });
  const args = ["add", "suite.yaml", "chat.json", "--expected", "ann@corp.example has ORD-123456"];
  assert.match((await home.run(args)).stdout, /1 e-mail address, 1 phone number and 0 card numbers/);
  assert.doesNotMatch(home.read("c.jsonl"), /corp|867/);
  const baseline = await recordBaseline(await loadSuite(home.folder), { runs: 1 });
  assert.deepEqual(baseline.cases.map(({ samples }) => samples[0].passed), [true]);
  assert.match((await home.run(args)).stderr, /already has a case/);
});

Deno.test("a failing sample becomes a case, from the store or from a result", async () => {
  const tool_calls = [{ name: "find", arguments: {}, error: "429" }];
  const rows = (output) => [{ case_id: "a", output: "ok" }, { case_id: "b", output, tool_calls }];
  const cases = ["a", "b"].map((id) => ({ id, input: id, plan: "gold", checks: [{ contains: "ok" }] }));
  using home = project({ "suite.json": { name: "s", system: { recorded: "o.jsonl" }, cases }, "o.jsonl": rows("ok") });
  const suite = await loadSuite(home.folder);
  await assert.rejects(addCase(suite), /no store/);
  const baseline = await recordBaseline(suite);
  home.write("o.jsonl", rows("sorry"));
  const result = await runGate(suite, baseline, { store: home.path(".errorbar") });
  for (const from of [undefined, plain({ verdict: result.verdict, suites: [result] })]) {
    const { input, plan, checks, tool_trace, source } = (await addCase(suite, { from, dryRun: true })).case;
    assert.deepEqual([input, plan, checks, tool_trace], ["b", "gold", [{ contains: ["ok"] }], tool_calls]);
    assert.deepEqual([source.id, source.output], ["b", "sorry"]);
  }
  assert.equal((await loadSuite(home.folder)).cases.length, 2);
});

Deno.test("calls of one tool that were made at once each get their own span's outcome", async () => {
  const calls = ["A", "B"].map((order) => ({ ...call({ order }), id: order }));
  const messages = [{ role: "user", content: "Q" }, { role: "assistant", tool_calls: calls }];
  const tool = (order) => ({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "find",
    "gen_ai.tool.call.arguments": { order },
    "gen_ai.tool.call.result": "done",
  });
  const { tool_trace } = await caseFrom(otlp(
    { attributes: { "gen_ai.input.messages": messages } },
    { attributes: tool("B"), status: { code: 2, message: "locked" } },
    { attributes: tool("A") },
  ));
  assert.deepEqual(tool_trace.map(({ result, error }) => result ?? error), ["done", "locked"]);
});
