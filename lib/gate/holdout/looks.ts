import { join } from "node:path";
import * as z from "zod";
import { caseRevision } from "../../suite/revision.ts";
import type { Suite } from "../../suite/suite.ts";
import { appendLine, exists } from "../../util/files.ts";
import { canonical } from "../../util/hash.ts";
import { jsonLines } from "../../util/rows.ts";
import { requireVersion, validate } from "../../util/validate.ts";

const VERSION = 1;
const SKETCH_SIZE = 16;

const interval = z.tuple([z.number(), z.number()]).nullable();
const sideSchema = z.object({
  cases: z.int(),
  baseline: z.number(),
  candidate: z.number(),
  gain: z.number(),
  gain_interval: interval,
});

const lookSchema = z.object({
  version: z.literal(VERSION),
  at: z.string(),
  prompt_version: z.string().nullable(),
  tuned: sideSchema,
  held_out: sideSchema,
  /** The lowest few hashes of the held-out cases: enough to tell later whether those are still in use. */
  sketch: z.array(z.string()),
});

/** Pass rates before and after a change, on one side of the split. */
export type Side = z.output<typeof sideSchema>;

/** One time that someone saw the held-out cases' result. */
export type HeldOutLook = z.output<typeof lookSchema>;

export function looksPath(suite: Suite): string {
  return join(suite.root, "baselines", `${suite.name}.looks.jsonl`);
}

/** The logged looks, oldest first. */
export function readLooks(file: string): HeldOutLook[] {
  return !exists(file) ? [] : Array.from(jsonLines(file, { keepBothSides: true }), ({ value, line }) => {
    requireVersion(value.version, VERSION, { file, line });
    return validate(lookSchema, value, () => ({ file, line }));
  });
}

/**
 * Logs a look, unless it shows what an earlier one did, and gives every look at today's held-out cases. Looks at a set
 * of which over half has since been replaced no longer count.
 */
export function logLook(
  suite: Suite,
  seen: Pick<HeldOutLook, "prompt_version" | "tuned" | "held_out">,
  file?: string,
): HeldOutLook[] {
  const hashes = suite.cases.filter((testCase) => testCase.holdout).map((testCase) =>
    caseRevision(suite, testCase).slice(0, 8)
  );
  const look: HeldOutLook = {
    version: VERSION,
    at: new Date().toISOString(),
    ...seen,
    sketch: hashes.sort().slice(0, SKETCH_SIZE),
  };
  const looks = file === undefined ? [] : readLooks(file);
  const shown = ({ prompt_version, held_out }: HeldOutLook) =>
    canonical([prompt_version, held_out.cases, held_out.candidate]);
  if (!looks.some((earlier) => shown(earlier) === shown(look))) {
    looks.push(look);
    if (file !== undefined) appendLine(file, JSON.stringify(look));
  }
  const current = new Set(hashes);
  return looks.filter(({ sketch }) => sketch.filter((hash) => current.has(hash)).length * 2 >= sketch.length);
}
