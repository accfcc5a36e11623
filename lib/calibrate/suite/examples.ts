import { caseDetails, imagesOf } from "../../scorers/judge/input.ts";
import { toLabel } from "../../scorers/judge/values.ts";
import type { Rubric } from "../../suite/rubric.ts";
import { mapText } from "../../util/json.ts";
import { groupsOf, mapById } from "../../util/lists.ts";
import { redactor } from "../../util/secrets.ts";
import { consensus, isWhole } from "../join.ts";
import { withoutOutranked } from "../labels.ts";
import { isCorrect, type ItemOutcome } from "../outcomes.ts";
import { cell } from "../tables.ts";
import type { LabelledInputs } from "./labels.ts";

const EXAMPLES_OF_EACH_LABEL = 2;
/** In characters. Every call pays for every example. */
const LONGEST_EXAMPLE = 3000;

type Example = NonNullable<Rubric["examples"]>[number];

/**
 * Some of a judge's mistakes as examples for its prompt: from different cases, passes and fails alike, and those with
 * a rater's note first. `outcomes` must be of the tune part alone.
 */
export function mistakesAsExamples(
  outcomes: readonly ItemOutcome[],
  { labels, inputs }: LabelledInputs,
  suiteContext: unknown,
): { case_id: string; example: Example }[] {
  const labelsById = Map.groupBy(labels, ({ item_id }) => item_id);
  const inputsById = mapById(inputs);
  // An example is text alone, and would make no sense without its images.
  const hasImages = ({ item_id }: ItemOutcome) => imagesOf(inputsById.get(item_id)!.testCase).images !== undefined;
  const mistakes = outcomes.filter((one) => one.score !== null && !isCorrect(one) && !hasImages(one)).map((outcome) => {
    const { testCase, texts } = inputsById.get(outcome.item_id)!;
    const own = withoutOutranked(labelsById.get(outcome.item_id)!);
    // Of labels by criterion, the lowest one says most about the mistake.
    const shown = own.some(isWhole) ? own.filter(isWhole) : lowestCriterion(own);
    const kind = shown.some(({ value }) => value!.kind === "scale") ? "scale" : "pass_fail";
    const { context, input, expected_behavior, reference } = caseDetails(testCase);
    const example = {
      context: context === suiteContext ? undefined : context,
      input,
      expected_behavior,
      reference,
      answer: texts[0]!,
      criterion: shown[0]!.criterion || undefined,
      verdict: toLabel(Math.round(consensus(shown, kind)), kind) as Example["verdict"],
      note: shown.map(({ fields }) => cell(fields, "note")).filter(Boolean).join(" ") || undefined,
    };
    return { ...outcome, example: mapText(JSON.parse(JSON.stringify(example)) as Example, redactor()) };
  });

  const usable = mistakes.filter(({ example }) => JSON.stringify(example).length <= LONGEST_EXAMPLE)
    .sort((a, b) => Number(!a.example.note) - Number(!b.example.note));
  const oneOfEachCase = groupsOf(usable, ({ case_id }) => case_id).map(([first]) => first!);
  return [true, false].flatMap((label) =>
    oneOfEachCase.filter(({ should_pass }) => should_pass === label).slice(0, EXAMPLES_OF_EACH_LABEL)
  );
}

function lowestCriterion(labels: LabelledInputs["labels"]): LabelledInputs["labels"] {
  const lowest = labels.reduce((a, b) => b.value!.score < a.value!.score ? b : a);
  return labels.filter(({ criterion }) => criterion === lowest.criterion);
}
