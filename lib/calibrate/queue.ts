import type { Message } from "../core/answer.ts";
import { type Case, sameRevision } from "../core/case.ts";
import { transcriptOf } from "../core/conversation.ts";
import type { Sample } from "../core/sample.ts";
import { caseDetails, imagesOf, isJudged, type JudgeInput, judgeInputOf, judgeOf } from "../scorers/judge/input.ts";
import { judgementRevision } from "../scorers/judge/judgements.ts";
import { type CaseDetails, criteriaFor } from "../scorers/judge/prompt.ts";
import { type Kind, toLabel } from "../scorers/judge/values.ts";
import { kindOfRubric, marksOf } from "../scorers/judge/votes.ts";
import { proportionalOrder } from "../stats/agreement/sampling.ts";
import { seededRandom } from "../stats/random.ts";
import type { Baseline } from "../store/baseline.ts";
import { storedRevision } from "../suite/revision.ts";
import type { Suite } from "../suite/suite.ts";
import { groupsOf, mapById } from "../util/lists.ts";
import type { Label } from "./labels.ts";
import { textColumns } from "./tables.ts";

/** One output, or one pair, with all that a rater needs. */
export interface LabelTask extends CaseDetails {
  item_id: string;
  case_id: string;
  tags: string[];
  kind: Kind;
  /** The rubric's statements that apply to this case, and its context. */
  criteria: Record<string, string>;
  rubric_context?: string;
  /** Files or URLs. */
  images?: string[];
  /** The text that the judge grades and the label stores. */
  output?: string;
  output_a?: string;
  output_b?: string;
  /** The same as messages, for showing: one list for each output. */
  transcripts: Message[][];
  /** `random` for each case's first output: together these are a fair sample of the system's. */
  sampling: "random" | "chosen";
  /** What the judge said under the present rubric. Keep it hidden until the label is given. */
  grades: { criterion: string; grade: string | number; reason: string }[];
}

/** An output, or a pair, that can be labelled. */
interface Labellable {
  input: JudgeInput;
  /** Its place among the distinct outputs, or pairs, of its case. */
  round: number;
  /** The baseline's samples that it was made from, if any. */
  samples: readonly Sample[];
}

/** A baseline's samples of the cases that are unchanged since, and that the rubric applies to. */
export function judgeableCases(suite: Suite, baseline: Baseline | null): { testCase: Case; samples: Sample[] }[] {
  const { rubric } = judgeOf(suite);
  const stored = mapById(baseline?.cases);
  return suite.cases.flatMap((testCase) => {
    const entry = stored.get(testCase.id);
    const applies = entry && sameRevision(entry.revision, storedRevision(suite, testCase)) &&
      isJudged(rubric, testCase);
    return applies ? [{ testCase, samples: entry.samples }] : [];
  });
}

/**
 * The baseline's distinct outputs in the order in which to label them: one of every case before a second of any, at
 * random within the judge's grades and in proportion across them. Labelling may stop anywhere without biasing TPR,
 * TNR or the corrected rate. Held-out cases never appear.
 */
export function labellingQueue(suite: Suite, baseline: Baseline, { pairwise = false } = {}): LabelTask[] {
  const random = seededRandom(1);
  const rounds = groupsOf(labellableInputs(suite, baseline, pairwise), ({ round }) => round);
  const gradeOf = ({ samples }: Labellable) => pairwise ? undefined : samples[0]!.judgement?.passed;
  return rounds.flatMap((round) => proportionalOrder(round, gradeOf, random)).map((one) => taskFor(suite, one));
}

/** The row to store for a label given on a task. */
export function labelFor(
  task: LabelTask,
  given: Pick<Label, "label" | "criterion" | "rater" | "note" | "source" | "settles">,
): Label {
  const { item_id, case_id, sampling, output, output_a, output_b } = task;
  return { item_id, ...given, sampling, case_id, output, output_a, output_b };
}

export function labellableInputs(suite: Suite, baseline: Baseline | null, pairwise: boolean): Labellable[] {
  const size = pairwise ? 2 : 1;
  return judgeableCases(suite, baseline).filter(({ testCase }) => !testCase.holdout).flatMap((entry) => {
    const byText = Map.groupBy(entry.samples, (sample) => judgeInputOf(suite, entry.testCase, [sample]).id);
    const distinct = [...byText.values()].map(([first]) => first!);
    return Array.from({ length: Math.floor(distinct.length / size) }, (_, round) => {
      const samples = distinct.slice(size * round, size * (round + 1));
      return { input: judgeInputOf(suite, entry.testCase, samples), round, samples };
    });
  });
}

export function taskFor(suite: Suite, { input: { id, testCase, texts }, round, samples }: Labellable): LabelTask {
  const { rubric } = judgeOf(suite);
  const kind = texts.length > 1 ? "pairwise" : kindOfRubric(rubric);
  const details = caseDetails(testCase);
  const judgement = kind === "pairwise" ? undefined : samples[0]?.judgement;
  const votes = judgement?.revision === judgementRevision(suite, testCase) ? judgement.votes : [];
  return {
    item_id: id,
    case_id: testCase.id,
    tags: testCase.tags ?? [],
    kind,
    ...details,
    images: imagesOf(testCase).images,
    criteria: Object.fromEntries(criteriaFor(rubric, details).map((name) => [name, rubric.criteria[name]!])),
    rubric_context: rubric.context,
    ...textColumns(texts),
    transcripts: texts.map((output, index) => transcriptOf(samples[index] ?? { output })),
    sampling: round === 0 ? "random" : "chosen",
    grades: Object.entries(votes.length > 0 ? marksOf(votes, kind) : {})
      .map(([criterion, { score, reason }]) => ({ criterion, grade: toLabel(score, kind), reason })),
  };
}
