import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readReply, toAnswer } from "../../lib/systems/code/reply.ts";
import { plain } from "../support/values.ts";
import { draw, suiteOf } from "./support.ts";

const user = (content) => ({ role: "user", content });
const says = (content, ...calls) => ({ role: "assistant", content, tool_calls: calls.map((name) => ({ name })) });
const called = ({ tool_calls }) => tool_calls.map(({ name }) => name);

Deno.test("tool calls count however the system reports them", () => {
  const use = { type: "tool_use", id: "1", name: "pay", input: { sum: 5 } };
  const call = { name: "pay", args: { sum: 5 } };
  const answers = [
    toAnswer({ output: "ok", messages: [{ role: "assistant", tool_calls: [call] }] }),
    toAnswer({ messages: [{ role: "assistant", content: [use] }] }),
    toAnswer({ output: "ok", messages: [{ type: "ai", data: { content: "", tool_calls: [call] } }] }),
    toAnswer({ messages: [{ type: "constructor", kwargs: { type: "ai", content: [use], tool_calls: [call] } }] }),
    toAnswer({ messages: [{ role: "assistant", content: [use], tool_calls: [] }] }),
    toAnswer({
      output: "ok",
      messages: [{ type: "reasoning" }, { type: "function_call", name: "pay", arguments: '{"sum":5}' }],
    }),
    toAnswer({ output: "ok", messages: [{ role: "model", parts: [{ functionCall: call }] }] }),
    toAnswer({
      messages: [{ role: "assistant", content: [{ type: "tool-call", toolName: "pay", input: { sum: 5 } }] }],
    }),
    toAnswer({ output: "ok", toolCalls: [{ toolName: "pay", input: { sum: 5 } }] }),
    toAnswer({
      output: "ok",
      toolCalls: 1,
      messages: [user("again"), { role: "assistant", content: [use] }],
    }, "again"),
    readReply(JSON.stringify({ text: "ok", steps: [{ thought: "hm" }, { call }] }), {
      output: "text",
      tool_calls: "steps[*].call",
    }),
  ];
  for (const { tool_calls } of answers) {
    assert.deepEqual(tool_calls.map((one) => [one.name, one.arguments]), [["pay", { sum: 5 }]]);
  }
});

Deno.test("a call keeps its result or error, and is parallel only to those of its own reply", () => {
  const callsOf = (...messages) => plain(toAnswer({ output: "ok", messages }).tool_calls);
  const part = (type, toolCallId, output) => ({ type, toolCallId, toolName: toolCallId, output });
  assert.deepEqual(
    callsOf({ role: "assistant", content: [part("tool-call", "a"), part("tool-call", "b")] }, {
      role: "tool",
      content: [
        part("tool-result", "b", { type: "json", value: 5 }),
        part("tool-result", "a", { type: "error-text", value: "no" }),
      ],
    }),
    [{ name: "a", arguments: {}, error: "no" }, { name: "b", arguments: {}, result: 5, parallel: true }],
  );
  const parallel = (spell) => callsOf(...["a", "b"].map(spell)).map((call) => call.parallel);
  assert.deepEqual(parallel((name) => ({ type: "function_call", name })), [undefined, true]);
  assert.deepEqual(parallel((name) => ({ role: "assistant", tool_calls: [{ name }] })), [undefined, undefined]);
  assert.throws(() => callsOf({ role: "planner", tool_calls: [{ name: "pay" }] }), /cannot be read/);
  assert.deepEqual(callsOf({ role: "planner", tool_calls: [] }, { role: "assistant", content: "ok" }), []);
});

