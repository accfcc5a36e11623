// `calibrate --improve` on a suite's judge.
import { judgeOf } from "../../scorers/judge/input.ts";
import { type JudgeSpending, totalSpending } from "../../scorers/judge/panel.ts";
import { withStore } from "../../store/store.ts";
import { type JudgeConfig, judgeIdentity, modelNames } from "../../suite/judge.ts";
import { rubricAsWritten } from "../../suite/rubric.ts";
import type { Suite } from "../../suite/suite.ts";
import type { Fields } from "../../util/values.ts";
import { plural } from "../../util/words.ts";
import { compareOnTestPart, directionOf, hasBothLabels, inPart, type ItemOutcome, TooFewLabels } from "../outcomes.ts";
import { type Candidate, type Improvement, rankCandidates } from "../ranking.ts";
import { judgeLabelled, type SuiteCalibrationOptions } from "./calibrate.ts";
import { outcomesIn } from "./compare.ts";
import { mistakesAsExamples } from "./examples.ts";
import { type LabelledInputs, onlyItems, readSuiteLabels } from "./labels.ts";
import { countLook } from "./looks.ts";

export interface SuiteImprovement extends Improvement, JudgeSpending {
  /** The change to adopt, as the keys of `judge:` that it replaces. Null unless it is proven better. */
  winner: Fields | null;
}

/**
 * Makes candidates for a suite's judge from the tune part of its labels, ranks them there, and tries the leader on the
 * test part. It counts that look, and adopts nothing.
 */
export function improveJudge(suite: Suite, options: SuiteCalibrationOptions = {}): Promise<SuiteImprovement> {
  return withStore(options.store, async (store) => {
    const config = judgeOf(suite), { outputs, pairs, baseline } = readSuiteLabels(suite, options);
    if (outputs.inputs.length === 0) throw new TooFewLabels("improving a judge takes labels of single outputs");
    const spending: JudgeSpending[] = [];
    const outcomesOf = async (judge: JudgeConfig, only?: readonly ItemOutcome[]) => {
      const labels = { outputs: only ? onlyItems(outputs, only) : outputs, pairs: onlyItems(pairs, []), baseline };
      const grades = await judgeLabelled({ ...suite, judge }, labels, { ...options, store, retest: 0 });
      spending.push(grades.panel.spending);
      return outcomesIn(grades);
    };

    const current = await outcomesOf(config);
    const test = inPart(current, "test");
    const { judges, tune } = candidateJudges(suite, inPart(current, "tune"), outputs);
    const tried: Candidate[] = [];
    for (const [name, judge] of judges) tried.push({ name, outcomes: await outcomesOf(judge, tune) });
    const { leader, ...ranking } = rankCandidates(
      [{ name: "the current judge", outcomes: tune }, ...tried],
      { rated: config.rubric.scale === "1-5" },
    );
    if (!leader) return { ...ranking, test: null, looks: 0, improved: false, winner: null, ...totalSpending(spending) };

    const { models, rubric } = judges.get(leader.name) ?? config;
    const best = { ...config, models, rubric: { ...rubric, judge_pass_at: leader.judge_pass_at ?? undefined } };
    const change = compareOnTestPart(test, await outcomesOf(best, test));
    const looks = countLook(suite, judgeIdentity(best));
    const improved = directionOf(change, looks) === "better";
    const winner = { ...models !== config.models && { models }, rubric: rubricAsWritten(best.rubric) };
    return { ...ranking, test: change, looks, improved, winner: improved ? winner : null, ...totalSpending(spending) };
  });
}

/** The judges to try, by name, and the outcomes to rank them on: those of the cases that gave no example. */
function candidateJudges(suite: Suite, all: ItemOutcome[], labelled: LabelledInputs) {
  const config = judgeOf(suite), { rubric, alternatives = [] } = config;
  const judges = new Map<string, JudgeConfig>();
  for (const [index, models] of alternatives.entries()) {
    const name = modelNames({ models });
    judges.set(judges.has(name) ? `${name} (alternative ${index + 1})` : name, { ...config, models });
  }
  const mistakes = mistakesAsExamples(all, labelled, suite.context);
  const others = all.filter(({ case_id }) => !mistakes.some((mistake) => mistake.case_id === case_id));
  if (mistakes.length === 0 || !hasBothLabels(others)) return { judges, tune: all };
  const examples = [...rubric.examples ?? [], ...mistakes.map(({ example }) => example)];
  judges.set(`its prompt with ${plural(mistakes.length, "mistake")} as examples`, {
    ...config,
    rubric: { ...rubric, examples },
  });
  return { judges, tune: others };
}
