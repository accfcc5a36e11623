import { InputError, messageOf } from "../../files/errors.ts";
import { fromCell } from "../../files/fields.ts";
import { quote, valueAt } from "../../files/json.ts";
import { tooDeep } from "../../files/limits.ts";
import { fieldsOf, isRecord, listOf } from "../../files/values.ts";
import { type Answer, answerSchema } from "../answer.ts";
import type { SystemConfig } from "../config.ts";
import { readAnswer } from "../given_answer.ts";
import { toMessages } from "../messages.ts";
import { CallError } from "../system.ts";
import { asText } from "../template.ts";
import { LEVELS_ABOVE } from "../transcript.ts";

/** Fields that a system's own JSON could well have beside `output`, and those that mark an answer object. */
const COMMONPLACE = ["output", "model", "finish_reason", "passed", "reason"];
const TELLING = [...Object.keys(answerSchema.shape), "usage"].filter((key) => !COMMONPLACE.includes(key));
const HAS_OUTPUT = /"output"\s*:/;
const HAS_TELLING = new RegExp(`"(${TELLING.join("|")})"\\s*:`);
/** Endings that a change can cause, and that may leave no text. */
const CUT_SHORT = ["content_filter", "refusal", "length"];

/** What a user's code returned for an input, as an answer. */
export function toAnswer(value: unknown, input?: unknown): Answer {
  if (typeof value === "string") return { output: value };
  if (isRecord(value) && value.error && !value.output) throw new CallError(`the system says: ${asText(value.error)}`);
  try {
    if (tooDeep(value, LEVELS_ABOVE)) throw new Error("it is nested too deeply");
    return readAnswer(value, input);
  } catch (error) {
    throw new CallError(`expected text or an object with "output" from the system: ${messageOf(error)}`);
  }
}

/** Reads what a command printed or an endpoint sent, as the suite's `reply` says. */
export function readReply(text: string, format: SystemConfig["reply"], input?: unknown): Answer {
  if (format === "text") return { output: text };
  const value = fromCell(text);
  if (format === undefined) return isAnswerObject(value) ? toAnswer(value, input) : { output: text };
  if (typeof value === "string") throw new CallError(`the reply is not JSON: ${text}`);
  if (format === "answer") return toAnswer(value, input);
  const fields = Object.fromEntries(
    Object.entries(format).map(([field, path]) => {
      const found = valueAt(value, path, { some: field !== "output" });
      // Each step of an agent may have its own list, or null.
      return [field, field !== "output" && Array.isArray(found) ? found.flatMap(listOf) : found];
    }),
  );
  const { error } = fieldsOf(value);
  if (!error && (fields.output ?? null) === null) {
    const isAnswer = listOf(fields.tool_calls).length > 0 || CUT_SHORT.includes(asText(fields.finish_reason));
    if (!isAnswer) throw new CallError(`the reply has nothing at ${format.output}: ${text}`);
    fields.output = "";
  }
  return toAnswer({ ...fields, error }, input);
}

/** Where a reply could as well be the system's own JSON, a guess would grade the wrong text, so none is made. */
function isAnswerObject(value: unknown): boolean {
  if (typeof value === "string") {
    if (!HAS_OUTPUT.test(value) || !HAS_TELLING.test(value)) return false;
    throw new InputError(
      "the system's reply looks like an answer in JSON, and is not valid JSON. Send logs to stderr and write no NaN, " +
        `or under system set reply: text to grade it whole. It reads: ${quote(value)}`,
    );
  }
  if (!isRecord(value) || !("output" in value || toMessages(listOf(value.messages)).length > 0)) return false;
  const keys = Object.keys(value);
  const isTelling = "output" in value && keys.some((key) => TELLING.includes(key));
  const isForeign = "output" in value && keys.some((key) => !TELLING.includes(key) && !COMMONPLACE.includes(key));
  if (isTelling !== isForeign) return isTelling;
  throw new InputError(
    `the system replied with JSON that has "${
      "output" in value ? "output" : "messages"
    }". Under system, say which is to be graded: ` +
      "reply: answer for that field, or reply: text for the whole JSON",
  );
}
