import { meanCost } from "../compare/mean.ts";
import type { Entrant } from "../compare/variants/race.ts";
import { raceValue, type RankedScore } from "../compare/variants/table.ts";
import type { Case } from "../core/case.ts";
import { initialSamples, type Run, type RunCase } from "../core/run.ts";
import type { CaseSamples } from "../scorers/judge/judge_samples.ts";
import { scoreDefinitions } from "../suite/scores.ts";
import { samplesPerRun } from "../suite/suite.ts";
import { mapById } from "../util/lists.ts";
import { describeCase } from "./describe.ts";
import type { Runner } from "./runner.ts";

/** Draws and scores one variant's samples, as a race asks for them. Cases are given as the suite itself has them. */
export class VariantRunner implements Entrant {
  values: (number | undefined)[] = [];
  cost: number | null = null;
  beaten?: Entrant["beaten"];
  margin?: Entrant["margin"];
  /** The cases that it has answered in the race, with their judged samples. */
  readonly cases: RunCase[] = [];
  outOfBudget = false;
  /** Cases that an error left without a score, and the first such error. */
  missing = 0;
  error?: string;
  #ownCases: Map<string, Case>;

  constructor(
    readonly name: string,
    readonly runner: Runner,
    readonly settings: { score: RankedScore; samples: number },
  ) {
    this.#ownCases = mapById(runner.suite.cases);
  }

  /** Asks the system those of the cases that are new to it. */
  async draw(cases: readonly Case[]): Promise<CaseSamples[]> {
    const own = this.#own(cases.slice(this.values.length));
    await this.runner.draw(own.map((testCase) => ({ testCase, count: this.settings.samples })), this.name);
    return own.map((testCase) => ({ testCase, samples: this.runner.samplesOf(testCase) }));
  }

  /** Adds what `draw` gave, once it is judged, to the race's values. */
  add(judged: readonly CaseSamples[]): void {
    const { runner, settings: { score, samples: count } } = this;
    for (const { testCase, samples: [...samples] } of judged) {
      const entry = { ...describeCase(runner.suite, runner.system, testCase), first_samples: count, samples };
      this.cases.push(entry);
      this.values.push(raceValue(entry, score));
      const unscored = score.name === "judge"
        ? samples.find((one) => one.judgement?.unscored)?.judgement?.unscored
        : undefined;
      if (runner.closed(testCase) === "budget") this.outOfBudget = true;
      else if (samples.length === 0 || unscored) this.#countMissing(unscored);
    }
    this.cost = meanCost(this.cases.map(initialSamples));
  }

  /** Gives each critical case the samples that a gate would. */
  async checkCritical(critical: readonly Case[]): Promise<void> {
    const { runner } = this;
    const wanted = this.#own(critical).map((testCase) => ({ testCase, count: samplesPerRun(runner.suite, testCase) }));
    await runner.draw(wanted, `${this.name}, critical cases`);
    for (const { testCase } of wanted.filter(({ testCase }) => runner.samplesOf(testCase).length === 0)) {
      if (runner.closed(testCase) === "budget") this.outOfBudget = true;
      else if (!this.cases.some(({ id }) => id === testCase.id)) this.#countMissing();
    }
  }

  /** Adds the run of all that it has answered. */
  async withRun(): Promise<this & { run: Run }> {
    const run = await this.runner.toRun("variant");
    const judged = new Map(this.cases.map(({ id, samples }) => [id, samples]));
    const cases = run.cases.map((entry) => ({
      ...entry,
      samples: entry.samples.map((sample, index) => judged.get(entry.id)?.[index] ?? sample),
    }));
    return Object.assign(this, {
      run: { ...run, variant: this.name, definitions: scoreDefinitions(this.runner.suite), cases },
    });
  }

  #own(cases: readonly Case[]): Case[] {
    return cases.map(({ id }) => this.#ownCases.get(id)!);
  }

  #countMissing(cause?: string): void {
    const { failures, stopped, kept: { replays } } = this.runner.sampler;
    this.missing++;
    this.error ??= cause ?? stopped?.message ?? failures[0]?.message ??
      (replays
        ? "its recording lacks some answers: ask the model with --live or --record"
        : "some cases have no output");
  }
}
