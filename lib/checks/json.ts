import { resolve } from "node:path";
import { readDocument } from "../files/document.ts";
import { LIMITS, tooDeep } from "../files/limits.ts";
import { isRecord } from "../files/rows.ts";
import { validate } from "../files/validate.ts";
import { fail, type Grader, type Makers, type Observation, pass, quote } from "./grade.ts";
import { jsonSchemaSchema } from "./schema.ts";

/** Grades an output as JSON, which it must be from its first character to its last, as a program would need. */
export function onJson(output: string, grade: (value: unknown) => Observation): Observation {
  let value: unknown;
  try {
    value = JSON.parse(output);
  } catch {
    return fail(output.includes("```") ? "is not JSON: it has a Markdown code fence" : `is not JSON: ${quote(output)}`);
  }
  return tooDeep(value) ? fail(`is JSON nested over ${LIMITS.nesting} levels deep`) : grade(value);
}

export function isJson(output: string): Observation {
  return onJson(output, () => pass("is JSON"));
}

/** The first way in which a value departs from the expected one. For a subset, objects may have further keys. */
export function difference(actual: unknown, expected: unknown, subset: boolean, path = ""): string | undefined {
  const where = path || "the value";
  if (Array.isArray(expected) && Array.isArray(actual)) {
    if (actual.length !== expected.length) return `${where} has ${actual.length} items, not ${expected.length}`;
    return expected.values().map((item, index) => difference(actual[index], item, subset, `${path}[${index}]`))
      .find(Boolean);
  }
  if (isRecord(expected) && isRecord(actual)) {
    const inside = (key: string) => path ? `${path}.${key}` : key;
    for (const [key, value] of Object.entries(expected)) {
      if (!Object.hasOwn(actual, key)) return `${inside(key)} is missing; expected ${quote(value)}`;
      const found = difference(actual[key], value, subset, inside(key));
      if (found) return found;
    }
    const extra = subset ? undefined : Object.keys(actual).find((key) => !Object.hasOwn(expected, key));
    return extra === undefined ? undefined : `${inside(extra)} is not expected`;
  }
  return actual === expected ? undefined : `${where} is ${quote(actual)}, not ${quote(expected)}`;
}

/**
 * The part of a value at a path such as `items[0].sku`, `$.a.b` or `/a/0`. Undefined where there is none. `items[*].sku`
 * is the list of every item's.
 */
export function valueAt(value: unknown, path: string): unknown {
  const steps = path.startsWith("/") ? path.split("/").slice(1) : path.replace(/^\$(?!\w)/, "").match(/[^.[\]"']+/g);
  return follow(value, steps ?? []);
}

function follow(value: unknown, [step, ...rest]: readonly string[]): unknown {
  if (step === undefined) return value;
  if (!Array.isArray(value)) {
    return isRecord(value) && Object.hasOwn(value, step) ? follow(value[step], rest) : undefined;
  }
  if (step !== "*") return /^-?\d+$/.test(step) ? follow(value.at(Number(step)), rest) : undefined;
  const parts = value.map((item) => follow(item, rest));
  return parts.includes(undefined) ? undefined : parts;
}

/** The schema that a check gives in place or names the file of. */
export function schemaOf(given: string | Record<string, unknown>, folder: string): Record<string, unknown> {
  if (typeof given !== "string") return given;
  const file = resolve(folder, given);
  return validate(jsonSchemaSchema, readDocument(file).value, () => ({ file }));
}

function unless(problem: (value: unknown) => string | undefined, otherwise: Observation): Grader {
  return ({ output }) =>
    onJson(output, (value) => {
      const reason = problem(value);
      return reason ? fail(reason) : otherwise;
    });
}

export const jsonChecks: Makers<"json" | "json_schema" | "json_equals" | "json_subset"> = {
  json: () => ({ output }) => isJson(output),
  json_schema: async (schema, { schemas, folder }) =>
    unless(await schemas.compile(schemaOf(schema, folder)), pass("fits the schema")),
  json_equals: (expected) => unless((value) => difference(value, expected, false), pass("is the expected JSON")),
  json_subset: (expected) => unless((value) => difference(value, expected, true), pass("holds the expected JSON")),
};
