// Values as JSON gives them, whose shape is not known yet.

export type Fields = Record<string, unknown>;

/** Whether a value is an object with named fields. */
export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The fields of a value, or none if it is no object. Other tools leave out and null whatever they like. */
export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** A list as it is, one value as a list of it, and nothing as an empty list. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** A value as text, if it is text or a number and not empty. */
export function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value !== "") || typeof value === "number" ? String(value) : undefined;
}

/** An object with the same keys, and each value changed. */
export function mapValues<From, To>(
  fields: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));
}

/** Every key that some record has, in order of appearance. */
export function keysOf(records: readonly object[]): string[] {
  const keys = new Set<string>();
  for (const record of records) for (const key in record) keys.add(key);
  return [...keys];
}

/** How a value reads in a prompt: text as it is, documents as `[id] text` lines, anything else as JSON. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return value;
  if (Array.isArray(value) && value.every(isDocument)) return value.map(({ id, text }) => `[${id}] ${text}`).join("\n");
  return JSON.stringify(value);
}

function isDocument(value: unknown): value is { id: unknown; text: string } {
  return isRecord(value) && value.id !== undefined && typeof value.text === "string";
}
