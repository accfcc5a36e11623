import * as z from "zod";
import { InputError } from "../files/errors.ts";
import { canonical } from "../files/hash.ts";
import { jsonLines } from "../files/rows.ts";
import { exists, writeWhole } from "../files/text.ts";
import { requireVersion, validate } from "../files/validate.ts";
import { type Answer, answerSchema } from "../systems/answer.ts";

const FORMAT = "errorbar-recording";
const VERSION = 1;

const entrySchema = z.object({
  case_id: z.string(),
  /** The digest of the case's id and its request. */
  key: z.string(),
  /** By sample number. */
  answers: z.array(answerSchema.nullable()),
});

type Entry = z.output<typeof entrySchema>;

/** Samples in a file, keyed like the cache's but without the endpoint, so that a changed prompt finds nothing. */
export class Recording {
  #entries = new Map<string, Entry>();
  #asked = new Set<string>();

  /** A file that is not there yet is an empty recording. */
  constructor(readonly file: string) {
    if (!exists(file)) return;
    const rows = jsonLines(file);
    const header = rows.next().value?.value;
    if (header?.format !== FORMAT) {
      throw new InputError("this is no recording. Outputs made elsewhere go under system.recorded", { file, line: 1 });
    }
    requireVersion(header.version, VERSION, { file, line: 1 });
    for (const { value, line } of rows) {
      const entry = validate(entrySchema, value, () => ({ file, line }));
      this.#entries.set(entry.key, entry);
    }
  }

  get(key: string, sample: number): Answer | undefined {
    this.#asked.add(key);
    return this.#entries.get(key)?.answers[sample] ?? undefined;
  }

  put(case_id: string, key: string, sample: number, answer: Answer): void {
    this.#asked.add(key);
    this.#entries.getOrInsert(key, { case_id, key, answers: [] }).answers[sample] = answer;
  }

  /** Writes the file. A case that was asked for under a new key loses its answers under the old one. */
  save(): void {
    const entries = [...this.#entries.values()];
    const renewed = new Set(entries.filter(({ key }) => this.#asked.has(key)).map((entry) => entry.case_id));
    const lines = entries.filter(({ key, case_id }) => this.#asked.has(key) || !renewed.has(case_id))
      .map(({ case_id, key, answers }) =>
        `{"case_id":${JSON.stringify(case_id)},"key":"${key}","answers":${canonical(Array.from(answers))}}\n`
      );
    writeWhole(this.file, [`${JSON.stringify({ format: FORMAT, version: VERSION })}\n`, ...lines.sort()]);
  }
}
