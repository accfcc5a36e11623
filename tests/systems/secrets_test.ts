import assert from "node:assert/strict";
import { jsonWithoutSecrets, recordBaseline, redactor, runGate } from "../../lib/mod.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { okCases } from "../support/project.ts";
import { draw, factsOf, suiteOf, withEnv } from "./support.ts";

const KEY = "planted7f3a9c1e5b2d8046";

Deno.test("a credential in a service's URL is blanked where an error quotes the URL", async () => {
  await using mock = mockEndpoint(() => new Response("ok"));
  await withEnv({ SERVICE_PASS: KEY, SERVICE_TENANT: "northern-office" }, async () => {
    const url = `${mock.url}?tenant=\${SERVICE_TENANT}&code=\${SERVICE_PASS}`;
    const suite = suiteOf({ system: { url }, cases: okCases(1) });
    const baseline = await recordBaseline(suite, { runs: 1 });
    mock.reply = (_text, _body, request) => new Response(`Cannot POST ${request.url}`, { status: 404 });
    assert.match((await runGate(suite, baseline)).reasons[0], /tenant=northern-office&code=\[secret\]/);
  });
});

Deno.test("a key on a command line is no part of the system's name", async () => {
  await withEnv({ APP_TOKEN: KEY }, async () => {
    const { label } = await factsOf(suiteOf({ system: { command: ["app", `--token=${KEY}`] }, cases: okCases(1) }));
    assert.equal(label, "app --token=[secret]");
  });
});

Deno.test("a variable is a secret by its name and value together", async () => {
  const kept = { SORT_KEY: "customer_name", API_KEY_FILE: "/run/secrets/api_key_2027", TOKEN_HEADER: "Authorization" };
  await withEnv({ ...kept, OPENAI_API_KEY_PROD: KEY }, () => {
    const text = Object.values(kept).join(" ");
    assert.equal(redactor()(`${text} ${KEY}`), `${text} [secret]`);
  });
});

Deno.test("a secret is blanked as a URL or JSON spells it too", () => {
  const secret = 'p@ss/word"12345';
  assert.equal(redactor([secret])(`${encodeURIComponent(secret)} ${JSON.stringify(secret)}`), '[secret] "[secret]"');
});

Deno.test("a key is blanked though it is cut short or has its slashes escaped, and words like it are not", () => {
  const redact = redactor([KEY, "one/two/three", "customer-portal-password-2"]);
  assert.equal(redact(`${KEY.slice(0, -3)}… ${KEY.slice(0, 16)}x one\\/two\\/three`), "[secret]… [secret]x [secret]");
  assert.equal(redact("planted customer-portal-pass"), "planted customer-portal-pass");
});

Deno.test("the judge's key is blanked in the system's answers, whatever its variable is called", async () => {
  await withEnv({ LLM_AUTH: "judge-only-value" }, async () => {
    const models = [{ model: "j", base_url: "http://127.0.0.1:9/v1", api_key_env: "LLM_AUTH" }];
    const suite = suiteOf({ system: () => Deno.env.get("LLM_AUTH"), judge: { models, rubric: "grounding" } });
    assert.equal((await draw(suite)).first.output, "[secret]");
  });
});

Deno.test("JSON stays whole where a number has a secret's digits", async () => {
  await withEnv({ PIN_TOKEN: "1234567890" }, () => {
    assert.equal(jsonWithoutSecrets()([0.12345678901, "1234567890"]), '[0.12345678901,"[secret]"]');
  });
});

Deno.test("a key that the system loads on a later call is blanked", async () => {
  const system = (_, { sample }) => sample === 0 ? "ok" : (Deno.env.set("LATE_API_KEY", KEY), KEY);
  await withEnv({ LATE_API_KEY: undefined }, async () => {
    const { all } = await draw(suiteOf({ system }), { samples: 2, concurrency: 1 });
    assert.deepEqual(all.map(({ output }) => output), ["ok", "[secret]"]);
  });
});
