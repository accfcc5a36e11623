import assert from "node:assert/strict";
import { recordBaseline, redactor, runGate } from "../../lib/mod.ts";
import { mockEndpoint } from "../support/endpoint.ts";
import { okCases } from "../support/project.ts";
import { factsOf, suiteOf, withEnv } from "./support.ts";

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
