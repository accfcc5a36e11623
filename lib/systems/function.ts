import { digest } from "../files/hash.ts";
import { moduleFile, userFunction } from "../files/module.ts";
import { messageOf } from "../files/errors.ts";
import { validate } from "../files/validate.ts";
import { caseInput } from "../suite/case.ts";
import { type Answer, givenAnswerSchema } from "./answer.ts";
import type { SystemConfig, SystemFunction } from "./config.ts";
import { type Pricer, pricer } from "./price.ts";
import { fileHash, fingerprint } from "./sources.ts";
import { CallError, type System } from "./system.ts";

/** A function in this process, given in place or exported by a module. */
export async function functionSystem(
  given: string | SystemFunction,
  config: SystemConfig,
  folder: string,
): Promise<System> {
  const { model, params, sources, timeout } = config;
  const code = typeof given === "string" ? [given, fileHash(moduleFile(given, folder))] : given;
  const version = digest([code, sources && fingerprint(sources, folder)]);
  const [call, price] = await Promise.all([userFunction(given, folder), pricer(model, config.price)]);
  return {
    label: typeof given === "string" ? given : "a function",
    model,
    params,
    version,
    sealed: sources !== undefined,
    timeout,
    request: (testCase) => ({ version, model, params, input: caseInput(testCase) }),
    answer: async (testCase, attempt) => toAnswer(await call(testCase, attempt), price),
  };
}

/** What a user's code returned, as an answer. */
export function toAnswer(value: unknown, price: Pricer): Answer {
  if (typeof value === "string") return { output: value };
  try {
    const answer = validate(givenAnswerSchema, value);
    answer.cost_usd ??= price(answer);
    return answer;
  } catch (error) {
    throw new CallError(`expected text or an object with "output" from the system: ${messageOf(error)}`);
  }
}
