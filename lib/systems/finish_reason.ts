import { asText } from "../util/values.ts";

/** Providers' and SDKs' own words for each ending. Gemini adds a cause, as in "content_filter: RECITATION". */
const SPELLINGS = [
  [/^(end_turn|stop|stop_sequence)$/i, "stop"],
  [/^(tool_use|tool.calls)$/i, "tool_calls"],
  [/^(max_tokens|length|model_length|model_context_window_exceeded)$/i, "length"],
  [/^content.filter|^(safety|recitation|blocklist|prohibited_content|spii|guardrail_intervened)$/i, "content_filter"],
  [/malformed_function_call/i, "invalid_tool_call"],
] as const;

/** Why a reply ended, in the words that grading depends on. Any other reason stays as it is. */
export function finishReasonOf(given: unknown): string | undefined {
  const reason = asText(given);
  return SPELLINGS.find(([spelling]) => spelling.test(reason))?.[1] ?? (reason || undefined);
}
