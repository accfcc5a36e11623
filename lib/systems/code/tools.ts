// The suite's tools, served to users' code that calls back for them.
import type { Answer, ToolCall } from "../../core/answer.ts";
import type { Case } from "../../core/case.ts";
import type { CallContext } from "../../suite/system.ts";
import { InputError, messageOf } from "../../util/errors.ts";
import { longIntegersAsText } from "../../util/exact_json.ts";
import { canonical } from "../../util/hash.ts";
import type { ToolRunner } from "../agent/tool_runner.ts";
import { type Attempt, CallError, sampleName, type System } from "../system.ts";

/** One call of the code. */
type Call = (testCase: Case, context: CallContext) => Promise<Answer>;

/** Answers a case, with a call of `answerTurn` for each of the user's turns. */
export type Converse = (
  testCase: Case,
  attempt: Attempt,
  answerTurn: (given: Case) => Promise<Answer>,
) => Promise<Answer>;

export function withoutTools(call: Call, converse: Converse): System["answer"] {
  const refuse = (name: string): never => {
    throw new InputError(`the system called the tool "${name}", and the suite gives no tool a mock or run`);
  };
  return (testCase, attempt) => converse(testCase, attempt, (given) => call(given, contextOf(attempt, refuse)));
}

export function withTools(call: Call, converse: Converse, toolRunner: ToolRunner): System["answer"] {
  /** Samples that have run a real tool and not come to an end, with what went wrong. */
  const unfinished = new Map<string, string>();

  return async (testCase, attempt) => {
    const key = sampleName(testCase, attempt.sample);
    if (unfinished.has(key)) {
      throw new CallError(`not retried, since a live tool has run: ${unfinished.get(key)}`, "rejected");
    }
    const session = toolRunner.begin(testCase);
    let toolFailure: unknown;
    const context = contextOf(attempt, async (name, args = {}) => {
      attempt.signal.throwIfAborted();
      if (toolRunner.rung === "live") unfinished.set(key, "no answer came in time");
      const outcome = await session.call(name, longIntegersAsText(args))
        .catch((error) => Promise.reject(toolFailure = error));
      if (!outcome) throw new Error(`the sample has ended: ${session.halted}`);
      return outcome;
    });
    const answer = await converse(testCase, attempt, async (given) => {
      const before = session.calls.length;
      const turn = await call(given, context).catch((error): Answer => {
        if (session.halted || toolFailure) return { output: "" };
        if (unfinished.has(key)) unfinished.set(key, messageOf(error));
        throw error;
      });
      // The code may have caught it, and its answer would then be graded for a tool that could not start.
      if (toolFailure) throw toolFailure;
      attempt.signal.throwIfAborted();
      const served = session.calls.slice(before);
      if (session.halted) return { ...turn, finish_reason: session.halted, tool_calls: served };
      return { ...turn, tool_calls: allCalls(served, turn.tool_calls) };
    });
    unfinished.delete(key);
    toolRunner.end(testCase, attempt.sample, session);
    return answer;
  };
}

/** The calls that errorbar served, and those that the code says it made, each once. */
function allCalls(served: readonly ToolCall[], reported: readonly ToolCall[] = []): ToolCall[] {
  const keyOf = (call: ToolCall) => canonical([call.name, call.arguments]);
  const unmatched = Map.groupBy(served, keyOf);
  const listed = reported.map((call) => unmatched.get(keyOf(call))?.shift() ?? call);
  return [...served.filter((call) => !listed.includes(call)), ...listed];
}

function contextOf(attempt: Attempt, callTool: CallContext["callTool"]): CallContext {
  return {
    sample: attempt.sample,
    callTool,
    // An attempt makes its signal on first use, which for most functions is never.
    get signal() {
      return attempt.signal;
    },
  };
}
