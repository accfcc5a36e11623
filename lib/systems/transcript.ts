import { fromCell } from "../files/fields.ts";
import { tooDeep } from "../files/limits.ts";
import { isRecord } from "../files/rows.ts";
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

/** The tool calls of a conversation in OpenAI's chat format, each with its result. */
export function callsIn(messages: readonly Message[]): ToolCall[] {
  const calls: ToolCall[] = [];
  let waiting: { id: unknown; call: ToolCall }[] = [];
  for (const { role, content, tool_calls, tool_call_id } of messages) {
    if (role === "assistant" && Array.isArray(tool_calls)) {
      waiting = tool_calls.filter(isRecord).map((given) => {
        const { name, arguments: args } = isRecord(given.function) ? given.function : given;
        return { id: given.id, call: { name: String(name), arguments: parseArguments(args) } };
      });
      calls.push(...waiting.map(({ call }) => call));
    } else if (role === "tool") {
      // Some providers give no ids, and their results come in the order of the calls.
      const [answered] = waiting.splice(Math.max(0, waiting.findIndex(({ id }) => id === tool_call_id)), 1);
      if (answered) answered.call.result = fromCell(Array.isArray(content) ? textOf(content) : content);
    }
  }
  return calls;
}
