import type { Case } from "../../core/case.ts";
import type { Judgement } from "../../core/judgement.ts";
import type { Sample } from "../../core/sample.ts";
import { criterionScoreName, type Score } from "../../core/score.ts";
import type { Rubric } from "../../suite/rubric.ts";
import { isJudged, type JudgeInput, judgeInputOf } from "./input.ts";
import { answeredBy, type JudgementCache, reuseJudgements, unexpectedModels } from "./judgements.ts";
import type { Panel } from "./panel.ts";
import { requireGrades, votesOf } from "./unscored.ts";
import { aggregateVotes, passes } from "./votes.ts";

/** Outputs that are judged again to see that the judge is still there, where every one has a stored judgement. */
const SPOT_CHECKS = 3;

export interface CaseSamples {
  testCase: Case;
  samples: readonly Sample[];
}

export interface JudgedSamples {
  /** For each entry that was given, its samples with their judgements and the judge's scores. */
  samples: Sample[][];
  /** For each of the judge's models, the names under which it answered, now or in the stored judgements. */
  answered_by: string[][];
  /** Models that answer now and did not give the stored judgements. Old and new scores are then not comparable. */
  unexpected_models: string[];
}

/**
 * Judges samples. A stored judgement that still holds is kept, and equal outputs of a case share one, so that the
 * judge's own noise moves no score. Cases that no criterion applies to come back without a judgement.
 *
 * `rejudge` is for samples that will be stored: one call first shows which model answers now, another model's
 * judgements are replaced, and an outage throws instead of wiping judgements out.
 */
export async function judgeSamples(
  panel: Panel,
  cases: readonly CaseSamples[],
  { rejudge = false } = {},
): Promise<JudgedSamples> {
  const { suite, config: { rubric } } = panel;
  const judged = cases.filter(({ testCase }) => isJudged(rubric, testCase))
    .flatMap(({ testCase, samples }) => samples.map((sample) => ({ testCase, sample })));
  const inputOf = ({ testCase, sample }: typeof judged[number]) => judgeInputOf(suite, testCase, [sample]);

  if (rejudge && judged[0]) await panel.probe(inputOf(judged[0]));
  let { cache, stored } = reuseJudgements(panel, judged);
  if (rejudge && unexpectedModels(panel, stored).length > 0) ({ cache, stored } = reuseJudgements(panel, []));

  const open = judged.filter((_, index) => !stored[index]);
  const inputs = open.map(inputOf);
  const given = rejudge ? await cache.judge(inputs) : await judgeWithSpotCheck(cache, inputs);
  if (rejudge) requireGrades(panel, given.filter((_, at) => open[at]!.sample.judgement?.votes.length).map(votesOf));

  const unused = given.values();
  const judgements = judged.map((_, index) => stored[index] ?? unused.next().value!);
  const inOrder = judgements.values();
  return {
    samples: cases.map(({ testCase, samples }) => {
      const applies = isJudged(rubric, testCase);
      return samples.map((sample) =>
        applies ? withJudgement(sample, inOrder.next().value!, rubric) : withoutJudgement(sample)
      );
    }),
    answered_by: answeredBy(panel, judgements),
    unexpected_models: unexpectedModels(panel, stored),
  };
}

/** Stored judgements count for new samples only while the judge that gave them still answers. */
async function judgeWithSpotCheck(cache: JudgementCache, inputs: readonly JudgeInput[]): Promise<Judgement[]> {
  if (cache.panel.live && inputs.every((input) => cache.has(input))) {
    const request = { phase: "checking the judge", purpose: "spot check" };
    const checks = await cache.panel.vote(inputs.slice(0, SPOT_CHECKS), request);
    const isDown = checks.every((votes) => "unscored" in votes);
    if (isDown) return inputs.map(({ testCase }) => cache.judgementOf(testCase, checks[0]!));
  }
  return cache.judge(inputs);
}

export function withoutJudgement({ judgement: _, ...sample }: Sample): Sample {
  return sample.scores ? { ...sample, scores: sample.scores.filter(({ kind }) => kind !== "judge") } : sample;
}

function withJudgement(sample: Sample, judgement: Judgement, rubric: Rubric): Sample {
  const bare = withoutJudgement(sample);
  return { ...bare, scores: [...bare.scores ?? [], ...judgeScores(judgement, rubric)], judgement };
}

/** `judge` and one score for each criterion. An unscored sample has none. */
function judgeScores({ votes }: Judgement, rubric: Rubric): Score[] {
  if (votes.length === 0) return [];
  const { score, passed, marks } = aggregateVotes(votes, rubric);
  const lowest = Object.values(marks).reduce((a, b) => b.score < a.score ? b : a);
  return [
    { name: "judge", kind: "judge", value: score, passed, reason: lowest.reason },
    ...Object.entries(marks).map(([criterion, { score, reason }]): Score => (
      { name: criterionScoreName(criterion), kind: "judge", value: score, passed: passes(score, rubric), reason }
    )),
  ];
}
