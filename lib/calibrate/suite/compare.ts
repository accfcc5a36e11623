import { judgeOf } from "../../scorers/judge/input.ts";
import { type JudgeSpending, totalSpending } from "../../scorers/judge/panel.ts";
import type { CalibrationRecord } from "../../scorers/judge/record.ts";
import { judgeTrust } from "../../scorers/judge/trust.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import { withStore } from "../../store/store.ts";
import { judgeIdentity, modelNames } from "../../suite/judge.ts";
import { rubricName } from "../../suite/rubric.ts";
import type { Suite } from "../../suite/suite.ts";
import { canonical } from "../../util/hash.ts";
import {
  type ComparedJudge,
  compareOnTestPart,
  directionOf,
  inPart,
  type ItemOutcome,
  type JudgePair,
  outcomesOf,
} from "../outcomes.ts";
import { type Grades, judgeLabelled, measureGrades, type SuiteCalibrationOptions } from "./calibrate.ts";
import { changedJudge, type JudgeChange } from "./candidate.ts";
import { onlyItems, readSuiteLabels } from "./labels.ts";
import { countLook } from "./looks.ts";
import { passMarksOf } from "./tables.ts";

interface SuiteJudge extends ComparedJudge {
  record: CalibrationRecord;
}

export type JudgeComparison = JudgePair<SuiteJudge> & JudgeSpending;

/**
 * Compares a suite's judge with a changed one on the same test labels, and counts that look. It adopts nothing. The
 * candidate is asked only what the comparison needs, unless its record is to be saved, which takes `allLabels`.
 */
export function compareJudges(
  suite: Suite,
  change: JudgeChange,
  options: SuiteCalibrationOptions & { allLabels?: boolean } = {},
): Promise<JudgeComparison> {
  return withStore(options.store, async (store) => {
    const config = await changedJudge(suite, change), changed = { ...suite, judge: config };
    const before = await judgeLabelled(suite, readSuiteLabels(suite, options), { ...options, store, retest: 0 });
    const current = measured(before), testItems = inPart(outcomesIn(before), "test");
    const trustedOn = (["outputs", "pairs"] as const)
      .filter((on) => current.record[on]?.trusted || judgeTrust(before.panel, before.answered_by, on).trusted);

    const all = readSuiteLabels(changed, options);
    const needed = {
      ...all,
      outputs: onlyItems(all.outputs, testItems),
      pairs: trustedOn.includes("pairs") ? all.pairs : onlyItems(all.pairs, testItems),
    };
    const after = options.allLabels
      ? await judgeLabelled(changed, all, { ...options, store })
      : await judgeLabelled(changed, needed, { ...options, store, retest: 0 });
    const candidate = measured(after), test = compareOnTestPart(testItems, outcomesIn(after));
    const isSame = canonical(judgeIdentity(config)) === canonical(judgeIdentity(judgeOf(suite)));
    const looks = isSame ? 1 : countLook(suite, judgeIdentity(config));
    const direction = directionOf(test, looks);
    return {
      current: { ...current, trusted: trustedOn.length > 0 },
      candidate,
      test,
      looks,
      direction,
      refusal: refusalOf(trustedOn, candidate, { gain: test.gain, direction }),
      ...totalSpending([before.panel.spending, after.panel.spending]),
    };
  });
}

export function outcomesIn({ outputs, pairs, panel }: Grades): ItemOutcome[] {
  return outcomesOf((outputs ?? pairs)!, passMarksOf(panel.config.rubric));
}

function measured(grades: Grades): SuiteJudge {
  const { calibration, pairwise, record } = measureGrades(grades, { tuned: true });
  const { config } = grades.panel, measured = (calibration ?? pairwise)!;
  return {
    name: `${modelNames(config)} with rubric ${rubricName(config.rubric)}`,
    trusted: measured.trusted,
    measured,
    record,
  };
}

/** A trusted judge gives way only to one that is trusted and no less accurate. Any other, to one not proven worse. */
function refusalOf(
  trustedOn: readonly ("outputs" | "pairs")[],
  { record }: SuiteJudge,
  { gain, direction }: { gain: number; direction: JudgeComparison["direction"] },
): JudgeComparison["refusal"] {
  if (trustedOn.some((on) => !record[on]?.trusted)) return "loses_trust";
  if (direction === "worse") return "proven_worse";
  return trustedOn.length > 0 && gain < -ROUNDING ? "less_accurate" : null;
}
