// Imports follow the way that data flows. Types may be shared freely, since they leave nothing behind.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "./support/project.ts";

/** A folder may import from its own row and from those above it. */
const LAYERS = [["files", "stats"], ["suite", "systems"], ["run", "checks"], ["judge"], ["gate"], [
  "report",
  "workbench",
  "import",
], ["mod.ts"]];
/** A suite's and a sample's shapes are made of those of their parts, and a suite must know what its checks ask for. */
const DESCRIPTIONS = /\/schema\.ts$/;

const layerOf = (file) => LAYERS.findIndex((names) => names.includes(file.split("/")[1]));

Deno.test("lib imports one way, and ci imports only the public API", () => {
  const wrong = globSync(["lib/**/*.ts", "ci/**/*.ts"], { cwd: REPOSITORY }).flatMap((file) => {
    const imports = Deno.readTextFileSync(join(REPOSITORY, file)).matchAll(
      /(?:^(?:import|export) (?!type )[^;]*?from |import\()"(\.[^"]+)"/gm,
    );
    return imports.map(([, path]) => join(dirname(file), path)).filter((target) =>
      file.startsWith("ci/")
        ? target.startsWith("lib/") && target !== "lib/mod.ts"
        : !target.startsWith("lib/") || (layerOf(target) > layerOf(file) && !DESCRIPTIONS.test(target))
    ).map((target) => `${file} imports ${target}`).toArray();
  });
  assert.deepEqual(wrong, []);
});
