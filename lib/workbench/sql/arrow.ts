// Values in and out of Arrow. The buffers are filled directly: Arrow's builders take several times as long on text.
import { Buffer } from "node:buffer";
import * as arrow from "apache-arrow";
import { asJson, type Column, type ColumnType, fieldOf, isNull } from "./columns.ts";

/** Columns as an Arrow IPC stream. */
export function toArrow(columns: readonly Column[]): Uint8Array {
  const data = structOf(columns, { length: columns[0]!.values.length, nullCount: 0 });
  return arrow.tableToIPC(new arrow.Table(new arrow.RecordBatch(new arrow.Schema(data.type.children), data)));
}

interface Validity {
  length: number;
  nullCount: number;
  nullBitmap?: Uint8Array;
}

function structOf(columns: readonly Column[], validity: Validity): arrow.Data<arrow.Struct> {
  const children = columns.map(({ type, values }) => dataOf(type, values));
  const fields = columns.map(({ name }, index) => new arrow.Field(name, children[index]!.type, true));
  return arrow.makeData({ ...validity, type: new arrow.Struct(fields), children });
}

function dataOf(type: ColumnType, values: readonly unknown[]): arrow.Data {
  const validity = validityOf(values);
  if (typeof type === "object" && "struct" in type) {
    const fields = [...type.struct].map(([name, type]) => ({
      name,
      type,
      values: values.map((value) => fieldOf(value, name)),
    }));
    return structOf(fields, validity);
  }
  if (typeof type === "object") {
    const lists = values.map((value) => value as unknown[] ?? []);
    const child = dataOf(type.list, lists.flat());
    const valueOffsets = offsets(lists, (list) => list.length);
    const listType = new arrow.List(new arrow.Field("item", child.type, true));
    return arrow.makeData({ ...validity, type: listType, valueOffsets, child });
  }
  switch (type) {
    case "BOOLEAN":
      return arrow.makeData({ ...validity, type: new arrow.Bool(), data: bits(values) });
    case "DOUBLE":
      return arrow.makeData({ ...validity, type: new arrow.Float64(), data: new Float64Array(values as number[]) });
    case "BIGINT":
      return arrow.makeData({ ...validity, type: new arrow.Int64(), data: int64s(values as (number | bigint)[]) });
    case "TIMESTAMP": {
      const data = int64s(values.map((value) => new Date(value as string | Date).getTime() * 1000 || 0));
      return arrow.makeData({ ...validity, type: new arrow.TimestampMicrosecond(), data });
    }
    case "VARCHAR": {
      const texts = values.map((value) => isNull(value) ? "" : cellText(value));
      const joined = texts.join("");
      const data = Buffer.from(joined);
      const isAscii = data.length === joined.length;
      const valueOffsets = offsets(texts, (text) => isAscii ? text.length : Buffer.byteLength(text));
      return arrow.makeData({ ...validity, type: new arrow.Utf8(), valueOffsets, data });
    }
  }
}

// Two lone surrogates in neighbouring cells would join into one character, and shift every offset after them.
function cellText(value: unknown): string {
  return (typeof value === "object" ? asJson(value) : String(value)).toWellFormed();
}

function validityOf(values: readonly unknown[]): Validity {
  const { length } = values;
  if (!values.includes(null) && !values.includes(undefined)) return { length, nullCount: 0 };
  const present = values.map((value) => !isNull(value));
  return { length, nullCount: length - present.filter(Boolean).length, nullBitmap: bits(present) };
}

function int64s(values: readonly (number | bigint | null)[]): BigInt64Array {
  const data = new BigInt64Array(values.length);
  for (let index = 0; index < values.length; index++) data[index] = BigInt(values[index] ?? 0);
  return data;
}

function bits(values: readonly unknown[]): Uint8Array {
  const bitmap = new Uint8Array(Math.ceil(values.length / 8));
  for (let index = 0; index < values.length; index++) if (values[index]) bitmap[index >> 3]! |= 1 << (index & 7);
  return bitmap;
}

function offsets<T>(values: readonly T[], size: (value: T) => number): Int32Array {
  const ends = new Int32Array(values.length + 1);
  values.forEach((value, index) => ends[index + 1] = ends[index]! + size(value));
  return ends;
}

/** A query's result as columns of plain values. A whole number stays a `bigint` only where a number would round it. */
export function fromArrow(table: arrow.Table): Column[] {
  return table.schema.fields.map(({ name, type }, index) => ({
    name,
    type: columnType(type),
    values: Array.from(table.getChildAt(index)!, (value) => plain(value, type)),
  }));
}

/** Types that this Arrow misreads or gives as bare numbers. */
export function needsText({ type }: arrow.Field): boolean {
  return arrow.DataType.isInterval(type) || arrow.DataType.isTime(type) || !!type.children?.some(needsText);
}

function columnType(type: arrow.DataType): ColumnType {
  const { isBool, isInt, isFloat, isDate, isTimestamp, isList, isFixedSizeList, isStruct, isMap } = arrow.DataType;
  if (isList(type) || isFixedSizeList(type)) return { list: columnType(type.valueType) };
  if (isStruct(type) || isMap(type)) {
    return { struct: new Map(type.children.map((field) => [field.name, columnType(field.type)])) };
  }
  if (isDate(type) || isTimestamp(type)) return "TIMESTAMP";
  if (arrow.DataType.isDecimal(type)) return type.scale === 0 ? "BIGINT" : "DOUBLE";
  return isBool(type) ? "BOOLEAN" : isInt(type) ? "BIGINT" : isFloat(type) ? "DOUBLE" : "VARCHAR";
}

/** Sums of whole numbers are decimals too. DuckDB's own cast to double garbles those inside a list or struct. */
function decimal(words: Uint32Array, scale: number): number | bigint {
  const whole = BigInt.asIntN(128, words.reduceRight((high, word) => high << 32n | BigInt(word), 0n));
  return scale === 0 ? numberIfExact(whole) : Number(`${whole}e-${scale}`);
}

function numberIfExact(whole: bigint): number | bigint {
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
}

function plain(value: unknown, type: arrow.DataType): unknown {
  if (isNull(value)) return null;
  if (typeof value === "bigint") return numberIfExact(value);
  if (arrow.DataType.isDecimal(type)) return decimal(value as Uint32Array, type.scale);
  const { isDate, isTimestamp, isList, isFixedSizeList, isStruct, isMap } = arrow.DataType;
  if (isDate(type) || isTimestamp(type)) return new Date(value as number);
  if (isList(type) || isFixedSizeList(type)) {
    return Array.from(value as arrow.Vector, (item) => plain(item, type.valueType));
  }
  if (!isStruct(type) && !isMap(type)) return value;
  const typeAt = (index: number) => isMap(type) ? type.valueType : type.children[index]!.type;
  const entries = Array.from(value as Iterable<[string, unknown]>);
  return Object.fromEntries(entries.map(([key, field], index) => [key, plain(field, typeAt(index))]));
}
