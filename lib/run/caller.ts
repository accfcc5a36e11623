import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "../files/errors.ts";
import { LIMITS } from "../files/limits.ts";
import { redactor } from "../files/secrets.ts";
import type { Case } from "../suite/case.ts";
import type { Answer } from "../systems/answer.ts";
import { type Attempt, CallError, type Request, type System } from "../systems/system.ts";

const DEFAULT_TIMEOUT_S = 120;
const ATTEMPTS = 5;
/** A limit per minute takes a minute to lift, which is worth waiting for only if the endpoint has ever answered. */
const RATE_LIMIT_ATTEMPTS = { before_any_answer: 7, after: 10 };
const LONGEST_BACKOFF_MS = 20_000;
const LONGEST_RETRY_AFTER_MS = 120_000;
const LONGEST_MESSAGE = 1000;

/** Gets one answer out of a system: time limits, bounded retries, and no secret in what comes back. */
export class Caller {
  /** Answers so far. */
  answered = 0;
  #system: System;
  #retryMs: number;
  #redact?: (text: string) => string;
  #pausedUntil = 0;
  #stopped = new AbortController();
  /** Each attempt under way, by the function that ends it, with its deadline. One timer serves them all. */
  #underWay = new Map<(reason: Error) => void, number>();
  #watchdog?: ReturnType<typeof setInterval>;

  constructor(system: System, retryMs = 250) {
    this.#system = system;
    this.#retryMs = retryMs;
  }

  /** Throws a `CallError` once it has given up, or the reason given to `stop`. */
  async call(testCase: Case, request: Request, sample: number): Promise<Answer> {
    const { signal } = this.#stopped;
    let failures = 0;
    let answeredBefore = this.answered;
    while (true) {
      while (this.#pausedUntil > 0 && this.#pausedUntil > performance.now()) {
        await this.#wait(this.#pausedUntil - performance.now());
      }
      signal.throwIfAborted();
      try {
        const answer = this.#cleaned(await this.#attempt(testCase, request, sample));
        this.answered++;
        return answer;
      } catch (thrown) {
        signal.throwIfAborted();
        if (thrown instanceof InputError) throw thrown;
        const { kind, retry_after_ms } = thrown instanceof CallError ? thrown : new CallError("");
        // While others get through, a rate limit is a queue and not a failure.
        if (kind === "rate_limit" && this.answered > answeredBefore) failures = 0;
        answeredBefore = this.answered;
        failures++;
        const tooLong = (retry_after_ms ?? 0) > LONGEST_RETRY_AFTER_MS;
        if (tooLong || failures >= this.#attemptsFor(kind)) {
          const said = this.#withoutSecrets(messageOf(thrown)).slice(0, LONGEST_MESSAGE);
          const wait = tooLong ? ` (it asks for a wait of ${Math.round(retry_after_ms! / 1000)} s)` : "";
          throw new CallError(said + wait, tooLong ? "fatal" : kind);
        }
        const backoff = Math.min(this.#retryMs * 2 ** (failures - 1), LONGEST_BACKOFF_MS) * (1 - Math.random() / 4);
        if (kind === "rate_limit" && retry_after_ms) {
          this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + retry_after_ms);
        } else await this.#wait(retry_after_ms || backoff);
      }
    }
  }

  /** Ends every attempt and wait. */
  stop(reason: Error): void {
    this.#stopped.abort(reason);
    for (const end of this.#underWay.keys()) end(reason);
  }

  /** Lets the process exit between rounds. */
  rest(): void {
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  #attemptsFor(kind: CallError["kind"]): number {
    if (kind === "rate_limit") return RATE_LIMIT_ATTEMPTS[this.answered > 0 ? "after" : "before_any_answer"];
    return kind === "transient" ? ATTEMPTS : 1;
  }

  async #wait(milliseconds: number): Promise<void> {
    const { signal } = this.#stopped;
    await sleep(milliseconds, undefined, { signal }).catch(() => signal.throwIfAborted());
  }

  /** Settles by the deadline even if the system ignores its signal. */
  #attempt(testCase: Case, request: Request, sample: number): Promise<Answer> {
    const seconds = this.#system.timeout ?? DEFAULT_TIMEOUT_S;
    this.#watchdog ??= setInterval(() => {
      for (const [end, deadline] of this.#underWay) {
        if (deadline < performance.now()) end(new CallError(`no answer within ${seconds} s`));
      }
    }, Math.min(250, seconds * 100));

    return new Promise((resolve, reject) => {
      const attempt = new LazyAttempt(request, sample);
      const end = (reason: Error) => {
        this.#underWay.delete(end);
        reject(reason);
        attempt.abort(reason);
      };
      const started = performance.now();
      this.#underWay.set(end, started + seconds * 1000);
      this.#system.answer(testCase, attempt).then((answer) => {
        this.#underWay.delete(end);
        const latency = answer.latency_ms ?? (this.#system.available ? undefined : performance.now() - started);
        resolve({ ...answer, latency_ms: latency && Math.round(latency * 10) / 10 });
      }, end);
    });
  }

  #cleaned(answer: Answer): Answer {
    if (answer.output.length > LIMITS.output_characters) {
      throw new CallError(`the output is over the limit of ${LIMITS.output_characters} characters`, "rejected");
    }
    if (answer.tool_calls || answer.trace_url || answer.retrieved || answer.reported) {
      return JSON.parse(
        JSON.stringify(answer, (_, value) => typeof value === "string" ? this.#withoutSecrets(value) : value),
      );
    }
    answer.output = this.#withoutSecrets(answer.output);
    answer.model &&= this.#withoutSecrets(answer.model);
    return answer;
  }

  #withoutSecrets(text: string): string {
    return (this.#redact ??= redactor(this.#system.secrets))(text);
  }
}

/** Most functions never look at the signal, and making one costs more than they do. */
class LazyAttempt implements Attempt {
  #controller?: AbortController;

  constructor(readonly request: Request, readonly sample: number) {}

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  abort(reason: Error): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }
}
