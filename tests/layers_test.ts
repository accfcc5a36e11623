import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { ownFile, REPOSITORY } from "./support/project.ts";

/** A folder of lib/ may import only from itself and from those before it. */
const LAYERS = [
  "util",
  "stats",
  "core",
  "compare",
  "suite",
  "store",
  "systems",
  "sampling",
  "scorers",
  "run",
  "calibrate",
  "gate",
  "import",
  "report",
  "workbench",
  "mod.ts",
];

const layerOf = (file) => file.startsWith("lib/") ? LAYERS.indexOf(file.split("/")[1]) : Infinity;

Deno.test("lib imports one way, types included", () => {
  const files = globSync("lib/**/*.ts", { cwd: REPOSITORY });
  assert.deepEqual(files.filter((file) => layerOf(file) < 0), []);
  const wrong = files.flatMap((file) => {
    const imports = ownFile(file).matchAll(/(?:from |import[ (])"(\.[^"]+\.ts)"/g);
    return imports.map(([, path]) => join(dirname(file), path)).filter((target) => layerOf(target) > layerOf(file))
      .map((target) => `${file} imports ${target}`).toArray();
  });
  assert.deepEqual(wrong, []);
});