Deno.test("what a system did not do is not read into its reply", () => {
  const history = [{ role: "assistant", content: "Paid.", tool_calls: [{ name: "pay" }] }, {
    role: "user",
    content: "Again",
  }];
  const { output, tool_calls } = toAnswer({ messages: [...history, { role: "assistant", content: "" }] }, history);
  assert.deepEqual([output, tool_calls], ["", []]);
  const echoed = [{ role: "assistant", tool_calls: [{ name: "refund" }] }, { role: "assistant", content: "Again" }];
  for (const messages of [echoed, [...history, ...echoed], [...history, ...echoed, history[1]]]) {
    assert.deepEqual(toAnswer({ messages }, history).tool_calls.map(({ name }) => name), ["refund"]);
  }
  const failed = toAnswer({ messages: [history[0], { role: "tool", content: "declined", status: "error" }] });
  assert.equal(failed.tool_calls[0].error, "declined");
  assert.deepEqual(toAnswer({ output: "", retrieved: "['a' 'b']" }).retrieved, ["a", "b"]);
  assert.throws(() => toAnswer({ output: "", error: "upstream 429" }), /upstream 429/);
  assert.throws(() => toAnswer({ output: "ok", messages: "[{'tool_calls': []}]" }), /they hold tool calls/);
  assert.throws(() => toAnswer({ output: "ok", retrieved: "[{'id': 'a'}]" }), /expected a list/);
  assert.throws(() => readReply('{"calls":[]}', { output: "answer", tool_calls: "calls" }), /nothing at answer/);
});

Deno.test("a system's own work begins after the input, however it gives that back", () => {
  const history = [user("a"), says(null, "verify"), { role: "tool", content: "yes" }, says("Hello.")];
  const input = [...history, user([{ type: "text", text: "my order" }])];
  const own = [says(null, "refund"), user("Now answer in JSON"), says("{}")];
  for (
    const before of [[], input, [...history, user("Context: …\nmy order")], [
      { role: "system", content: "s" },
      ...history,
      user("reworded"),
    ]]
  ) {
    const state = plain({ output: "ok", messages: [...before, ...own], tool_calls: [] });
    assert.deepEqual(called(toAnswer(state, input)), ["refund"]);
  }
  assert.equal(toAnswer({ messages: [says("Let me look.", "find"), says("")] }).output, "");
});

Deno.test("calls in a message each were made at once if their results follow them all, and unread ones are refused", () => {
  const results = ["a", "b"].map((name) => ({ role: "tool", tool_call_id: name, content: name }));
  const { tool_calls } = toAnswer({ messages: [says(null, "a"), says(null, "b"), ...results] });
  assert.deepEqual(tool_calls.map(({ result, parallel }) => [result, parallel]), [["a", undefined], ["b", true]]);
  const inPart = (part) => ({ role: "assistant", parts: [part] });
  for (
    const message of [
      { type: "mcp_call", name: "pay" },
      inPart({ type: "tool-pay", toolCallId: "1" }),
      inPart({ type: "mcp_tool_use" }),
    ]
  ) {
    assert.throws(() => toAnswer({ output: "ok", messages: [message] }), /cannot be read/);
  }
  assert.equal(toAnswer({ messages: [inPart({ type: "server_tool_use" }), says("ok")] }).output, "ok");
});

Deno.test("a function may add to the messages that it is given", async () => {
  const system = ({ input: messages }) => (messages.push(says(null, "refund"), says("Done.")), { messages });
  const suite = suiteOf({ system, cases: [{ id: "a", input: [user("hi")] }] });
  const { first } = await draw(suite);
  assert.deepEqual([first.output, called(first), suite.cases[0].input], ["Done.", ["refund"], [user("hi")]]);
});

Deno.test("what may be an answer object is not graded as text unasked", () => {
  const answer = JSON.stringify({ output: "Done.", tool_calls: [{ name: "refund", result: 1 }] });
  for (
    const text of [
      `calling refund\n${answer}`,
      answer.replace(":1", ":NaN"),
      answer.slice(0, 14),
      '{"error":"upstream timed out","code":504}',
      JSON.stringify({ messages: [says("Done.")] }),
    ]
  ) {
    assert.throws(() => readReply(text), /reply: text/);
    assert.equal(readReply(text, "text").output, text);
  }
  for (const text of ['Set "output": 1', '{"messages":["sent"]}', '{"error":null,"order":7}']) {
    assert.equal(readReply(text).output, text);
  }
});

