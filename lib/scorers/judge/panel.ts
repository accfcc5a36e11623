import { resolve } from "node:path";
import type { Vote } from "../../core/judgement.ts";
import { Limiters } from "../../sampling/limiter.ts";
import type { RunOptions } from "../../sampling/options.ts";
import { runAll } from "../../sampling/pool.ts";
import { Sampler } from "../../sampling/sampler.ts";
import { totalSpent } from "../../sampling/spending.ts";
import { sumOf } from "../../stats/moments.ts";
import { Recording } from "../../store/recording.ts";
import type { Store } from "../../store/store.ts";
import type { JudgeConfig } from "../../suite/judge.ts";
import type { Suite } from "../../suite/suite.ts";
import type { System } from "../../systems/system.ts";
import { callFor, judgeSystem } from "./client.ts";
import { caseDetails, type JudgeInput, judgeOf } from "./input.ts";
import { questionFor } from "./prompt.ts";
import { readMarks } from "./reply.ts";

/** Goes on past the few outputs in a row that a judge cannot grade, and still gives up on one that grades none. */
const MOST_FAILURES_IN_A_ROW = 12;

export interface PanelOptions extends Omit<RunOptions, "store"> {
  store?: Store;
  /** How many of the judge's models to ask. Default: all. */
  judges?: number;
}

/** Every judge's vote on an input, or why one is missing. */
export type Votes = Vote[] | { unscored: string };

/** What judging took. It is kept apart from the system's calls. */
export interface JudgeSpending {
  calls: number;
  cached: number;
  replayed: number;
  /** Null if unknown. */
  spent_usd: number | null;
}

export function totalSpending(parts: readonly JudgeSpending[]): JudgeSpending {
  const total = (key: "calls" | "cached" | "replayed") => sumOf(parts, (part) => part[key]);
  return { calls: total("calls"), cached: total("cached"), replayed: total("replayed"), spent_usd: totalSpent(parts) };
}

interface VoteRequest {
  /** What the progress is called. */
  phase: string;
  /** Sets these calls apart from others about the same inputs. */
  purpose?: string;
  fresh?: boolean;
}

/** A suite's judges for the length of one run. */
export class Panel {
  readonly config: JudgeConfig;
  /** For each judge, the names under which its endpoint answered. */
  readonly answered_by: Set<string>[];
  #systems: System[];
  #options: PanelOptions;
  #recording?: Recording;
  #samplers: Sampler[] = [];

  constructor(readonly suite: Suite, options: PanelOptions) {
    this.config = judgeOf(suite);
    this.#systems = this.config.models.slice(0, options.judges).map(judgeSystem);
    this.answered_by = this.#systems.map(() => new Set());
    const { concurrency = suite.concurrency, limiters = new Limiters() } = options;
    this.#options = { ...options, concurrency, limiters };
    const { recording } = this.config;
    if (recording && options.mode !== "live") this.#recording = new Recording(resolve(suite.folder, recording));
    if (options.mode === "record") this.#recording?.requireWritable();
  }

  /** How many of the judge's models are asked. */
  get size(): number {
    return this.#systems.length;
  }

  /** Whether no recording stands in for the models. */
  get live(): boolean {
    return this.#recording === undefined;
  }

  get replays(): boolean {
    return !this.live && this.#options.mode !== "record";
  }

  /** Why a call was lost, if that was no fault of the output or the judge's reply. */
  get outage(): string | undefined {
    return this.#samplers.flatMap(({ failures }) => failures).find(({ kind }) =>
      kind === "transient" || kind === "fatal"
    )?.message;
  }

  get spending(): JudgeSpending {
    return totalSpending(
      this.#samplers.map(({ counts, failedCalls, spent_usd }) => ({
        ...counts,
        calls: counts.calls + failedCalls,
        spent_usd,
      })),
    );
  }

  /** Puts each input to every judge. */
  async vote(inputs: readonly JudgeInput[], request: VoteRequest): Promise<Votes[]> {
    const judges = this.#systems.map((_, judge) => () => this.#votesOf(judge, inputs, request));
    let byJudge: (Vote | string)[][];
    try {
      byJudge = await runAll(judges, { inTurn: this.#options.meter?.hasLimit });
    } finally {
      // Replies under other rubrics stay, so that judges can be compared on a replay.
      if (this.#options.mode === "record" && inputs.length > 0) this.#recording?.save({ keepReplaced: true });
    }
    return inputs.map((_, index) => {
      const votes = byJudge.map((all) => all[index]!);
      const unscored = votes.find((vote) => typeof vote === "string");
      return unscored === undefined ? votes as Vote[] : { unscored };
    });
  }

  /** Makes one fresh call to each model, which shows which one answers now. A recording needs none. */
  async probe(input: JudgeInput): Promise<Votes[]> {
    return this.live ? await this.vote([input], { phase: "checking the judge", purpose: "probe", fresh: true }) : [];
  }

  async #votesOf(judge: number, inputs: readonly JudgeInput[], request: VoteRequest): Promise<(Vote | string)[]> {
    const fresh = !this.replays && (request.fresh ?? this.#options.fresh);
    const options = { ...this.#options, fresh, recording: this.#recording, stopAt: undefined, resumeKey: undefined };
    const sampler = new Sampler(this.#systems[judge]!, {
      ...options,
      purpose: "judge",
      lossesInARow: MOST_FAILURES_IN_A_ROW,
    });
    this.#samplers.push(sampler);
    const questions = inputs.map(({ testCase, texts }) =>
      questionFor(this.config.rubric, caseDetails(testCase), texts)
    );
    const ids = inputs.map(({ id }) => [id, `judge ${judge + 1}`, request.purpose].filter(Boolean).join(" "));
    const jobs = questions.map((question, index) => ({
      testCase: callFor(ids[index]!, question, inputs[index]!.testCase),
      sample: 0,
    }));
    const drawn = await sampler.draw(jobs, request.phase);
    // Some of these were cached from a model that has just turned out to be gone.
    if (sampler.servedOutdated) return this.#votesOf(judge, inputs, request);

    for (const model of sampler.models) this.answered_by[judge]!.add(model);
    const failures = new Map(sampler.failures.map(({ case_id, message }) => [case_id, message]));
    return drawn.map((answer, index) => {
      if (answer === "exhausted") return "the judge's recording has no reply for it";
      if (answer === "budget") return "the budget ran out";
      if (typeof answer === "string") return failures.get(ids[index]!) ?? sampler.stopped?.message ?? "no reply came";
      const reply = readMarks(answer.output, questions[index]!);
      return "marks" in reply ? { model: answer.model ?? null, marks: reply.marks } : reply.unreadable;
    });
  }
}
