import { resolve } from "node:path";
import { InputError } from "../files/errors.ts";
import { Recording } from "../run/recording.ts";
import { type Job, Sampler } from "../run/sampler.ts";
import type { Store } from "../run/store.ts";
import { isCritical } from "../suite/suite.ts";
import { tierOf } from "../suite/tiers.ts";
import { runsTools } from "../systems/open.ts";
import { plan } from "./decide/mod.ts";
import { isStranger } from "./identity.ts";
import type { GateOptions, Setup } from "./setup.ts";
import { evidenceOf, type Trial } from "./trial.ts";

/** The recording that a gate replays or adds to, if any. Each rung has its own, and live tools have none. */
export function recordingFor({ suite, tier }: Setup, { mode }: GateOptions): Recording | undefined {
  if (suite.recording === undefined && mode === "record" && !suite.judge?.recording) {
    throw new InputError("name the file to record into, under recording", suite);
  }
  const rung = runsTools(suite) ? tier.rung : undefined;
  if (suite.recording === undefined || mode === "live" || rung === "live") return undefined;
  const file = resolve(suite.folder, suite.recording);
  return new Recording(rung && rung !== tierOf(suite).rung ? file.replace(/(\.\w+)?$/, `.${rung}$1`) : file);
}

export function candidateSampler(
  setup: Setup,
  options: GateOptions,
  store: Store | undefined,
  recording?: Recording,
): Sampler {
  const { suite, tier, system, baseline } = setup;
  return new Sampler(system, {
    ...options,
    store,
    recording,
    purpose: "candidate",
    concurrency: options.concurrency ?? suite.concurrency,
    fresh: options.fresh ?? tier.fresh,
    budget: options.budget ?? tier.budget,
    stopAt: (answer) => !options.allowChange && isStranger(baseline!.identity, answer.model),
  });
}

/** Samples and grades round by round, for as long as the plan wants more and nothing has gone wrong. */
export async function sampleRounds({ suite, trials, settings }: Setup, sampler: Sampler): Promise<void> {
  const gated = trials.filter((trial) => trial.grader.gated);
  // A budget that runs out should have been spent on the critical cases.
  const { true: critical = [], false: rest = [] } = Object.groupBy(
    trials,
    (trial) => `${isCritical(suite, trial.testCase)}`,
  );
  for (let round = 1; sampler.failures.length === 0 && !sampler.stopped; round++) {
    const wanted = new Map(plan(evidenceOf(suite, gated), settings).map((count, index) => [gated[index]!, count]));
    const jobs: (Job & { trial: Trial })[] = [];
    for (const trial of [...critical, ...rest]) {
      const count = trial.closed ? 0 : wanted.get(trial) ?? trial.first_samples;
      for (let sample = trial.candidate.length; sample < count; sample++) {
        jobs.push({ testCase: trial.testCase, sample, trial });
      }
    }
    if (jobs.length === 0) return;

    const phase = round === 1 ? "sampling" : `resampling ${round - 1}`;
    const drawn = await sampler.draw(jobs, phase, (answer, { trial }) => trial.grader.grade(answer));
    for (const [index, answer] of drawn.entries()) {
      const { trial } = jobs[index]!;
      if (typeof answer === "string") trial.closed ??= answer === "budget" ? answer : "exhausted";
      // After a gap in a case's samples the later ones count only as part of an `infra` report.
      else if (!trial.closed || sampler.failures.length > 0) trial.candidate.push(answer);
    }
  }
}
