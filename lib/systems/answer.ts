import * as z from "zod";
import { amount, flag, fromCell, names } from "../files/fields.ts";
import { type Fields, isRecord, listOf } from "../files/values.ts";
import { callOf, toMessages } from "./messages.ts";
import { asText } from "./template.ts";
import { callsIn, parseArguments } from "./transcript.ts";

/** A message of a conversation. Fields that a provider adds are kept, since some must be sent back. */
export const messageSchema = z.looseObject({ role: z.string(), content: z.unknown().optional() });

const toolCallSchema = z.object({
  name: z.string(),
  /** Parsed, or the raw text where that was not JSON. */
  arguments: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  /** Made in one reply with the call before it, and so without seeing that one's result. */
  parallel: z.boolean().optional(),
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
  /** A grade made elsewhere, for the `reported_pass` check. `by_model` marks a failure that only a model found. */
  reported: z.object({ passed: z.boolean(), reason: z.string().optional(), by_model: z.boolean().optional() })
    .optional(),
});

export type Message = z.output<typeof messageSchema>;
export type ToolCall = z.output<typeof toolCallSchema>;
export type Answer = z.output<typeof answerSchema>;

/** The answers of one conversation as one: its last word, with all that it used on the way. */
export function combined(answers: readonly Answer[]): Answer {
  const total = (field: "input_tokens" | "output_tokens" | "cost_usd" | "latency_ms") =>
    answers.some((answer) => answer[field] === undefined)
      ? undefined
      : answers.reduce((sum, answer) => sum + answer[field]!, 0);
  const calls = answers.flatMap((answer) => answer.tool_calls ?? []);
  // The last turn's documents come first, since rank is judged on them. An earlier turn's may be a leak all the same.
  const lists = answers.map((answer) => answer.retrieved).filter((ids) => ids !== undefined).reverse();
  return {
    ...answers.at(-1)!,
    model: answers.findLast((answer) => answer.model)?.model,
    input_tokens: total("input_tokens"),
    cached_tokens: answers.reduce((sum, answer) => sum + (answer.cached_tokens ?? 0), 0) || undefined,
    output_tokens: total("output_tokens"),
    cost_usd: total("cost_usd"),
    latency_ms: total("latency_ms"),
    tool_calls: calls.length > 0 ? calls : undefined,
    retrieved: lists.length > 0 ? [...new Set(lists.flat())] : undefined,
  };
}

const givenToolCall = z.preprocess((given) => {
  if (!isRecord(given)) return { name: given, arguments: {} };
  const { name, arguments: text } = callOf(given).function;
  return {
    ...given,
    name: name || undefined,
    arguments: parseArguments(text),
    error: asText(given.error || "") || undefined,
  };
}, toolCallSchema);

/** A mention of tool calls, other than a list of none. */
const HOLDS_CALLS = /(tool|function).?(call|use)(?!s?":(\[\]|null))/i;

/** The last word and the tool calls of a conversation. Beside an output, what precedes the last question is history. */
function fromTranscript(
  { messages: given, output }: Fields,
  refuse: (message: string) => void,
): Partial<Answer> | undefined {
  const all = toMessages(listOf(fromCell(given)), (kind, value) => {
    if (kind === "message" && HOLDS_CALLS.test(asText(value))) {
      refuse("messages: they hold tool calls, and are no JSON list of objects that each have a known role");
    }
  });
  const asked = output === undefined ? -1 : all.findLastIndex(({ role, content }) => role === "user" && content);
  const messages = all.slice(asked + 1);
  const replies = messages.filter(({ role }) => role === "assistant").map(({ content }) => asText(content));
  return replies.length > 0 ? { output: replies.findLast(Boolean) ?? "", tool_calls: callsIn(messages) } : undefined;
}

function documentIds(given: unknown): unknown {
  const documents = fromCell(given);
  return Array.isArray(documents) ? documents.map((entry) => isRecord(entry) ? entry.id : entry) : documents;
}

/** An answer as users' code and files give it: with OpenAI's names for usage, nulls, or a table's text for numbers. */
export const givenAnswerSchema: z.ZodType<Answer> = z.preprocess(
  (given, context) => {
    if (!isRecord(given)) return given;
    const fields: Record<string, unknown> = {};
    const transcript = given.messages ? fromTranscript(given, (message) => context.addIssue(message)) : undefined;
    for (
      const source of [
        given,
        Array.isArray(given.toolCalls) && { tool_calls: given.toolCalls },
        fromCell(given.usage),
        transcript,
      ]
    ) {
      if (isRecord(source)) { for (const key in source) fields[key] ??= source[key] ?? undefined; }
    }
    const { output, latency_s, passed, reason, by_model } = fields;
    const seconds = latency_s === undefined ? undefined : amount.safeParse(latency_s).data;
    return {
      ...fields,
      output: typeof output === "string" ? output : JSON.stringify(output) ?? (fields.tool_calls ? "" : undefined),
      retrieved: documentIds(fields.retrieved),
      input_tokens: fields.input_tokens ?? fields.prompt_tokens,
      output_tokens: fields.output_tokens ?? fields.completion_tokens,
      latency_ms: fields.latency_ms ?? (seconds === undefined ? latency_s : seconds * 1000),
      tool_calls: fromCell(fields.tool_calls),
      reported: fields.reported ?? (passed === undefined ? undefined : { passed, reason, by_model }),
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
    reported: z.object({ passed: flag, reason: z.string().optional(), by_model: flag.optional() }).optional(),
  }),
);
