import { checkSchema } from "../../core/check.ts";
import { asText, type Fields, fieldsOf, isRecord, listOf } from "../../util/values.ts";
import { Unsupported } from "../notes.ts";
import { functionCheckOf } from "./code_assertions.ts";
import { splitList } from "./csv.ts";
import { fromYaml } from "./files.ts";
import type { Metric } from "./metrics.ts";
import { scriptReference, type Scripts } from "./scripts.ts";
import { pathThrough } from "./transforms.ts";

/** What an assertion becomes: an exact check, a metric, or a sentence for the judge. `caveat` says how it differs. */
export interface Expectation {
  check?: Fields;
  metric?: Metric;
  behavior?: string;
  caveat?: string;
}

const list = (value: unknown) => typeof value === "string" ? splitList(value) : value;
const json = (schema: unknown) => schema ? { json_schema: schemaFrom(schema) } : { json: true };
const validCalls = () => ({ check: { not: { max_tool_calls: 0 }, tool_arguments: true } });
const factual = (value: unknown) => ({ behavior: `Agrees on the facts with: ${asText(value)}` });
const LENIENT = "Text is now compared whatever its quotes, hyphens and kinds of space, and trimmed for equals";
const text = (check: Fields) => ({ check, caveat: LENIENT });
const rubric = (value: unknown) => ({ behavior: listOf(value).map(asText).join("\n").trim() });

const CONVERSIONS = new Map(Object.entries<(value: unknown) => Expectation>({
  equals: (value) => typeof value === "object" ? { check: { json_equals: value } } : text({ equals: value }),
  contains: (value) => text({ contains: value }),
  icontains: (value) => text({ icontains: value }),
  "contains-all": (value) => text({ contains_all: list(value) }),
  "contains-any": (value) => text({ contains_any: list(value) }),
  "icontains-all": (value) => text({ icontains_all: list(value) }),
  "icontains-any": (value) => text({ icontains_any: list(value) }),
  regex: (value) => ({ check: { regex: value } }),
  "starts-with": (value) => ({ check: { regex: `^${asText(value).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}` } }),
  "is-json": (value) => ({ check: json(value) }),
  "contains-json": (value) => ({ check: { contains_json: value ? schemaFrom(value) : true } }),
  "is-valid-openai-tools-call": validCalls,
  "is-valid-function-call": validCalls,
  "is-valid-openai-function-call": validCalls,
  "word-count": (value) => {
    const { min, max } = isRecord(value) ? value : { min: Number(value), max: Number(value) };
    return { check: { length: { min, max, unit: "words" } } };
  },
  "is-refusal": () => ({ check: { refusal: true }, caveat: "is-refusal now goes by errorbar's own phrases" }),
  "llm-rubric": rubric,
  "model-graded-closedqa": rubric,
  "g-eval": rubric,
  factuality: factual,
  "model-graded-factuality": factual,
}));

const METRICS = new Map(Object.entries<Metric["kind"]>({
  similar: "embedding_similarity",
  "similar:cosine": "embedding_similarity",
  "rouge-l": "rouge_l",
  "rouge-n": "rouge_l",
  "rouge-s": "rouge_l",
  levenshtein: "edit_similarity",
}));

const TRANSFORMED = "it checks what a transform makes of the output";
const INVALID = "its value is missing or not valid";

/**
 * Assertions with each set opened up. A set that passes on a share of its members stays whole.
 *
 * A test's or set's `threshold` is for the mean of the scores, which holds if it holds for each, as its `minimum`.
 */
export function members(assertions: unknown, minimum: unknown): Fields[] {
  return listOf(assertions).map(fieldsOf).flatMap((assertion) => {
    const { type, assert, threshold, weight } = assertion;
    const opens = type === "assert-set" && (threshold ?? 1) === 1 && weight !== 0;
    return opens ? members(assert, threshold ?? minimum) : { ...assertion, minimum };
  });
}

interface Conversion {
  /** The test's and the assertion's own, in the order in which they apply. */
  transforms: readonly unknown[];
  /** Reads the files and fills the templates in a value. */
  fill(value: unknown): unknown;
  scripts: Scripts;
}

export function convertAssertion(assertion: Fields, conversion: Conversion): Expectation {
  const { transforms } = conversion;
  if (transforms.length === 0 || /javascript$/.test(asText(assertion.type))) return converted(assertion, conversion);
  const path = pathThrough(transforms);
  if (path === undefined || /python$/.test(asText(assertion.type))) throw new Unsupported(TRANSFORMED);
  const expectation = converted(assertion, conversion);
  if (path === "") return expectation;
  if (!expectation.check) throw new Unsupported(TRANSFORMED);
  return { ...expectation, check: { extract: { path, checks: [expectation.check] } } };
}

function converted(assertion: Fields, { transforms, fill, scripts }: Conversion): Expectation {
  const { type, value, weight, provider } = assertion;
  const name = asText(type).replace(/^not-/, ""), negated = name !== type;
  if (weight === 0) throw new Unsupported("with a weight of 0 it never fails");
  if (name === "cost" || name === "latency") throw new Unsupported(`the gate compares ${name} with the baseline's`);
  if (value === undefined && (METRICS.has(name) || /^(javascript|python)$/.test(name))) throw new Unsupported(INVALID);
  if (name === "javascript" || name === "python") {
    const code = scriptReference(asText(value)) ? asText(value) : asText(fill(value)).trim();
    return { check: functionCheckOf(assertion, code, { transforms, scripts }) };
  }
  const kind = METRICS.get(name);
  if (kind) {
    const caveat = `${name} is now the score ${kind}, whose mean is compared with the baseline's: it has no threshold`;
    return { metric: { kind, reference: fill(value), negated, provider }, caveat };
  }

  const convert = CONVERSIONS.get(name);
  if (!convert) throw new Unsupported("errorbar has no check like it");
  const { check, behavior, caveat } = convert(fill(value));
  if (behavior) {
    const unread = ["threshold", "rubricPrompt", "provider"].filter((key) => key in assertion).join(" and ");
    return {
      behavior: negated ? `This must not be true of the answer: ${behavior}` : behavior,
      caveat: unread && `Left out the ${unread} of ${name}: the suite's judge says pass or fail`,
    };
  }
  const hasValue = Object.values(check ?? {}).every((argument) => argument !== undefined);
  if (!hasValue || !checkSchema.safeParse(check).success) throw new Unsupported(INVALID);
  if (!negated) return { check, caveat };
  if (check!.tool_arguments) throw new Unsupported("errorbar has no check like it");
  return { check: check!.refusal ? { refusal: false } : { not: check }, caveat };
}

function schemaFrom(value: unknown): Fields {
  const schema = typeof value === "string" ? fromYaml(value) : value;
  if (isRecord(schema)) return schema;
  throw new Unsupported("its value is no JSON Schema");
}
