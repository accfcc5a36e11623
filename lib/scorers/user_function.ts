import { basename } from "node:path";
import type { Answer } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import { InputError, messageOf } from "../util/errors.ts";
import type { UserCode } from "../util/user_code/mod.ts";

type GradingFunction = (output: string, testCase: Case, answer: Answer) => unknown;

/** A check's or metric's function, ready to call. */
export interface LoadedFunction {
  /** For messages: the reference, as the suite writes it. */
  label: string;
  call(answer: Answer, testCase: Case): Promise<unknown>;
}

/** What a function's score is called: `f1` for `checks.ts#f1`, for `f1.py` and for `function f1`. */
export function functionName(given: string | GradingFunction): string {
  if (typeof given !== "string") return given.name && given.name !== "function" ? given.name : "score";
  return /#(\w+)$/.exec(given)?.[1] ?? basename(given).replace(/\.\w+$/, "");
}

/** Loads the user's function. If it throws, it has measured nothing, so the run ends. */
export async function loadFunction(
  given: string | GradingFunction,
  kind: "check" | "score",
  code: UserCode,
): Promise<LoadedFunction> {
  const loaded = await code.load(given);
  const label = typeof given === "string" ? given : "the function";
  return {
    label,
    async call(answer, testCase) {
      try {
        return await loaded.call([answer.output, testCase, answer]);
      } catch (error) {
        const where = testCase.holdout ? "a held-out case" : `case "${testCase.id}": ${messageOf(error)}`;
        throw new InputError(`the ${kind} ${label} threw on ${where}`);
      }
    },
  };
}
