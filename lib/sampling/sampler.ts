import type { Answer } from "../core/answer.ts";
import { answeredLately, noteAnswered } from "../store/endpoints.ts";
import type { StoredAnswer } from "../store/samples.ts";
import { CallError, sampleName, type System } from "../systems/system.ts";
import { InputError } from "../util/errors.ts";
import { BudgetMeter, withinDollars } from "./budget.ts";
import { Caller } from "./caller.ts";
import { type Job, KeptSamples } from "./kept_samples.ts";
import type { SamplerOptions } from "./options.ts";
import { inPool } from "./pool.ts";
import { plusCost } from "./spending.ts";
import { UserSampler } from "./user_sampler.ts";

const LOSSES_IN_A_ROW = 3;
/** Past this share of a budget of minutes, it is the outage that ended the run and not the budget. */
const OUTAGE_SHARE = 0.1;

/** An answer, or why there is none: no more were recorded, the budget ran out, or it is in `failures`. */
export type Drawn<Value = Answer> = Value | "exhausted" | "budget" | "failed";

/** Draws samples of one system: those that are kept, and the rest by calling it. */
export class Sampler {
  /** Answers by where they came from. */
  readonly counts: Record<StoredAnswer["source"], number> = { calls: 0, cached: 0, replayed: 0 };
  readonly failures: { case_id: string; message: string; kind: CallError["kind"] }[] = [];
  /** The models that answered, in any way. */
  readonly models: Set<string> = new Set();
  /** The ids of the cases that got a sample from the cache or from an unfinished run. */
  readonly cachedCases: Set<string> = new Set();
  /** Why the rest of the samples were not tried. */
  stopped?: CallError;
  readonly kept: KeptSamples;
  /** Draws the turns of the system's simulated user, and counts them apart. */
  readonly user?: UserSampler;
  #options: SamplerOptions;
  #meter: BudgetMeter;
  #caller: Caller;
  /** The calls that were started before a draw asked for them, by case and sample. */
  #prefetched = new Map<string, { job: Job; answer: Promise<StoredAnswer> }>();
  #losses = 0;
  #answersCost: number | null = 0;
  #highestCost?: number;
  /** What the answers served so far have used of the budget. */
  #used = { calls: 0, dollars: 0 };

