import assert from "node:assert/strict";
import { recordBaseline } from "../../lib/mod.ts";
import { serve } from "../support/endpoint.ts";
import { posixTest } from "../support/processes.ts";
import { project } from "../support/project.ts";
import { imported } from "./support.ts";

const config = (...providers) => ({
  prompts: ["Say {{q}}"],
  providers,
  tests: [{ vars: { q: 'a "b"' }, assert: [{ type: "contains", value: "Say" }] }],
});

async function bring(provider) {
  using home = project({ "c.json": config(provider) });
  return await imported(home, ["c.json"]);
}

const outputOf = async (suite) => (await recordBaseline(suite, { runs: 1 })).cases[0].samples[0].output;

Deno.test("each vendor's provider becomes its OpenAI-compatible endpoint", async () => {
  const schema = { type: "object" };
  const table = [
    [{ id: "openai:o3-mini", config: { temperature: 1, max_tokens: 9, max_completion_tokens: 50 } }, {
      params: { max_completion_tokens: 50 },
    }],
    [{ id: "openai:responses:gpt-5", config: { max_output_tokens: 9, temperature: 1, reasoning_effort: "low" } }, {
      api: "responses",
      params: { max_output_tokens: 9, reasoning: { effort: "low" } },
    }],
    [{ id: "openai:responses:gpt-4o", config: { response_format: { type: "json_schema", json_schema: { schema } } } }, {
      params: {
        temperature: 0,
        max_output_tokens: 1024,
        text: { format: { type: "json_schema", name: "response", schema } },
      },
    }],
    ["cerebras:m", { base_url: "https://api.cerebras.ai/v1", params: { temperature: 0, max_tokens: 1024 } }],
    ["openrouter:openai/gpt-5", { model: "openai/gpt-5", params: undefined }],
    [{ id: "azure:chat:mine", config: { apiHost: "team.openai.azure.com" } }, {
      model: "mine",
      base_url: "https://team.openai.azure.com/openai/v1",
      api_key_env: "AZURE_API_KEY",
    }],
    [{ id: "anthropic:messages:claude", config: { stop_sequences: ["x"], tool_choice: { type: "any" } } }, {
      base_url: "https://api.anthropic.com/v1",
      params: { max_tokens: 1024, stop: ["x"], tool_choice: "required" },
    }],
    [{
      id: "google:gemini",
      config: { generationConfig: { topP: 0.5 }, systemInstruction: { parts: [{ text: "Hi" }] } },
    }, {
      params: { top_p: 0.5 },
      system_prompt: "Hi",
    }],
  ];
  for (const [provider, expected] of table) {
    const { system } = (await bring(provider)).suite;
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, system[key]])), expected);
  }
  const gemini = { functionDeclarations: [{ name: "f", parameters: { type: "OBJECT" } }] };
  for (const tool of [{ name: "f", input_schema: schema }, gemini]) {
    const { suite } = await bring({ id: "anthropic:claude", config: { tools: [tool] } });
    assert.deepEqual(suite.tools, [{ name: "f", parameters: schema }]);
  }
});

Deno.test("an HTTP provider sends the body that it did, and keeps no key", async () => {
  await using server = serve(async (request) => Response.json({ data: [{ text: (await request.json()).turns[0] }] }));
  const settings = {
    url: server.url,
    headers: { "Content-Type": "application/json" },
    body: { turns: ["{{prompt}} to {{ q | upper }}"] },
    transformResponse: "json.data[0]?.text",
  };
  assert.equal(await outputOf((await bring({ id: "https", config: settings })).suite), 'Say a "b" to A "B"');

  const headers = { Authorization: "Bearer opaquekeyvalue", "x-api-key": "{{ env.KEY }}" };
  const { suite } = await bring({ id: "http", config: { ...settings, headers } });
  assert.deepEqual(suite.system.headers, { Authorization: "${HEADER_AUTHORIZATION}", "x-api-key": "${KEY}" });
  const { said } = await bring({ id: "http", config: { ...settings, transformResponse: "json.a.trim()" } });
  assert.match(said, /Left out the provider http: its transformResponse is code/);
});

Deno.test("an assertion gets what transformResponse picks as it was sent: an object, a number or text", async () => {
  await using server = serve(async (request) =>
    Response.json({ data: { object: { a: 1 }, number: 1, string: "{}" }[(await request.json()).q] })
  );
  const url = server.url;
  using home = project({
    "c.json": {
      prompts: ["{{q}}"],
      providers: [{ id: "http", config: { url, body: { q: "{{prompt}}" }, transformResponse: "json.data" } }],
      defaultTest: { assert: [{ type: "javascript", value: "typeof output === context.vars.q" }] },
      tests: ["object", "number", "string"].map((q) => ({ vars: { q } })),
    },
  });
  const { cases } = await recordBaseline((await imported(home, ["c.json"])).suite, { runs: 1 });
  assert.deepEqual(cases.map(({ samples }) => samples[0].passed), [true, true, true]);
});

posixTest("exec, Python and JavaScript providers are called as they were", async () => {
  using home = project({
    "app/run.sh": 'echo "$2 $1"',
    "app/words.py": "END = '!'",
    "app/mine.py": "from words import END\nasync def ask(prompt, options, context):\n" +
      "    return {'output': prompt + options['config']['to'] + END}\n",
    "app/mine.js":
      "module.exports = class { callApi(prompt, { vars }) { return { output: { prompt: prompt + vars.q } }; } };",
  });
  const table = [
    ["exec: sh run.sh 'one word'", 'Say a "b" one word'],
    [{ id: "file://mine.py:ask", config: { to: " to me" } }, 'Say a "b" to me!'],
    ["file://mine.js", JSON.stringify({ prompt: 'Say a "b"a "b"' })],
    ["echo", 'Say a "b"'],
  ];
  for (const [index, [provider, expected]] of table.entries()) {
    home.write("app/c.json", config(provider));
    assert.equal(await outputOf((await imported(home, ["app/c.json"], { name: `s${index}` })).suite), expected);
  }
});

Deno.test("code is sent valid JSON, and an object that it returns reaches an assertion as one", async () => {
  using home = project({
    "mine.py": "import json\ndef call_api(prompt, options, context):\n    return {'output': json.loads(prompt)}\n",
    "mine.js": "module.exports = class { callApi(prompt) { return { output: JSON.parse(prompt) }; } };",
  });
  const assertions = [{ type: "python", value: "'said' in output" }, { type: "not-python", value: "'word' in output" }];
  const tests = [{ vars: { q: 'a "word"' }, assert: assertions }];
  for (const name of ["py", "js"]) {
    home.write("c.json", { prompts: ['{ "said": "{{q}}" }'], providers: [`file://mine.${name}`], tests });
    const { cases } = await recordBaseline((await imported(home, ["c.json"], { name })).suite, { runs: 1 });
    assert.equal(cases[0].samples[0].passed, true, name);
  }
});
