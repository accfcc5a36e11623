import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Bundle, bundle, showing } from "../../report/html/cell.ts";
import { tableHtml } from "../../report/html/parts.ts";
import { labelsPath } from "../../scorers/judge/input.ts";
import { storePath } from "../../store/baseline.ts";
import { hasStore } from "../../store/store.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError, isExpected, messageOf } from "../../util/errors.ts";
import { exists } from "../../util/files.ts";
import { withPlainErrors } from "../cell.ts";
import { interruptible } from "../interrupt.ts";
import { Engine } from "./engine.ts";
import { Mirror } from "./mirror.ts";
import type { SqlOptions, TableSource } from "./mod.ts";
import { type OpenedSample, openSample, type SampleKey } from "./opened.ts";
import { fromTemplate, fromText } from "./parameters.ts";
import { QueryResult } from "./result.ts";
import { labelColumns, readSource } from "./sources.ts";
import { TABLE_NAMES } from "./stored.ts";

/** A DuckDB in memory. It sees runs and labels as they are added, and never writes to the store. */
export class Database implements Disposable {
  #engine: Engine | undefined;
  #mirror: Mirror;
  #queue: Promise<unknown> = Promise.resolve();
  #labels: { file?: string; hidden: readonly string[]; stamp?: string };

  private constructor(engine: Engine, mirror: Mirror, labels: { file?: string; hidden: readonly string[] }) {
    this.#engine = engine;
    this.#mirror = mirror;
    this.#labels = labels;
    showing(this, () => this.#view());
  }

  static async open(suite: Suite | undefined, options: SqlOptions): Promise<Database> {
    const { store = suite && storePath(suite), labels = suite && labelsPath(suite), tables = {}, lastRuns } = options;
    if (!suite && store !== undefined && !hasStore(store)) {
      throw new InputError("there is no store in this folder", { file: store });
    }
    if (lastRuns !== undefined && !(lastRuns >= 1)) throw new InputError("lastRuns must be 1 or more");
    const hidden = suite?.cases.filter((testCase) => testCase.holdout).map((testCase) => testCase.id) ?? [];
    const engine = await Engine.start();
    const mirror = new Mirror(engine, { folder: store && resolve(store), suite: suite?.name, lastRuns, hidden });
    const database = new Database(engine, mirror, { file: labels && resolve(labels), hidden });
    try {
      database.#refresh();
      for (const [name, source] of Object.entries(tables)) await database.add(name, source);
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Runs SQL. Values are bound, never pasted in: those of a template, or a list for the `?` marks of a string. */
  query<Row extends object = Record<string, unknown>>(
    sql: string | TemplateStringsArray,
    ...values: unknown[]
  ): Promise<QueryResult<Row>> {
    const run = async (signal: AbortSignal) => {
      const statement = typeof sql === "string" ? fromText(sql, values[0]) : fromTemplate(sql.raw, values);
      const engine = this.#refresh();
      try {
        return new QueryResult<Row>(await this.#mirror.complete(() => engine.query(statement, signal)));
      } catch (error) {
        throw isExpected(error) || signal.aborted ? error : queryError(messageOf(error));
      }
    };
    return withPlainErrors(() =>
      interruptible("The query was interrupted.", (signal) => this.#queued(() => run(signal)))
    );
  }

  /** Makes a table of a file or of rows, in place of any that was added under that name. */
  async add(name: string, source: TableSource): Promise<void> {
    if (["labels", ...TABLE_NAMES].includes(name.toLowerCase())) {
      throw new InputError(`"${name}" is one of errorbar's own tables: choose another name, such as my_${name}`);
    }
    const columns = await readSource(name, source);
    await this.#queued(() => this.#open().load(name, [columns]));
  }

  /** One sample in full: its case, messages, tool calls, output and grades. */
  sample(key: SampleKey): OpenedSample {
    this.#open();
    return this.#mirror.withStore((store) => openSample(store, this.#mirror.scopeOf(store), key));
  }

  close(): void {
    this.#engine?.close();
    this.#engine = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** There is one connection, so work on it waits for the work before. */
  #queued<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #open(): Engine {
    if (!this.#engine) throw new InputError("this database is closed: call openSql again");
    return this.#engine;
  }

  #refresh(): Engine {
    const engine = this.#open();
    this.#mirror.refresh();
    const { file, hidden } = this.#labels;
    const info = file !== undefined && exists(file) ? statSync(file) : undefined;
    const stamp = `${info?.size} ${info?.mtimeMs}`;
    if (stamp !== this.#labels.stamp) engine.load("labels", [labelColumns(file, hidden)]);
    this.#labels.stamp = stamp;
    return engine;
  }

  async #view(): Promise<Bundle> {
    const { rows } = await this.query<{ name: string; columns: string }>`
      SELECT table_name AS name, string_agg(column_name, ', ' ORDER BY ordinal_position) AS columns
      FROM information_schema.columns WHERE table_schema = 'main' GROUP BY ALL ORDER BY name`;
    const cells = rows.map(({ name, columns }) => [name, columns]);
    return bundle(tableHtml(["table", "columns"], cells), cells.map((row) => row.join(": ")).join("\n"));
  }
}

/** DuckDB's own advice, to install an extension or read a file, does not work here. */
function queryError(message: string): InputError {
  const [first] = message.split("\n");
  if (/Cannot access file|read_(json|parquet)|name \S+\.(parquet|jsonl?) does not exist/.test(first!)) {
    return new InputError(
      "a query cannot name a file: read one with db.add(name, file), and write one with save(file)",
    );
  }
  if (/Out of Memory/.test(first!)) return new InputError(`${first}. Open the database with lastRuns to read less`);
  const brief = message.replace(/\tCandidate functions:\n(\t.*\n){8,}\n*/, "");
  return new InputError(brief.replace(/\s*Please try installing[^]*/, " Extensions are not available."));
}
