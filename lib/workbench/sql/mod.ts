// SQL over the store, the labels and users' own files. DuckDB loads on the first call.
import type { Suite } from "../../suite/suite.ts";
import type { Database } from "./database.ts";

export type { Database } from "./database.ts";
export type { OpenedSample, SampleKey } from "./opened.ts";
export type { QueryResult } from "./result.ts";

/** A path to CSV, TSV, JSONL, JSON, YAML or Parquet, or the rows themselves. */
export type TableSource = string | Iterable<object>;

export interface SqlOptions {
  /** The store's folder. Default: the suite's. */
  store?: string;
  /** The file of labels. Default: the suite's. */
  labels?: string;
  /** Further tables, by name. */
  tables?: Record<string, TableSource>;
  /** Shows only the latest runs, for a store whose text is too large for memory. */
  lastRuns?: number;
}

/**
 * Opens a database with the tables `runs`, `cases`, `samples`, `grades` and `labels`. Given a suite, they hold that
 * suite's alone.
 *
 * @example
 * ```ts
 * const db = await openSql(suite, { tables: { production: "production.csv" } });
 * await db.query`SELECT case_id, avg(passed::INT) AS rate FROM samples WHERE run_id = ${run} GROUP BY ALL`;
 * ```
 */
export async function openSql(source: Suite | SqlOptions = {}, options: SqlOptions = {}): Promise<Database> {
  const { Database } = await import("./database.ts");
  return await ("cases" in source
    ? Database.open(source, options)
    : Database.open(undefined, { ...source, ...options }));
}
