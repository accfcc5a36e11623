import type { Message } from "../../core/answer.ts";
import { InputError } from "../../util/errors.ts";
import { canonical } from "../../util/hash.ts";
import { groupsOf } from "../../util/lists.ts";
import { fromCell } from "../../util/value_schemas.ts";
import { asText, type Fields, fieldsOf, listOf, textOf } from "../../util/values.ts";
import type { Notes } from "../notes.ts";
import { callOf, documentsOf, messagesOf } from "./conventions.ts";
import { type Conversation, numbering, readMessages } from "./incident.ts";
import { firstOf, type Span } from "./spans.ts";

/** A longer attribute is content, and nothing to filter by. */
const LONGEST_COLUMN = 200;

interface Reading {
  file: string;
  notes: Notes;
  /** Which of several calls that may have answered did, from 1. */
  call?: number;
}

interface ModelCall {
  span: Span;
  messages: Message[];
}

/** The traces that hold a message, each with the documents that were retrieved and the tools' results. */
export function tracesOf(all: readonly Span[], reading: Reading): Conversation[] {
  const { file, notes } = reading;
  const traces = groupsOf(all.toSorted((a, b) => a.start - b.start), (span) => span.trace);
  const withMessages = traces.filter((spans) => spans.some((span) => messagesOf(span).length > 0 || questionIn(span)));
  if (withMessages.length === 0) {
    throw new InputError("no span holds a message: tracers record their content only when it is switched on", { file });
  }
  if (withMessages.length < traces.length) {
    notes.add(`Left out ${traces.length - withMessages.length} of the ${traces.length} traces, which hold no message`);
  }
  return withMessages.map((spans) => conversationOf(spans, reading));
}

function conversationOf(spans: readonly Span[], { notes, call }: Reading): Conversation {
  const answer = spans.find((span) => span.answer)?.answer ?? (spans.some((span) => span.crashed) ? "" : undefined);
  const calls = answeringCalls(
    spans.map((span) => ({ span, messages: readMessages(messagesOf(span), notes) })),
    answer,
  );
  const chosen = calls.length > 1 && call ? calls[call - 1] : undefined;
  const { span, messages } = chosen ?? calls.at(-1)!;
  const asked = lastAsked(messages);
  const question = spans.values().map(questionIn).find(Boolean) ??
    spans.map(({ argument }) => argument).find((argument) => argument && asked.includes(argument));
  const id = span.trace, date = new Date(spans.find(({ start }) => start)?.start ?? NaN).toJSON() ?? undefined;
  const model = [span, ...spans].values()
    .map(({ attributes }) =>
      textOf(firstOf(attributes, "gen_ai.response.model", "gen_ai.request.model", "llm.model_name"))
    )
    .find(Boolean);
  const executed = spans.flatMap(callOf);
  return {
    id,
    columns: { ...columnsOf(spans), id, model, date: date?.slice(0, 10), tools: executed.map(({ name }) => name) },
    messages: withAnswer(withQuestion(messages, question), answer),
    context: contextOf(spans),
    executed,
    ...calls.length > 1 && !chosen && answer === undefined && { possibleReplies: calls.map(replyOf) },
    source: { kind: "trace", id, date, model },
  };
}

/**
 * The calls that may have answered the user. Only the longest count, since an agent's last call holds all its earlier
 * ones. If the application gave the reply of one of them, that one is chosen. Otherwise several may remain, since a
 * guardrail's call looks just like the one that answered.
 */
function answeringCalls(all: readonly ModelCall[], answer: string | undefined): ModelCall[] {
  const lengthOf = ({ messages }: ModelCall) => messages.filter(({ role }) => role !== "system").length;
  const most = all.reduce((most, one) => Math.max(most, lengthOf(one)), 0);
  const longest = all.filter((one) => lengthOf(one) === most);
  const given = answer ?? outputIn(all[0]!.span);
  const returned = longest.filter((one) => replyOf(one) === given);
  if (returned.length > 0) return returned.slice(-1);
  if (new Set(longest.map(replyOf)).size === 1) return longest.slice(-1);
  // A call that was tried again counts as its last try.
  const promptOf = ({ messages }: ModelCall) => canonical(messages.filter(({ role }) => role !== "assistant"));
  return [...new Map(longest.map((one) => [promptOf(one), one])).values()];
}

function replyOf({ messages }: ModelCall): string {
  return asText(messages.findLast(({ role }) => role === "assistant")?.content);
}

/** The spans' short attributes, of which the earliest span's count. */
function columnsOf(spans: readonly Span[]): Fields {
  const isShort = (value: unknown) =>
    (textOf(value)?.length ?? Infinity) <= LONGEST_COLUMN || typeof value === "boolean";
  const columns = Object.fromEntries(
    spans.toReversed().flatMap(({ attributes }) => [...attributes].filter(([, value]) => isShort(value))),
  );
  return {
    ...columns,
    session: columns.session ?? columns["session.id"] ?? columns["gen_ai.conversation.id"],
    name: [...listOf(columns.name), ...spans.map(({ name }) => name)],
    tags: [...new Set(spans.flatMap(({ attributes }) => listOf(attributes.get("tags"))))],
    error: spans.some(({ error }) => error),
  };
}

function lastAsked(messages: readonly Message[]): string {
  return asText(messages.findLast(({ role }) => role === "user")?.content);
}

/** The user saw what the application replied, which need not be the model's last words, and may be nothing. */
function withAnswer(messages: Message[], content: string | undefined): Message[] {
  const last = messages.at(-1), endsInReply = last?.role === "assistant" && !last.tool_calls;
  if (content === undefined && last?.role === "assistant") return messages;
  return [...endsInReply ? messages.slice(0, -1) : messages, { role: "assistant", content: content ?? "" }];
}

/** What a chain or an agent was asked. */
function questionIn(span: Span): string | undefined {
  return chainText(span, "input.value", ["input", "question", "query"]);
}

/** What it gave back. */
function outputIn(span: Span): string | undefined {
  return chainText(span, "output.value", ["output", "answer", "response"]);
}

function chainText({ attributes }: Span, attribute: string, fields: readonly string[]): string | undefined {
  if (!/^(CHAIN|AGENT|RETRIEVER)$/.test(textOf(attributes.get("openinference.span.kind")) ?? "")) return undefined;
  const given = fromCell(firstOf(attributes, attribute));
  return [given, ...fields.map((field) => fieldsOf(given)[field])].map(textOf).find(Boolean);
}

/** The model's last prompt is the question inside the application's template, and the case needs the question alone. */
function withQuestion(messages: Message[], question: string | undefined): Message[] {
  if (question === undefined) return messages;
  const at = messages.findLastIndex((message) => message.role === "user");
  if (at < 0) return [{ role: "user", content: question }, ...messages];
  const isOnly = messages.findIndex((message) => message.role === "user") === at;
  const wraps = isOnly || lastAsked(messages).includes(question);
  return wraps ? messages.with(at, { role: "user", content: question }) : messages;
}

/** Each passage once, under an id of its own: the passages of one file often share theirs. */
function contextOf(spans: readonly Span[]): { id: string; text: string }[] | undefined {
  const found = ["reranker.output_documents", "retrieval.documents"]
    .map((prefix) => spans.flatMap((span) => documentsOf(span, prefix))).find((documents) => documents.length > 0);
  const distinct = numbering();
  return found && [...new Map(found.map((document) => [document.text, document])).values()]
    .map(({ id = "document", text }) => ({ id: distinct(id), text }));
}
