import assert from "node:assert/strict";
import { digest } from "../../lib/util/hash.ts";
import { modelSystem } from "../../lib/systems/model.ts";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { withEnv } from "../support/processes.ts";
import { dataRows, dataTest } from "../support/shared_data.ts";
import { plain } from "../support/values.ts";
import { draw, factsOf, suiteOf } from "./support.ts";
import { pricer } from "../../lib/systems/price.ts";

/** One call's answer without its latency, or the error that it threw. */
async function ask(mock, { api, ...endpoint } = {}) {
  const options = { api, version: "v", messages: () => [{ role: "user", content: "hi" }] };
  const system = modelSystem({ model: "mock", base_url: mock.url, ...endpoint }, options);
  const attempt = { request: system.request({}), sample: 0, signal: new AbortController().signal };
  const answer = await system.answer({}, attempt).catch((error) => error);
  return answer instanceof Error ? answer : plain({ ...answer, latency_ms: undefined });
}

const tooLong = (prompt, cap) =>
  `This model's maximum context length is 4096 tokens. However, you requested ${prompt + cap} tokens ` +
  `(${prompt} in the messages, ${cap} in the completion).`;
const failing = (status, error, headers) => Response.json({ error }, { status, headers });

Deno.test("only what the suite sets is sent, under the key and version that stored files hold", async () => {
  await using mock = mockEndpoint(() => "ok");
  const suite = suiteOf({
    system: { model: "m", base_url: mock.url, system_prompt: "Be brief.", params: { temperature: 0 } },
  });
  assert.equal((await draw(suite)).first.output, "ok");
  const messages = [{ role: "system", content: "Be brief." }, { role: "user", content: "hello" }];
  assert.deepEqual(mock.requests, [{ model: "m", messages, temperature: 0 }]);
  const { version, request } = await factsOf(suite);
  assert.deepEqual([version, digest(request)], ["d928cf1f9c55ac1d5332", "455efe042eacd5de5f27"]);
});

Deno.test("what a provider answers is read without its reasoning", async () => {
  await using mock = mockEndpoint();
  for (
    const [reply, output, finish_reason] of [
      [completion("<think>\nhm</think>\n\nYes"), "Yes", "stop"],
      [completion("hm\n</think>\n\nYes"), "Yes", "stop"],
      [completion("<think>hm", { finish_reason: "length" }), "", "length"],
      [completion("Write:\n<think>\nhm\n</think>\nso"), "Write:\n<think>\nhm\n</think>\nso", "stop"],
      [completion("Yes", { reasoning_content: "hm", finish_reason: null }), "Yes", undefined],
      [completion([{ type: "thinking", thinking: [] }, { type: "text", text: "Yes" }]), "Yes", "stop"],
      [completion(null, { refusal: "No." }), "No.", "refusal"],
      [completion(null, { finish_reason: "length" }), "", "length"],
      [{ choices: [{ finish_reason: "content_filter" }] }, "", "content_filter"],
      [failing(400, { code: "context_length_exceeded", message: "x" }), "", "context_overflow"],
      [failing(400, { code: 400, type: "exceed_context_size_error", message: "x" }), "", "context_overflow"],
      [failing(400, { message: "This model's maximum context length is 8 tokens" }), "", "context_overflow"],
      [failing(400, { code: "content_filter", message: "x" }), "", "content_filter"],
      [failing(400, { code: "invalid_prompt", message: "your prompt was flagged as unsafe" }), "", "content_filter"],
      [{ choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] }, "", "content_filter"],
      [{ choices: [{ finish_reason: "RECITATION" }] }, "", "content_filter"],
      [failing(400, { code: "400", message: "litellm.ContextWindowExceededError: x" }), "", "context_overflow"],
      [
        failing(400, { message: "Provider returned error", metadata: { raw: "prompt is too long" } }),
        "",
        "context_overflow",
      ],
      [failing(400, { message: tooLong(5000, 100) }), "", "context_overflow"],
      [completion("Could be Oslo. No.</think>Rome"), "Rome", "stop"],
      [completion("<thought>Could be Oslo. No.</thought>Rome"), "Rome", "stop"],
      [completion("Could be Oslo. No.</thought>Rome"), "Rome", "stop"],
      [completion("[THINK]Could be Oslo. No.[/THINK]Rome"), "Rome", "stop"],
      [completion("<think>Oslo?</think> <think>No.</think>Rome"), "Rome", "stop"],
      [completion(null), "", "stop"],
      [failing(403, { code: 403, message: "flagged by moderation" }), "", "content_filter"],
    ]
  ) {
    mock.reply = () => reply;
    const answer = await ask(mock);
    assert.deepEqual([answer.output, answer.finish_reason], [output, finish_reason]);
  }
});

