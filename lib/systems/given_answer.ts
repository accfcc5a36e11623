import * as z from "zod";
import { InputError } from "../files/errors.ts";
import { amount, flag, fromCell, names } from "../files/fields.ts";
import { type Locator, validate } from "../files/validate.ts";
import { type Fields, fieldsOf, isRecord, listOf } from "../files/values.ts";
import { type Answer, answerSchema, toolCallSchema } from "./answer.ts";
import { ownPart } from "./history.ts";
import { callOf, type LeftOut, toMessages } from "./messages.ts";
import { asText } from "./template.ts";
import { callsIn, parseArguments } from "./transcript.ts";

/** A mention of tool calls, other than a list of none. */
const HOLDS_CALLS = /(tool|function).?(call|use)(?!s?":(\[\]|null))/i;
/** Calls that stand in one message with their results: those to an MCP server, and in Vercel's UI messages. */
const UNREAD_CALLS = /"(mcp_call|mcp_tool_use|toolCallId)"/;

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

const givenSchema: z.ZodType<Answer> = answerSchema.extend({
  input_tokens: amount.optional(),
  cached_tokens: amount.optional(),
  output_tokens: amount.optional(),
  cost_usd: amount.optional(),
  latency_ms: amount.optional(),
  tool_calls: z.array(givenToolCall).optional(),
  retrieved: names.optional(),
  reported: z.object({ passed: flag, reason: z.string().optional(), by_model: flag.optional() }).optional(),
});

/** The answer to an input as users' code and files give it: with OpenAI's names, nulls, or a table's text for numbers. */
export function readAnswer(given: unknown, input: unknown, locate?: Locator): Answer {
  if (!isRecord(given)) return validate(givenSchema, given, locate);
  const listed = [fromCell(given.tool_calls), Array.isArray(given.toolCalls) ? given.toolCalls : null];
  // Calls that are listed beside the messages need not be readable in them.
  const leftOut = listed.some((calls) => Array.isArray(calls) && calls.length > 0) ? undefined : refusingCalls(locate);
  const transcript = given.messages ? fromTranscript(given, input, leftOut) : undefined;
  const fields: Fields = {};
  for (const source of [given, fromCell(given.usage), transcript]) {
    if (isRecord(source)) { for (const key in source) fields[key] ??= source[key] ?? undefined; }
  }
  const lists = [...listed, transcript?.tool_calls];
  const calls = lists.find((list) => listOf(list).length > 0) ?? lists.find(Array.isArray);
  const { output, latency_s, passed, reason, by_model } = fields;
  const seconds = latency_s === undefined ? undefined : amount.safeParse(latency_s).data;
  return validate(givenSchema, {
    ...fields,
    output: typeof output === "string" ? output : JSON.stringify(output) ?? (calls ? "" : undefined),
    retrieved: documentIds(fields.retrieved),
    input_tokens: fields.input_tokens ?? fields.prompt_tokens,
    output_tokens: fields.output_tokens ?? fields.completion_tokens,
    latency_ms: fields.latency_ms ?? (seconds === undefined ? latency_s : seconds * 1000),
    tool_calls: calls,
    reported: fields.reported ?? (passed === undefined ? undefined : { passed, reason, by_model }),
  }, locate);
}

function documentIds(given: unknown): unknown {
  const documents = fromCell(given);
  return Array.isArray(documents) ? documents.map((entry) => isRecord(entry) ? entry.id : entry) : documents;
}

/** Lets a message or a part be left out only if it holds no tool call. */
function refusingCalls(locate?: Locator): LeftOut {
  return (kind, value) => {
    if (/^tool-approval/.test(asText(fieldsOf(value).type))) return;
    const text = asText(value);
    if (!UNREAD_CALLS.test(text) && (kind === "part" || !HOLDS_CALLS.test(text))) return;
    const cause = "messages: they hold tool calls in a form that cannot be read. Give a JSON list of chat messages, " +
      "or the calls as tool_calls";
    throw new InputError(cause, locate?.(["messages"]));
  };
}

/** The last word and the tool calls of a conversation. */
function fromTranscript({ messages, output }: Fields, input: unknown, leftOut?: LeftOut): Partial<Answer> | undefined {
  const all = toMessages(listOf(fromCell(messages)), leftOut);
  const own = ownPart(all, input, { lastTurn: output !== undefined });
  const replies = own.filter(({ role }) => role === "assistant");
  if (replies.length === 0) return undefined;
  // What it said on the way to an empty answer is not the answer.
  const last = replies.findLast(({ content, tool_calls }) => content || !tool_calls);
  return { output: asText(last?.content), tool_calls: callsIn(own) };
}
