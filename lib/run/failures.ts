// A run's failures, grouped by cause.
import type { Run, RunCase } from "../core/run.ts";
import type { Sample } from "../core/sample.ts";
import { criterionOf } from "../core/score.ts";
import { mean } from "../stats/moments.ts";

/** Cases that failed in the same way. */
export interface FailureGroup {
  /**
   * - `no_answer`: the reply was empty, filtered or never reached an answer.
   * - `extra_text`: it holds the expected answer, with more around it.
   * - `cut_off`: it ended at the token limit.
   * - `wrong_answer`: it is not the expected answer.
   * - `check`: it failed another check.
   * - `judge`: only the judge failed it.
   */
  cause: "no_answer" | "extra_text" | "cut_off" | "wrong_answer" | "check" | "judge";
  /** For `check` and `judge`: the name of the check or the criterion, where it was kept. */
  name?: string;
  /** Each case, with its first failed sample. */
  cases: { id: string; sample: Sample }[];
}

/** A gate's cases also say how the baseline did. */
type ComparedCase = RunCase & { baseline_passed?: (boolean | null)[]; baseline_sample?: Sample };

/**
 * Groups the cases that failed, the largest group first. Each is in one group, by the first check that its first
 * failed sample failed. Of a gate's cases, those that did as badly in the baseline are left out.
 */
export function groupFailures(run: Run): FailureGroup[] {
  const groups = new Map<string, FailureGroup>();
  for (const entry of run.cases) {
    const sample = failedSample(entry);
    if (!sample) continue;
    const cause = causeOf(sample, entry.expected);
    groups.getOrInsert(JSON.stringify(cause), { ...cause, cases: [] }).cases.push({ id: entry.id, sample });
  }
  return [...groups.values()].sort((a, b) => b.cases.length - a.cases.length);
}

function failedSample({ samples, baseline_passed = [], baseline_sample }: ComparedCase): Sample | undefined {
  const before = baseline_passed.filter((passed) => passed !== null).map(Number);
  const failed = samples.find(({ passed }) => passed === false);
  if (failed && (before.length === 0 || mean(samples.map(({ passed }) => Number(passed))) < mean(before))) {
    return failed;
  }
  const judgeFails = (sample: Sample | undefined) => sample?.judgement?.passed === false;
  return judgeFails(baseline_sample) ? undefined : samples.find((one) => one.passed !== false && judgeFails(one));
}

function causeOf(sample: Sample, expected: unknown): Omit<FailureGroup, "cases"> {
  const failed = sample.scores?.filter(({ passed }) => passed === false) ?? [];
  if (sample.passed !== false) {
    return { cause: "judge", name: failed.map(({ name }) => criterionOf(name)).find(Boolean) };
  }
  const name = failed.find(({ kind }) => kind === "check")?.name;
  if (name === "answered") return { cause: "no_answer" };
  const comparesWithExpected = expected !== undefined && (name === "equals" || name === "one_of");
  if (comparesWithExpected && hasTextAround(sample.output, expected)) return { cause: "extra_text" };
  if (sample.finish_reason === "length") return { cause: "cut_off" };
  return comparesWithExpected && name === "equals" ? { cause: "wrong_answer" } : { cause: "check", name };
}

/** Whether the output has one of the expected answers as whole words, and something more. */
function hasTextAround(output: string, expected: unknown): boolean {
  return [expected].flat().map((answer) => String(answer).trim()).some((answer) =>
    answer !== "" && output.trim().length > answer.length &&
    new RegExp(String.raw`(?<![\p{L}\p{N}]|\d[.,]|-)${RegExp.escape(answer)}(?![\p{L}\p{N}]|[.,]\d)`, "iu").test(output)
  );
}
