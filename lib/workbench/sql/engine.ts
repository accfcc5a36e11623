import { createDuckDB, type DuckDBConnection, NODE_RUNTIME, VoidLogger } from "@duckdb/duckdb-wasm/blocking";
import type { Table } from "apache-arrow";
import { createRequire } from "node:module";
import { fromArrow, needsText, toArrow } from "./arrow.ts";
import type { Column } from "./columns.ts";

/** DuckDB downloads nothing and touches no file: rows go in and out through this module. */
const SETTINGS = `
  SET autoinstall_known_extensions = false;
  SET autoload_known_extensions = false;
  SET enable_external_access = false;
  SET lock_configuration = true;
`;

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** An in-memory DuckDB. */
export class Engine {
  private constructor(private connection: DuckDBConnection, private release: () => void) {}

  static async start(): Promise<Engine> {
    const mainModule = createRequire(import.meta.url).resolve("@duckdb/duckdb-wasm/dist/duckdb-eh.wasm");
    const bundle = { mainModule, mainWorker: "" };
    const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), NODE_RUNTIME);
    await duckdb.instantiate(() => {});
    duckdb.open({});
    const connection = duckdb.connect();
    connection.query(SETTINGS);
    return new Engine(connection, () => duckdb.reset());
  }

  /** Runs statements, all of them or none, and gives the last one's result. */
  query(sql: string, parameters: readonly unknown[] = []): Column[] {
    return this.#transaction(() => {
      const result = this.#run(sql, parameters);
      const casts = result.schema.fields.filter(needsText).map(({ name }) => quoted(name))
        .map((name) => `${name}::VARCHAR AS ${name}`);
      if (casts.length === 0) return fromArrow(result);
      return fromArrow(this.#run(`SELECT * REPLACE (${casts}) FROM (${sql.replace(/[\s;]+$/, "")}\n)`, parameters));
    });
  }

  /** Makes or replaces a table. There must be at least one batch, though it may be empty. */
  load(table: string, batches: Iterable<readonly Column[]>, schema = "main"): void {
    this.#transaction(() => {
      this.connection.query(`CREATE SCHEMA IF NOT EXISTS ${schema}; DROP TABLE IF EXISTS ${schema}.${quoted(table)}`);
      let create = true;
      for (const batch of batches) {
        this.connection.insertArrowFromIPCStream(toArrow(batch), { schema, name: table, create });
        create = false;
      }
    });
  }

  close(): void {
    this.connection.close();
    this.release();
  }

  #run(sql: string, parameters: readonly unknown[]): Table {
    // PIVOT is several statements inside DuckDB, which cannot be prepared.
    if (parameters.length === 0) return this.connection.query(sql);
    const statement = this.connection.prepare(sql);
    try {
      return statement.query(...parameters);
    } finally {
      statement.close();
    }
  }

  #transaction<T>(work: () => T): T {
    this.connection.query("BEGIN");
    try {
      const value = work();
      this.connection.query("COMMIT");
      return value;
    } catch (error) {
      this.connection.query("ROLLBACK");
      throw error;
    }
  }
}
