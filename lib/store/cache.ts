import type { Answer } from "../core/answer.ts";
import type { SampleKey, SampleStore, StoredAnswer } from "./samples.ts";
import type { Store } from "./store.ts";

/** Answers that arrive together are written together. A killed run loses at most this much of its work. */
const WRITE_AFTER_MS = 20;
const UNFINISHED = "unfinished ";
const UNFINISHED_KEPT_MS = 24 * 60 * 60 * 1000;

/** One namespace of the store's cache: the answers of one model name at one endpoint, for one purpose. */
export class Cache implements SampleStore {
  /** How many times cached answers were deleted because another model answered. */
  invalidations = 0;
  #store: Store;
  #namespace: string;
  #unwritten: [SampleKey, Answer, storedAt: number][] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #failure?: unknown;
  #modelsSeen = new Set<string>();
  /** Requests that are known to have no sample. */
  #absent = new Set<string>();
  /** With `replacing`, the requests whose old samples are deleted. Each keeps them until it has a new one. */
  #replaced?: Set<string>;

  constructor(store: Store, namespace: string, { replacing = false }: { replacing?: boolean }) {
    this.#replaced = replacing ? new Set() : undefined;
    this.#store = store;
    this.#namespace = namespace;
  }

  /** A namespace that only lets an unfinished run resume. Its answers are kept for a day. */
  static ofUnfinishedRun(store: Store, name: string, options: { replacing?: boolean }): Cache {
    store.transaction(() =>
      store.statement(`DELETE FROM answers WHERE namespace GLOB '${UNFINISHED}*' AND stored_at < ?`)
        .run(Date.now() - UNFINISHED_KEPT_MS)
    );
    return new Cache(store, UNFINISHED + name, options);
  }

  /** Finds out in one query which of these requests have no sample, which is far quicker than a `get` for each. */
  noteAbsent(keys: readonly string[]): void {
    const select = `SELECT value FROM json_each(?)
      WHERE NOT EXISTS (SELECT 1 FROM answers WHERE namespace = ? AND answers.key = value)`;
    const rows = this.#store.guarded(() => this.#store.statement(select).all(JSON.stringify(keys), this.#namespace));
    this.#absent = new Set(rows.map(({ value }) => value as string));
  }

  get({ key, sample }: SampleKey): StoredAnswer | undefined {
    if (this.#absent.has(key)) return undefined;
    return this.#store.guarded(() => {
      const row = this.#store.statement(
        "SELECT answer, stored_at FROM answers WHERE namespace = ? AND key = ? AND sample = ?",
      )
        .get(this.#namespace, key, sample);
      return row && { answer: JSON.parse(row.answer as string), source: "cached", stored_at: row.stored_at as number };
    });
  }

  put(key: SampleKey, { answer, stored_at = Date.now() }: StoredAnswer): void {
    if (this.#failure) throw this.#failure;
    if (answer.model !== undefined && !this.#modelsSeen.has(answer.model)) this.#invalidateOtherModels(answer.model);
    this.#absent.delete(key.key);
    this.#unwritten.push([key, answer, stored_at]);
    this.#timer ??= setTimeout(() => {
      try {
        this.flush();
      } catch (error) {
        this.#failure = error;
      }
    }, WRITE_AFTER_MS);
  }

  /** Deletes every sample of these requests. */
  forget(keys: readonly string[]): void {
    this.#store.transaction(() => keys.forEach((key) => this.#delete(key)));
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#unwritten.length === 0) return;
    this.#store.transaction(() => {
      const insert = this.#store.statement("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?)");
      for (const [{ key, sample }, answer, storedAt] of this.#unwritten) {
        if (this.#replaced?.has(key) === false) this.#delete(key);
        this.#replaced?.add(key);
        insert.run(this.#namespace, key, sample, answer.model ?? null, JSON.stringify(answer), storedAt);
      }
    });
    this.#unwritten = [];
  }

  #delete(key: string): void {
    this.#store.statement("DELETE FROM answers WHERE namespace = ? AND key = ?").run(this.#namespace, key);
  }

  /** An answer from a model that is new to the namespace means that the name now stands for that model. */
  #invalidateOtherModels(model: string): void {
    this.#modelsSeen.add(model);
    this.#store.transaction(() => {
      const known = this.#store.statement("SELECT 1 FROM answers WHERE namespace = ? AND model = ?");
      if (known.get(this.#namespace, model)) return;
      const { changes } = this.#store
        .statement("DELETE FROM answers WHERE namespace = ? AND model NOT IN (SELECT value FROM json_each(?))")
        .run(this.#namespace, JSON.stringify([...this.#modelsSeen]));
      if (changes > 0) this.invalidations++;
    });
  }
}
