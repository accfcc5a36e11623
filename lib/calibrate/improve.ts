// Comparing and improving judges on plain files, where the candidates are the judges that the grades hold.
import { kindOf, TIE } from "../scorers/judge/values.ts";
import { panelScore } from "../scorers/judge/votes.ts";
import { InputError } from "../util/errors.ts";
import { folded, listNames } from "../util/words.ts";
import { calibrateTables, type CalibrationOptions } from "./calibrate.ts";
import { type CalibrationInput, readTables } from "./files.ts";
import { compareOnTestPart, directionOf, type ItemOutcome, type JudgePair, outcomesOf } from "./outcomes.ts";
import { selectJudge } from "./prepare.ts";
import { type Candidate, type Improvement, rankCandidates, withPassMark } from "./ranking.ts";
import { alignScales } from "./scales.ts";
import { select } from "./select.ts";
import { cell } from "./tables.ts";

export interface ImproveOptions extends Pick<CalibrationOptions, "where" | "passAt" | "judgePassAt"> {
  /** The judge in use, where the grades' `judge` column names several. */
  judge?: string | undefined;
}

/** Plain files of labels and of a judge's grades, with the options of `calibrate`. */
export type JudgeFiles = CalibrationInput & CalibrationOptions;

/** The judges to choose from, the current one first, and whether they give ratings. */
export interface Judges {
  judges: [Candidate, ...Candidate[]];
  rated: boolean;
}

/** Looks for a better judge among the grades: another pass mark, another judge, or all of them as a panel. */
export function improveFileJudge(input: CalibrationInput, options: ImproveOptions = {}): Improvement {
  return rankAndTest(judgesIn(input, options));
}

/** Compares two judges' grades on the test part of the same labels. */
export function compareFileJudges(...files: [current: JudgeFiles, candidate: JudgeFiles]): JudgePair {
  const [current, candidate] = files.map((one, index) => {
    const tables = readTables(one), measured = calibrateTables(tables, { ...one, tuned: true });
    const name = measured.judge ?? (index === 0 ? "the current judge" : "the revised judge");
    return {
      judge: { name, trusted: measured.trusted, measured },
      outcomes: outcomesOf(selectJudge(tables, one.where), one),
    };
  });
  const test = compareOnTestPart(current!.outcomes, candidate!.outcomes);
  return {
    current: current!.judge,
    candidate: candidate!.judge,
    test,
    looks: 1,
    direction: directionOf(test, 1),
    refusal: null,
  };
}

export function rankAndTest({ judges, rated }: Judges): Improvement {
  const { leader, ...ranking } = rankCandidates(judges, { rated });
  if (!leader) return { ...ranking, test: null, looks: 0, improved: false };
  const { outcomes } = judges.find(({ name }) => name === leader.name)!;
  const test = compareOnTestPart(judges[0].outcomes, withPassMark(outcomes, leader.judge_pass_at));
  return { ...ranking, test, looks: 1, improved: directionOf(test, 1) === "better" };
}

export function judgesIn(input: CalibrationInput, { where = [], judge, ...marks }: ImproveOptions): Judges {
  const all = where.reduce(select, readTables(input));
  const byJudge = Map.groupBy(all.grades, ({ fields }) => cell(fields, "judge"));
  if (judge === undefined && byJudge.size > 1) {
    throw new InputError(`say with --judge which judge is in use: ${listNames([...byJudge.keys()])}`);
  }
  const inUse = selectJudge(all, judge === undefined ? [] : [`judge=${judge}`]);
  const name = cell(inUse.grades[0]!.fields, "judge");
  const kind = kindOf(alignScales(inUse, marks).tables.grades);
  const current = { name: name || "the judge", outcomes: outcomesOf(inUse, marks) };
  const others = [...byJudge].filter(([other]) => folded(other) !== folded(name))
    .map(([name, grades]) => ({ name, outcomes: outcomesOf(selectJudge({ ...all, grades }), marks) }));
  const panel = others.length > 0 && kind !== "pairwise" ? [panelOf([current, ...others], kind)] : [];
  return { judges: [current, ...others, ...panel], rated: kind === "scale" };
}

/** An item is unscored unless every judge has scored it. A mean rating passes only once a pass mark is fitted to it. */
function panelOf(judges: readonly Candidate[], kind: "scale" | "pass_fail"): Candidate {
  const byItem = Map.groupBy(judges.flatMap(({ outcomes }) => outcomes), ({ item_id }) => item_id);
  const outcomes = [...byItem.values()].map((votes): ItemOutcome => {
    const scores = votes.flatMap(({ score }) => score ?? []);
    const score = scores.length === judges.length ? panelScore(scores, kind) : null;
    return { ...votes[0]!, score, passed: score === null || kind === "scale" ? null : score > TIE };
  });
  return { name: `the ${kind === "scale" ? "mean" : "majority"} of all ${judges.length} judges`, outcomes };
}
