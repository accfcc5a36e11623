import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { Ajv } from "ajv";
import { parse } from "yaml";
import { SCHEMA_FILE, suiteJsonSchema } from "../../bin/schema.ts";
import { workflowFiles, WORKFLOWS } from "../../ci/init/files.ts";
import { decoded, ownFile, project, REPOSITORY } from "../support/project.ts";

const schema = JSON.parse(Deno.readTextFileSync(SCHEMA_FILE));

Deno.test("the JSON Schema of suite files is current", () => {
  assert.ok(JSON.stringify(schema) === suiteJsonSchema().trim(), "it is out of date: run `deno task schema`");
});

Deno.test("the JSON Schema takes every shipped suite and each way of spelling, and no mistake", () => {
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  for (const file of globSync(["suites/*/suite.yaml", "templates/starter/suite.yaml"], { cwd: REPOSITORY })) {
    assert.ok(
      isValid(parse(ownFile(file))),
      `${file}: ${JSON.stringify(isValid.errors)}`,
    );
  }
  const suite = {
    name: "a",
    system: { model: "m" },
    cases: [{ id: 1, input: {}, tags: "a, b", holdout: true, mine: 1 }],
  };
  const judge = { models: [{ model: "j" }], rubric: ["grounding"] };
  assert.ok(isValid({ ...suite, judge, checks: ["json", { not: { contains: 4 } }] }));
  assert.ok(isValid({ extends: "suite.yaml", system: { prompt: "p" }, judge: { rubric: "grounding" } }));
  for (const mistake of [{ slice: {} }, { checks: [{ contain: "a" }] }, { system: "m" }, { policy: { alpha: 5 } }]) {
    assert.ok(!isValid({ ...suite, ...mistake }), JSON.stringify(mistake));
  }
  assert.ok(!isValid({ name: "a" }));
});

const actionlint = (args, cwd) => new Deno.Command("actionlint", { args, cwd }).output().then(decoded);
const hasActionlint = await Promise.try(actionlint, ["-version"]).then(() => true, () => false);

Deno.test(
  "the workflows pass actionlint, by either route and against the action's inputs",
  { ignore: !hasActionlint },
  async () => {
    for (const route of [{ install: "npm ci", uses: "./node_modules/errorbar" }, { uses: "./vendor/errorbar" }]) {
      using files = project({
        ...workflowFiles(WORKFLOWS, route),
        ".github/workflows/ci.yml": ownFile(".github/workflows/ci.yml"),
        [`${route.uses}/action.yml`]: ownFile("action.yml"),
        ".git/HEAD": "",
      });
      const { code, output } = await actionlint([], files.folder);
      assert.equal(code, 0, output);
    }
  },
);
