import { fromCell } from "../../files/fields.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../files/values.ts";
import type { Message } from "../../systems/answer.ts";
import { asText } from "../../systems/template.ts";
import type { Notes } from "../notes.ts";

const ROLES: [RegExp, string][] = [
  [/^(user|human|customer)$/i, "user"],
  [/^(assistant|ai|model|gpt|bot|agent|support)$/i, "assistant"],
  [/^(system|developer)$/i, "system"],
  [/^(tool|function)$/i, "tool"],
];

export function roleOf(name: unknown): string | undefined {
  return ROLES.find(([spelling]) => spelling.test(asText(name)))?.[1];
}

/**
 * Messages in OpenAI's chat format, from that format or those of the Responses API, Anthropic, Gemini, LangChain,
 * ShareGPT or OpenTelemetry. A tool's result that is marked as an error has `is_error`.
 */
export function toMessages(given: readonly unknown[], notes: Notes): Message[] {
  const messages: Message[] = [];
  for (const message of given.flatMap((entry) => fromEntry(fieldsOf(entry), notes))) {
    const last = messages.at(-1);
    // Calls made at once can come as an item each, and their results only after all of them.
    if (message.tool_calls && !message.content && Array.isArray(last?.tool_calls)) {
      last.tool_calls.push(...listOf(message.tool_calls));
    } else messages.push(message);
  }
  return messages;
}

function fromEntry(entry: Fields, notes: Notes): Message[] {
  const fields = { ...entry, ...fieldsOf(entry.data ?? entry.kwargs) };
  const isItem = /^(function_call|reasoning)/.test(asText(entry.type));
  const role = isItem ? "assistant" : roleOf(entry.role ?? entry.from ?? entry.sender ?? entry.type);
  if (role === undefined) {
    notes.add("Left out a message that is not from the user, the assistant, the system or a tool");
    return [];
  }
  const content = isItem ? entry : fields.parts ?? fields.content ?? fields.value ?? fields.text ?? fields.message;
  const results: Message[] = [];
  const texts: string[] = [];
  const calls = [...listOf(fields.tool_calls), ...listOf(fields.function_call)].map((call) => callOf(fieldsOf(call)));
  for (const given of listOf(content)) {
    const part = typeof given === "string" ? { text: given } : fieldsOf(given);
    const type = asText(part.type).replaceAll("-", "_");
    const [call, result] = [part.function_call ?? part.functionCall, part.function_response ?? part.functionResponse];
    const text = part.text ?? (type === "text" ? part.content : undefined);
    if (call || /^(tool_use|tool_call|function_call)$/.test(type)) calls.push(callOf(fieldsOf(call ?? part)));
    else if (result || /^(tool_result|tool_call_response|function_call_output)$/.test(type)) {
      results.push(resultOf(fieldsOf(result ?? part)));
    } else if (part.thought || /thinking|reasoning/.test(type)) continue;
    else if (typeof text === "string") texts.push(text);
    else if (role !== "tool") notes.add("Left out the parts of a message that are not text");
  }
  if (role === "tool") return results.length > 0 ? results : [resultOf({ ...fields, content })];
  const said = texts.join("\n");
  if (calls.length > 0) return [...results, { role, content: said || null, tool_calls: calls }];
  return said === "" ? results : [...results, { role, content: said }];
}

function callOf(given: Fields): Fields {
  const call = { ...given, ...fieldsOf(given.function) };
  const name = asText(call.name ?? call.toolName);
  return {
    id: textOf(call.call_id ?? call.toolCallId ?? call.id) ?? name,
    type: "function",
    function: { name, arguments: asText(call.arguments ?? call.args ?? call.input ?? {}) },
  };
}

function resultOf(given: Fields): Message {
  const id = given.tool_call_id ?? given.tool_use_id ?? given.call_id ?? given.toolCallId ?? given.id ?? given.name;
  return {
    role: "tool",
    tool_call_id: textOf(id),
    content: resultText(given.response ?? given.result ?? given.output ?? given.content),
    is_error: given.is_error === true || given.status === "error" || undefined,
  };
}

/** A tool's result as the model reads it, without the list of text parts that MCP and Anthropic wrap it in. */
export function resultText(result: unknown): string {
  const value = fromCell(result);
  const parts = (Array.isArray(value) ? value : listOf(fieldsOf(value).content)).map(fieldsOf);
  const isWrapped = parts.length > 0 && parts.every((part) => part.type === "text" && typeof part.text === "string");
  return isWrapped ? parts.map((part) => part.text).join("\n") : asText(result);
}
