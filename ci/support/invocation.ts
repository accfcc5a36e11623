import { dirname } from "node:path";

/** The folder that holds errorbar's own code, templates and notebooks. */
export const HOME: string = dirname(dirname(import.meta.dirname!));

const COMMAND =
  /(?<![\w./-])errorbar (?=(?:gate|baseline|calibrate|label|lab|init|add|import|report|refresh|github|COMMAND)\b)/g;

/** Whether `deno task` started this process. */
export function isTask(): boolean {
  return Deno.env.get("npm_config_user_agent")?.startsWith("deno/") ?? false;
}

/** What the user types before a command's name. */
export function invocation(): string {
  const given = Deno.env.get("ERRORBAR_COMMAND");
  if (given) return given;
  // errorbar's own checkout has a task for each command; another project has the one that `init` wrote.
  if (!isTask()) return "errorbar";
  return import.meta.url.endsWith(".ts") && STARTED_IN === HOME ? "deno task" : "deno task errorbar";
}

const STARTED_IN = Deno.cwd();

/** Text whose commands are spelt the way that errorbar was started. */
export function asTyped(text: string): string {
  return text.replace(COMMAND, () => `${invocation()} `);
}
