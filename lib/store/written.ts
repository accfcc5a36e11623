// Files that changed while a system's code was running.
import type { Store } from "./store.ts";

export interface Written {
  /** The modification time that the run left it with. */
  modified: number;
  /** What it counts as in the cache's key. Null if the run made it. */
  hash: string | null;
}

/** Made on first use, since a store of the current version may be without it. */
const TABLE = "CREATE TABLE IF NOT EXISTS written (file TEXT PRIMARY KEY, modified REAL NOT NULL, hash TEXT)";

export function readWritten(store: Store): Map<string, Written> {
  return store.guarded(() => {
    store.statement(TABLE).run();
    const rows = store.statement("SELECT * FROM written").all() as unknown as ({ file: string } & Written)[];
    return new Map(rows.map(({ file, ...written }) => [file, written]));
  });
}

/** Undefined removes a file's row. */
export function saveWritten(store: Store, files: ReadonlyMap<string, Written | undefined>): void {
  store.transaction(() => {
    store.statement(TABLE).run();
    for (const [file, row] of files) {
      if (row) store.statement("REPLACE INTO written VALUES (?, ?, ?)").run(file, row.modified, row.hash);
      else store.statement("DELETE FROM written WHERE file = ?").run(file);
    }
  });
}
