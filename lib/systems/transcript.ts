import { fromCell } from "../files/fields.ts";
import { tooDeep } from "../files/limits.ts";
import { type Fields, isRecord } from "../files/values.ts";
import type { Message, ToolCall } from "./answer.ts";

/** Room for what a baseline wraps around an answer, so that whatever is accepted can be read back from it. */
export const LEVELS_ABOVE = 10;

/** Tool arguments arrive as JSON text, which a model can get wrong. */
export function parseArguments(value: unknown): unknown {
  if (value === "" || value === undefined || value === null) return {};
  const parsed = fromCell(value);
  return tooDeep(parsed, LEVELS_ABOVE) ? value : parsed;
}

/** The text of a message's content, which may be a list of parts. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  const isText = (part: unknown): part is { text: string } =>
    isRecord(part) && typeof part.text === "string" && /^((in|out)put_)?text$/.test(String(part.type));
  return content.filter(isText).map((part) => part.text).join("");
}

/** OpenAI says `arguments`, LangChain `args` and Anthropic `input`. */
export function argumentsOf(call: Fields): unknown {
  return parseArguments(call.arguments ?? call.args ?? call.input);
}

/** The tool calls of a conversation as OpenAI, LangChain or Anthropic spell it, each with its result. */
export function callsIn(messages: readonly Message[]): ToolCall[] {
  const calls: ToolCall[] = [];
  let waiting: { id: unknown; call: ToolCall }[] = [];
  for (const message of messages) {
    const blocks = (type: string) => [message.content].flat().filter(isRecord).filter((block) => block.type === type);
    const made = [...[message.tool_calls].flat().filter(isRecord), ...message.tool_calls ? [] : blocks("tool_use")];
    if (message.role === "assistant" && made.length > 0) {
      waiting = made.map((given, index) => {
        const fields = isRecord(given.function) ? given.function : given;
        const call = { name: String(fields.name), arguments: argumentsOf(fields) };
        return { id: given.id, call: index > 0 ? { ...call, parallel: true } : call };
      });
      calls.push(...waiting.map(({ call }) => call));
    }
    for (
      const { content, tool_call_id, tool_use_id, is_error, status } of message.role === "tool"
        ? [message]
        : blocks("tool_result")
    ) {
      // Some providers give no ids, and their results come in the order of the calls.
      const [answered] = waiting.splice(
        Math.max(0, waiting.findIndex(({ id }) => id === (tool_call_id ?? tool_use_id))),
        1,
      );
      if (!answered) continue;
      if (is_error || status === "error") answered.call.error = textOf(content) || "the call failed";
      else answered.call.result = fromCell(Array.isArray(content) ? textOf(content) : content);
    }
  }
  return calls;
}
