// A cache key cannot see an alias that moved or a service that was deployed again.
import type { Settings } from "../compare/evidence.ts";
import { type Sample, signedValue } from "../core/sample.ts";
import { PASS_RATE } from "../core/score.ts";
import { Runner } from "../run/runner.ts";
import type { Sampler } from "../sampling/sampler.ts";
import { judgeSamples } from "../scorers/judge/judge_samples.ts";
import { type JudgeSpending, Panel } from "../scorers/judge/panel.ts";
import { whyUnanswered } from "../scorers/unanswered.ts";
import { binomialTail } from "../stats/binomial.ts";
import { mean } from "../stats/moments.ts";
import { seededRandom, shuffled } from "../stats/random.ts";
import { listRuns } from "../store/history.ts";
import { groupsOf } from "../util/lists.ts";
import { DAY_MS } from "../util/value_schemas.ts";
import type { PairedCase } from "./paired_case.ts";
import { isCutOff } from "./rules/answers.ts";
import { answerKey } from "./rules/same_answer.ts";
import type { Setup } from "./setup.ts";

const SPOT_CHECKS = 3;
/** How often an unchanged system may fail each of the two tests: seldom where that could clear a finding by luck. */
const LEVEL = { pass: 0.1, finding: 0.01 };
/** So many samples that all say the same show a case to be deterministic. */
const FEWEST_REPEATS = 4;
/** Above this rate of failures among cases that used to pass, one failure is no surprise. */
const NOISY = 0.15;

export interface SpotCheck {
  sampler: Sampler;
  judging?: JudgeSpending;
  /** Whether the system no longer answers as the cache says. */
  changed: boolean;
}

/** Why all samples are drawn again, and the samplers that had been used until then. */
export interface Redraw {
  reason: "changed" | "expired";
  samplers: Sampler[];
}

/** Three calls can miss a change, so samples give a `pass` for a day at most. */
export function hasExpired({ kept }: Sampler): boolean {
  return kept.oldestDrawnAt < Date.now() - DAY_MS;
}

interface Pair {
  known: PairedCase;
  now: Sample;
}

/**
 * Asks the system again about up to three of the cases that the cache answered. If the cached samples `wouldPass`, one
 * surprise counts as a change. Otherwise it takes more than chance explains, or a re-run could clear a finding by luck.
 */
export async function spotCheck(setup: Setup, candidate: Runner, wouldPass: boolean): Promise<SpotCheck> {
  const { suite, system, cases, settings, tier } = setup;
  const { store, concurrency, signal, onProgress, retryMs, limiters } = candidate.options;
  const cached = cases.filter((one) => candidate.sampler.cachedCases.has(one.id) && one.candidate.length > 0);
  const chosen = choose(cached, store ? listRuns(store, suite.name).filter(({ kind }) => kind === "gate").length : 0);

  const options = { system, tier: tier.name, concurrency, signal, onProgress, retryMs, limiters };
  await using runner = await Runner.open(suite, { ...options, mode: "live" });
  await runner.draw(chosen.map((one) => ({ ...one, count: 1 })), "checking the cache");
  const drawn = chosen.flatMap((known) => runner.samplesOf(known.testCase).map((now) => ({ known, now })));
  const panel = suite.judge && wouldPass && tier.judges !== 0
    ? new Panel(suite, { ...candidate.options, judges: tier.judges })
    : undefined;
  const pairs = panel ? await withJudgements(drawn, panel) : drawn;

  const changed = isAnotherModel(pairs, candidate.sampler) || areNewlyAlike(pairs) ||
    (wouldPass && !isNoisy(cases) && pairs.some(isSurprise)) ||
    Math.min(chanceOfOutputs(pairs, cases), chanceOfScores(pairs, cases, settings)) <=
      LEVEL[wouldPass ? "pass" : "finding"];
  return { sampler: runner.sampler, judging: panel?.spending, changed };
}

/**
 * One case from each third of the suite in the order of its tags, since a fault tends to hit cases of one kind. Each
 * gate takes the next of each third, so all have their turn. Cases that never failed show a change best.
 */
function choose(cached: readonly PairedCase[], gates: number): PairedCase[] {
  const steady = cached.filter((one) => !hasFailingSample(one));
  if (steady.length < SPOT_CHECKS) return [...steady, ...cached.filter(hasFailingSample)].slice(0, SPOT_CHECKS);
  const byTags = groupsOf(steady, ({ tags }) => tags.join()).flat();
  const startOf = (part: number) => Math.round(part * byTags.length / SPOT_CHECKS);
  return Array.from({ length: SPOT_CHECKS }, (_, part) => {
    const third = shuffled(byTags.slice(startOf(part), startOf(part + 1)), seededRandom(part));
    return third[gates % third.length]!;
  });
}

