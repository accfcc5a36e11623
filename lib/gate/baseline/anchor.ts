// The anchor: each score's values in the best version since a person last recorded the baseline.
import { compareScore, type PairedValues } from "../../compare/score.ts";
import { sameRevision } from "../../core/case.ts";
import { scoreValues } from "../../core/sample.ts";
import { PASS_RATE, type ScoreDefinition } from "../../core/score.ts";
import type { Baseline } from "../../store/baseline.ts";
import type { BaselineCase } from "../../store/baseline_line.ts";
import { scoreDefinitions } from "../../suite/scores.ts";
import type { Suite } from "../../suite/suite.ts";
import { mapById } from "../../util/lists.ts";
import type { PairedCase } from "../paired_case.ts";

/** A version that only looks better by luck would make every later one look worse. */
const PROVEN_BETTER = 0.005;

/** The scores that have an anchor: the pass rate and the metrics. */
export function anchoredScores(suite: Suite, { cases }: Baseline): ScoreDefinition[] {
  const metrics = scoreDefinitions(suite, cases.flatMap(({ samples }) => samples));
  return [PASS_RATE, ...metrics];
}

/**
 * A new baseline with the old one's anchor, or on each score where it is proven better, as its own. A case whose input
 * or checks have changed starts again from the new baseline.
 */
export function withAnchor(suite: Suite, { before, after }: Record<"before" | "after", Baseline>): Baseline {
  const earlier = mapById(before.cases);
  const anchors = after.cases.map((): Record<string, number[]> => ({}));
  for (const definition of anchoredScores(suite, after)) {
    const { name } = definition;
    const values = after.cases.map((entry) => {
      const old = earlier.get(entry.id);
      const isSame = old && sameRevision(old.revision, entry.revision) && old.checks_revision === entry.checks_revision;
      const baseline = isSame ? old.anchor?.[name] ?? scoreValues(old.samples, name) : [];
      return {
        id: entry.id,
        baseline,
        baseline_per_run: entry.per_run,
        candidate: scoreValues(entry.samples, name),
      } satisfies PairedValues;
    });
    const isBest = compareScore(values, definition, { alpha: PROVEN_BETTER }).direction === "better";
    values.forEach(({ baseline, candidate }, index) => {
      const best = isBest || baseline.length === 0 ? candidate : baseline;
      if (best.length > 0) anchors[index]![name] = best;
    });
  }
  return { ...after, cases: after.cases.map((entry, index) => ({ ...entry, anchor: anchors[index]! })) };
}

/** A case's anchor, unless its input or the way it is scored has changed. */
export function anchorOf({ revision, grader }: PairedCase, entry: BaselineCase | undefined): BaselineCase["anchor"] {
  return entry && sameRevision(entry.revision, revision) && entry.checks_revision === grader.revision
    ? entry.anchor
    : undefined;
}
