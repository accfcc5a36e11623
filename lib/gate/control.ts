// The live control: the baseline's own prompt, asked again today. It tells a worse prompt from a provider that moved.
import type { Settings } from "../compare/evidence.ts";
import { type Sample, signedValue } from "../core/sample.ts";
import { Runner } from "../run/runner.ts";
import type { Sampler } from "../sampling/sampler.ts";
import { mean, sumOf } from "../stats/moments.ts";
import { seededRandom, shuffled } from "../stats/random.ts";
import { isModelSystem } from "../suite/system.ts";
import { openSystem } from "../systems/open.ts";
import { InputError } from "../util/errors.ts";
import { digest } from "../util/hash.ts";
import type { Finding } from "./findings.ts";
import { isUnpaired, type PairedCase } from "./paired_case.ts";
import { type CommandTarget, commandTarget } from "./problems.ts";
import { isHealthy } from "./rounds.ts";
import type { Setup } from "./setup.ts";

/** The runs that pair a new or edited case. */
const PAIRING_RUNS = 3;
/** The test stops at these odds for either side, or after so many runs of the cases that fell. */
const ODDS = 100;
const MOST_RUNS = 4;
/** Cases asked about in one step of the test, and in all. */
const BATCH = 8;
const MOST_CASES = 40;

export interface ControlRules {
  /** On the cases that fell, the share of good samples in the baseline, the candidate and the control. */
  provider_moved: CommandTarget & { cases: number; baseline: number; candidate: number; control: number };
}

/** A case that got worse, and what makes a sample of it as good as it used to be. */
interface Fall {
  paired: PairedCase;
  isGood(sample: Sample): boolean;
}

export class Control {
  /** For the count of calls. */
  readonly samplers: Sampler[] = [];

  constructor(private readonly setup: Setup, private readonly candidate: Runner) {}

  /** Gives new and edited cases baseline samples. A critical one stays unpaired, so that one failure of it blocks. */
  async pair(): Promise<void> {
    const unpaired = this.setup.cases.filter((one) => isUnpaired(one) && !one.critical);
    if (unpaired.length === 0 || this.setup.settings.same_system) return;
    await this.#withRunner("control", async (runner) => {
      await runner.draw(unpaired.map((one) => ({ ...one, count: PAIRING_RUNS })), "pairing new cases");
      for (const one of unpaired) Object.assign(one, { baseline: runner.samplesOf(one.testCase), baseline_per_run: 1 });
    });
  }

  /**
   * Whether the trusted prompt now does as badly as the candidate on the cases that fell. This is Wald's sequential
   * test between two hypotheses: that each case has its baseline's rate, and that it has the candidate's.
   */
  async providerMoved(): Promise<Finding | undefined> {
    const { cases, settings, suite, tier } = this.setup;
    const all = cases.filter((one) => !isUnpaired(one)).flatMap((one) => fallOf(one, settings) ?? []);
    const falls = shuffled(all, seededRandom(1)).slice(0, MOST_CASES);
    if (falls.length === 0) return undefined;
    // Cached for these very samples, so that a re-run ends the same way and a later fall is asked about anew.
    const purpose = `control ${digest(falls.map(({ paired }) => paired.candidate))}`;
    return await this.#withRunner(purpose, async (runner) => {
      const controlOf = ({ paired }: Fall) => runner.samplesOf(paired.testCase);
      const logOdds = () => sumOf(falls, (fall) => sumOf(controlOf(fall), (sample) => logOddsOfMove(fall, sample)));
      for (const { batch, run } of steps(falls)) {
        await runner.draw(
          batch.map(({ paired }) => ({ ...paired, count: run * paired.first_samples })),
          "asking the trusted prompt",
        );
        if (!isHealthy(runner) || Math.abs(logOdds()) >= Math.log(ODDS)) break;
      }
      if (logOdds() <= 0) return undefined;
      const asked = falls.filter((fall) => controlOf(fall).length > 0);
      const rate = (samplesOf: (fall: Fall) => Sample[]) => mean(asked.map((fall) => shareGood(fall, samplesOf(fall))));
      const figures = {
        ...commandTarget(suite, tier),
        cases: asked.length,
        baseline: rate(({ paired }) => paired.baseline),
        candidate: rate(({ paired }) => paired.candidate),
        control: rate(controlOf),
      };
      return { rule: "provider_moved", verdict: "stale", cases: asked.map(({ paired }) => paired.id), figures };
    });
  }

  /** Does nothing unless the system is a live model whose trusted version the baseline's prompt gives in full. */
  async #withRunner<T>(purpose: string, work: (runner: Runner) => Promise<T>): Promise<T | undefined> {
    const { suite, tier, baseline, allowed } = this.setup;
    const { sampler, options } = this.candidate;
    if (!baseline?.prompt.length || !isModelSystem(suite.system) || allowed.length > 0 || sampler.kept.replays) {
      return undefined;
    }
    if (sampler.models.values().some((model) => !baseline.identity.answered.includes(model))) return undefined;
    const trusted = { ...suite, prompt: baseline.prompt.map((part) => ({ ...part, place: {} })) };
    // The trusted prompt may read a field that the cases no longer have.
    const system = await openSystem(trusted, tier.rung).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    try {
      if (system?.version !== baseline.prompt_version) return undefined;
      await using runner = await Runner.open(trusted, {
        ...options,
        system,
        purpose,
        mode: "live",
        shardSamples: undefined,
      });
      this.samplers.push(runner.sampler);
      return await work(runner);
    } finally {
      await system?.close?.();
    }
  }
}

function* steps(falls: readonly Fall[]): Generator<{ batch: Fall[]; run: number }> {
  for (let run = 1; run <= MOST_RUNS; run++) {
    for (let start = 0; start < falls.length; start += BATCH) yield { batch: falls.slice(start, start + BATCH), run };
  }
}

/**
 * A sample is good if it passes, or where only a metric fell, if it is nearer the baseline's mean than the candidate's.
 */
function fallOf(paired: PairedCase, { scores = [] }: Settings): Fall | undefined {
  if (paired.baseline.length === 0 || paired.candidate.length === 0) return undefined;
  const byChecks = ({ passed, valid_tool_calls }: Sample) => passed !== false && valid_tool_calls !== false;
  const byMetrics = scores.flatMap((score) => {
    const signedScore = (sample: Sample) => signedValue(sample, score);
    const [before, after] = [mean(paired.baseline.map(signedScore)), mean(paired.candidate.map(signedScore))];
    const fell = before - after > score.tolerance * Math.abs(before);
    return fell ? [(sample: Sample) => signedScore(sample) > (before + after) / 2] : [];
  });
  return [byChecks, ...byMetrics].map((isGood) => ({ paired, isGood }))
    .find((fall) => shareGood(fall, paired.candidate) < shareGood(fall, paired.baseline));
}

function shareGood({ isGood }: Fall, samples: readonly Sample[]): number {
  return samples.filter(isGood).length / samples.length;
}

/** The rates are Jeffreys' estimates. They lie nearer a half, as those of cases that were picked for falling should. */
function logOddsOfMove({ paired, isGood }: Fall, control: Sample): number {
  const likelihood = (samples: readonly Sample[]) =>
    (samples.filter((sample) => isGood(sample) === isGood(control)).length + 0.5) / (samples.length + 1);
  return Math.log(likelihood(paired.candidate) / likelihood(paired.baseline));
}