/** An answer that the case has given before needs no judging. */
async function withJudgements(pairs: readonly Pair[], panel: Panel): Promise<Pair[]> {
  const unseen = pairs.filter(({ known, now }) => isNew(now, [...known.baseline, ...known.candidate]));
  if (unseen.length === 0) return [...pairs];
  const { samples } = await judgeSamples(panel, unseen.map(({ known, now }) => ({ ...known, samples: [now] })));
  return pairs.map((pair) => ({ ...pair, now: samples[unseen.indexOf(pair)]?.[0] ?? pair.now }));
}

function isNew(sample: Sample, others: readonly Sample[]): boolean {
  return !others.map(answerKey).includes(answerKey(sample));
}

function fails(sample: Sample): boolean {
  return !(sample.passed ?? whyUnanswered(sample) === undefined) || sample.judgement?.passed === false;
}

function hasFailingSample({ baseline, candidate }: PairedCase): boolean {
  return [...baseline, ...candidate].some(fails);
}

function isAnotherModel(pairs: readonly Pair[], { models }: Sampler): boolean {
  return pairs.some(({ known, now: { model, simulated_user } }) =>
    (model !== undefined && !models.has(model)) ||
    known.candidate.every((sample) => sample.simulated_user?.model !== simulated_user?.model)
  );
}

/**
 * Whether cases that the baseline always passed failed so often in the cached run that one more failure says nothing.
 */
function isNoisy(cases: readonly PairedCase[]): boolean {
  const steady = cases.filter(({ baseline, candidate }) => candidate[0] && !baseline.some(fails));
  // Laplace's estimate, since few such cases are themselves a sign of noise.
  return (steady.filter(({ candidate }) => fails(candidate[0]!)).length + 1) / (steady.length + 2) > NOISY;
}

/**
 * Whether a new sample does what none of its case's earlier samples did:
 *
 * - it fails, is cut off, or lacks a field that checks read, or
 * - its answer or its count of input tokens differs, where that never varied before. Another model or hidden prompt
 *   changes the count even if the answer is right.
 */
function isSurprise({ known, now }: Pair): boolean {
  const { baseline, candidate } = known, earlier = [...baseline, ...candidate];
  const isFirstTo = (test: (sample: Sample) => boolean) => test(now) && !earlier.some(test);
  const varies = (samples: readonly Sample[], valueOf: (sample: Sample) => unknown) =>
    new Set(samples.map(valueOf)).size > 1;
  const isFirstChange = (valueOf: (sample: Sample) => unknown) =>
    earlier.length >= FEWEST_REPEATS && !varies(baseline, valueOf) && !varies(candidate, valueOf) &&
    varies([...candidate, now], valueOf);
  return [fails, isCutOff, ({ tool_calls }: Sample) => !tool_calls, ({ retrieved }: Sample) => !retrieved]
    .some(isFirstTo) || [answerKey, ({ input_tokens }: Sample) => input_tokens].some(isFirstChange);
}

/** Whether cases give one answer that none of them has given before, as they do in an outage. */
function areNewlyAlike(pairs: readonly Pair[]): boolean {
  const earlier = pairs.flatMap(({ known }) => [...known.baseline, ...known.candidate]);
  const unseen = pairs.filter(({ now }) => isNew(now, earlier)).map(({ now }) => answerKey(now));
  return new Set(unseen).size < unseen.length;
}

/** The chance of so many new outputs, going by the baseline's own repeats. */
function chanceOfOutputs(pairs: readonly Pair[], cases: readonly PairedCase[]): number {
  const usual = cases.filter(({ baseline }) => baseline.length > 1)
    .map(({ baseline }) => isNew(baseline[0]!, [baseline[1]!]));
  return usual.length > 0 ? chanceOf(pairs.map(({ known, now }) => isNew(now, known.candidate)), usual) : 1;
}

/** The chance that so many samples are a case's worst yet, going by how often the cached ones were. */
function chanceOfScores(pairs: readonly Pair[], cases: readonly PairedCase[], { scores = [] }: Settings): number {
  const isWorst = (sample: Sample, others: readonly Sample[]) =>
    [PASS_RATE, ...scores].some((score) => {
      const known = others.map((one) => signedValue(one, score)).filter((value) => !Number.isNaN(value));
      return known.length > 0 && !(signedValue(sample, score) >= Math.min(...known));
    });
  // Once a case has failed, one more failure is never its worst. Such cases are set against a single sample instead.
  const areSteady = !pairs.some(({ known }) => hasFailingSample(known));
  const usual = cases
    .filter(({ baseline, candidate }) => candidate[0] && baseline[0] && !(areSteady && baseline.some(fails)))
    .map(({ baseline, candidate }) => isWorst(candidate[0]!, areSteady ? baseline : [baseline[0]!]));
  const seen = pairs.map(({ known: { baseline, candidate }, now }) =>
    isWorst(now, areSteady ? [...baseline, ...candidate] : [candidate[0]!])
  );
  return chanceOf(seen, usual);
}

/** A binomial test of the events seen, against the rate at which they usually happen. */
function chanceOf(seen: readonly boolean[], usual: readonly boolean[]): number {
  const rate = usual.length > 0 ? mean(usual.map(Number)) : 0;
  return binomialTail(seen.filter(Boolean).length, seen.length, rate);
}