Deno.test("errors are sorted by whether another try can help", async () => {
  await using mock = mockEndpoint();
  for (
    const [reply, kind, wait] of [
      [failing(429, { code: "rate_limit_exceeded" }, { "retry-after": "1.5" }), "rate_limit", 1500],
      [failing(429, {}, { "retry-after-ms": "20", "retry-after": "9" }), "rate_limit", 20],
      [failing(429, {}, { "retry-after": "-1" }), "rate_limit"],
      [failing(429, { type: "insufficient_quota", code: "other" }), "fatal"],
      [failing(429, { code: "project_spend_limit_exceeded" }), "fatal"],
      [failing(402, { code: 402 }), "fatal"],
      [failing(402, { code: 402 }, { "retry-after": "2" }), "rate_limit", 2000],
      [failing(400, { code: "unsupported_parameter", param: "max_tokens" }), "fatal"],
      [Response.json([{ error: { code: 400, message: "API key not valid." } }], { status: 400 }), "fatal"],
      [failing(404, "model 'omni-moderation' not found"), "fatal"],
      [failing(400, { message: "messages must alternate" }), "rejected"],
      [failing(408, {}), "transient"],
      [failing(503, { message: "the content_filter is down" }), "transient"],
      [failing(200, { code: 429, message: "upstream" }), "rate_limit"],
      [failing(200, { code: 502, message: "upstream" }), "transient"],
      [completion("Half an ans", { finish_reason: "error" }), "transient"],
      [completion("Half an ans", { finish_reason: "abort" }), "transient"],
      [completion("", { finish_reason: "insufficient_system_resource" }), "transient"],
      [failing(200, { type: "server_error", message: "moderation service unavailable" }), "transient"],
      [completion(null, { finish_reason: null }), "transient"],
      [{ choices: [] }, "transient"],
      [new Response(""), "transient"],
      [{ choices: completion(null).choices }, "transient"],
      [completion("", { usage: { prompt_tokens: 0, completion_tokens: 0 } }), "transient"],
      [failing(400, { code: "invalid_prompt", message: "Invalid Responses API request" }), "rejected"],
      [failing(400, { message: "Unknown parameter: moderation" }), "rejected"],
      [failing(400, { message: tooLong(20, 9000) }), "rejected"],
      [
        failing(400, {
          message: "'max_tokens' or 'max_completion_tokens' is too large: 9000. The maximum context length",
        }),
        "rejected",
      ],
      [
        failing(429, { code: "rate_limit_exceeded", message: "Request too large for gpt-4o on tokens per min" }),
        "rejected",
      ],
      [
        Response.json([{ error: { code: 429, message: "Please retry in 38.5s." } }], { status: 429 }),
        "rate_limit",
        38_500,
      ],
      [failing(429, { message: "Quota.", details: [{ retryDelay: "38s" }] }), "rate_limit", 38_000],
      [failing(429, { message: "Please try again in 1m30s." }), "rate_limit", 90_000],
      [failing(429, { message: "Please try again in 20ms." }), "rate_limit", 20],
      [failing(429, { message: "Please retry after 9 seconds." }, { "retry-after": "8" }), "rate_limit", 8000],
      [new Response("<html>Sign in</html>", { headers: { "content-type": "text/html" } }), "transient"],
      [new Response('{"choices": [', { headers: { "content-type": "application/json" } }), "transient"],
    ]
  ) {
    mock.reply = () => reply;
    const error = await ask(mock);
    assert.deepEqual([error.name, error.kind, error.retry_after_ms], ["CallError", kind, wait], error.message);
  }
});

Deno.test("OpenRouter's error names the provider's own cause", async () => {
  await using mock = mockEndpoint(() =>
    failing(400, { message: "Provider returned error", metadata: { raw: "bad tool" } })
  );
  assert.equal((await ask(mock)).message, "HTTP 400: Provider returned error: bad tool");
});

Deno.test("commentary is in the transcript, and the final answer alone is the output", async () => {
  const message = (phase, text) => ({ type: "message", phase, content: [{ type: "output_text", text }] });
  await using mock = mockEndpoint(() => ({
    output: [message("commentary", "Looking."), message("final_answer", "{}")],
  }));
  const { output, transcript } = await ask(mock, { api: "responses" });
  assert.deepEqual([output, transcript.map(({ content }) => content)], ["{}", ["Looking.", "{}"]]);
});

Deno.test("bad arguments are kept as text, and usage that is missing is unknown", async () => {
  const tool_calls = [{ function: { name: "a", arguments: "{x" } }, { function: { name: "b", arguments: "" } }];
  await using mock = mockEndpoint(() => ({ choices: completion(null, { tool_calls }).choices }));
  assert.deepEqual(await ask(mock, { price: { input: 1, output: 1 } }), {
    output: "",
    finish_reason: "stop",
    tool_calls: [{ name: "a", arguments: "{x" }, { name: "b", arguments: {} }],
  });
});

Deno.test("arguments nested too deeply to store are kept as text", async () => {
  const deep = "[".repeat(98) + "]".repeat(98);
  await using mock = mockEndpoint(() =>
    completion(null, { tool_calls: [{ function: { name: "a", arguments: deep } }] })
  );
  assert.equal((await ask(mock)).tool_calls[0].arguments, deep);
});

