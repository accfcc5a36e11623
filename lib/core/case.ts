import * as z from "zod";
import { flag, fromCell, jsonCell, keepsDigits, LOST_DIGITS, names, text } from "../util/value_schemas.ts";
import { acceptedSchema, checkSchema, jsonSchemaSchema } from "./check.ts";
import { toolResultSchema } from "./tool.ts";

/** What a system may draw on: text, or documents whose ids it can cite. */
export const contextSchema = z.union([
  z.string(),
  z.array(z.union([z.string(), z.looseObject({ id: text, text: z.string() })])),
]);

export const riskSchema = z.preprocess(
  (value: string) => typeof value === "string" ? value.trim().toLowerCase() : value,
  z.enum(["low", "normal", "medium", "high"]),
);

/** Fields that say how a case is graded and filed. Editing one keeps the case's samples. */
const metadata = {
  id: text.pipe(z.string().trim().min(1, "is empty")),
  tags: names.optional(),
  risk: riskSchema.optional(),
  /** Cases of one document or conversation, which tend to pass and fail together. */
  group: text.optional(),
  /** The whole output, trimmed, or a list of the accepted ones. */
  expected: acceptedSchema.optional(),
  expected_json: jsonCell(z.json().refine(keepsDigits, LOST_DIGITS)).optional(),
  /** A JSON Schema for the output, or the file that holds one. */
  schema: jsonCell(z.union([jsonSchemaSchema, z.string().min(1)])).optional(),
  /** For the judge. */
  expected_behavior: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join("\n"))]).optional(),
  checks: jsonCell(z.array(checkSchema)).optional(),
  /** Run only by the release tier. */
  holdout: flag.optional(),
  /** Where the case came from, and when. */
  source: z.unknown().optional(),
  added: z.string().optional(),
  description: z.unknown().optional(),
};

/** A case. Fields of the user's own are kept, for templates and functions. */
export const caseSchema = z.looseObject({
  ...metadata,
  input: z.custom<string>((value) => value !== undefined, "is missing"),
  context: z.preprocess((value) => {
    const parsed = fromCell(value);
    return contextSchema.safeParse(parsed).success ? parsed : value;
  }, contextSchema).optional(),
  /** What the user says next, each after the system has answered. */
  turns: jsonCell(z.array(text)).optional(),
  /** What a simulated user wants from the conversation. The system is never told. */
  user_goal: text.pipe(z.string().trim().min(1, "is empty")).optional(),
  /** Files or URLs. Loading the suite makes the paths absolute. */
  images: z.preprocess(
    (value) => typeof value === "string" && !value.startsWith("[") ? [value] : fromCell(value),
    z.array(z.string().trim().min(1)),
  ).optional(),
  /** What tools give on the `mock` rung. */
  tool_results: jsonCell(z.array(toolResultSchema)).optional(),
  /** The calls that a real run made, with their results, for the `replay` rung. */
  tool_trace: jsonCell(z.array(toolResultSchema)).optional(),
});

/** `input` is typed as the text that it nearly always is. It may be any JSON, such as a list of messages. */
export type Case = z.output<typeof caseSchema> & {
  /** For each of `images`, a hash of its file, or its URL. Loading the suite sets them. */
  image_digests?: string[];
};

/** A case as a suite writes it. */
export interface CaseInput {
  /** Default: a hash of the input. */
  id?: string | number;
  /** May be under another name, which the suite's `fields` gives. */
  input?: unknown;
  tags?: string | readonly string[];
  checks?: readonly z.input<typeof checkSchema>[];
  [field: string]: unknown;
}

/** The fields of a case that can shape its answers. */
export function caseInput(testCase: Case): Record<string, unknown> {
  const input: Record<string, unknown> = {};
  for (const key in testCase) if (!Object.hasOwn(metadata, key)) input[key] = testCase[key];
  if (!testCase.image_digests) return input;
  // An image counts by its content, wherever its file is.
  const { image_digests: images, ...rest } = input;
  return { ...rest, images };
}

/** What a case itself expects, for showing. */
export function expectationOf({ expected, expected_json, expected_behavior }: Case): unknown {
  return expected ?? expected_json ?? expected_behavior;
}

/** Whether two stored revisions of a case stand for the same input. Each is one digest, or two joined by a dot. */
export function sameRevision(revision: string | undefined, other: string | undefined): boolean {
  if (revision === undefined || other === undefined) return false;
  return revision === other || revision.split(".").some((digest) => other.split(".").includes(digest));
}
