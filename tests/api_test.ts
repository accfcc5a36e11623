import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { ownFile, REPOSITORY } from "./support/project.ts";

const found = (text, pattern) => [...new Set(text.matchAll(pattern).map(([, name]) => name))].sort();
const source = ownFile("lib/mod.ts");
const exported = found(source, /^\/\*\* .+ \*\/\nexport (?:type )?\{ (?:\w+ as )?(\w+) \}/gm);

/** What the manual and the notebooks of version 0.1.0 show. */
const RELEASED = `Store addCase advise baselinePath calibrate calibrateSuite charts checkOverfitting checkProduction
  checkUpkeep decide defineSuite explain exportLabels forecast htmlReport importFiles importLabels listRuns loadSuite
  needed openBaseline openJudge openLabelling openSql plan powerOf previewGate readBaseline recordBaseline runGate
  saveCalibration simulateGate storePath writeBaseline SystemFunction`.split(/\s+/);

Deno.test("lib/mod.ts exports what docs/api.md lists, each name with a line of documentation", () => {
  assert.equal(source.match(/^export/gm).length, exported.length);
  const lists = ownFile("docs/api.md").replace(/^[^]*?(?=^\|)/m, "");
  assert.deepEqual(exported, found(lists, /`(?:new )?(\w+)[`(]/g));
});

Deno.test("it has all that the released manual shows, and all that today's pages and notebooks import", () => {
  const files = globSync(["README.md", "docs/*.md", "notebooks/*.ipynb"], { cwd: REPOSITORY });
  const imports = files.flatMap((file) => found(ownFile(file), /import (?:type )?\{([^}]+)\} from \\?"errorbar/g));
  const names = found(imports.join().replaceAll("\\n", ""), /\b(?!type\b)(\w+)/g);
  assert.deepEqual([...RELEASED, ...names].filter((name) => !exported.includes(name)), []);
});

Deno.test("outside the notebook's code and the adapters, the library uses nothing that only Deno has", () => {
  const adapters = /^lib\/(workbench\/|report\/html\/cell|systems\/network|util\/(invocation|user_code\/globals))/;
  const files = globSync("lib/**/*.ts", { cwd: REPOSITORY }).filter((file) => !adapters.test(file));
  assert.deepEqual(
    files.filter((file) => /\b(Deno|Temporal)\.\w|DisposableStack|Promise\.try/.test(ownFile(file))),
    [],
  );
});
