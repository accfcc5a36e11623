// The cases of a gate that a reader should see, for every kind of report.
import type { Comparison } from "../compare/evidence.ts";
import { type RunCase, valuesOf } from "../core/run.ts";
import { passesIn, passRate, type Sample, scoreValue } from "../core/sample.ts";
import { signOf } from "../core/score.ts";
import type { CaseResult, GateResult } from "../gate/result.ts";
import { mean } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { mapById } from "../util/lists.ts";
import type { CaseBlock } from "./blocks.ts";
import { caseBlock, contractFault } from "./case_block.ts";
import { scoreFormat } from "./figures.ts";

/** A case and what happened to it. */
export interface ChangedCase {
  detail: CaseResult;
  /** In a few words: "broken", "fixed", "worse by the judge". */
  change: string;
  worse: boolean;
  /** The numeric score that it is worse on, where the change is not in its checks. */
  score?: string;
  /** The index of a sample that shows it. */
  sample: number;
  /** Whether the verdict rests on it, as opposed to a flip that may be noise. */
  cited: boolean;
}

/** A change, with a size by which to order those of one kind. */
type Change = Omit<ChangedCase, "detail"> & { size: number };

/** The cases that changed direction or are behind a finding, worst first. */
export function changedCases(result: GateResult): ChangedCase[] {
  const finders = [checkChanges(result), judgeChanges(result), metricChanges(result)];
  const changed = result.cases.flatMap((detail) => {
    const changes = finders.flatMap((find) => find(detail) ?? []);
    const change = changes.find(({ cited }) => cited) ?? changes[0];
    return change ? { detail, ...change } : [];
  });
  const rank = ({ detail, worse, cited }: ChangedCase) =>
    worse ? 1 + 4 * Number(cited) + 2 * Number(detail.critical) + Number(detail.risk === "high") : 0;
  return changed.sort((a, b) => rank(b) - rank(a) || b.size - a.size);
}

function checkChanges(result: GateResult): (detail: CaseResult) => Change | undefined {
  const raised = result.findings.filter(({ verdict }) => verdict !== "pass");
  const named = new Set(raised.flatMap(({ cases = [] }) => cases));
  const inContract = new Set(
    raised.flatMap(({ rule, cases = [] }) => rule === "tool_calls" || rule === "structured_output" ? cases : []),
  );
  const broken = new Set(result.broken), fixed = new Set(result.fixed), unpaired = new Set(result.unpaired);
  const down = new Set(result.pass_to_fail), up = new Set(result.fail_to_pass);
  const hasFallen = fallenWith(result.pass_rate, result.slices);
  return (detail) => {
    const { id, samples, baseline_passed, known_failure } = detail;
    const drop = baseline_passed.filter(Boolean).length / (baseline_passed.length || 1) - passRate(samples);
    const failing = samples.findIndex(({ passed }) => passed === false), invalid = samples.findIndex(contractFault);
    const worse = (change: string, sample = Math.max(failing, 0)): Change => ({
      change,
      worse: true,
      sample,
      cited: named.has(id) || broken.has(id) || (down.has(id) && hasFallen(detail)),
      size: Number(broken.has(id)) + drop,
    });
    if (broken.has(id)) return worse("broken");
    if (inContract.has(id) && invalid >= 0) return worse(contractFault(samples[invalid]!)!, invalid);
    if (known_failure && failing >= 0 && !named.has(id)) return undefined;
    if (unpaired.has(id) && failing >= 0) return worse("new and failing");
    if (down.has(id)) return worse("pass to fail");
    if (named.has(id) && failing >= 0) return worse("failed");
    if (fixed.has(id) || up.has(id)) {
      const sample = Math.max(samples.findIndex(({ passed }) => passed), 0), size = Number(fixed.has(id)) - drop;
      return { change: fixed.has(id) ? "fixed" : "fail to pass", worse: false, sample, cited: false, size };
    }
  };
}

