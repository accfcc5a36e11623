import { relative } from "node:path";
import type { Report } from "../../lib/report/blocks.ts";
import { toTerminal } from "../../lib/report/terminal.ts";
import type { Progress } from "../../lib/sampling/options.ts";
import { redactor } from "../../lib/util/secrets.ts";
import { sanitize } from "../../lib/util/untrusted_text.ts";
import { withInvocation } from "./invocation.ts";

const WIDEST = 120;
const BAR = 30;
const REDRAW_MS = 80;
const LOG_EVERY_MS = 10_000;

/** Text as it leaves a command: with no secret, and with its commands written the way that errorbar was started. */
export function forUser(text: string): string {
  return redactor()(withInvocation(text));
}

/** Writes a line to standard output, without secrets or anything that a terminal or CI runner would obey. */
export function print(text: string): void {
  console.log("%s", sanitize(forUser(text)));
}

/** The same, to standard error. */
export function warn(text: string): void {
  console.error("%s", sanitize(forUser(text)));
}

/** Shows an error's message, with its paths written from the working folder. */
export function printError(message: string): void {
  warn(`error: ${message.replaceAll(`${Deno.cwd()}/`, "")}`);
}

export function printReport(report: Report): void {
  const isTerminal = Deno.stdout.isTerminal();
  const width = isTerminal ? Math.min(Deno.consoleSize().columns || WIDEST, WIDEST) : undefined;
  console.log("%s", forUser(toTerminal(report, { color: isTerminal && !Deno.noColor, width })));
}

/** Shows progress while work runs: a bar on a terminal, and in a log a plain line now and then. */
export async function withProgress<T>(
  name: string,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const isTerminal = Deno.stderr.isTerminal() && !Deno.env.has("CI");
  const draw = (text: string) => Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${text}`));
  let last = performance.now();
  try {
    return await work(({ phase, done, total }) => {
      if (performance.now() - last < (isTerminal ? REDRAW_MS : LOG_EVERY_MS)) return;
      last = performance.now();
      const filled = Math.floor(BAR * done / total);
      if (isTerminal) {
        draw(`${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${done}/${total} ${sanitize(`${name}: ${phase}`)}`);
      } else warn(`${name}: ${phase}, ${done} of ${total}`);
    });
  } finally {
    if (isTerminal) draw("");
  }
}

/** A path as a message shows it: from the working folder. */
export function shortPath(path: string): string {
  return relative(Deno.cwd(), path);
}
