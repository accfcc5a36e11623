import { clearTimeout, setTimeout } from "node:timers";
import { messageOf } from "../errors.ts";
import { parseExact } from "../exact_json.ts";
import { redactor, secretsIn } from "../secrets.ts";
import type { Channel, FromHost, Listener, Reply, TimedOutcome, ToHost } from "./protocol.ts";

/** What a system's function gets beside its arguments. */
export interface CallContext {
  sample: number;
  signal: AbortSignal;
  callTool(name: string, args?: Record<string, unknown>): Promise<unknown>;
}

type Request = { [Type in "load" | "read" | "call"]: Omit<Extract<ToHost, { type: Type }>, "id"> };

interface Pending extends PromiseWithResolvers<Reply> {
  context?: CallContext;
  /** Why a tool call was refused. If the function then fails, this is the cause. */
  toolError?: unknown;
}

/** errorbar's side of one worker or Python process. */
export class Host {
  /** The project's files that it has imported so far. */
  readonly imports = new Set<string>();
  /** Why it can take no more requests. */
  ended?: string;
  #channel: Channel;
  #pending = new Map<number, Pending>();
  #requests = 0;
  /**
   * Keys that the code can read from a .env file or has put in its own environment, where nothing else would find them.
   */
  #secrets: string[];
  #redact: (text: string) => string;
  #idleMs?: number;
  #idleTimer?: NodeJS.Timeout;

  /** With `idleMs`, it stops by itself after so long without a request. */
  constructor(
    start: (listener: Listener) => Channel,
    { idleMs, secrets = [] }: { idleMs?: number; secrets?: string[] } = {},
  ) {
    this.#secrets = secrets;
    this.#redact = redactor(secrets);
    this.#idleMs = idleMs;
    this.#channel = start({ onMessage: (message) => this.#receive(message), onEnd: (cause) => this.#end(cause) });
  }

  async request(request: Request[keyof Request], context?: CallContext): Promise<Reply> {
    if (this.ended) throw new Error(this.ended);
    const id = ++this.#requests;
    const pending = { ...Promise.withResolvers<Reply>(), context };
    const abort = () => {
      this.#channel.send({ type: "abort", id });
      pending.reject(context!.signal.reason);
    };
    context?.signal.throwIfAborted();
    this.#channel.send({ ...request, id });
    this.#pending.set(id, pending);
    if (this.#pending.size === 1) this.#setBusy(true);
    context?.signal.addEventListener("abort", abort);
    try {
      return await pending.promise;
    } finally {
      context?.signal.removeEventListener("abort", abort);
      this.#pending.delete(id);
      if (this.#pending.size === 0 && !this.ended) this.#setBusy(false);
    }
  }

  async stop(): Promise<void> {
    this.#end("the run has ended");
    await this.#channel.stop();
  }

  #setBusy(isBusy: boolean): void {
    this.#channel.keepAlive(isBusy);
    clearTimeout(this.#idleTimer);
    if (!isBusy && this.#idleMs) this.#idleTimer = setTimeout(() => this.stop(), this.#idleMs).unref();
  }

  #end(cause: string): void {
    this.ended ??= this.#redact(cause);
    clearTimeout(this.#idleTimer);
    for (const { reject } of this.#pending.values()) reject(new Error(this.ended));
  }

  #receive(message: FromHost): void {
    // The user's own prints, passed on. Standard output is kept for errorbar's results.
    if (message.type === "log") return console.error("%s", this.#redact(message.text.replace(/\n$/, "")));
    if (message.type === "tool") return void this.#serveTool(message);
    for (const file of message.imports ?? []) this.imports.add(file);
    const secrets = secretsIn(message.variables ?? {});
    if (secrets.length > 0) this.#redact = redactor(this.#secrets = [...this.#secrets, ...secrets]);
    const pending = this.#pending.get(message.id);
    if (message.error !== undefined && pending?.toolError) return pending.reject(pending.toolError);
    pending?.resolve({ ...message, json: this.#blanked(message.json), error: this.#blanked(message.error) });
  }

  #blanked(text: string | undefined): string | undefined {
    return text !== undefined && this.#secrets.length > 0 ? this.#redact(text) : text;
  }

  async #serveTool({ id, tool, name, json }: Extract<FromHost, { type: "tool" }>): Promise<void> {
    const pending = this.#pending.get(id);
    const started = performance.now();
    let answer: TimedOutcome | { ended: string };
    try {
      if (!pending?.context) throw new Error("the sample has ended");
      const outcome = await pending.context.callTool(name, parseExact(this.#blanked(json)!) as never);
      answer = { outcome, tool_ms: performance.now() - started };
    } catch (error) {
      if (pending) pending.toolError = error;
      answer = { ended: messageOf(error) };
    }
    if (!this.ended) this.#channel.send({ type: "outcome", tool, ...answer });
  }
}
