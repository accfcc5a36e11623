// What a function may return straight from its SDK, put in the terms of an answer. Python's names are in snake_case.
import { asText, type Fields, fieldsOf, listOf } from "../../util/values.ts";
import { finishReasonOf } from "../finish_reason.ts";
import { chat } from "../openai/chat.ts";
import { responses } from "../openai/responses.ts";
import { CallError } from "../system.ts";
import { readUsage } from "../usage.ts";

/** The fields of an answer, if a value is an SDK's result. */
export function fromSdk(value: Fields): Fields | undefined {
  if (Array.isArray(value.choices)) return chat.read({ status: 200, body: value }).answer;
  if (value.object === "response") return responses.read({ status: 200, body: value }).answer;
  if (value.type === "message" && value.role === "assistant") return fromAnthropic(value);
  if (value.candidates || value.promptFeedback || value.prompt_feedback) return fromGemini(value);
  if (value.steps && value.totalUsage) return fromVercelSteps(value);
  if ("object" in value && value.finishReason) return fromVercelObject(value);
  const last = fieldsOf(listOf(value.messages ?? value).at(-1));
  return /^(ai|AIMessageChunk)$/.test(asText(last.type)) && last.response_metadata ? fromLangChain(value) : undefined;
}

function fromAnthropic({ content, model, stop_reason, usage }: Fields): Fields {
  return { messages: [{ role: "assistant", content }], model, finish_reason: endingOf(stop_reason), usage };
}

function fromGemini(value: Fields): Fields {
  const candidate = fieldsOf(listOf(value.candidates)[0]);
  const feedback = fieldsOf(value.promptFeedback ?? value.prompt_feedback);
  const isBlocked = feedback.blockReason ?? feedback.block_reason;
  return {
    messages: [{ role: "assistant", parts: listOf(fieldsOf(candidate.content).parts) }],
    model: value.modelVersion ?? value.model_version,
    finish_reason: isBlocked ? "content_filter" : endingOf(candidate.finishReason ?? candidate.finish_reason),
    usage: value.usageMetadata ?? value.usage_metadata,
  };
}

/** `generateText` and `streamText`. Each step holds a reply with the results of its calls. */
function fromVercelSteps({ steps, totalUsage }: Fields): Fields {
  const last = fieldsOf(listOf(steps).at(-1));
  const messages = listOf(steps).flatMap((step) => {
    const parts = listOf(fieldsOf(step).content).map(fieldsOf);
    const results = parts.filter(({ type }) => type === "tool-result" || type === "tool-error");
    return [
      { role: "assistant", content: parts.filter((part) => !results.includes(part)) },
      ...results.map(({ type, toolCallId, output, error }) => (
        { role: "tool", toolCallId, content: asText(error ?? output), is_error: type === "tool-error" }
      )),
    ];
  });
  return { messages, model: last.modelId, finish_reason: endingOf(last.finishReason), usage: totalUsage };
}

function fromVercelObject({ object, response, finishReason, usage }: Fields): Fields {
  return { output: object, model: fieldsOf(response).modelId, finish_reason: endingOf(finishReason), usage };
}

/** A message, or an agent's state. Each reply since the user's last message was a call to the model. */
function fromLangChain(value: Fields): Fields {
  const messages = listOf(value.messages ?? value).map(fieldsOf);
  const replies = messages.slice(messages.findLastIndex(({ type }) => type === "human") + 1);
  const usage: Record<string, number> = {};
  for (const [name, count] of replies.flatMap((reply) => Object.entries(readUsage(reply.usage_metadata)))) {
    if (count !== undefined) usage[name] = (usage[name] ?? 0) + count;
  }
  const details = fieldsOf(messages.at(-1)!.response_metadata);
  return {
    messages,
    model: details.model_name ?? details.model,
    finish_reason: endingOf(details.finish_reason ?? details.stop_reason),
    usage,
  };
}

function endingOf(reason: unknown): string | undefined {
  if (reason === "error") throw new CallError("the provider failed while it was answering");
  return finishReasonOf(reason);
}
