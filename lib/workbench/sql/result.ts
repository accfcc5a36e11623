import { extname } from "node:path";
import { NONE } from "../../report/figures.ts";
import { type Bundle, bundle, showing } from "../../report/html/cell.ts";
import { STYLES, tableHtml } from "../../report/html/parts.ts";
import { html } from "../../report/html/template.ts";
import { InputError } from "../../util/errors.ts";
import { writeWhole } from "../../util/files.ts";
import { toCsv } from "../../util/table.ts";
import { excerpt, oneLine } from "../../util/untrusted_text.ts";
import { grouped, plural } from "../../util/words.ts";
import { asJson, type Column, isNull } from "./columns.ts";

const ROWS_SHOWN = 25;
/** Past this many columns, wrapped text would be a word a line: each row keeps to one, and the table scrolls. */
const COLUMNS_WRAPPED = 5;

/** The rows that a query gave. As a cell's value it shows as a table. */
export class QueryResult<Row extends object = Record<string, unknown>> implements Iterable<Row> {
  readonly columns: string[];
  readonly rows: Row[];
  #data: Column[];

  constructor(columns: readonly Column[]) {
    this.#data = distinctlyNamed(columns);
    this.columns = this.#data.map((column) => column.name);
    this.rows = this.#rows((value) => value) as Row[];
    showing(this, () => this.#view());
  }

  [Symbol.iterator](): Iterator<Row> {
    return this.rows[Symbol.iterator]();
  }

  /** Writes every row as CSV, JSONL or Parquet, by the file's extension. */
  async save(file: string): Promise<void> {
    switch (extname(file).toLowerCase()) {
      case ".csv":
        return writeWhole(file, toCsv(this.#rows(csvCell), this.columns));
      case ".jsonl":
        return writeWhole(file, this.rows.map((row) => `${asJson(row)}\n`));
      case ".parquet":
        return writeWhole(file, (await import("./parquet.ts")).toParquet(this.#data));
      default:
        throw new InputError("cannot tell which format to write: end its name in .csv, .jsonl or .parquet", { file });
    }
  }

  #rows(convert: (value: unknown) => unknown): Record<string, unknown>[] {
    return (this.#data[0]?.values ?? []).map((_, row) =>
      Object.fromEntries(this.#data.map(({ name, values }) => [name, convert(values[row])]))
    );
  }

  #view(): Bundle {
    const total = this.rows.length;
    const wraps = this.columns.length <= COLUMNS_WRAPPED;
    const cells = this.rows.slice(0, ROWS_SHOWN).map((_, row) =>
      this.#data.map(({ values }) => displayCell(values[row], wraps ? 200 : 60))
    );
    const count = total > ROWS_SHOWN
      ? `The first ${grouped(ROWS_SHOWN)} of ${plural(total, "row")}`
      : plural(total, "row");
    const note = html`<div style="${STYLES.caption}">${count}</div>`;
    const lines = [this.columns, ...cells].map((row) => row.join("\t"));
    const sized = html`<div style="${wraps ? "" : "width:max-content"}">${tableHtml(this.columns, cells)}</div>`;
    const table = html`<div style="overflow-x:auto">${sized}</div>`;
    return bundle([table, note], [...lines, count].join("\n"));
  }
}

/** A join can give two columns one name, and an object would keep only the second. */
function distinctlyNamed(columns: readonly Column[]): Column[] {
  const taken = new Set<string>();
  return columns.map((column) => {
    let name = column.name;
    for (let copy = 1; taken.has(name); copy++) name = `${column.name}_${copy}`;
    taken.add(name);
    return { ...column, name };
  });
}

function csvCell(value: unknown): unknown {
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" && value !== null ? asJson(value) : value;
}

function displayCell(value: unknown, characters: number): string {
  if (isNull(value)) return NONE;
  if (value instanceof Date) return value.toISOString().slice(0, 19).replace("T00:00:00", "").replace("T", " ");
  if (typeof value === "number") return String(Math.abs(value) < 1 ? +value.toPrecision(3) : +value.toFixed(2));
  return oneLine(excerpt(String(csvCell(value)), characters));
}
