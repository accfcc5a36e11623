import { join } from "node:path";
import * as z from "zod";
import type { ToolCall } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import { type ToolResult, toolResultSchema } from "../core/tool.ts";
import type { Suite } from "../suite/suite.ts";
import { exists } from "../util/files.ts";
import { canonical, digest } from "../util/hash.ts";
import { mapText } from "../util/json.ts";
import { inOrderOf } from "../util/lists.ts";
import { checkOutput, versionedKind } from "../util/output_file.ts";
import { redactor } from "../util/secrets.ts";
import { readVersioned, writeVersioned } from "../util/versioned.ts";

const entrySchema = z.object({
  case_id: z.string(),
  /** A digest of what the user said. A trace of another question is not replayed. */
  asked: z.string(),
  /** The calls of each sample that differs from those before it. */
  traces: z.array(z.array(toolResultSchema)),
});

type Entry = z.output<typeof entrySchema>;

const FORMAT = {
  format: "errorbar-traces",
  version: 1,
  wrongFormat: "this is no file of tool traces",
  header: z.object({}),
  entry: entrySchema,
};

/** A digest of what a case asks. Version 1 knew only the first two parts, and its traces still replay. */
function askedIn({ input, turns, user_goal, image_digests }: Case): string {
  return digest(user_goal || image_digests ? [input, turns, user_goal, image_digests] : [input, turns]);
}

export function tracesPath({ folder, name }: Suite): string {
  return join(folder, `${name}.traces.jsonl`);
}

/** What the real tools answered, in a file beside the suite: written on the `live` rung and read on `replay`. */
export class Traces {
  readonly file: string;
  #stored = new Map<string, Entry>();
  #fresh = new Map<Case, ToolCall[][]>();

  constructor(suite: Suite) {
    this.file = tracesPath(suite);
    if (exists(this.file)) readVersioned(this.file, FORMAT, (entry) => this.#stored.set(entry.case_id, entry));
  }

  /** The traces to replay for a case. A case with its own `tool_trace` has only that one. */
  of(testCase: Case): ToolResult[][] {
    if (testCase.tool_trace) return [testCase.tool_trace];
    const entry = this.#stored.get(testCase.id);
    return entry?.asked === askedIn(testCase) ? entry.traces : [];
  }

  /** Throws now if `save` would fail later. */
  requireWritable(): void {
    checkOutput(this.file, versionedKind(FORMAT.format));
  }

  add(testCase: Case, sample: number, calls: ToolCall[]): void {
    this.#fresh.getOrInsert(testCase, [])[sample] = calls.map((call) => ({ ...call, parallel: undefined }));
  }

  /** Writes the file, with the traces of each case that has just run in place of its old ones. */
  save(secrets?: readonly string[]): void {
    if (this.#fresh.size === 0) return;
    const redact = redactor(secrets);
    for (const [testCase, samples] of this.#fresh) {
      const distinct = new Set(samples.filter(Boolean).map(canonical));
      const traces = Array.from(distinct, (trace) => mapText(JSON.parse(trace), redact));
      this.#stored.set(testCase.id, { case_id: testCase.id, asked: askedIn(testCase), traces });
    }
    const entries = [...this.#stored.values()].sort(inOrderOf(({ case_id }) => JSON.stringify(case_id)));
    writeVersioned(this.file, FORMAT, { header: {}, entries, leading: ["case_id"] });
  }
}
