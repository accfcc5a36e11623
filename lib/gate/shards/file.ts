import * as z from "zod";
import { InputError } from "../../files/errors.ts";
import { jsonLines } from "../../files/rows.ts";
import { writeWhole } from "../../files/text.ts";
import { requireVersion, validate } from "../../files/validate.ts";
import type { Handed, Handover } from "../../run/options.ts";
import { answerSchema } from "../../systems/answer.ts";

const FORMAT = "errorbar-shard";
const VERSION = 1;

const headerSchema = z.object({
  /** Counted from 1. */
  index: z.int().positive(),
  total: z.int().positive(),
  /** Digests of what every shard and the merge must agree on, by the words for it. */
  run: z.record(z.string(), z.string()),
  answers: z.int().nonnegative(),
});

const rowSchema = z.object({ key: z.string(), called: z.boolean(), answer: answerSchema });

export type ShardHeader = z.output<typeof headerSchema>;

/** The answers of the system and the judge that shards pass to the merge. It names no case. */
export class Parcel implements Handover {
  #answers = new Map<string, Handed>();

  get size(): number {
    return this.#answers.size;
  }

  get(key: string, sample: number): Handed | undefined {
    return this.#answers.get(`${key} ${sample}`);
  }

  put(key: string, sample: number, handed: Handed): void {
    this.#answers.set(`${key} ${sample}`, handed);
  }

  write(file: string, header: Omit<ShardHeader, "answers">): void {
    const first = { format: FORMAT, version: VERSION, ...header, answers: this.size };
    const rows = [...this.#answers].map(([key, handed]) => ({ key, ...handed }));
    writeWhole(file, [first, ...rows].values().map((row) => `${JSON.stringify(row)}\n`));
  }

  /** Takes in the answers of a shard's file. */
  include(file: string): ShardHeader {
    const rows = jsonLines(file);
    const first = rows.next().value?.value;
    if (first?.format !== FORMAT) throw new InputError("this is no shard", { file });
    requireVersion(first.version, VERSION, { file });
    const header = validate(headerSchema, first, () => ({ file, line: 1 }));
    let count = 0;
    for (const { value, line } of rows) {
      const { key, ...handed } = validate(rowSchema, value, () => ({ file, line }));
      this.#answers.set(key, handed);
      count++;
    }
    if (count !== header.answers) throw new InputError(`it has ${count} of its ${header.answers} answers`, { file });
    return header;
  }
}
