import * as z from "zod";
import { amount, flag, fromCell, names } from "../files/fields.ts";
import { isRecord } from "../files/rows.ts";
import { parseArguments } from "./transcript.ts";

/** A message of a conversation. Fields that a provider adds are kept, since some must be sent back. */
export const messageSchema = z.looseObject({ role: z.string(), content: z.unknown().optional() });

export const toolCallSchema = z.object({
  name: z.string(),
  /** Parsed, or the raw text where that was not JSON. */
  arguments: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.string().optional(),
});

/** What a system said. A field that is absent is unknown. */
export const answerSchema = z.object({
  /** Without any reasoning. */
  output: z.string(),
  /** The model that answered. */
  model: z.string().optional(),
  finish_reason: z.string().optional(),
  input_tokens: z.number().optional(),
  /** The part of `input_tokens` that the provider had cached. */
  cached_tokens: z.number().optional(),
  output_tokens: z.number().optional(),
  cost_usd: z.number().optional(),
  /** Of the successful attempt alone. */
  latency_ms: z.number().optional(),
  tool_calls: z.array(toolCallSchema).optional(),
  /** Ids of the documents retrieved, best first. */
  retrieved: z.array(z.string()).optional(),
  trace_url: z.string().optional(),
  /** A grade made elsewhere, for the `reported_pass` check. */
  reported: z.object({ passed: z.boolean(), reason: z.string().optional() }).optional(),
});

export type Message = z.output<typeof messageSchema>;
export type ToolCall = z.output<typeof toolCallSchema>;
export type Answer = z.output<typeof answerSchema>;

const givenToolCall = z.preprocess((given) => {
  if (!isRecord(given)) return { name: given };
  const call = isRecord(given.function) ? { ...given, ...given.function } : given;
  return { ...call, arguments: parseArguments(call.arguments) };
}, toolCallSchema);

/** An answer as users' code and files give it: with OpenAI's names for usage, nulls, or a table's text for numbers. */
export const givenAnswerSchema: z.ZodType<Answer> = z.preprocess(
  (given) => {
    if (!isRecord(given)) return given;
    const fields: Record<string, unknown> = {};
    for (const source of [fromCell(given.usage), given]) {
      if (isRecord(source)) { for (const key in source) fields[key] ??= source[key] ?? undefined; }
    }
    const { output, latency_s, passed, reason } = fields;
    const seconds = amount.safeParse(latency_s ?? 0).data;
    return {
      ...fields,
      output: typeof output === "string" ? output : JSON.stringify(output) ?? (fields.tool_calls ? "" : undefined),
      input_tokens: fields.input_tokens ?? fields.prompt_tokens,
      output_tokens: fields.output_tokens ?? fields.completion_tokens,
      latency_ms: fields.latency_ms ?? (seconds ? seconds * 1000 : latency_s),
      tool_calls: fromCell(fields.tool_calls),
      reported: fields.reported ?? (passed === undefined ? undefined : { passed, reason }),
    };
  },
  answerSchema.extend({
    input_tokens: amount.optional(),
    cached_tokens: amount.optional(),
    output_tokens: amount.optional(),
    cost_usd: amount.optional(),
    latency_ms: amount.optional(),
    tool_calls: z.array(givenToolCall).optional(),
    retrieved: names.optional(),
    reported: z.object({ passed: flag, reason: z.string().optional() }).optional(),
  }),
);
