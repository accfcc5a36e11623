// The library on Node, and the manual's examples for test runners, in a project that has errorbar installed.
import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { okCases, ownFile, REPOSITORY } from "../support/project.ts";
import { run } from "./support.ts";

/** Where .ci/run installs Node 22.13 and vitest. */
const TOOLS = join(REPOSITORY, ".errorbar/tools/node/node_modules");
const NODE = join(TOOLS, "node/bin/node");

const record = (app, suite) => run(app.folder, [app.path("node_modules/.bin/errorbar"), "baseline", suite]);

/** The suites are small, and their latency says nothing while other tests share the machine. */
const policy = { detect: 0.2, severity: { latency: "off" } };

/** Its check's source reads differently after each compiler, and its pattern does not survive JSON. */
const IN_CODE = `const checks = [{ function: (output: string) => output   !==   '' }, { regex: /a/ }];
const cases = Array.from({ length: 20 }, (_, id) => ({ id, input: "a" + id }));
export default { name: "code", system: (c) => c.input, checks, cases, policy: ${JSON.stringify(policy)} };`;

/** Writes the manual's example of this name, and a suite for it with a baseline. */
async function setUp(app, example, module) {
  app.write(example, ownFile("docs/ci.md").split(`title="${example}"\n`)[1].split("```")[0]);
  app.write("suites/triage/suite.yaml", { name: "triage", system: { module }, cases: okCases(12), policy });
  await record(app, "suites/triage");
}

export async function useOnNode(test, app) {
  const ignore = !existsSync(join(TOOLS, "vitest"));
  await test.step({
    name: "each part of the library works on Node 22.13",
    ignore,
    async fn() {
      app.write("suites/code.suite.ts", IN_CODE);
      await record(app, "suites/code.suite.ts");
      app.write("program.mjs", ownFile("tests/install/node_program.js"));
      assert.match(await run(app.folder, [NODE, "--test-reporter=tap", "program.mjs"]), /^# pass [1-9]/m);
    },
  });
  await test.step({
    name: "the manual's vitest example passes, and fails on a regression",
    ignore,
    async fn() {
      symlinkSync(join(TOOLS, "vitest"), app.path("node_modules/vitest"));
      app.write("tsconfig.json", { compilerOptions: { paths: { "@/*": ["./src/*"] } } });
      app.write("src/app.ts", `import { word } from "@/word";\nexport default () => word;`);
      app.write("src/word.ts", `export const word: string = "ok";`);
      await setUp(app, "evals.test.ts", "../../src/app.ts");
      const vitest = [NODE, join(TOOLS, "vitest/vitest.mjs"), "run", "--reporter=tap"];
      assert.match(await run(app.folder, vitest), /ok 1 - triage/);
      app.write("src/word.ts", `export const word: string = "no";`);
      await assert.rejects(run(app.folder, vitest), /expected 'regression' to be 'pass'/);
    },
  });
}

export async function useInPytest(test, app) {
  const pytest = ["python3", "-m", "pytest"];
  await test.step({
    name: "the manual's pytest example passes, and fails on a regression",
    ignore: await run(".", [...pytest, "--version"]).then(() => false, () => true),
    async fn() {
      app.write("app.py", `def answer(case):\n    return "ok"\n`);
      await setUp(app, "test_evals.py", "../../app.py");
      assert.match(await run(app.folder, [...pytest, "test_evals.py"]), /1 passed/);
      app.write("app.py", `def answer(case):\n    return "wrong"\n`);
      await assert.rejects(run(app.folder, [...pytest, "test_evals.py"]), /REGRESSION/);
    },
  });
}