Deno.test("the account's own headers do not go to an endpoint that a suite names", async () => {
  let seen;
  await using mock = mockEndpoint((_text, _body, request) => (seen = Object.fromEntries(request.headers), "ok"));
  const env = {
    OPENAI_API_KEY: undefined,
    OPENAI_ORG_ID: "org-private",
    OPENAI_PROJECT_ID: "proj-private",
    OPENAI_CUSTOM_HEADERS: "X-Proxy: private\nAuthorization: Bearer private",
    OTHER_KEY: "other-key",
  };
  await withEnv(env, async () => {
    await ask(mock);
    assert.doesNotMatch(JSON.stringify(seen), /private|authorization/);
    await ask(mock, { api_key_env: "OTHER_KEY" });
    assert.doesNotMatch(JSON.stringify(seen), /private/);
    assert.equal(seen.authorization, "Bearer other-key");
    await withEnv({ OPENAI_BASE_URL: mock.url }, () => ask(mock, { base_url: undefined }));
    assert.deepEqual([seen["openai-organization"], seen["x-proxy"]], ["org-private", "private"]);
  });
  const error = await ask(mock, { api_key_env: "NO_SUCH_KEY" });
  assert.deepEqual([error.message, error.kind], ["NO_SUCH_KEY is not set", "fatal"]);
});

Deno.test("a server that wants a key is told apart from one that refuses it", async () => {
  await using mock = mockEndpoint(() => Response.json({ error: "no" }, { status: 401 }));
  const said = async (OPENAI_API_KEY) => (await withEnv({ OPENAI_API_KEY }, () => ask(mock))).message;
  assert.equal(await said(undefined), "HTTP 401: no (OPENAI_API_KEY is not set)");
  assert.equal(await said("wrong"), "HTTP 401: no");
});

Deno.test("a response's status decides how it is read", async () => {
  await using mock = mockEndpoint();
  const message = (...content) => [{ type: "reasoning", summary: [] }, { type: "message", content }];
  const text = (text) => ({ type: "output_text", text });
  const cut = (reason) => ({ status: "incomplete", incomplete_details: { reason }, output: [] });
  for (
    const [reply, expected] of [
      [{ status: "completed", output: message(text("a"), text("b")) }, ["ab", "stop"]],
      [{ status: "completed", output: message({ type: "refusal", refusal: "No." }) }, ["No.", "refusal"]],
      [cut("max_output_tokens"), ["", "length"]],
      [cut("content_filter"), ["", "content_filter"]],
      [{ status: "failed", error: { code: "server_error", message: "x" }, output: [] }, "transient"],
      [{ status: "failed", error: { code: "rate_limit_exceeded", message: "x" }, output: [] }, "rate_limit"],
      [{ status: "in_progress", output: message(text("a")) }, "transient"],
      [completion("a chat reply"), "transient"],
    ]
  ) {
    mock.reply = () => reply;
    const answer = await ask(mock, { api: "responses" });
    assert.deepEqual(answer.kind ?? [answer.output, answer.finish_reason], expected);
  }
  assert.deepEqual(mock.requests[0], { model: "mock", input: [{ role: "user", content: "hi" }] });
});

/** errorbar never asks for a stream, or for another vendor's own format. */
dataTest("every recorded exchange that errorbar could receive is read right", async () => {
  const rows = dataRows("formats/http/responses.jsonl").filter((row) => row.api.startsWith("openai") && !row.stream);
  const errors = {
    "openai/openai_o1_mini_system_role[system]#0": "fatal",
    "openai_responses/openai_responses_model_http_error#0": "rejected",
    "groq/tool_regular_error#0": "fatal",
    "groq/tool_use_failed_error#0": "invalid_tool_call",
    "openrouter/openrouter_errors_raised#0": "rate_limit",
    "openai/error_status_code_and_exception_events_with_invalid_api_key#0": "fatal",
  };
  await using mock = mockEndpoint();
  for (const { name, api, status, headers, body } of rows) {
    mock.reply = () => new Response(body, { status, headers });
    const answer = await ask(mock, { api: api === "openai-responses" ? "responses" : "chat" });
    if (status !== 200) {
      assert.equal(answer.kind ?? answer.finish_reason, errors[name], name);
      continue;
    }
    const { model, usage, choices, output } = JSON.parse(body);
    const message = choices?.[0].message;
    const text = message ? message.content : output.find((item) => item.type === "message")?.content[0].text;
    const calls = message ? message.tool_calls?.map((call) => call.function) : output.filter((item) => item.call_id);
    assert.deepEqual(
      [
        answer.output,
        answer.model,
        answer.input_tokens,
        answer.output_tokens,
        answer.cost_usd,
        answer.tool_calls ?? [],
      ],
      [
        text?.replace(/^<think>.*?(<\/think>\s*|$)/s, "") ?? "",
        model,
        usage.prompt_tokens ?? usage.input_tokens,
        usage.total_tokens - (usage.prompt_tokens ?? usage.input_tokens),
        usage.cost ?? (await pricer(model, undefined, mock.url))(answer),
        calls?.map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments) })) ?? [],
      ],
      name,
    );
    if (choices) assert.equal(answer.finish_reason, choices[0].finish_reason);
  }
  assert.equal(rows.length, 27);
});
