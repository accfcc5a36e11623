import { compareScore } from "../../compare/score.ts";
import { sameRevision } from "../../core/case.ts";
import { scoreValues } from "../../core/sample.ts";
import type { Baseline } from "../../store/baseline.ts";
import { judgeIdentity } from "../../suite/judge.ts";
import { storedRevision } from "../../suite/revision.ts";
import type { Suite } from "../../suite/suite.ts";
import { casesOf, tierOf } from "../../suite/tiers.ts";
import { canonical } from "../../util/hash.ts";
import { mapById } from "../../util/lists.ts";
import { anchoredScores } from "../baseline/anchor.ts";
import { compareBaselines, coveredBy } from "../baseline/compare.ts";
import { recordedRuns } from "../baseline/record.ts";
import type { Finding } from "../findings.ts";
import type { BaselineWeakness } from "./findings.ts";

/** The base's baseline, and the one that the change would put in its place. */
export interface Baselines {
  trusted: Baseline;
  own: Baseline | null;
}

/**
 * The base's outputs, made comparable with the change: across another rung, and across another judge once the change
 * has brought its own baseline up to that judge. Either is a finding of its own.
 */
export function madeComparable(suite: Suite, { trusted, own }: Baselines, tier: string): Baseline {
  const identity = { ...trusted.identity, rung: trusted.identity.rung && tierOf(suite, tier).rung };
  const judge = canonical(suite.judge && judgeIdentity(suite.judge));
  if (!own || judge === canonical(identity.judge) || judge !== canonical(own.identity.judge)) {
    return { ...trusted, identity };
  }
  // Grades of the same outputs are taken over, and the gate asks the judge about the rest.
  const rejudged = new Map(own.cases.map((entry) => [entry.id, entry.samples]));
  return {
    ...trusted,
    identity: { ...identity, judge: own.identity.judge, judge_answered: own.identity.judge_answered },
    cases: trusted.cases.map((entry) => ({
      ...entry,
      samples: entry.samples.map((sample) => ({
        ...sample,
        judgement: rejudged.get(entry.id)?.find(({ output }) => output === sample.output)?.judgement,
      })),
    })),
  };
}

/** Whether a baseline has most of a tier's cases, so that recording again would not help. */
export function coversMost(suite: Suite, baseline: Baseline | null, tier: string): boolean {
  const cases = casesOf(suite, tierOf(suite, tier));
  return coveredBy(baseline, suite, cases).length * 2 >= cases.length;
}

/** A rewritten baseline does not affect this verdict, but once merged every later one rests on it. */
export async function baselineFindings(suite: Suite, { trusted, own }: Baselines, tier: string): Promise<Finding[]> {
  const weakness = own ? await weaknessOf(suite, trusted, own, tier) : "deleted";
  return weakness ? [{ rule: "base_baseline", verdict: "review", figures: { weakness } }] : [];
}

async function weaknessOf(
  suite: Suite,
  before: Baseline,
  after: Baseline,
  tier: string,
): Promise<BaselineWeakness | undefined> {
  // Samples that joined from passing gates are not expected of a baseline that is recorded again.
  if (after.runs < recordedRuns(before)) return "fewer_runs";
  const revisions = new Map(suite.cases.map((testCase) => [testCase.id, storedRevision(suite, testCase)]));
  const entries = mapById(after.cases);
  const thinned = before.cases.filter(({ id, revision, samples, per_run }) => {
    const entry = entries.get(id);
    const kept = entry && sameRevision(entry.revision, revision) ? entry.samples.length / entry.per_run : 0;
    return sameRevision(revisions.get(id), revision) && kept < Math.min(samples.length / per_run, recordedRuns(before));
  });
  if (thinned.length > 0) return "fewer_samples";
  if (lowersAnchor(suite, before, after)) return "anchor";

  const moved = await compareBaselines(suite, { before, after }, tier);
  if (moved?.verdict === "regression" || moved?.verdict === "review") return "worse";
  const misgraded = moved?.cases.some(({ id, samples }) =>
    samples.some(({ passed }, index) => passed && entries.get(id)!.samples[index]?.passed === false)
  );
  return misgraded ? "misgraded" : undefined;
}

/** Whether the best version so far, by which slow decline is measured, is forgotten or replaced by a worse one. */
function lowersAnchor(suite: Suite, before: Baseline, after: Baseline): boolean {
  const entries = mapById(after.cases);
  return anchoredScores(suite, before).some((definition) => {
    const { name } = definition;
    const values = before.cases.flatMap(({ id, anchor }) => {
      const entry = entries.get(id), baseline = anchor?.[name];
      if (!entry || !baseline) return [];
      const candidate = entry.anchor?.[name] ?? scoreValues(entry.samples, name);
      return [{ id, baseline, candidate }];
    });
    return values.length > 0 && compareScore(values, definition, { alpha: suite.policy.alpha }).direction === "worse";
  });
}
