import type { Answer } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import { sumOf } from "../stats/moments.ts";
import { Cache } from "../store/cache.ts";
import type { Store } from "../store/store.ts";
import { CallError, type System } from "../systems/system.ts";
import { InputError } from "../util/errors.ts";
import { digest } from "../util/hash.ts";
import type { BudgetMeter } from "./budget.ts";
import { Caller } from "./caller.ts";
import type { RunOptions } from "./options.ts";
import { plusCost, totalSpent } from "./spending.ts";

interface UserSamplerOptions extends Pick<RunOptions, "fresh" | "concurrency" | "retryMs"> {
  store?: Store;
  purpose: string;
  meter: BudgetMeter;
}

/** What a simulated user's turns took in one run. */
export interface UserSpending {
  /** Failed tries included. */
  calls: number;
  cached: number;
  /** Null once a call had no price. */
  spent_usd: number | null;
}

/**
 * Draws a simulated user's turns, with a cache, retries and a rate of their own. So the user's failure never repeats a
 * call of the system or of a live tool, and a system that is called in every run does not pay for the user again.
 */
export class UserSampler {
  #system: System;
  #caller: Caller;
  #cache?: Cache;
  #keys = new Set<string>();
  #meter: BudgetMeter;
  #isFresh: boolean;
  #answered: UserSpending = { calls: 0, cached: 0, spent_usd: 0 };

  constructor(system: System, options: UserSamplerOptions) {
    const { store, purpose, fresh = false, meter } = options;
    this.#system = system;
    // A conversation holds its slot while it waits for the user, so the two cannot share a limiter.
    this.#caller = new Caller(system, { ...options, hasAnswered: false, limiters: undefined });
    this.#cache = store &&
      new Cache(store, digest([purpose, "user", system.endpoint, system.model]), { replacing: fresh });
    this.#meter = meter;
    this.#isFresh = fresh;
  }

  get spending(): UserSpending {
    const { calls, cached, spent_usd } = this.#answered, { failedCalls, extraDollars } = this.#caller;
    return { calls: calls + failedCalls, cached, spent_usd: plusCost(spent_usd, extraDollars) };
  }

  /** The user's next turn. It counts against the budget, but a conversation that has begun is never cut short by it. */
  async draw(turn: Case, sample: number): Promise<Answer> {
    const key = { case_id: turn.id, key: digest([turn.id, this.#system.request(turn)]), sample };
    this.#meter.calls++;
    const cached = this.#isFresh ? undefined : this.#cache?.get(key)?.answer;
    const answer = cached ?? await this.#call(turn, sample);
    this.#keys.add(key.key);
    if (cached) this.#answered.cached++;
    else this.#cache?.put(key, { answer, source: "calls" });
    if (answer.cost_usd === undefined && this.#meter.limits.dollars < Infinity) {
      throw new InputError(`a budget in dollars needs the cost of each call to ${this.#system.label}: set user.price`);
    }
    this.#meter.dollars += answer.cost_usd ?? 0;
    return answer;
  }

  /** Deletes the turns drawn so far from the cache. */
  forgetTurns(): void {
    this.#cache?.forget([...this.#keys]);
  }

  stop(reason: Error): void {
    this.#caller.stop(reason);
  }

  /** Lets the process exit between rounds. */
  idle(): void {
    this.#caller.idle();
    this.#cache?.flush();
  }

  async #call(turn: Case, sample: number): Promise<Answer> {
    const answer = await this.#caller.call(turn, this.#system.request(turn), sample)
      .catch((error) => Promise.reject(asUserFailure(error)));
    this.#answered.calls++;
    this.#answered.spent_usd = plusCost(this.#answered.spent_usd, answer.cost_usd);
    return answer;
  }
}

/** The user's calls have had their retries, so the sample that needed them gets none. */
function asUserFailure(error: unknown): unknown {
  if (!(error instanceof CallError)) return error;
  return new CallError(`the simulated user failed: ${error.message}`, error.kind === "fatal" ? "fatal" : "rejected");
}

/** What the simulated users of some samplers took together. Undefined where none has one. */
export function userSpendingOf(samplers: readonly { user?: UserSampler }[]): UserSpending | undefined {
  const all = samplers.flatMap(({ user }) => user?.spending ?? []);
  if (all.length === 0) return undefined;
  return {
    calls: sumOf(all, ({ calls }) => calls),
    cached: sumOf(all, ({ cached }) => cached),
    spent_usd: totalSpent(all),
  };
}
