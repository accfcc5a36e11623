import assert from "node:assert/strict";
import { recordBaseline, runGate } from "../../lib/mod.ts";
import { jsonWithoutSecrets, redactor } from "../../lib/util/secrets.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { withEnv } from "../support/processes.ts";
import { okCases, project } from "../support/project.ts";
import { KEY } from "../support/values.ts";
import { draw, factsOf, suiteOf } from "./support.ts";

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

Deno.test("passwords are blanked under their usual names, and inside URLs and connection strings", async () => {
  const env = {
    DATABASE_URL: "postgres://app:s3cr%40t-pw@db.internal:5432/shop",
    REDIS_URL: "redis://:swordfish@cache.internal",
    DB_PASS: "hunter22",
    ODBC: "Server=db;Password=Tr0ub4dor;Encrypt=yes",
  };
  await withEnv(env, () => {
    assert.deepEqual([...Object.values(env), "s3cr@t-pw", "a swordfish"].map(redactor()), [
      "postgres://app:[secret]@db.internal:5432/shop",
      "redis://:[secret]",
      "[secret]",
      "Server=db;Password=[secret];Encrypt=yes",
      "[secret]",
      "a swordfish",
    ]);
  });
});

Deno.test("a password that is a plain word leaves an unchanged system green", async () => {
  const output = "In development, use postgres://postgres:postgres@localhost/app.";
  const suite = suiteOf({ system: () => output, cases: okCases(60, () => ({ expected: output })) });
  const baseline = await recordBaseline(suite, { runs: 2 });
  const env = { POSTGRES_PASSWORD: "development", DATABASE_URL: "postgres://postgres:postgres@localhost/app" };
  assert.equal((await withEnv(env, () => runGate(suite, baseline))).verdict, "pass");
});

Deno.test("what an app reads from its own .env is blanked", async () => {
  using files = project({
    ".git/HEAD": "",
    ".env": `export APP_TOKEN="${KEY}"\r\n`,
    "app/.env.local": "DB_PASS=hunter22\n",
  });
  const system = { command: ["cat", "../../.env", "../../app/.env.local"] };
  files.write("suites/a/keep", "");
  const { first } = await draw(suiteOf({ system }, files.path("suites/a")));
  assert.match(first.output, /^export APP_TOKEN="\[secret\]"\s+DB_PASS=\[secret\]$/);
});

Deno.test("a provider's key is blanked by its form, wherever it came from, and a placeholder is not", () => {
  const key = `sk-ant-api03-${"aB3_x".repeat(19)}`;
  assert.equal(jsonWithoutSecrets()(`x-api-key:\n${key}`), '"x-api-key:\\n[secret]"');
  const harmless = "sk-ant-your-key-here, task-or-project-0123456789-0123456789-0123456789";
  assert.equal(redactor()(harmless), harmless);
});
