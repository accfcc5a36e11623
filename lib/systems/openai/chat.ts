import * as z from "zod";
import { isRecord } from "../../files/rows.ts";
import type { Answer } from "../answer.ts";
import { CallError } from "../system.ts";
import { parseArguments } from "../transcript.ts";
import { answerFromError, type Refusal } from "./errors.ts";

const count = z.number().nullish();

const completionSchema = z.object({
  model: z.string().nullish(),
  choices: z.tuple([z.object({
    finish_reason: z.string().nullish(),
    error: z.unknown().optional(),
    message: z.object({
      content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
      refusal: z.string().nullish(),
      tool_calls: z.array(z.object({
        function: z.object({ name: z.string(), arguments: z.unknown().optional() }).optional(),
        custom: z.object({ name: z.string(), input: z.string() }).optional(),
      })).nullish(),
    }).nullish(),
  })], z.unknown()),
  usage: z.object({
    prompt_tokens: count,
    completion_tokens: count,
    prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    /** OpenRouter's own bill. */
    cost: count.catch(undefined),
  }).nullish(),
});

/** Reads a Chat Completions reply. */
export function readCompletion(reply: Refusal): Answer {
  if (reply.status !== 200 || (isRecord(reply.body) && reply.body.error)) return answerFromError(reply);
  const parsed = completionSchema.safeParse(reply.body);
  if (!parsed.success) throw new CallError(`the reply is no chat completion: ${JSON.stringify(reply.body)}`);
  const { model, choices: [{ message, finish_reason, error }], usage } = parsed.data;
  if (error || finish_reason === "error") {
    return answerFromError({ ...reply, body: error ?? "the provider failed while it was answering" });
  }
  const content = message?.content ?? message?.refusal ?? undefined;
  const calls = message?.tool_calls ?? [];
  if (
    !message?.refusal && finish_reason !== "content_filter" && (!message || !(content || calls[0] || finish_reason))
  ) {
    throw new CallError("the reply holds no answer");
  }
  const text = Array.isArray(content) ? content.map((part) => part.type === "text" ? part.text : "").join("") : content;
  return {
    output: withoutReasoning(text || message?.refusal || ""),
    model: model || undefined,
    finish_reason: message?.refusal ? "refusal" : finish_reason ?? undefined,
    input_tokens: usage?.prompt_tokens ?? undefined,
    cached_tokens: usage?.prompt_tokens_details?.cached_tokens || undefined,
    output_tokens: usage?.completion_tokens ?? undefined,
    cost_usd: usage?.cost ?? undefined,
    tool_calls: calls.length === 0 ? undefined : calls.map((call) => ({
      name: call.function?.name ?? call.custom?.name ?? "",
      arguments: call.custom?.input ?? parseArguments(call.function?.arguments),
    })),
  };
}

/** Takes off the thinking that some servers leave at the start of the text. Thinking that never ends leaves nothing. */
export function withoutReasoning(text: string): string {
  const tag = /^\s*<(think|thinking)>/.exec(text)?.[1];
  if (!tag) return text;
  const end = text.indexOf(`</${tag}>`);
  return end < 0 ? "" : text.slice(end + tag.length + 3).trimStart();
}
