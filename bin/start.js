// The command as Deno's tasks start it: `deno run -A --no-code-cache bin/start.js [DENO'S OPTIONS] ci/main.ts COMMAND`.
// V8's cached code fits one set of flags, so this process and its child would otherwise keep replacing each other's.
import { supervise } from "./supervise.js";

const flags = Deno.readTextFileSync(new URL("v8_flags", import.meta.url)).trim();
supervise(Deno.execPath(), ["run", "-A", `--v8-flags=${flags}`, ...Deno.args]);
