import { join } from "node:path";
import * as z from "zod";
import { type Sample, sampleSchema } from "../checks/sample.ts";
import { InputError } from "../files/errors.ts";
import { canonical } from "../files/hash.ts";
import { jsonLines } from "../files/rows.ts";
import { exists, writeWhole } from "../files/text.ts";
import { requireVersion, validate } from "../files/validate.ts";
import type { Suite } from "../suite/suite.ts";
import { tierOf } from "../suite/tiers.ts";
import { RUNGS } from "../systems/tools.ts";

export const BASELINE_FORMAT = "errorbar-baseline";
export const BASELINE_VERSION = 1;

/** What must be the same on both sides for a comparison to mean anything. */
const identitySchema = z.object({
  /** The model asked for, and those that answered. */
  model: z.string().nullable(),
  answered: z.array(z.string()),
  params: z.record(z.string(), z.unknown()),
  /** Null where no tools are run. */
  rung: z.enum(RUNGS).nullable(),
  /** The judge's models, parameters and rubric, and the models that answered for it. */
  judge: z.unknown(),
  judge_answered: z.array(z.string()),
});

const headerSchema = z.object({
  format: z.literal(BASELINE_FORMAT),
  version: z.literal(BASELINE_VERSION),
  suite: z.string(),
  runs: z.int().positive(),
  identity: identitySchema,
  /** A fingerprint of the trusted prompt and code, which are under test and free to change. */
  prompt_version: z.string().nullable(),
  /** The prompt's templates, for people. */
  prompt: z.array(z.object({ role: z.string(), content: z.string() })),
});

/** A case's line. Repeats mostly say the same, so each distinct answer stands once. */
const lineSchema = z.object({
  id: z.string(),
  /** Digests of the case's input and of its checks. */
  revision: z.string(),
  checks_revision: z.string().nullable(),
  /** Samples in each run: sample `j` belongs to run `floor(j / per_run)`. */
  per_run: z.int().positive(),
  answers: z.array(sampleSchema),
  /** For each sample, which of the answers it was and how long it took. */
  samples: z.array(z.int().nonnegative()).min(1),
  latency_ms: z.array(z.number().nullable()),
}).refine(({ answers, samples }) => samples.every((index) => index < answers.length), "a sample names no answer");

type Line = z.output<typeof lineSchema>;

export type Identity = z.output<typeof identitySchema>;

export interface BaselineCase extends Omit<Line, "answers" | "samples" | "latency_ms"> {
  samples: Sample[];
}

/** Several runs of the trusted version, kept per case. */
export interface Baseline extends z.output<typeof headerSchema> {
  cases: BaselineCase[];
}

/** Where a suite's baseline for a tier is kept. */
export function baselinePath(suite: Suite, tier?: string): string {
  const { baseline } = tierOf(suite, tier);
  return join(suite.root, "baselines", `${suite.name}${baseline ? `.${baseline}` : ""}.jsonl`);
}

/** Where a suite's samples and runs are kept. */
export function storePath(suite: Suite): string {
  return join(suite.root, ".errorbar");
}

/** Reads a baseline's file. Null if there is none, which a gate reports as `stale`. */
export function readBaseline(file: string): Baseline | null {
  if (!exists(file)) return null;
  const rows = jsonLines(file);
  const first = rows.next().value;
  const top = { file, line: first?.line ?? 1 };
  if (first?.value.format !== BASELINE_FORMAT) throw new InputError("this is no errorbar baseline", top);
  requireVersion(first.value.version, BASELINE_VERSION, top);
  const { cases: count, ...header } = validate(headerSchema.extend({ cases: z.int() }), first.value, () => top);

  const cases = new Map<string, BaselineCase>();
  for (const { value, line } of rows) {
    const entry = fromLine(validate(lineSchema, value, () => ({ file, line })));
    if (cases.has(entry.id)) throw new InputError(`case "${entry.id}" stands twice: keep one`, { file, line });
    cases.set(entry.id, entry);
  }
  if (cases.size < count) {
    throw new InputError(
      `it is cut short, with ${cases.size} of its ${count} cases: restore it or record it again`,
      top,
    );
  }
  return { ...header, cases: [...cases.values()] };
}

/** Writes a baseline, one line a case, in the same bytes for the same samples. */
export function writeBaseline(file: string, { cases, format, version, ...header }: Baseline): void {
  const sorted = cases.toSorted((a, b) => a.id < b.id ? -1 : 1);
  const line = (first: object, rest: object) => `${JSON.stringify(first).slice(0, -1)},${canonical(rest).slice(1)}\n`;
  writeWhole(
    file,
    (function* () {
      yield line({ format, version }, { ...header, cases: cases.length });
      for (const entry of sorted) yield line({ id: entry.id }, { ...toLine(entry), id: undefined });
    })(),
  );
}

function toLine(entry: BaselineCase): Line {
  const answers: Sample[] = [];
  const positions = new Map<string, number>();
  const samples = entry.samples.map((sample) => {
    const answer = { ...sample, grades: undefined, latency_ms: undefined };
    return positions.getOrInsertComputed(canonical(answer), () => answers.push(answer) - 1);
  });
  return { ...entry, answers, samples, latency_ms: entry.samples.map((sample) => sample.latency_ms ?? null) };
}

function fromLine({ id, revision, checks_revision, per_run, answers, samples, latency_ms }: Line): BaselineCase {
  // Copies of an object that already has the key share its compact layout.
  const timed = answers.map((answer): Sample => ({ latency_ms: undefined, ...answer }));
  return {
    id,
    revision,
    checks_revision,
    per_run,
    samples: samples.map((answer, index) => ({ ...timed[answer]!, latency_ms: latency_ms[index] ?? undefined })),
  };
}
