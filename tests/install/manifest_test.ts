import assert from "node:assert/strict";
import { errorbar, ownFile } from "../support/project.ts";

const read = (name) => JSON.parse(ownFile(name));
const FOR_TESTS = /^(@types\/|fast-check$|micromark|playwright-core$)/;

Deno.test("package.json gives npm the version and the libraries that deno.json gives Deno", () => {
  const [deno, npm] = [read("deno.json"), read("package.json")];
  const libraries = Object.entries(deno.imports)
    .filter(([name, specifier]) => specifier.startsWith("npm:") && !FOR_TESTS.test(name))
    .map(([name, specifier]) => [name, specifier.split("@").at(-1)]);
  assert.deepEqual(npm.dependencies, Object.fromEntries(libraries));
  assert.equal(npm.version, deno.version);
  // pnpm fails on a dependency's install script, which the package `deno` has, and Yarn installs no peers.
  assert.deepEqual([npm.peerDependencies, npm.optionalDependencies.deno], [undefined, undefined]);
});

Deno.test("--version gives the package's", async () => {
  assert.equal((await errorbar(["--version"])).stdout, `${read("package.json").version}\n`);
});

Deno.test("deno.lock, all of which a first command downloads, has no package that Deno would warn about", () => {
  const noisy = Object.entries(read("deno.lock").npm).filter(([, { scripts, deprecated }]) => scripts || deprecated);
  assert.deepEqual(noisy, []);
});
