// What changed since a suite's previous run.
import type { Comparison } from "../compare/evidence.ts";
import { compareScore } from "../compare/score.ts";
import { sameRevision } from "../core/case.ts";
import type { Run, RunCase } from "../core/run.ts";
import { valuesOf } from "../core/run.ts";
import type { Sample } from "../core/sample.ts";
import type { ScoreDefinition } from "../core/score.ts";
import { mean } from "../stats/moments.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { listRuns, loadRun, readOutline } from "../store/history.ts";
import type { Store } from "../store/store.ts";
import { canonical } from "../util/hash.ts";
import { mapById } from "../util/lists.ts";

const RUNS_SEARCHED = 20;
/** One-sided, so that a direction agrees with a 95% interval. */
const ALPHA = 0.025;

/** A case whose grades or output differ from the previous run's. */
export interface CaseChange {
  id: string;
  /** By the first score that differs: the pass rate, a metric, the judge. `same` if only the output differs. */
  direction: "worse" | "better" | "same";
  score?: { name: string; previous: number; now: number };
  /** One of its samples in the previous run. */
  previous: Sample;
}

export interface RunChanges {
  /** The previous run. */
  run_id: number;
  started_at: string;
  /** How many cases both answered, with the same input. */
  compared: number;
  /** Each score on those cases, `pass_rate` among them. */
  scores: Record<string, Pick<Comparison, "baseline" | "candidate" | "change" | "change_interval" | "direction">>;
  /** The largest changes first. */
  cases: CaseChange[];
}

/** The latest run or gate of the suite among those that share the most cases with this one. */
export function previousRun(store: Store, { suite, cases }: Run): Run | undefined {
  const ids = new Set(cases.map(({ id }) => id));
  const recent = listRuns(store, suite).filter(({ kind }) => kind === "run" || kind === "gate").slice(-RUNS_SEARCHED);
  let best = { run_id: 0, shared: 0 };
  for (const { run_id } of recent.reverse()) {
    const shared = readOutline(store, run_id).filter(({ id, samples }) => ids.has(id) && samples.length > 0).length;
    if (shared > best.shared) best = { run_id, shared };
    if (shared === ids.size) break;
  }
  return loadRun(store, best.run_id);
}

/** `definitions` are the scores to compare on, the most telling first. */
export function changesSince(previous: Run, run: Run, definitions: readonly ScoreDefinition[]): RunChanges {
  const earlier = mapById(previous.cases);
  const pairs = run.cases.flatMap((now) => {
    const before = earlier.get(now.id);
    const isPaired = before?.samples[0] && now.samples[0] &&
      (!before.revision || !now.revision || sameRevision(before.revision, now.revision));
    return isPaired ? [{ before, now }] : [];
  });
  const scores = definitions.flatMap((definition) => {
    const { name } = definition;
    const values = pairs.map(({ before, now }) => (
      { id: now.id, group: now.group, baseline: valuesOf(before, name), candidate: valuesOf(now, name) }
    ));
    const { cases, baseline, candidate, change, change_interval, direction } = compareScore(values, definition, {
      alpha: ALPHA,
    });
    return cases > 0 ? [[name, { baseline, candidate, change, change_interval, direction }] as const] : [];
  });
  const rank = ({ score }: CaseChange) => score ? definitions.findIndex(({ name }) => name === score.name) : Infinity;
  const size = ({ score }: CaseChange) => score ? Math.abs(score.now - score.previous) : 0;
  return {
    run_id: previous.run_id!,
    started_at: previous.started_at,
    compared: pairs.length,
    scores: Object.fromEntries(scores),
    cases: pairs.flatMap(({ before, now }) => changeOf(before, now, definitions) ?? [])
      .sort((a, b) => rank(a) - rank(b) || size(b) - size(a)),
  };
}

function changeOf(before: RunCase, now: RunCase, definitions: readonly ScoreDefinition[]): CaseChange | undefined {
  for (const { name, better } of definitions) {
    const [was, is] = [before, now].map((entry) => valuesOf(entry, name)) as [number[], number[]];
    if (was.length === 0 || is.length === 0 || Math.abs(mean(was) - mean(is)) < ROUNDING) continue;
    const isBetter = mean(is) > mean(was) === (better === "higher");
    return {
      id: now.id,
      direction: isBetter ? "better" : "worse",
      score: { name, previous: mean(was), now: mean(is) },
      previous: before.samples.find(({ passed }) => passed === !isBetter) ?? before.samples[0]!,
    };
  }
  const said = ({ samples: [first] }: RunCase) =>
    canonical([first!.output, first!.tool_calls?.map((call) => [call.name, call.arguments])]);
  return said(before) === said(now) ? undefined : { id: now.id, direction: "same", previous: before.samples[0]! };
}
