import type { Case } from "../../core/case.ts";
import type { Endpoint } from "../../suite/endpoint.ts";
import { modelSystem } from "../../systems/model.ts";
import { type Attempt, CallError, type System } from "../../systems/system.ts";
import { imagesOf } from "./input.ts";
import type { Question } from "./prompt.ts";
import { readMarks } from "./reply.ts";

/** The last is in the 404 with which OpenRouter says that no provider of the model takes `response_format`. */
const REFUSES_SCHEMA = /response[_ ]format|json_schema|structured output|grammar|guided|handle the requested param/i;
const CUT_SHORT: Record<string, string> = {
  length: "the reply is cut off at the token limit",
  content_filter: "the judge's content filter stopped the reply",
  refusal: "the judge refused",
};

/** The judge's call, in the shape of a case so that the sampler can cache, record and retry it. */
export function callFor(id: string, question: Question, about: Case): Case {
  return { id, input: "", question, ...imagesOf(about) };
}

/** One of a judge's models. A reply without a grade is an error, so it is tried again and never cached. */
export function judgeSystem(endpoint: Endpoint): System {
  const questionOf = (call: Case) => call.question as Question;
  const model = modelSystem(endpoint, { messages: (call) => questionOf(call).messages, version: "judge" });
  let takesSchema = !(endpoint.params && "response_format" in endpoint.params);

  // The schema only repeats the prompt, so it is no part of the request's key.
  async function ask(call: Case, { request, sample, signal }: Attempt) {
    const plain = () => model.answer(call, { request, sample, signal });
    if (!takesSchema) return plain();
    const json_schema = { name: "verdict", strict: true, schema: questionOf(call).schema };
    const structured = { ...request, response_format: { type: "json_schema", json_schema } };
    try {
      return await model.answer(call, { request: structured, sample, signal });
    } catch (error) {
      if (!(error instanceof CallError && (error.kind === "rejected" || REFUSES_SCHEMA.test(error.message)))) {
        throw error;
      }
      const answer = await plain();
      takesSchema = false;
      return answer;
    }
  }

  return {
    ...model,
    async answer(call, attempt) {
      const answer = await ask(call, attempt);
      if (answer.finish_reason === "context_overflow") throw new CallError("it is too long for the judge", "rejected");
      const cutShort = CUT_SHORT[answer.finish_reason ?? ""];
      const reply = cutShort ? { unreadable: cutShort } : readMarks(answer.output, questionOf(call));
      if ("marks" in reply) return answer;
      attempt.charge?.({ dollars: answer.cost_usd });
      throw new CallError(reply.unreadable, "unreadable");
    },
  };
}
