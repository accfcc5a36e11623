import { InputError, messageOf } from "../../files/errors.ts";
import { fromCell } from "../../files/fields.ts";
import { canonical } from "../../files/hash.ts";
import { valueAt } from "../../files/json.ts";
import { tooDeep } from "../../files/limits.ts";
import { validate } from "../../files/validate.ts";
import { isRecord, listOf } from "../../files/values.ts";
import { type Answer, answerSchema, givenAnswerSchema } from "../answer.ts";
import type { SystemConfig } from "../config.ts";
import { toMessages } from "../messages.ts";
import { isConversation } from "../prompt.ts";
import { CallError } from "../system.ts";
import { asText } from "../template.ts";
import { LEVELS_ABOVE } from "../transcript.ts";

/** Fields that a system's own JSON could well have beside `output`, and those that mark an answer object. */
const COMMONPLACE = ["output", "model", "finish_reason", "passed", "reason"];
const TELLING = [...Object.keys(answerSchema.shape), "usage"].filter((key) => !COMMONPLACE.includes(key));

/** What a user's code returned for an input, as an answer. */
export function toAnswer(value: unknown, input?: unknown): Answer {
  if (typeof value === "string") return { output: value };
  if (isRecord(value) && value.error && !value.output) throw new CallError(`the system says: ${asText(value.error)}`);
  try {
    if (tooDeep(value, LEVELS_ABOVE)) throw new Error("it is nested too deeply");
    return validate(givenAnswerSchema, withoutHistory(value, input));
  } catch (error) {
    throw new CallError(`expected text or an object with "output" from the system: ${messageOf(error)}`);
  }
}

/** An agent may give back its whole state. What it was handed is not its own doing. */
function withoutHistory(value: unknown, input: unknown): unknown {
  if (!isRecord(value) || !Array.isArray(value.messages) || !isConversation(input)) return value;
  const said = (message: unknown) => canonical(toMessages([message]));
  const last = said(input.at(-1));
  const placesIn = (messages: readonly unknown[]) => messages.flatMap((one, at) => said(one) === last ? at : []);
  // The same words may come again in a later turn.
  const at = placesIn(value.messages).slice(0, placesIn(input).length).at(-1) ?? -1;
  return { ...value, messages: value.messages.slice(at + 1) };
}

/** Reads what a command printed or an endpoint sent, as the suite's `reply` says. */
export function readReply(text: string, format: SystemConfig["reply"], input?: unknown): Answer {
  if (format === "text") return { output: text };
  const value = fromCell(text);
  if (format === undefined) return isRecord(value) && isAnswerObject(value) ? toAnswer(value, input) : { output: text };
  if (typeof value === "string") throw new CallError(`the reply is not JSON: ${text}`);
  if (format === "answer") return toAnswer(value, input);
  const fields = Object.fromEntries(
    Object.entries(format).map(([field, path]) => [field, valueAt(value, path, { some: field !== "output" })]),
  );
  if ((fields.output ?? null) === null && listOf(fields.tool_calls).length === 0) {
    throw new CallError(`the reply has nothing at ${format.output}: ${text}`);
  }
  return toAnswer(fields);
}

/** Where the object could as well be the system's own JSON, a guess would grade the wrong text, so none is made. */
function isAnswerObject(value: Record<string, unknown>): boolean {
  if (!("output" in value)) return false;
  const keys = Object.keys(value);
  const isTelling = keys.some((key) => TELLING.includes(key));
  const isForeign = keys.some((key) => !TELLING.includes(key) && !COMMONPLACE.includes(key));
  if (isTelling !== isForeign) return isTelling;
  throw new InputError(
    `the system replied with JSON that has an "output" field. Under system, say which is to be graded: ` +
      "reply: answer for that field, or reply: text for the whole JSON",
  );
}
