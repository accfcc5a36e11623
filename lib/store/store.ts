import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { InfraError, isExpected, messageOf } from "../util/errors.ts";
import { exists } from "../util/files.ts";
import { requireVersion } from "../util/validate.ts";
import { migrateStore } from "./version_1.ts";

export const STORE_FILE = "store.sqlite";
const VERSION = 2;

/** Text from users and models is stored as JSON, since SQLite's driver cuts plain text at a NUL. */
const TABLES = `
  CREATE TABLE answers (
    namespace TEXT NOT NULL, key TEXT NOT NULL, sample INTEGER NOT NULL, model TEXT, answer TEXT NOT NULL,
    stored_at INTEGER NOT NULL, UNIQUE (namespace, key, sample)
  );
  CREATE TABLE runs (
    run_id INTEGER PRIMARY KEY, suite TEXT NOT NULL, kind TEXT NOT NULL, tier TEXT NOT NULL, started_at TEXT NOT NULL,
    verdict TEXT, model TEXT, prompt_version TEXT, pass_rate REAL, cost_usd REAL, latency_p95_ms REAL,
    calls INTEGER NOT NULL, git_commit TEXT, variant TEXT,
    summary_id INTEGER NOT NULL, outline_id INTEGER NOT NULL, latencies_id INTEGER NOT NULL
  );
  CREATE TABLE contents (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, json TEXT NOT NULL);
  CREATE TABLE endpoints (digest TEXT PRIMARY KEY, answered_at INTEGER NOT NULL);
  PRAGMA user_version = ${VERSION};
`;

/** One SQLite file with the sample cache and the history of runs. Several processes may share it. */
export class Store {
  readonly file: string;
  #database: DatabaseSync;
  #statements = new Map<string, StatementSync>();

  constructor(readonly folder: string) {
    this.file = join(folder, STORE_FILE);
    this.#database = this.guarded(() => {
      const isNew = !exists(folder);
      mkdirSync(folder, { recursive: true });
      // Cached answers must not be committed, and a project may be run before `init` has edited its .gitignore.
      if (isNew) writeFileSync(join(folder, ".gitignore"), "*\n");
      return new DatabaseSync(this.file);
    });
    try {
      this.guarded(() => this.#prepare());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Makes the tables of a new store, or migrates those of an old one. */
  #prepare(): void {
    const database = this.#database;
    const version = () => database.prepare("PRAGMA user_version").get()!.user_version;
    database.exec("PRAGMA busy_timeout = 30000");
    const found = version();
    requireVersion(found, VERSION, { file: this.file });
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    if (found === VERSION) return;
    this.transaction(() => {
      // Another process may have done it meanwhile.
      if (version() === 0) database.exec(TABLES);
      if (version() === 1) migrateStore(this, () => database.exec(TABLES));
    });
    if (found === 1) database.exec("VACUUM");
  }

  /** A prepared statement. Use it inside `guarded` or `transaction`. */
  statement(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#database.prepare(sql));
  }

  /** Runs work on the store, and reports its failure as the store's. */
  guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (isExpected(error)) throw error;
      const damaged = error instanceof SyntaxError || /malformed|not a database|no such/.test(messageOf(error));
      const advice = damaged ? ". It is damaged: move it aside, and its samples will be drawn again" : "";
      throw new InfraError(`cannot use the store ${this.file}: ${messageOf(error)}${advice}`);
    }
  }

  /** Writes all of the work or none. */
  transaction<T>(work: () => T): T {
    return this.guarded(() => {
      this.#database.exec("BEGIN IMMEDIATE");
      try {
        const value = work();
        this.#database.exec("COMMIT");
        return value;
      } catch (error) {
        try {
          this.#database.exec("ROLLBACK");
        } catch {
          // After some failures, such as a full disk, SQLite has rolled back already.
        }
        throw error;
      }
    });
  }

  /** Throws now if a write would fail later. A store that is only read may be read-only. */
  requireWritable(): void {
    this.transaction(() => this.#database.exec("DELETE FROM endpoints WHERE false"));
  }

  close(): void {
    this.#database.close();
  }
}

/** Opening a store creates one, so a command that only reads asks this first. */
export function hasStore(folder: string | undefined): folder is string {
  return folder !== undefined && exists(join(folder, STORE_FILE));
}

/** Runs work with a store open. One that is given as a folder is closed afterwards. */
export async function withStore<T>(
  given: string | Store | undefined,
  work: (store: Store | undefined) => T | Promise<T>,
): Promise<T> {
  if (typeof given !== "string") return await work(given);
  const store = new Store(given);
  try {
    return await work(store);
  } finally {
    store.close();
  }
}
