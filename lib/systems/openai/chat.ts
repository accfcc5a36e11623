import * as z from "zod";
import type { Answer } from "../../core/answer.ts";
import { finishReasonOf } from "../finish_reason.ts";
import { CallError } from "../system.ts";
import { contentText, parseArguments } from "../transcript.ts";
import { readUsage } from "../usage.ts";
import { type Api, type Reply, requireAnswer, type Step } from "./api.ts";
import { answerFromError, isError } from "./errors.ts";
import { withoutReasoning } from "./reasoning.ts";

/** Endings that are the server's doing: OpenRouter's, vLLM's, DeepSeek's and watsonx's. */
const SERVER_ENDINGS = /^(error|abort|insufficient_system_resource|cancelled)$/;

const completionSchema = z.compile(z.object({
  model: z.string().nullish(),
  choices: z.tuple([z.object({
    finish_reason: z.string().nullish(),
    error: z.unknown().optional(),
    message: z.looseObject({
      content: z.union([z.string(), z.array(z.unknown())]).nullish(),
      refusal: z.string().nullish(),
      tool_calls: z.array(z.looseObject({
        id: z.string().nullish(),
        function: z.looseObject({ name: z.string(), arguments: z.unknown().optional() }).nullish(),
        custom: z.looseObject({ name: z.string(), input: z.string() }).nullish(),
      })).nullish(),
    }).nullish(),
  })], z.unknown()),
  usage: z.unknown().optional(),
}));

/** OpenAI's Chat Completions API, and the many servers that copy it. */
export const chat: Api = { path: "/chat/completions", body: (request) => request, read };

function read(reply: Reply): Step {
  if (isError(reply)) return { answer: answerFromError(reply) };
  const parsed = completionSchema.safeParse(reply.body);
  if (!parsed.success) throw new CallError(`the reply is no chat completion: ${JSON.stringify(reply.body)}`);
  const { model, choices: [{ message, finish_reason, error }], usage } = parsed.data;
  if (error || SERVER_ENDINGS.test(finish_reason ?? "")) {
    return { answer: answerFromError({ ...reply, body: error ?? "the provider failed while it was answering" }) };
  }
  const text = contentText(message?.content) || message?.refusal || "";
  // Some servers leave a call's id empty, and a result could then not name it.
  const calls = (message?.tool_calls ?? []).map((call) => ({ ...call, id: call.id || crypto.randomUUID() }));
  const answer: Answer = {
    output: withoutReasoning(text),
    model: model || undefined,
    finish_reason: message?.refusal ? "refusal" : finishReasonOf(finish_reason),
    ...readUsage(usage),
    tool_calls: calls.length === 0 ? undefined : calls.map((call) => ({
      name: call.function?.name ?? call.custom?.name ?? "",
      arguments: call.custom?.input ?? parseArguments(call.function?.arguments),
    })),
  };
  requireAnswer(answer);
  return {
    answer,
    message: { role: "assistant", ...message, tool_calls: calls.length === 0 ? undefined : calls },
    call_ids: calls.map((call) => call.id),
  };
}
