import type { Run } from "../../core/run.ts";
import { type Report, section } from "../../report/blocks.ts";
import { caseBlock } from "../../report/case_block.ts";
import { type FailureGroup, groupFailures } from "../../run/failures.ts";
import { sumOf } from "../../stats/moments.ts";
import { mapById } from "../../util/lists.ts";
import { grouped, listNames, plural } from "../../util/words.ts";
import { shown } from "../cell.ts";
import { summary, whyUnmeasured } from "./summary.ts";

const GROUPS_WITH_EXAMPLES = 5;
const EXAMPLES = 2;

/** A run's or a gate's failures by cause, with examples of each. */
export function failures(run: Run): Report {
  const cause = whyUnmeasured(run);
  if (cause) return summary("This gate has no verdict on the answers", cause);
  const groups = groupFailures(run), [largest] = groups;
  const failed = run.kind === "gate" ? "did worse than in the baseline" : "failed";
  if (!largest) {
    return summary(`No case ${failed}`, "This counts checks and the judge. A score neither passes nor fails.");
  }

  const entries = mapById(run.cases);
  const examples = ({ cases }: FailureGroup) =>
    cases.slice(0, EXAMPLES).map(({ id, sample }) =>
      caseBlock(entries.get(id)!, { summary: "", sample, label: "output" })
    );
  const rows = groups.map((group) => [
    causeText(group),
    grouped(group.cases.length),
    listNames(group.cases.map(({ id }) => id), 3),
  ]);
  return shown("report", {
    title: `${grouped(sumOf(groups, ({ cases }) => cases.length))} of ${plural(run.cases.length, "case")} ${failed}`,
    lead: `The largest group, of ${grouped(largest.cases.length)}: the answer ${causeText(largest)}.`,
    sections: [
      ...section(undefined, [{ kind: "table", head: ["the answer", "cases", "such as"], rows }]),
      ...groups.slice(0, GROUPS_WITH_EXAMPLES)
        .flatMap((group, index) => section(`The answer ${causeText(group)}`, examples(group), index > 0)),
    ],
  });
}

/** What follows "the answer". */
export function causeText({ cause, name }: FailureGroup): string {
  return {
    no_answer: "is missing",
    extra_text: "holds what is expected, with other text around it",
    cut_off: "is cut off at the token limit",
    wrong_answer: "is not the expected one",
    check: name ? `fails the check ${name}` : "fails a check",
    judge: name ? `is failed by the judge on ${name}` : "is failed by the judge",
  }[cause];
}
