import type { Case } from "../suite/case.ts";
import type { Message } from "./answer.ts";
import type { Endpoint } from "./endpoint.ts";
import { readCompletion } from "./openai/chat.ts";
import { apiKey, baseUrl, connect, type Post } from "./openai/client.ts";
import { type Pricer, pricer } from "./price.ts";
import type { System } from "./system.ts";
import type { Tool } from "./tools.ts";

export interface ModelOptions {
  messages(testCase: Case): Message[];
  /** A fingerprint of the prompt. */
  version: string;
  tools?: readonly Tool[];
}

/** A model behind an OpenAI-compatible endpoint. Nothing is loaded or opened until the first call. */
export function modelSystem(endpoint: Endpoint, { messages, version, tools = [] }: ModelOptions): System {
  const { model, params, timeout } = endpoint;
  const url = baseUrl(endpoint);
  const offered = tools.length === 0 ? undefined : tools.map((tool) => ({ type: "function", function: tool }));
  let opened: Promise<[Post, Pricer]> | undefined;
  return {
    label: model,
    model,
    params,
    version,
    sealed: true,
    endpoint: url,
    timeout,
    secrets: [apiKey(endpoint) ?? "", new URL(url).password],
    request: (testCase) => ({ model, messages: messages(testCase), tools: offered, ...params }),
    async answer(_testCase, { request, signal }) {
      const [post, price] = await (opened ??= Promise.all([connect(endpoint), pricer(model, endpoint.price, url)]));
      const started = performance.now();
      const answer = readCompletion(await post("/chat/completions", request, signal));
      answer.latency_ms = performance.now() - started;
      answer.cost_usd = endpoint.price ? price(answer) : answer.cost_usd ?? price(answer);
      return answer;
    },
  };
}
