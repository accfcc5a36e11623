import * as z from "zod";
import { functionOrModule, oneOrMore } from "../files/fields.ts";
import { strict } from "../files/validate.ts";
import type { Case } from "../suite/case.ts";
import type { Answer } from "./answer.ts";
import { endpointSchema } from "./endpoint.ts";

/** What a function gets beside the case. */
export interface CallContext {
  /** Counted from 0. */
  sample: number;
  signal: AbortSignal;
}

/** A system written in TypeScript. */
export type SystemFunction = (testCase: Case, context: CallContext) => string | Answer | Promise<string | Answer>;

/** Exactly one of these says what answers. Beside any other, `model` only declares which model the code uses. */
const KINDS = ["module", "recorded"] as const;
const PROMPTS = ["prompt", "prompt_file", "messages"] as const;
const SYSTEM_PROMPTS = ["system_prompt", "system_prompt_file", "messages"] as const;

const systemFields = strict({
  ...endpointSchema.partial().shape,
  /** The user's message, as a Liquid template over the case. Default: the case's input. */
  prompt: z.string().optional(),
  prompt_file: z.string().optional(),
  system_prompt: z.string().optional(),
  system_prompt_file: z.string().optional(),
  /** The whole conversation, each message a template. */
  messages: z.array(strict({ role: z.enum(["system", "developer", "user", "assistant"]), content: z.string() })).min(1)
    .optional(),
  /** A function, or the module that exports one. */
  module: functionOrModule<SystemFunction>().optional(),
  /** A file of outputs made elsewhere. */
  recorded: z.string().optional(),
  /** Keeps the recorded rows whose columns have these values. */
  where: z.record(z.string(), oneOrMore(z.union([z.string(), z.number(), z.boolean()]))).optional(),
  /** Globs of every file that shapes the answers of code. With them its samples are cached. */
  sources: oneOrMore(z.string()).optional(),
}).check(({ value, issues }) => {
  const refuse = (message: string) => issues.push({ code: "custom", message, input: value, path: [] });
  const given = (keys: readonly (keyof typeof value)[]) => keys.filter((key) => value[key] !== undefined);
  const [kind] = given(KINDS);
  for (const keys of [KINDS, PROMPTS, SYSTEM_PROMPTS]) {
    if (given(keys).length > 1) refuse(`give only one of ${given(keys).join(" and ")}`);
  }
  if (!kind && value.model === undefined) refuse(`say what answers, with one of: model, ${KINDS.join(", ")}`);
  const [unused] = kind ? given([...PROMPTS, ...SYSTEM_PROMPTS, "base_url"]) : given(["sources"]);
  if (unused) refuse(`${unused} has no effect on a ${kind ?? "model"} system`);
  if (value.where && kind !== "recorded") refuse("where picks rows of recorded outputs, and there are none");
});

export type SystemConfig = z.output<typeof systemFields>;

/** A suite's `system:` key. A bare function stands for `{ module: fn }`. */
export const systemSchema: z.ZodType<SystemConfig, z.input<typeof systemFields> | SystemFunction> = z.preprocess(
  (value) => typeof value === "function" ? { module: value } : value,
  systemFields,
);