  constructor(readonly system: System, options: SamplerOptions) {
    const { store } = options, { endpoint } = system;
    this.#options = options;
    this.#meter = options.meter ?? new BudgetMeter(options.budget);
    const hasAnswered = store !== undefined && endpoint !== undefined && answeredLately(store, endpoint);
    this.user = system.user && new UserSampler(system.user, { ...options, meter: this.#meter });
    this.#caller = new Caller(system, { ...options, meter: this.#meter, hasAnswered, user: this.user });
    this.kept = new KeptSamples(system, options);
  }

  /** Tries that gave no answer, but for those refused by a rate limit. */
  get failedCalls(): number {
    return this.#caller.failedCalls;
  }

  /** What the calls cost, failed ones included. Null once one had no price. */
  get spent_usd(): number | null {
    return plusCost(this.#answersCost, this.#caller.extraDollars);
  }

  /** Whether a cached answer was served that came from a model which has since been replaced. */
  get servedOutdated(): boolean {
    return Boolean(this.kept.cache?.invalidations) && this.counts.cached > 0;
  }

  /** Forgets the answers served so far, so that the same samples can be drawn again. */
  startOver(): void {
    this.#charge(-this.#used.calls, -this.#used.dollars);
    this.counts.cached = this.kept.cache!.invalidations = 0;
    this.models.clear();
    this.cachedCases.clear();
  }

  /**
   * Starts the calls for jobs that the next draw is expected to have, if the system is being called and has room.
   * It does nothing where a call too many would show: under a budget, or in a recording or shard.
   * `settlePrefetched` must follow the last draw.
   */
  prefetch(jobs: readonly Job[]): void {
    if (this.stopped || this.#meter.hasLimit || this.kept.writesFile) return;
    if (this.counts.calls === 0 || !this.#caller.hasRoom) return;
    for (const job of jobs.filter((job) => !this.#prefetched.has(nameOf(job)) && !this.kept.find(job))) {
      const answer = this.#call(job);
      // A failure is reported by the draw that asks for it.
      answer.catch(() => {});
      this.#prefetched.set(nameOf(job), { job, answer });
    }
  }

  /**
   * Counts and caches the prefetched answers that no draw asked for. Neither they nor their failures bear on the run.
   */
  async settlePrefetched(): Promise<void> {
    for (const { job, answer } of this.#prefetched.values()) {
      const drawn = await answer.catch(() => undefined);
      if (!drawn) continue;
      this.#count({ ...drawn, answer: { ...drawn.answer, model: undefined } });
      if (!this.#options.stopAt?.(drawn.answer)) this.kept.keep(job, drawn, { wasCalled: true });
    }
    this.#prefetched.clear();
    this.#endRound();
  }

  /**
   * Draws the jobs. What each gets does not depend on the order in which answers arrive. `grade` takes each answer as
   * it comes, so that the work is done while others are awaited and a broken check stops the spending.
   */
  async draw<Given extends Job, Value extends Answer = Answer>(
    jobs: readonly Given[],
    phase: string,
    grade?: (answer: Answer, job: Given) => Promise<Value>,
  ): Promise<Drawn<Value>[]> {
    const { signal, onProgress, store } = this.#options;
    const drawn: Drawn<Value>[] = jobs.map(() => "failed");
    const before = { dollars: this.#meter.dollars, calls: this.counts.calls };
    let done = 0;
    let crash: { error: unknown } | undefined;
    const halt = (error: unknown) => {
      crash ??= { error };
      this.#stop(new CallError("stopped"));
    };
    const onAbort = () => halt(signal!.reason);
    const capacity = () => Math.min(this.#caller.capacity, this.#meter.callsAffordable(this.#highestCost));

    const drawAt = async (index: number) => {
      const job = jobs[index]!;
      try {
        const answer = await this.#drawOne(job);
        drawn[index] = grade && typeof answer !== "string" ? await grade(answer, job) : answer as Drawn<Value>;
      } catch (error) {
        if (!(error instanceof CallError)) return halt(error);
        if (error === this.stopped) return;
        this.#fail(job, error);
      }
      onProgress?.({ phase, done: ++done, total: jobs.length });
    };
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    try {
      this.kept.prepare(jobs);
      await inPool(jobs.length, () => this.stopped ? 0 : capacity(), drawAt);
    } finally {
      signal?.removeEventListener("abort", onAbort);
      this.#endRound();
    }
    if (crash) throw crash.error;
    if (store && this.system.endpoint && this.counts.calls > before.calls) noteAnswered(store, this.system.endpoint);
    this.#failIfOutageUsedBudget(jobs.filter((_, index) => drawn[index] === "budget"));
    return withinDollars(drawn, this.#meter.limits.dollars - before.dollars);
  }

  async #drawOne(job: Job): Promise<Drawn> {
    const { testCase, sample } = job;
    if (sample >= (this.system.available?.(testCase) ?? Infinity)) return "exhausted";
    if (this.#meter.isSpent) return "budget";
    const stored = this.kept.find(job);
    if (!stored && this.kept.replays) return "exhausted";
    if (!stored && this.#meter.isOutOfTime) return "budget";

    this.#charge(1, 0);
    const prefetched = this.#prefetched.get(nameOf(job));
    this.#prefetched.delete(nameOf(job));
    const drawn = stored ?? await (prefetched?.answer ?? this.#call(job));
    this.kept.keep(job, drawn, { wasCalled: !stored });
    if (drawn.source === "cached") this.cachedCases.add(testCase.id);
    this.#count(drawn);
    // A stored sample uses as much of the budget as it did when it was drawn, or a re-run would get further.
    const user = stored?.answer.simulated_user;
    if (user) this.#charge(user.calls, user.cost_usd ?? 0);
    if (this.#options.stopAt?.(drawn.answer)) this.#stop(new CallError("stopped early"));
    return drawn.answer;
  }

  async #call({ testCase, sample }: Job): Promise<StoredAnswer> {
    const answer = await this.#caller.call(testCase, this.system.request(testCase), sample);
    this.#losses = 0;
    return { answer, source: "calls" };
  }

  #count({ answer: { model, output, cost_usd }, source }: StoredAnswer): void {
    if (model !== undefined) this.models.add(model);
    // Reading a recorded output is no call.
    if (!this.system.available) this.counts[source]++;
    if (!this.system.available && source === "calls") this.#answersCost = plusCost(this.#answersCost, cost_usd);
    if (this.#meter.limits.dollars < Infinity && cost_usd === undefined && output !== "" && !this.kept.replays) {
      const key = /judge|embedding/.test(this.#options.purpose) ? "its price" : "system.price";
      throw new InputError(`a budget in dollars needs the cost of each call to ${this.system.label}: set ${key}`);
    }
    this.#highestCost = Math.max(this.#highestCost ?? 0, cost_usd ?? 0);
    this.#charge(0, cost_usd ?? 0);
  }

  #charge(calls: number, dollars: number): void {
    for (const total of [this.#meter, this.#used]) {
      total.calls += calls;
      total.dollars += dollars;
    }
  }

  #fail({ testCase }: Job, error: CallError): void {
    this.failures.push({ case_id: testCase.id, message: error.message, kind: error.kind });
    const isDown = ++this.#losses >= (this.#options.lossesInARow ?? LOSSES_IN_A_ROW) && !this.system.available;
    if (error.kind === "fatal" || isDown) this.#stop(error);
  }

  /** Asked once every call is back, since one that fails may still be under way when the budget runs out. */
  #failIfOutageUsedBudget(leftOut: readonly Job[]): void {
    if (leftOut.length === 0 || this.stopped) return;
    const { limits, calls, failedCalls, isOutOfTime } = this.#meter;
    if (isOutOfTime && this.#caller.lostMs > OUTAGE_SHARE * limits.minutes * 60_000) {
      this.#fail(leftOut[0]!, new CallError("failed calls used up over a tenth of the minutes allowed", "fatal"));
    } else if (calls >= limits.calls && calls - failedCalls + leftOut.length <= limits.calls) {
      this.#fail(leftOut[0]!, new CallError("failed calls used up the last of the calls allowed", "fatal"));
    }
  }

  #endRound(): void {
    this.#caller.idle();
    this.user?.idle();
    this.kept.cache?.flush();
  }

  #stop(reason: CallError): void {
    this.stopped ??= reason;
    this.#caller.stop(this.stopped);
    this.user?.stop(this.stopped);
  }
}

function nameOf({ testCase, sample }: Job): string {
  return sampleName(testCase, sample);
}
