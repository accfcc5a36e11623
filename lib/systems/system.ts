import type { Answer, Message } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import { InputError } from "../util/errors.ts";

/** Seconds that one attempt may take, unless the suite says otherwise. */
export const DEFAULT_TIMEOUT_S = 120;

/** Everything that shapes a case's samples, short of the endpoint. Its digest is their key in caches and recordings. */
export interface Request {
  messages?: Message[];
  [part: string]: unknown;
}

export interface Attempt {
  request: Request;
  /** Counted from 0. */
  sample: number;
  /** Fires when the attempt's time is up or the run is stopped. */
  signal: AbortSignal;
  /** Adds to the budget what the answer's own cost leaves out: a paid reply that failed. */
  charge?(extra: { calls?: number; dollars?: number }): void;
  /** Gives the attempt its whole time again. A conversation does so at each reply, since it may have many. */
  restartClock?(): void;
  /** Draws a turn of the system's `user`. The attempt's time starts again once that is back. */
  askUser?(turn: Case): Promise<Answer>;
}

/** Whatever answers a case: the system under test, or a judge. */
export interface System {
  /** For people: a model's name, a command, a file. */
  label: string;
  /** The model asked for, and its parameters. */
  model?: string;
  params?: Record<string, unknown>;
  /** A fingerprint of as much of the prompt and code as errorbar can see. Null if it sees none. */
  version: string | null;
  /** A digest of the order of its schemas' properties, which a model follows and a request's digest ignores. */
  layout?: string;
  /** A digest of the variables that its code names and the `namedFiles` that git does not ignore, or "" for none. */
  environment?: string;
  /** The same with all its `.env` and ignored files. Part of the cache's key, and never committed. */
  localEnvironment?: string;
  /** The files that its code names, and its lock files, as far as they exist now and `sources` leaves them out. */
  namedFiles?(): string[];
  /** Whether the request covers all that shapes a sample. Only then are samples cached or recorded. */
  cacheable: boolean;
  /** Where answers come from. Part of the cache's key, and not of a recording's. */
  endpoint?: string;
  /** Seconds that one attempt may take. Infinite for a system that keeps the time itself. */
  timeout?: number;
  /** Values to keep out of every file and message, beyond the environment's evident secrets. */
  secrets?: string[];
  /** The model that plays the user in its conversations. */
  user?: System;
  /** For outputs made elsewhere: how many samples of a case there are. Reading one is no call. */
  available?(testCase: Case): number;
  /** For a file of outputs: a case's rows in the order of its samples, and whether a column gives that order. */
  recorded?: { rowsOf(testCase: Case): readonly (Answer | CallError)[]; isNumbered: boolean };
  request(testCase: Case): Request;
  /** Throws where there is no answer to grade. An `InputError` ends the run, and a `CallError` goes by its kind. */
  answer(testCase: Case, attempt: Attempt): Promise<Answer>;
  close?(): void | Promise<void>;
}

/** Tells one sample of a run from all the others. */
export function sampleName({ id }: Case, sample: number): string {
  return `${sample} ${id}`;
}

/** A call that gave no answer. */
export class CallError extends Error {
  override name = "CallError";

  /**
   * `fatal` stops the run, since no other call would fare better. `rejected` is final for this sample alone.
   * `rate_limit` slows every call. `unreadable` came from a server that is well, and is asked again at once.
   * `retry_after_ms` is the server's own word on when to come back.
   */
  constructor(
    message: string,
    readonly kind: "transient" | "unreadable" | "rate_limit" | "rejected" | "fatal" = "transient",
    readonly retry_after_ms?: number,
  ) {
    super(message);
  }
}

/** A call that gave no answer in its time. It is tried again only once, and only while other calls are answered. */
export class TimeoutError extends CallError {}

/** A reply that cannot be graded without a guess. A retry might be clear only for having left out what matters. */
export class UnclearReply extends InputError {}
