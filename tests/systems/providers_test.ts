// The manual's recipes, each sent to a loopback server in its provider's place.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createServer } from "node:http";
import { connect } from "node:net";
import { parse } from "yaml";
import { completion, mockEndpoint } from "../support/endpoint.ts";
import { withEnv } from "../support/processes.ts";
import { okCases, ownFile, project } from "../support/project.ts";
import { KEY } from "../support/values.ts";
import { draw, factsOf, suiteOf } from "./support.ts";

const BEARER = { authorization: `Bearer ${KEY}` };

/** The path and credentials that each provider documents, and the variable that the recipe reads. */
const PROVIDERS = {
  "Azure OpenAI": ["/openai/v1/chat/completions", { "api-key": KEY }, "AZURE_OPENAI_API_KEY"],
  Anthropic: ["/v1/chat/completions", BEARER, "ANTHROPIC_API_KEY"],
  Gemini: ["/v1beta/openai/chat/completions", BEARER, "GEMINI_API_KEY"],
  OpenRouter: ["/api/v1/chat/completions", BEARER, "OPENROUTER_API_KEY"],
  Ollama: ["/v1/chat/completions", {}],
  vLLM: ["/v1/chat/completions", {}],
  LiteLLM: ["/chat/completions", BEARER, "LITELLM_API_KEY"],
};

/** Answers with the path and the credentials that it was sent. */
function echo(seen) {
  return mockEndpoint((_text, _body, { url, headers }) => {
    const { pathname, search } = new URL(url);
    seen.push([pathname + search, Object.fromEntries([...headers].filter(([name]) => /auth|key/.test(name)))]);
    return `sent ${headers.get("api-key") ?? headers.get("authorization")}`;
  });
}

Deno.test("each recipe reaches its provider's path, with its own key and no other", async () => {
  const page = ownFile("docs/providers.md");
  const recipes = [...page.matchAll(/^### (.+)\n[^#`]*(?:`[^`]+`[^#`]*)*```yaml\n([^`]+)```/gm)];
  assert.deepEqual(recipes.map(([, name]) => name), Object.keys(PROVIDERS));
  const seen = [];
  await using mock = echo(seen);
  for (const [, name, yaml] of recipes) {
    const [path, credentials, variable] = PROVIDERS[name], { system } = parse(yaml);
    system.base_url = system.base_url.replace(/^https?:\/\/[^/]+/, new URL(mock.url).origin);
    const env = variable ? { [variable]: KEY, OPENAI_API_KEY: "the-openai-key" } : { OPENAI_API_KEY: undefined };
    const { first } = await withEnv(env, () => draw(suiteOf({ system })));
    assert.deepEqual(seen.at(-1), [path, credentials], name);
    const messages = [{ role: "user", content: "hello" }];
    assert.deepEqual(mock.requests.at(-1), { model: system.model, messages, ...system.params }, name);
    assert.doesNotMatch(first.output, /planted/);
  }
});

Deno.test("a query in the base URL is kept, and a header's key is blanked whatever its variable is called", async () => {
  const seen = [];
  await using mock = echo(seen);
  const system = { model: "m", base_url: `${mock.url}/deployments/m/?api-version=1`, headers: { "api-key": "${AZ}" } };
  assert.equal((await withEnv({ AZ: KEY }, () => draw(suiteOf({ system })))).first.output, "sent [secret]");
  assert.deepEqual(seen, [["/v1/deployments/m/chat/completions?api-version=1", { "api-key": KEY }]]);
  assert.deepEqual((await draw(suiteOf({ system }))).errors, ["AZ is not set"]);
});

Deno.test("headers are a part of a sample's key, and never follow a redirect", async () => {
  await using elsewhere = mockEndpoint(() => "ok");
  await using mock = mockEndpoint(() => Response.redirect(`${elsewhere.url}/chat/completions`, 307));
  const routed = (route) => suiteOf({ system: { model: "m", base_url: mock.url, headers: { "x-route": route } } });
  assert.notDeepEqual((await factsOf(routed("a"))).request, (await factsOf(routed("b"))).request);
  assert.match((await draw(routed("a"))).errors[0], /HTTP 307: set base_url/);
  assert.deepEqual(elsewhere.requests, []);
});

Deno.test("a model is reached through a proxy, under a private certificate", {
  ignore: spawnSync("openssl", ["version"]).status !== 0,
}, async () => {
  using files = project();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -keyout key.pem " +
    "-out cert.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  assert.equal(spawnSync("openssl", request.split(" "), { cwd: files.folder }).status, 0);
  const tls = {
    cert: files.read("cert.pem"),
    key: files.read("key.pem"),
    hostname: "127.0.0.1",
    port: 0,
    onListen() {},
  };
  await using model = Deno.serve(tls, () => Response.json(completion("ok")));
  const tunnels = [];
  await using proxy = createServer().on("connect", ({ url }, client) => {
    tunnels.push(url);
    const upstream = connect(model.addr.port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.pipe(upstream).pipe(client);
    for (const end of [client, upstream]) {
      end.on("error", () => {}).on("close", () => (client.destroy(), upstream.destroy()));
    }
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  const system = { model: "m", base_url: `https://127.0.0.1:${model.addr.port}/v1` };
  files.write("s.json", { name: "s", system, cases: okCases(1) });

  const through = `http://127.0.0.1:${proxy.address().port}`;
  const env = {
    SSL_CERT_FILE: files.path("cert.pem"),
    HTTPS_PROXY: through,
    https_proxy: through,
    NO_PROXY: "",
    no_proxy: "",
  };
  const { code, output } = await files.run(["baseline", "s.json", "--runs", "2"], env);
  assert.equal(code, 0, output);
  assert.equal(tunnels[0], `127.0.0.1:${model.addr.port}`);
  const untrusted = await withEnv({ SSL_CERT_FILE: undefined }, () => draw(suiteOf({ system })));
  assert.match(untrusted.errors[0], /certificate.*SSL_CERT_FILE/i);
  await assert.rejects(
    withEnv({ SSL_CERT_FILE: files.path("none.pem") }, () => draw(suiteOf({ system }))),
    /SSL_CERT_FILE/,
  );
});