function judgeChanges({ judge, findings }: GateResult): (detail: CaseResult) => Change | undefined {
  const cited = findings.some(({ rule }) => rule === "judge_drop" || rule === "judge_preference");
  const falls = mapById(judge?.worse);
  const split = new Set(findings.some(({ rule }) => rule === "judge_disagreement") ? judge?.split : []);
  return ({ id }) => {
    const fall = falls.get(id);
    if (fall) {
      return {
        change: "worse by the judge",
        score: "judge",
        worse: true,
        sample: fall.sample,
        cited,
        size: -fall.change,
      };
    }
    if (split.has(id)) return { change: "judges disagree", worse: true, sample: 0, cited: true, size: 0 };
  };
}

/** Where a metric fell, the cases that are worse on it than in the baseline. */
function metricChanges({ scores = {} }: GateResult): (detail: CaseResult) => Change | undefined {
  const metrics = Object.values(scores).map((score) => ({ ...score, hasFallen: fallenWith(score, score.slices) }));
  return (detail) => {
    for (const { name, better } of metrics.filter(({ hasFallen }) => hasFallen(detail))) {
      const before = detail.baseline_scores?.[name], now = valuesOf(detail, name);
      if (before === undefined || now.length === 0) continue;
      const loss = (before - mean(now)) * signOf(better);
      const worst = better === "higher" ? Math.min(...now) : Math.max(...now);
      const sample = detail.samples.findIndex((one) => scoreValue(one, name) === worst);
      if (loss > ROUNDING) {
        return { change: `worse on ${name}`, score: name, worse: true, sample, cited: true, size: loss };
      }
    }
  };
}

/** A test of whether a score is worse, or suspect, in the whole suite or in one of a case's slices. */
function fallenWith(whole: Comparison, slices: GateResult["slices"]): (entry: RunCase) => boolean {
  const isLoss = ({ status }: Comparison) => status === "worse" || status === "unproven";
  const fallen = new Set(slices.filter(isLoss).map(({ name }) => name));
  return ({ tags, group }) => isLoss(whole) || [...tags, group ?? []].flat().some((name) => fallen.has(name));
}

/** `10/10 → 0/7`. Empty for a case without checks. */
export function passCounts(samples: readonly Sample[], before: readonly (boolean | null)[] = []): string {
  if (samples.every(({ passed }) => passed === null)) return "";
  const was = before.length > 0 ? `${before.filter(Boolean).length}/${before.length} → ` : "";
  return `${was}${passesIn(samples)}/${samples.length}`;
}

/** `overlap 0.980 → 0.850`, for each metric and the judge. `before` gives a score's earlier value. */
export function scoreChanges(entry: RunCase, before: (name: string) => number | undefined): Map<string, string> {
  const scores = (entry.samples[0]?.scores ?? []).filter(({ kind, name }) => kind === "metric" || name === "judge");
  return new Map(scores.map(({ name }) => {
    const now = mean(valuesOf(entry, name));
    return [name, `${name} ${[...new Set([before(name) ?? now, now].map(scoreFormat(name)))].join(" → ")}`];
  }));
}

/** The baseline's mean on a metric. Of the judge's scores a result keeps only those of one baseline sample. */
export function baselineScore({ baseline_scores, baseline_sample }: CaseResult, name: string): number | undefined {
  return baseline_scores?.[name] ?? (baseline_sample && scoreValue(baseline_sample, name));
}

export function changedCaseBlock({ detail, change, sample: index }: ChangedCase, length?: number): CaseBlock {
  const { samples, baseline_passed, baseline_sample } = detail, sample = samples[index]!;
  const counts = passCounts(samples, baseline_passed);
  return caseBlock(detail, {
    summary: [
      change,
      counts && `passed ${counts}`,
      ...scoreChanges(detail, (name) => baselineScore(detail, name)).values(),
    ]
      .filter(Boolean).join(
        ", ",
      ),
    sample,
    label: "candidate",
    earlier: baseline_sample && { label: "baseline", sample: baseline_sample },
    length,
  });
}
