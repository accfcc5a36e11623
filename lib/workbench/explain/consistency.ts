import { consistencyOf } from "../../compare/consistency.ts";
import { passesIn } from "../../core/sample.ts";
import { more, paragraph, type Report } from "../../report/blocks.ts";
import { countOf, gradesOf, largestK, rateOf } from "../../report/charts/outcomes.ts";
import { passAllK, passAnyK } from "../../stats/consistency.ts";
import type { Baseline } from "../../store/baseline.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError, unknownName } from "../../util/errors.ts";
import { groupsOf } from "../../util/lists.ts";
import { excerpt } from "../../util/untrusted_text.ts";
import { asText } from "../../util/values.ts";
import { grouped, percent, plural } from "../../util/words.ts";
import { onCurrentCases } from "../current_cases.ts";
import { nothingChecked, summary } from "./summary.ts";

const MOST_TRIES = 10;
const ANSWERS_SHOWN = 6;

/** How alike two answers to one case are, with pass^k and pass@k. */
export async function consistency(recorded: Baseline): Promise<Report> {
  const baseline = await onCurrentCases(recorded);
  const cases = gradesOf(baseline);
  if (cases.length === 0) return nothingChecked();
  const checked = baseline.cases.filter(({ samples }) => samples[0]!.passed !== null);
  const alike = consistencyOf(checked.map(({ samples }) => samples));
  if (!alike) return summary("Consistency is unknown", "It takes several samples of a case.");
  const hasText = checked.some(({ samples }) => samples.some((sample) => sample.output !== ""));
  const counts = cases.map((entry) => countOf(entry.baseline));
  const tries = Array.from({ length: Math.min(MOST_TRIES, largestK(cases)) }, (_, index) => index + 1);
  return summary(
    `Two answers to a case get the same grade ${percent(alike.same_verdict)} of the time`,
    hasText
      ? `They are the same text ${percent(alike.same_output)} of the time.`
      : "The outputs hold no text to compare.",
    {
      kind: "table",
      head: ["k", ...tries.map(String)],
      rows: [
        ["pass^k", ...tries.map((k) => percent(passAllK(counts, k)))],
        ["pass@k", ...tries.map((k) => percent(passAnyK(counts, k)))],
      ],
    },
    !!baseline.missing && paragraph(baseline.missing),
  );
}

/** The different answers that a case got in the baseline. By default, the case whose pass rate is nearest to a half. */
export async function answers(suite: Suite, recorded: Baseline, id?: string): Promise<Report> {
  const baseline = await onCurrentCases(recorded);
  const visible = new Map(
    suite.cases.filter((testCase) => !testCase.holdout).map((testCase) => [testCase.id, testCase]),
  );
  const distances = new Map(gradesOf(baseline).map((entry) => [entry.id, Math.abs(rateOf(entry.baseline) - 0.5)]));
  const known = baseline.cases.filter((entry) => visible.has(entry.id))
    .sort((a, b) => (distances.get(a.id) ?? 1) - (distances.get(b.id) ?? 1));
  const entry = id === undefined ? known[0] : known.find((entry) => entry.id === id);
  if (!entry) throw new InputError(unknownName("case", id ?? "", known.map((entry) => entry.id)));

  const { samples } = entry;
  const distinct = groupsOf(samples, ({ passed, output }) => `${passed} ${output.trim()}`)
    .sort((a, b) => b.length - a.length);
  const rows = distinct.slice(0, ANSWERS_SHOWN).map((same) => {
    const { passed, output, reason } = same[0]!;
    const grade = passed === null ? "" : passed ? "pass" : "fail";
    return [grade, grouped(same.length), excerpt(output) || "(no text)", excerpt(reason ?? "", 120)];
  });
  const input = excerpt(asText(visible.get(entry.id)!.input));
  return summary(
    `${entry.id} got ${
      distinct.length === 1 ? "the same answer every time" : `${grouped(distinct.length)} different answers`
    }`,
    distances.has(entry.id)
      ? `It passed ${passesIn(samples)} of ${plural(samples.length, "sample")}.`
      : "It has no exact check.",
    input !== "" && { kind: "case", title: entry.id, summary: "", fields: [["input", input]] },
    { kind: "table", head: ["", "times", "output", "why it failed"], rows },
    more(distinct.length - rows.length),
  );
}
