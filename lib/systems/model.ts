import type { Message } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import type { Tool } from "../core/tool.ts";
import type { Endpoint } from "../suite/endpoint.ts";
import { withImages } from "../suite/images.ts";
import type { SystemConfig } from "../suite/system.ts";
import { digest } from "../util/hash.ts";
import { inOrderOf } from "../util/lists.ts";
import { isRecord, listOf } from "../util/values.ts";
import type { Api, Step } from "./openai/api.ts";
import { chat } from "./openai/chat.ts";
import { openEndpoint } from "./openai/endpoint.ts";
import { responses } from "./openai/responses.ts";
import type { Request, System } from "./system.ts";

export interface ModelOptions {
  messages(testCase: Case): Message[];
  /** A fingerprint of the prompt. */
  version: string;
  tools?: readonly Tool[];
  api?: SystemConfig["api"];
}

export interface ModelSystem extends System {
  /** A case's messages as they are sent. Those of its request leave the images out, since they are stored. */
  messages(testCase: Case): Message[];
  /** One call, with the model's message as it must be sent back to continue. */
  step(request: Request, signal: AbortSignal): Promise<Step>;
}

/** A model behind an OpenAI-compatible endpoint. Nothing is loaded or opened until the first call. */
export function modelSystem(endpoint: Endpoint, options: ModelOptions): ModelSystem {
  const { model, params } = endpoint;
  const { messages, version, tools = [] } = options;
  const api: Api = options.api === "responses" ? responses : chat;
  // A provider's own tools, such as a web search, go under params.
  const offered = tools.length === 0
    ? params?.tools
    : [...tools.map((tool) => ({ type: "function", function: tool })), ...listOf(params?.tools)];
  const orders = propertyOrders([params, tools]);
  const layout = orders.length > 0 ? digest(orders) : undefined;
  const { facts, headers, call } = openEndpoint(endpoint, api.path);
  const step = ({ image_digests: _, ...request }: Request, signal: AbortSignal) =>
    call(api.body(request), signal, api.read);
  return {
    ...facts,
    version: [version, api !== chat && options.api, layout, headers].filter(Boolean).join("-"),
    layout,
    request: (testCase) => ({
      model,
      messages: messages(testCase),
      ...params,
      tools: offered,
      ...api.mark,
      headers,
      image_digests: testCase.image_digests,
    }),
    messages: (testCase) => withImages(messages(testCase), testCase),
    step,
    async answer(testCase, { request, signal }) {
      return (await step({ ...request, messages: withImages(request.messages!, testCase) }, signal)).answer;
    },
  };
}

/** The order of the names under each `properties` in a value. A model fills in a schema in that order. */
function propertyOrders(value: unknown): string[][] {
  if (typeof value !== "object" || value === null) return [];
  const own = isRecord(value) && isRecord(value.properties) ? Object.keys(value.properties) : [];
  const inner = Object.entries(value).sort(inOrderOf(([key]) => key)).flatMap(([, part]) => propertyOrders(part));
  return own.length > 1 ? [own, ...inner] : inner;
}