Deno.test("paths gather each step's calls, and tell an error from an answer that was cut short", () => {
  const read = (reply) =>
    readReply(JSON.stringify(reply), { output: "text", tool_calls: "steps[*].calls", finish_reason: "end" });
  assert.deepEqual(called(read({ text: "ok", steps: [{ calls: ["a", "b"] }, { calls: null }, { calls: ["c"] }] })), [
    "a",
    "b",
    "c",
  ]);
  assert.equal(read({ text: null, end: "content_filter" }).output, "");
  for (const text of ["", null]) assert.throws(() => read({ text, error: "upstream 429" }), /says: upstream 429/);
});

Deno.test("whatever the history and the calls, giving the input back changes nothing", () => {
  const names = fc.array(fc.constantFrom("look", "pay"), { maxLength: 2 });
  const words = fc.constantFrom("yes", "no", "yes, please");
  const turns = fc.array(fc.tuple(words, names, words), { maxLength: 3 });
  fc.assert(
    fc.property(turns, words, names, words, (earlier, question, calls, nudge) => {
      const input = [...earlier.flatMap(([asked, made, said]) => [user(asked), says(said, ...made)]), user(question)];
      const own = [says(null, ...calls), user(nudge), says("Done.")];
      const answer = toAnswer({ messages: structuredClone([...input, ...own]) }, input);
      assert.deepEqual([answer.output, called(answer)], ["Done.", calls]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a request for approval is no unread call, nor is one that is listed beside the messages", () => {
  const content = [{ type: "tool-call", toolName: "pay" }, { type: "tool-approval-request", toolCallId: "1" }];
  assert.deepEqual(called(toAnswer({ messages: [{ role: "assistant", content }] })), ["pay"]);
  const messages = [{ role: "assistant", parts: [{ type: "tool-pay", toolCallId: "1" }] }];
  assert.deepEqual(called(toAnswer({ output: "ok", tool_calls: ["pay"], messages })), ["pay"]);
  messages[0].parts = [{ type: "tool-invocation", toolInvocation: { toolCallId: "1", toolName: "pay" } }];
  assert.deepEqual(called(toAnswer({ output: "ok", tool_calls: ["pay"], messages })), ["pay"]);
});

Deno.test("a call that cannot be read is not excused by another, nor asked for again until it is gone", async () => {
  for (const tool_calls of [[], ["look"]]) {
    let calls = 0;
    const system = () => ({ output: "ok", tool_calls, messages: calls++ ? [] : [{ type: "mcp_call", name: "pay" }] });
    await assert.rejects(draw(suiteOf({ system })), /cannot be read/);
    assert.equal(calls, 1);
  }
});

Deno.test("a planner's call counts, though a writer is given the input after it", () => {
  const messages = [user("Plan for: Refund 7"), says("Plan.", "delete"), user("Refund 7"), says("Done.")];
  for (const tool_calls of [undefined, [], ["look"]]) {
    const answer = toAnswer({ output: "Done.", messages, tool_calls }, "Refund 7");
    assert.deepEqual(called(answer), ["delete", ...tool_calls ?? []]);
    assert.deepEqual(answer.transcript.map(({ content }) => content), ["Plan.", "Refund 7", "Done."]);
  }
});

Deno.test("the input is found inside a template or JSON, and the system's own prompting cuts nothing", () => {
  const own = [says(null, "delete"), user("Check your answer to: lösche\nes"), says("{}")];
  const greeting = [says("Hello."), user("Hi"), says("Yes?")];
  for (const input of ["lösche\nes", { question: "lösche\nes", lang: "de" }]) {
    for (const before of [[], [user('{"q": "l\\u00f6sche\\nes", "l": "de"}')], [...greeting, user("de: lösche\nes")]]) {
      const answer = toAnswer({ output: "{}", messages: [...before, ...own] }, input);
      assert.deepEqual([called(answer), answer.transcript.length], [["delete"], 3]);
    }
  }
});

Deno.test("a call before the input stops the run, unless tool_calls says which are the system's", () => {
  const example = [user("Close ticket 1"), says(null, "verify")];
  for (const question of [user("Close ticket 7"), user("Schließe Ticket 7")]) {
    const state = { output: "ok", messages: [...example, question, says(null, "close")] };
    assert.throws(() => toAnswer(state, "Close ticket 7"), /unclear which tool calls/);
    assert.deepEqual(called(toAnswer({ ...state, tool_calls: ["close"] }, "Close ticket 7")), ["close"]);
  }
  // A whole conversation with a simulated user, who never says the input.
  const messages = [...example, user("Sure?"), says("Yes.")];
  assert.deepEqual(called(toAnswer({ messages }, "You want a ticket closed.")), ["verify"]);
});

Deno.test("a transcript ends with the output, and a single reply needs none", () => {
  const transcript = (given) => toAnswer(given, "hi").transcript?.map(({ content }) => content);
  assert.deepEqual(transcript({ output: "B", messages: [user("hi"), says("a draft")] }), ["a draft", "B"]);
  assert.deepEqual(transcript({ output: "B", transcript: [says("A"), says("B")] }), ["A", "B"]);
  assert.equal(transcript({ messages: [user("hi"), says("B")] }), undefined);
  assert.equal(transcript({ output: "B", transcript: "of a phone call" }), undefined);
});

Deno.test("an empty reply, or one that reports an error, is no answer", () => {
  const failures = [
    " \n",
    '{"success":false,"error":"timeout"}',
    '{"error":"overloaded","request_id":"r1"}',
    '{"ok":false,"text":"Try again"}',
    '{"status":"error","text":"Try again"}',
    '{"errors":[{"message":"down"}],"data":null}',
    '{"output":"Sorry, something went wrong.","text":"Sorry","error":"timeout"}',
  ];
  for (const text of failures) {
    for (const reply of [undefined, "answer", { output: "text" }]) {
      assert.throws(() => readReply(text, reply), { name: "CallError" });
    }
  }
  assert.throws(() => toAnswer({ output: "Sorry.", error: "timeout" }), /says: timeout/);
  assert.equal(readReply('{"text":"ok","error":{},"errors":[],"success":true}', { output: "text" }).output, "ok");
});

Deno.test("what may be a wrong answer is not retried until it is a right one", () => {
  assert.throws(() => readReply('{"output": "a "b"", "usage": 1}'), { name: "InputError" });
  assert.throws(() => readReply('{"output": "ok", "toolCalls": ["delete"]}'), /reply: answer/);
  assert.throws(() => readReply('{"error": "no such order"}'), { kind: "rejected" });
  assert.throws(() => readReply('{"output": "a', "answer"), { kind: "transient" });
});

Deno.test("a path that matches nothing is not taken for a list of no calls", () => {
  const calls = (reply, tool_calls) =>
    readReply(JSON.stringify({ text: "ok", ...reply }), { output: "text", tool_calls }).tool_calls;
  assert.deepEqual([calls({ calls: [] }, "calls"), calls({ calls: null }, "calls")], [[], []]);
  assert.deepEqual([calls({ steps: [] }, "steps[*].calls"), calls({ steps: [{ calls: [] }] }, "steps[*].calls")], [
    [],
    [],
  ]);
  assert.equal(calls({ toolCalls: ["delete"] }, "calls"), undefined);
  assert.equal(calls({ steps: [{ toolCalls: ["delete"] }] }, "steps[*].calls"), undefined);
});

Deno.test("no integer is rounded, in an output, a call, a result or a document's id", () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 2n ** 53n, max: 10n ** 30n }), (id) => {
      const call = `{"name":"a","arguments":{"id":${id}},"result":[${id}]}`;
      const text = `{"output":{"order":${id}},"tool_calls":[${call}],"retrieved":[${id}]}`;
      const { output, tool_calls: [{ arguments: args, result }], retrieved } = readReply(text);
      assert.deepEqual([output, args, result, retrieved], [`{"order":${id}}`, { id: `${id}` }, [`${id}`], [`${id}`]]);
    }),
    { seed: 1, numRuns: 30 },
  );
});
