// The command as Deno's tasks start it: `deno run -A --no-code-cache bin/start.js [DENO'S OPTIONS] ci/main.ts COMMAND`.
// This process and its child have different V8 flags. Without --no-code-cache, each would overwrite the compiled code
// that the other has cached.
import { supervise } from "./supervise.js";

const flags = Deno.readTextFileSync(new URL("v8_flags", import.meta.url)).trim();
supervise(Deno.execPath(), ["run", "-A", `--v8-flags=${flags}`, ...Deno.args]);
