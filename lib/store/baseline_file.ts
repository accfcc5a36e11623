// The layout of a baseline's file: a header, then the cases in 64 buckets by a hash of their id.
//
// Git cannot merge two insertions between the same two lines. The hash puts neighbouring ids far apart, and the line
// that ends each bucket keeps them apart even in a small file. A large baseline has a file for each bucket.
import { Buffer } from "node:buffer";
import { globSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as z from "zod";
import { identitySchema } from "../core/run.ts";
import { sumOf } from "../stats/moments.ts";
import { InputError, type Place } from "../util/errors.ts";
import { digest } from "../util/hash.ts";
import { inOrderOf } from "../util/lists.ts";
import { validate } from "../util/validate.ts";
import { readVersioned, writeVersioned } from "../util/versioned.ts";
import { latenciesSchema, type Line, lineSchema } from "./baseline_line.ts";

export const BASELINE_FORMAT = "errorbar-baseline";
export const BASELINE_VERSION = 2;

const BUCKETS = 64;
/** GitHub warns of a file over 50 MB, and refuses one over 100 MB. */
const LARGEST_FILE_BYTES = 40 * 2 ** 20;

export const headerSchema = z.object({
  format: z.literal(BASELINE_FORMAT),
  version: z.int().positive(),
  suite: z.string(),
  runs: z.int().positive(),
  identity: identitySchema,
  /** A fingerprint of the trusted prompt and code, which are under test and free to change. */
  prompt_version: z.string().nullable(),
  /** A digest of the variables and unlisted files that the trusted code names. */
  environment: z.string().optional(),
  /** Whether errorbar called the system itself, so that no file of outputs can be the baseline's own. */
  live: z.boolean().optional(),
  /** The prompt's templates, for people. */
  prompt: z.array(z.object({ role: z.string(), content: z.string() })),
  /** How many of `runs` were added after it was recorded, and the date of the last. */
  joined: z.object({ runs: z.int().nonnegative(), until: z.string() }).optional(),
  /** Newer latencies of cases that kept their lines, by id. */
  latency_ms: z.array(z.tuple([z.string(), latenciesSchema])).optional(),
});

export type Header = z.output<typeof headerSchema>;

const FORMAT = {
  format: BASELINE_FORMAT,
  version: BASELINE_VERSION,
  wrongFormat: "this is no errorbar baseline",
  header: headerSchema.extend({
    /** Whether the cases are in files of their own. */
    parts: z.boolean().optional(),
    /** Version 1 counted its cases, and had no buckets. */
    cases: z.int().optional(),
  }),
  /** `readBaselineLines` validates those that are cases. */
  entry: z.custom<Record<string, unknown>>(),
};

const PART_FORMAT = {
  ...FORMAT,
  format: "errorbar-baseline-part",
  wrongFormat: "this is no part of a baseline",
  header: z.object({}),
};

const partsFolder = (file: string) => `${file}.parts`;
const partName = (bucket: number) => `${String(bucket).padStart(2, "0")}.ndjson`;

/** The files that hold a baseline: the one that names it, and its parts if it has any. */
export function baselineFiles(file: string): string[] {
  const folder = partsFolder(file);
  return [file, ...globSync("*.ndjson", { cwd: folder }).sort().map((name) => join(folder, name))];
}

export function readBaselineLines(file: string): { header: Header; lines: Map<string, Line> } {
  const lines = new Map<string, Line>();
  const ended = new Set<unknown>();
  const compiledSchema = z.compile(lineSchema);
  const take = (value: Record<string, unknown>, place: Place) => {
    if ("end_of_bucket" in value) return void ended.add(value.end_of_bucket);
    const line = validate(compiledSchema, value, () => place);
    if (lines.has(line.id)) throw new InputError(`case "${line.id}" stands twice: keep one`, place);
    lines.set(line.id, line);
  };
  const cutShort = (how: string, file: string) =>
    new InputError(`it is cut short, ${how}: restore it or record it again`, { file, line: 1 });

  const { parts, cases, ...header } = readVersioned(file, FORMAT, take);
  if (cases !== undefined) {
    if (lines.size < cases) throw cutShort(`with ${lines.size} of its ${cases} cases`, file);
    return { header, lines };
  }
  for (let bucket = 0; bucket < BUCKETS; bucket++) {
    const holder = parts ? join(partsFolder(file), partName(bucket)) : file;
    if (parts) readVersioned(holder, PART_FORMAT, take);
    if (!ended.has(bucket)) throw cutShort(`after ${lines.size} cases`, holder);
  }
  return { header, lines };
}

export function writeBaselineLines(file: string, header: Header, lines: readonly Line[]): void {
  const hashed = lines.map((line) => ({ line, hash: digest(line.id) })).sort(inOrderOf(({ hash }) => hash));
  const byBucket = Map.groupBy(hashed, ({ hash }) => parseInt(hash.slice(0, 2), 16) % BUCKETS);
  const buckets = Array.from({ length: BUCKETS }, (_, bucket): Record<string, unknown>[] => [
    ...byBucket.get(bucket)?.map(({ line }) => line) ?? [],
    { end_of_bucket: bucket },
  ]);
  const leading = ["id", "end_of_bucket"];
  const folder = partsFolder(file);
  if (sumOf(lines, (line) => Buffer.byteLength(JSON.stringify(line))) <= LARGEST_FILE_BYTES) {
    writeVersioned(file, FORMAT, { header, entries: buckets.flat(), leading });
    rmSync(folder, { recursive: true, force: true });
    return;
  }
  // The old parts stay until the new ones are whole.
  const unfinished = `${folder}.${process.pid}.tmp`;
  try {
    buckets.forEach((entries, bucket) =>
      writeVersioned(join(unfinished, partName(bucket)), PART_FORMAT, { header: {}, entries, leading })
    );
    writeVersioned(file, FORMAT, { header: { ...header, parts: true }, entries: [], leading });
    rmSync(folder, { recursive: true, force: true });
    renameSync(unfinished, folder);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
}
