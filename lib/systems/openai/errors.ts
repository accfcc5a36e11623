import { isRecord } from "../../files/rows.ts";
import type { Answer } from "../answer.ts";
import { CallError } from "../system.ts";

const EMPTY_ACCOUNT = /insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit_exceeded/;
const OVERFLOW =
  /context_length_exceeded|exceed_context_size|maximum context length|prompt is too long|context window/i;
const FILTERED = /content_filter|content_policy|invalid_prompt|cyber_policy|ResponsibleAIPolicy|moderation/i;
const NEVER_WORKS = /invalid_api_key|api key not valid|model_not_found|unsupported_(parameter|value)/i;

/** A failed exchange: an error status, or an error inside a 200. */
export interface Refusal {
  status: number;
  /** The parsed body, or its text. */
  body: unknown;
  headers?: Headers;
}

/**
 * Sorts a provider's error. What the prompt itself can cause comes back as an answer to grade. The rest is thrown,
 * marked by whether trying again can help.
 */
export function answerFromError({ status: outer, body, headers }: Refusal): Answer {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  const inner = isRecord(first) ? first.error ?? first : first;
  const error = isRecord(inner) ? inner : { message: inner };
  const status = outer === 200 && Number(error.code) >= 400 ? Number(error.code) : outer;
  const said = String(error.message ?? JSON.stringify(error));
  const clues = `${error.type} ${error.code} ${said}`;

  if (status < 500 && status !== 429) {
    if (OVERFLOW.test(clues)) return { output: "", finish_reason: "context_overflow" };
    if (FILTERED.test(clues)) return { output: "", finish_reason: "content_filter" };
    if (error.code === "tool_use_failed") {
      return { output: String(error.failed_generation ?? ""), finish_reason: "invalid_tool_call" };
    }
  }
  const wait = retryAfter(headers);
  const fail = (kind: CallError["kind"]) => new CallError(`HTTP ${status}: ${said}`, kind, wait);
  if (EMPTY_ACCOUNT.test(clues) || NEVER_WORKS.test(clues)) throw fail("fatal");
  throw fail(kindOfStatus(status, wait));
}

/** Whether an HTTP status is worth another try. */
export function kindOfStatus(status: number, wait?: number): CallError["kind"] {
  if (status === 429 || (status === 402 && wait !== undefined)) return "rate_limit";
  if ([401, 402, 403, 404, 405].includes(status)) return "fatal";
  return status >= 400 && status < 500 && status !== 408 && status !== 409 ? "rejected" : "transient";
}

/** The wait that a server asks for, in milliseconds. */
export function retryAfter(headers?: Headers): number | undefined {
  const milliseconds = headers?.get("retry-after-ms");
  const after = headers?.get("retry-after");
  const waits = [
    parseFloat(milliseconds ?? ""),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after ?? "") - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait !== undefined && wait >= 0 ? wait : undefined;
}
