import type { Answer, Message } from "../../core/answer.ts";
import type { Case } from "../../core/case.ts";
import { replyMessages } from "../../core/conversation.ts";
import type { UserConfig } from "../../suite/user.ts";
import type { ModelSystem } from "../model.ts";
import { type Attempt, sampleName, type System } from "../system.ts";
import { Dialogue } from "../user/dialogue.ts";
import type { ToolOutcome, ToolSession } from "./session.ts";
import type { ToolRunner } from "./tool_runner.ts";

/** How far one sample has got. A retry goes on from here, so no call of the model or of a tool is made twice. */
interface Progress {
  dialogue: Dialogue;
  /** All that the model is sent, with its own turns as the provider gave them. */
  messages: Message[];
  session?: ToolSession;
  /** The calls of the last reply, until their results are among the messages. */
  running?: Promise<void>;
  tool_ms: number;
}

/** A model that is asked again after each round of tool calls, and after each of the user's turns. */
export function withLoop(
  model: ModelSystem,
  { toolRunner, user }: { toolRunner?: ToolRunner; user?: UserConfig },
): System {
  const underWay = new Map<string, Progress>();

  async function begin(testCase: Case, attempt: Attempt): Promise<Progress> {
    const dialogue = new Dialogue(testCase, user);
    await dialogue.open(attempt);
    const messages = model.messages({ ...testCase, input: dialogue.input } as Case);
    return {
      dialogue,
      messages,
      session: toolRunner?.serves(testCase) ? toolRunner.begin(testCase) : undefined,
      tool_ms: 0,
    };
  }

  /** Goes on until the conversation is over. */
  async function run(testCase: Case, progress: Progress, attempt: Attempt): Promise<void> {
    const { dialogue, messages, session } = progress, { signal } = attempt;
    const request = model.request(testCase);
    while (true) {
      await progress.running;
      signal.throwIfAborted();
      if (session?.halted) return;
      const { answer, message, call_ids = [] } = await model.step({ ...request, messages }, signal);
      signal.throwIfAborted();
      attempt.restartClock?.();
      dialogue.add(answer);
      if (!message || dialogue.hasBrokenOff) return;
      messages.push(message);
      if (answer.tool_calls && session) {
        progress.running = runCalls(answer, call_ids, progress);
        continue;
      }
      // Turns that were never sent must not pass for answered.
      if (answer.tool_calls && dialogue.isUnfinished) answer.finish_reason = "unscripted_call";
      if (answer.tool_calls) return;
      const content = await dialogue.nextTurn(attempt).catch((error) => {
        // The simulated user's failure is final, so no retry goes on from here.
        underWay.delete(sampleName(testCase, attempt.sample));
        throw error;
      });
      if (content === undefined) return;
      messages.push({ role: "user", content });
    }
  }

  return {
    ...model,
    request: (testCase) => ({ ...model.request(testCase), turns: testCase.turns }),
    async answer(testCase, attempt) {
      const key = sampleName(testCase, attempt.sample);
      const progress = underWay.get(key) ?? await begin(testCase, attempt);
      underWay.set(key, progress);
      await run(testCase, progress, attempt);
      underWay.delete(key);
      const { dialogue, session, tool_ms } = progress, whole = dialogue.toAnswer();
      if (!session) return whole;
      toolRunner!.end(testCase, attempt.sample, session);
      return {
        ...whole,
        finish_reason: session.halted ?? whole.finish_reason,
        latency_ms: whole.latency_ms! + tool_ms,
        tool_calls: session.calls.length > 0 ? session.calls : undefined,
      };
    },
  };
}

/** In the model's order, one after the other, so that a trace does not depend on which tool was quicker. */
async function runCalls(answer: Answer, ids: readonly string[], progress: Progress): Promise<void> {
  const started = performance.now();
  const calls = answer.tool_calls!;
  for (const [index, call] of calls.entries()) {
    const outcome = await progress.session!.call(call.name, call.arguments, index > 0);
    Object.assign(call, outcome);
    if (outcome) progress.messages.push({ role: "tool", tool_call_id: ids[index], content: contentOf(outcome) });
  }
  answer.transcript = [...answer.transcript?.slice(0, -1) ?? [], ...replyMessages(answer.output, calls)];
  progress.tool_ms += performance.now() - started;
}

function contentOf({ result, error }: ToolOutcome): string {
  return typeof result === "string" ? result : JSON.stringify(error === undefined ? result : { error });
}
