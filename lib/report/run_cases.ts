// The cases that a run's report shows in full.
import type { RunCase } from "../core/run.ts";
import { signedValue } from "../core/sample.ts";
import type { CaseChange } from "../run/changes.ts";
import type { RunResult } from "../run/run_suite.ts";
import { mapById } from "../util/lists.ts";
import { type Block, more, type Section, section } from "./blocks.ts";
import { caseBlock, hasFailed } from "./case_block.ts";
import { passCounts, scoreChanges } from "./changed_cases.ts";

/** A run of no more cases than this shows them all, and at greater length. */
const FEW_CASES = 3;
const LONG_EXCERPT = 2000;

/** The cases whose grades changed since the previous run. */
export function changedCaseSections(run: RunResult, most: number): Section[] {
  const entries = mapById(run.cases);
  return (["worse", "better"] as const).flatMap((direction) => {
    const changes = run.changes?.cases.filter((change) => change.direction === direction) ?? [];
    const title = `${direction === "worse" ? "Worse" : "Better"} than in run ${run.changes?.run_id}`;
    return listed(run, title, changes.map(({ id }) => entries.get(id)!), most);
  });
}

/** The remaining failures. Where nothing passes or fails, or the run is small, the outputs themselves. */
export function otherCaseSections(run: RunResult, most: number): Section[] {
  const shown = new Set(run.changes?.cases.filter(({ score }) => score).map(({ id }) => id));
  const rest = run.cases.filter(({ id, samples }) => !shown.has(id) && samples.length > 0);
  const { failing = [], others = [] } = Object.groupBy(
    rest,
    ({ samples }) => samples.some(hasFailed) ? "failing" : "others",
  );
  const failsCheck = ({ samples }: RunCase) => Number(samples.some(({ passed }) => passed === false));
  failing.sort((a, b) => failsCheck(b) - failsCheck(a));
  const failures = listed(run, shown.size > 0 ? "Other failures" : "Failures", failing, most);
  const reworded = new Set(run.changes?.cases.map(({ id }) => id));
  if (run.cases.length <= FEW_CASES) return [...failures, ...listed(run, "Outputs", others, most)];
  const changed = listed(run, "Changed outputs", others.filter(({ id }) => reworded.has(id)), FEW_CASES);
  if (run.pass_rate || failures.length + changed.length > 0) return [...failures, ...changed];

  const [first] = run.definitions ?? [];
  if (!first) return listed(run, "Outputs", others, most);
  const signedScore = ({ samples }: RunCase) => signedValue(samples[0]!, first);
  const worst = others.filter((entry) => !Number.isNaN(signedScore(entry))).sort((a, b) =>
    signedScore(a) - signedScore(b)
  );
  return listed(run, `Worst on ${first.name}`, worst.slice(0, Math.min(most, FEW_CASES)), most);
}

function listed(run: RunResult, title: string, entries: readonly RunCase[], most: number): Section[] {
  const length = run.cases.length <= FEW_CASES ? LONG_EXCERPT : undefined;
  const blocks = entries.slice(0, most)
    .map((entry) => runCaseBlock(entry, run.changes?.cases.find(({ id }) => id === entry.id), length));
  return section(title, [...blocks, more(entries.slice(most).map(({ id }) => id))]);
}

function runCaseBlock(entry: RunCase, change: CaseChange | undefined, length: number | undefined): Block {
  const { samples } = entry;
  const sample = samples.find((one) => hasFailed(one) !== (change?.direction === "better")) ?? samples[0]!;
  const outcome = samples.length > 1 ? `passed ${passCounts(samples)}` : sample.passed ? "passed" : "failed";
  return caseBlock(entry, {
    summary: [
      ...sample.passed === null ? [] : [outcome],
      ...scoreChanges(entry, (name) => name === change?.score?.name ? change.score.previous : undefined).values(),
    ].join(", "),
    sample,
    label: "output",
    earlier: change && { label: "before", sample: change.previous },
    length,
  });
}
