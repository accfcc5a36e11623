import * as z from "zod";
import { answerSchema } from "../core/answer.ts";
import { exists } from "../util/files.ts";
import { inOrderOf } from "../util/lists.ts";
import { checkOutput, versionedKind } from "../util/output_file.ts";
import { readVersioned, writeVersioned } from "../util/versioned.ts";
import { MemorySamples, type SampleKey, type StoredAnswer } from "./samples.ts";

const FORMAT = {
  format: "errorbar-recording",
  version: 1,
  wrongFormat: "this is no recording. Outputs made elsewhere go under system.recorded",
  header: z.object({}),
  entry: z.object({
    case_id: z.string(),
    key: z.string(),
    layout: z.string().optional(),
    answers: z.array(answerSchema.nullable()),
  }),
};

/** Samples in a file, keyed like the cache's but without the endpoint, so that a changed prompt finds nothing. */
export class Recording extends MemorySamples {
  /** The current key of each request that this run has made. */
  #keysInUse = new Set<string>();

  /** A file that is not there yet is an empty recording. */
  constructor(readonly file: string) {
    super();
    if (!exists(file)) return;
    readVersioned(file, FORMAT, (line) => {
      const answers = line.answers.map((answer) => answer ? { answer, source: "replayed" as const } : undefined);
      this.requests.set(line.key, { ...line, answers });
    });
  }

  /** Throws now if `save` would fail later. */
  requireWritable(): void {
    checkOutput(this.file, versionedKind(FORMAT.format));
  }

  override put(key: SampleKey, { answer }: StoredAnswer): void {
    this.#keysInUse.add(key.key);
    super.put(key, { answer, source: "replayed" });
  }

  /**
   * Adds this run's requests to the file as it is now, since variants and suites may share it. A case that was recorded
   * under a new key loses its answers under the old one, unless `keepReplaced`.
   */
  save({ keepReplaced = false } = {}): void {
    const merged = new Recording(this.file).requests;
    for (const key of this.#keysInUse) merged.set(key, this.requests.get(key)!);
    const requests = [...merged.values()];
    const recordedNow = new Set(requests.filter(({ key }) => this.#keysInUse.has(key)).map(({ case_id }) => case_id));
    const entries = requests.filter(({ key, case_id }) =>
      keepReplaced || this.#keysInUse.has(key) || !recordedNow.has(case_id)
    )
      .map((request) => ({ ...request, answers: Array.from(request.answers, (stored) => stored?.answer ?? null) }))
      .sort(inOrderOf(({ case_id, key }) => JSON.stringify(case_id) + key));
    writeVersioned(this.file, FORMAT, { header: {}, entries, leading: ["case_id", "key"] });
  }
}
