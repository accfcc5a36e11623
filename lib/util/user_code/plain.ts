// Users' values, made fit to pass between a host and errorbar.
import { exactInteger } from "../exact_json.ts";
import { type Fields, isRecord, mapValues } from "../values.ts";
import type { Path } from "./protocol.ts";

/** A copy of a value's lists and plain objects, with each function replaced. */
export function mapFunctions(
  value: unknown,
  replace: (found: CallableFunction, path: Path) => unknown,
  path: Path = [],
): unknown {
  if (typeof value === "function") return replace(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapFunctions(item, replace, [...path, index]));
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return mapValues(value, (item, key) => mapFunctions(item, replace, [...path, key]));
}

export function setAt(value: unknown, path: Path, part: unknown): void {
  const holder = path.slice(0, -1).reduce((inner, key) => (inner as Fields)[key], value) as Fields;
  holder[path.at(-1)!] = part;
}

/** What a function returned, as JSON. Long integers keep their digits, and SDKs' objects the parts that matter. */
export async function resultJson(value: unknown): Promise<string | undefined> {
  return JSON.stringify(plain(await withSteps(value), new Set()));
}

/** A result of Vercel's AI SDK has its parts behind getters, and a stream's are promises. */
async function withSteps(value: unknown): Promise<unknown> {
  if (!isRecord(value) || !("steps" in value && "totalUsage" in value)) return value;
  const steps = (await value.steps as Fields[]).map(({ content, finishReason, response }) => ({
    content,
    finishReason,
    modelId: isRecord(response) ? response.modelId : undefined,
  }));
  return { steps, totalUsage: await value.totalUsage };
}

function plain(value: unknown, parents: Set<unknown>): unknown {
  if (typeof value === "bigint") return exactInteger(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Error) return value.message;
  if (parents.has(value)) return undefined;
  const fields = value as Fields;
  // A LangChain message's `toJSON` gives its constructor's arguments, which lack its type.
  const isMessage = "lc_kwargs" in fields;
  if (typeof fields.toJSON === "function" && !isMessage) return fields.toJSON();
  parents.add(value);
  const copy = Array.isArray(value) ? value.map((item) => plain(item, parents)) : Object.fromEntries(
    Object.entries(fields).filter(([key]) => !(isMessage && key.startsWith("lc_")))
      .map(([key, item]) => [key, plain(item, parents)]),
  );
  parents.delete(value);
  return copy;
}
