import { InputError, unknownName } from "../files/errors.ts";
import { isRecord } from "../files/rows.ts";
import type { Answer, ToolCall } from "../systems/answer.ts";
import { fail, type Makers, type Observation, pass, quote, type Workshop } from "./grade.ts";
import { difference } from "./json.ts";

function trajectory(calls: readonly ToolCall[]): string {
  return calls.length === 0 ? "it called no tool" : `it called ${calls.map((call) => call.name).join(", ")}`;
}

/** A misspelt name would make "never calls it" pass for ever. */
function requireTools(names: readonly string[], { tools }: Workshop): void {
  const known = tools.map((tool) => tool.name);
  const unknown = known.length === 0 ? undefined : names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new InputError(unknownName("tool", unknown, known));
}

/** Whether every call names one of the suite's tools and fits that tool's schema. */
export async function validToolCalls({ tools, schemas }: Workshop): Promise<(answer: Answer) => Observation> {
  const validators = new Map(
    await Promise.all(tools.map(async (tool) => [tool.name, await schemas.compile(tool.parameters ?? {})] as const)),
  );
  return ({ tool_calls = [], finish_reason }) => {
    if (finish_reason === "invalid_tool_call") return fail("the provider rejected a tool call as malformed");
    for (const call of tool_calls) {
      const validator = validators.get(call.name);
      if (!validator) return fail(`called ${quote(call.name)}, which is not a tool`);
      const problem = isRecord(call.arguments)
        ? validator(call.arguments)
        : `${quote(call.arguments)} is no JSON object`;
      if (problem) return fail(`called ${call.name} with bad arguments: ${problem}`);
    }
    return pass("every tool call fits its schema");
  };
}

export const toolChecks: Makers<"tool_called" | "tool_order" | "tool_arguments"> = {
  tool_called(wanted, workshop) {
    requireTools(wanted.map((call) => call.name), workshop);
    return ({ tool_calls = [] }) => {
      for (const { name, arguments: expected, match } of wanted) {
        const problems = tool_calls.filter((call) => call.name === name)
          .map((call) => expected === undefined ? undefined : difference(call.arguments, expected, match === "subset"));
        if (problems.length === 0) return fail(`did not call ${name}: ${trajectory(tool_calls)}`);
        if (problems.every(Boolean)) return fail(`called ${name} with other arguments: ${problems.at(-1)}`);
      }
      return pass(`called ${wanted.map((call) => call.name).join(", ")}`);
    };
  },

  tool_order(names, workshop) {
    requireTools(names, workshop);
    return ({ tool_calls = [] }) => {
      // A step taken too early fails even if it is taken again in its turn: the refund has been paid by then.
      let reached = 0;
      for (const { name } of tool_calls) {
        const step = names.indexOf(name);
        if (name === names[reached]) reached++;
        else if (step > reached) return fail(`called ${name} before ${names[reached]}`);
      }
      if (reached < names.length) return fail(`did not call ${names[reached]} in its turn: ${trajectory(tool_calls)}`);
      return pass(`called ${names.join(", then ")}`);
    };
  },

  tool_arguments(_, workshop) {
    if (workshop.tools.length === 0) {
      throw new InputError("tool_arguments needs the tools' schemas: list them under tools");
    }
    return validToolCalls(workshop);
  },
};
