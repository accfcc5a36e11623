#!/usr/bin/env node
// The command as npm installs it: runs errorbar on the Deno that npm installed beside it.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

const INFRA = 3;
const SMALL_HEAP = `--v8-flags=${readFileSync(new URL("v8_flags", import.meta.url), "utf8").trim()}`;

function findDeno() {
  try {
    return createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
  } catch {
    // Yarn, and npm with --legacy-peer-deps, install no peer dependency.
    return "deno";
  }
}

const main = fileURLToPath(new URL("../dist/ci/main.js", import.meta.url));
// Deno looks for configuration beside the script, and the imports of the project's suites are in the project's.
const config = ["deno.json", "deno.jsonc"].filter(existsSync).slice(0, 1).map((file) => `--config=${file}`);
const child = spawn(
  findDeno(),
  ["run", "-A", SMALL_HEAP, "--no-lock", "--node-modules-dir=manual", ...config, main, ...process.argv.slice(2)],
  {
    stdio: "inherit",
    env: {
      DENO_NO_UPDATE_CHECK: "1",
      ERRORBAR_COMMAND: process.env.npm_execpath ? "npx errorbar" : "errorbar",
      ...process.env,
    },
  },
);

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  // A terminal sends Ctrl-C to Deno too, which would take a second one as a demand to stop at once.
  process.on(signal, () => signal === "SIGINT" && process.stdin.isTTY || child.kill(signal));
}
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
child.on("error", (error) => {
  console.error(`error: cannot start Deno (${error.message}). Install it with: npm install --save-dev deno`);
  process.exit(INFRA);
});
