// The errorbar command. Each file beside this one is a command; this one picks it and owns the exit code.
import { InfraError, InputError, isExpected, messageOf, unknownName } from "../lib/util/errors.ts";
import { COMMANDS } from "./support/commands.ts";
import { BAD_INPUT, INFRA, INTERRUPTED } from "./support/exit_codes.ts";
import { userFolder } from "./support/invocation.ts";
import { print, printError, warn } from "./support/output.ts";

const VERSION = "0.1.0";

/** Ctrl-C comes from the terminal, and within this time again from each launcher that passes signals on. */
const SAME_SIGNAL_MS = 250;

async function main([name, ...args]: string[], signal: AbortSignal): Promise<number> {
  if (name === undefined || ["help", "--help", "-h"].includes(name)) {
    const lines = Object.entries(COMMANDS).map(([name, [summary]]) => `  ${name.padEnd(10)} ${summary}`);
    print(`Usage: errorbar COMMAND [--help]\n\n${lines.join("\n")}`);
    return name === undefined ? BAD_INPUT : 0;
  }
  if (name === "--version") {
    print(VERSION);
    return 0;
  }
  if (!Object.hasOwn(COMMANDS, name)) throw new InputError(unknownName("command", name, Object.keys(COMMANDS)));
  const { command } = await COMMANDS[name]![1]();
  return await command(args, signal);
}

let exiting = false;

function exit(code: number): never {
  exiting = true;
  Deno.exit(code);
}

/** Whatever goes wrong, the exit code is neither a pass's 0 nor a regression's 1. */
function fail(error: unknown): never {
  const expected = isExpected(error);
  printError(expected ? messageOf(error) : `unexpected failure: ${messageOf(error)}`);
  if (!expected && Deno.env.has("ERRORBAR_DEBUG")) warn(String((error as Error)?.stack));
  exit(error instanceof InputError ? BAD_INPUT : INFRA);
}

// `deno task` starts in the folder of deno.json, and paths are meant from the user's working folder.
Deno.chdir(userFolder() || ".");

const interrupt = new AbortController();
let interruptedAt = Infinity;
for (const name of Deno.build.os === "windows" ? ["SIGINT"] as const : ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(name, () => {
    // A second signal, or work that cannot be interrupted, gets no further grace.
    if (performance.now() > interruptedAt + SAME_SIGNAL_MS) exit(INTERRUPTED);
    interruptedAt = Math.min(interruptedAt, performance.now());
    interrupt.abort();
    setTimeout(() => exit(INTERRUPTED), 3000);
  });
}
// Users' suites and systems run in this process, and may crash it or end it.
addEventListener("unhandledrejection", (event) => fail(event.reason));
addEventListener("error", (event) => fail(event.error));
addEventListener("unload", () => exiting || fail(new InfraError("the process was ended before there was a result")));

main(Deno.args, interrupt.signal).then(exit, (error) => {
  if (!interrupt.signal.aborted) fail(error);
  warn("Interrupted. The same command resumes with the samples that are sure to be still valid.");
  exit(INTERRUPTED);
});
