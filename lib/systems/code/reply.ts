// What users' code gives back, read as an answer. A reply that reports an error is never one.
import { type Answer, answerSchema } from "../../core/answer.ts";
import type { SystemConfig } from "../../suite/system.ts";
import { messageOf } from "../../util/errors.ts";
import { fromJsonText } from "../../util/exact_json.ts";
import { valueAt } from "../../util/json.ts";
import { tooDeep } from "../../util/limits.ts";
import { asText, type Fields, fieldsOf, isRecord, listOf, mapValues } from "../../util/values.ts";
import { readAnswer } from "../given_answer.ts";
import { requireAnswer } from "../openai/api.ts";
import { CallError, UnclearReply } from "../system.ts";
import { LEVELS_ABOVE } from "../transcript.ts";
import { fromSdk } from "./sdk.ts";

/** Fields that an app's own JSON could well have, and those that only an answer has. */
const COMMON_FIELDS = ["output", "model", "finish_reason", "passed", "reason", "scores"];
const ANSWER_FIELDS = [...Object.keys(answerSchema.shape), "usage"].filter((key) => !COMMON_FIELDS.includes(key));
/** JSON with an `output` that is cut off, has a NaN or follows a log line. */
const BROKEN_ANSWER = /^\s*\{[^]*"output"\s*:|\n\{.*"output"\s*:.*\s*$/;
/** Endings that a change can cause, and that may leave no text. */
const CUT_SHORT = ["content_filter", "refusal", "length"];
const CHOOSE = 'Under system, set reply: answer to grade its "output", or reply: text to grade all of it';

/** What a function returned, or a line of a persistent command: text, an answer, or an SDK's result. */
export function toAnswer(value: unknown, input?: unknown): Answer {
  if (typeof value === "string") return { output: value };
  const fields = fieldsOf(value);
  if (isGiven(fields.error)) throw new CallError(`the system says: ${asText(fields.error)}`);
  if (fields.success === false || fields.ok === false) {
    throw new CallError(`the system's answer reports a failure: ${asText(value)}`, "rejected");
  }
  try {
    if (tooDeep(value, LEVELS_ABOVE)) throw new Error("it is nested too deeply");
    const fromItsSdk = typeof fields.output === "string" && !fields.choices ? undefined : fromSdk(fields);
    if (!fromItsSdk) return readAnswer(value, input);
    const answer = readAnswer({ ...fields, transcript: undefined, usage: undefined, ...fromItsSdk }, input);
    requireAnswer({ ...answer, tool_calls: answer.tool_calls?.length ? answer.tool_calls : undefined });
    return { ...answer, tool_calls: answer.tool_calls ?? [] };
  } catch (error) {
    if (error instanceof UnclearReply || error instanceof CallError) throw error;
    throw new CallError(`expected text or an object with "output" from the system: ${messageOf(error)}`);
  }
}

/** What a command printed or a service sent, read as the suite's `reply` says. */
export function readReply(text: string, format: SystemConfig["reply"], input?: unknown): Answer {
  if (format === "text") return { output: text };
  if (text.trim() === "") throw new CallError("the reply is empty");
  const value = fromJsonText(text);
  if (reportsFailure(fieldsOf(value))) {
    if (format && isGiven(fieldsOf(value).error)) return toAnswer(value);
    // It may be the app's own grade of the case, which another try would hide.
    throw new CallError(
      `the reply reports an error. If that is an answer, set reply: text. It reads: ${text}`,
      "rejected",
    );
  }
  if (format === undefined) return isAnswerObject(value, text) ? toAnswer(value, input) : { output: text };
  if (typeof value === "string") throw new CallError(`the reply is not JSON: ${text}`);
  if (format === "answer") return toAnswer(value, input);

  const fields = mapValues(format, (path, name) => fieldAt(value, name, path));
  if (fields.output === undefined || fields.output === null) {
    const isAnswer = listOf(fields.tool_calls).length > 0 || CUT_SHORT.includes(asText(fields.finish_reason));
    if (!isAnswer) throw new CallError(`the reply has nothing at ${format.output}: ${text}`);
  }
  const output = fields.output ?? "";
  // An answer's output is text, and this lets a check tell an object from a text that spells one.
  if (typeof output !== "string") fields.finish_reason ??= "structured_output";
  return toAnswer({ ...fields, output }, input);
}

function reportsFailure({ error, errors, success, ok, status }: Fields): boolean {
  return isGiven(error) || isGiven(errors) || success === false || ok === false ||
    /^(error|failed)$/i.test(asText(status));
}

/** An `error` of null, "", 0, false, [] or {} is none. */
function isGiven(error: unknown): boolean {
  return Boolean(error) && (typeof error !== "object" || Object.keys(error!).length > 0);
}

/** Undefined where the path matches nothing, so that a renamed list of calls is not taken for an empty one. */
function fieldAt(reply: unknown, name: string, path: string): unknown {
  if (name === "output") return valueAt(reply, path);
  const found = valueAt(reply, path, { some: true });
  if (!Array.isArray(found)) return found === null && name === "tool_calls" ? [] : found;
  // Each step of an agent may have its own list, or null.
  return found.length === 0 && valueAt(reply, path) === undefined ? undefined : found.flatMap(listOf);
}

/** JSON with `output` or `messages` is an answer only if that is beyond doubt. Otherwise the suite must say. */
function isAnswerObject(value: unknown, text: string): boolean {
  if (typeof value === "string" && BROKEN_ANSWER.test(text)) {
    throw new UnclearReply(`the reply has "output" and is not valid JSON. ${CHOOSE}. It reads: ${text}`);
  }
  if (!isRecord(value) || !("output" in value || listOf(value.messages).some(isRecord))) return false;
  const further = Object.keys(value).filter((key) => !COMMON_FIELDS.includes(key));
  if (further.length > 0 && further.every((key) => ANSWER_FIELDS.includes(key))) return true;
  throw new UnclearReply(`the reply is JSON that has "${"output" in value ? "output" : "messages"}". ${CHOOSE}`);
}
