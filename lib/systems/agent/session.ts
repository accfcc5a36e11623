import type { ToolCall } from "../../core/answer.ts";
import { unknownName } from "../../util/errors.ts";
import { isRecord } from "../../util/values.ts";

/** What came of a tool call. */
export type ToolOutcome = Pick<ToolCall, "result" | "error">;

/** Gives one sample's calls their outcomes, or nothing for a call that it has no entry for. */
export type Responder = (name: string, args: Record<string, unknown>) => ToolOutcome | Promise<ToolOutcome> | undefined;

export interface ToolSessionRules {
  /** The suite's tools. Where it lists none, any name may be called. */
  names: readonly string[];
  max_steps: number;
  /** The finish reason for a call that gets no outcome. */
  unanswered: "unscripted_call" | "unrecorded_call";
}

/** The tool calls of one sample. */
export class ToolSession {
  readonly calls: ToolCall[] = [];
  /** Those that reached a tool, a script or a trace. */
  readonly served: ToolCall[] = [];
  /** Why the sample cannot go on. Its last call is the cause. */
  halted?: ToolSessionRules["unanswered"] | "step_limit";
  #respond: Responder;
  #rules: ToolSessionRules;
  #pending = 0;

  constructor(respond: Responder, rules: ToolSessionRules) {
    this.#respond = respond;
    this.#rules = rules;
  }

  /** Makes a call. There is no outcome once the sample has halted. */
  async call(name: string, args: unknown, parallel = this.#pending > 0): Promise<ToolOutcome | undefined> {
    if (this.halted) return undefined;
    const call: ToolCall = { name, arguments: structuredClone(args), ...parallel && { parallel } };
    this.calls.push(call);
    const pending = this.#outcomeOf(call);
    if (!pending) return undefined;
    this.#pending++;
    const { result = null, error } = await Promise.resolve(pending).finally(() => this.#pending--);
    const outcome = error === undefined ? { result } : { error };
    Object.assign(call, outcome);
    // A copy, or the caller could change a script for every later sample.
    return structuredClone(outcome);
  }

  #outcomeOf(call: ToolCall): ReturnType<Responder> {
    const { names, max_steps, unanswered } = this.#rules;
    if (this.calls.length > max_steps) return void (this.halted = "step_limit");
    // A malformed call gets the same error on every rung, and the agent may correct it.
    if (names.length > 0 && !names.includes(call.name)) return { error: unknownName("tool", call.name, names) };
    if (!isRecord(call.arguments)) return { error: "the arguments are not a JSON object" };
    const outcome = this.#respond(call.name, call.arguments);
    if (outcome) this.served.push(call);
    else this.halted = unanswered;
    return outcome;
  }
}
