import { judgeableCases } from "../../calibrate/queue.ts";
import type { SuiteCalibrationOptions } from "../../calibrate/suite/calibrate.ts";
import { changedJudge, type JudgeChange } from "../../calibrate/suite/candidate.ts";
import { compareJudges, type JudgeComparison } from "../../calibrate/suite/compare.ts";
import { editedSuiteFiles } from "../../calibrate/suite/suite_file.ts";
import { calibrationPath } from "../../scorers/judge/input.ts";
import { withoutJudgement } from "../../scorers/judge/judge_samples.ts";
import type { PanelOptions } from "../../scorers/judge/panel.ts";
import { writeRecord } from "../../scorers/judge/record.ts";
import { type Baseline, baselinePath, readBaseline, writeBaseline } from "../../store/baseline.ts";
import { withStore } from "../../store/store.ts";
import type { Suite } from "../../suite/suite.ts";
import { tierNames, tierOf } from "../../suite/tiers.ts";
import { writeWhole } from "../../util/files.ts";
import { mapById } from "../../util/lists.ts";
import { judgeBaseline } from "./judge.ts";

/** Its calls and cost are those of the comparison. */
export interface Adoption extends JudgeComparison {
  adopted: boolean;
  /** The suite's file, its calibration record and its baselines. None where the change was refused. */
  written: string[];
}

/**
 * Makes a changed judge the suite's own, unless it does worse on the test labels: edits the suite's file, writes the
 * calibration record and rejudges the baselines. It writes none of them until every grade is in.
 */
export function adoptJudge(
  suite: Suite,
  change: JudgeChange,
  options: SuiteCalibrationOptions = {},
): Promise<Adoption> {
  return withStore(options.store, async (store) => {
    const changed = { ...suite, judge: await changedJudge(suite, change) };
    const edits = editedSuiteFiles(suite, changed.judge);
    const comparison = await compareJudges(suite, change, { ...options, store, allLabels: true });
    if (comparison.refusal) return { ...comparison, adopted: false, written: [] };

    const baselines = new Map<string, Baseline>();
    const judgedTiers = tierNames(suite).filter((name) => tierOf(suite, name).judges !== 0);
    for (const file of new Set(judgedTiers.map((tier) => baselinePath(suite, tier)))) {
      const baseline = readBaseline(file);
      if (baseline) baselines.set(file, await rejudged(changed, baseline, { ...options, store, fresh: false }));
    }
    for (const [file, text] of edits) writeWhole(file, text);
    writeRecord(calibrationPath(suite), comparison.candidate.record);
    for (const [file, baseline] of baselines) writeBaseline(file, baseline);
    const written = [...edits.keys(), calibrationPath(suite), ...baselines.keys()];
    return { ...comparison, adopted: true, written };
  });
}

/** The samples of a case that was edited or removed since are no answers to it as it is, and lose their judgements. */
async function rejudged(suite: Suite, baseline: Baseline, options: PanelOptions): Promise<Baseline> {
  const current = new Set(judgeableCases(suite, baseline).map(({ testCase }) => testCase.id));
  const judged = await judgeBaseline(
    suite,
    { ...baseline, cases: baseline.cases.filter(({ id }) => current.has(id)) },
    options,
  );
  const byId = mapById(judged.cases);
  const cases = baseline.cases.map((entry) =>
    byId.get(entry.id) ?? { ...entry, samples: entry.samples.map(withoutJudgement) }
  );
  return { ...judged, cases };
}
