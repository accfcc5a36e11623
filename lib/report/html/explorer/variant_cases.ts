// The cases of a comparison, as the explorer lists them.
import type { VariantComparison } from "../../../compare/variants/compare_runs.ts";
import { raceValue } from "../../../compare/variants/table.ts";
import type { RunCase } from "../../../core/run.ts";
import { signOf } from "../../../core/score.ts";
import { canonical } from "../../../util/hash.ts";
import { mapById } from "../../../util/lists.ts";
import { scoreFormat } from "../../figures.ts";
import { type ListedCase, type Listing, outcomesOf } from "./listed_case.ts";
import { numericScores } from "./run_cases.ts";

const beating = (variant: string): string => `${variant} beats the leader`;
const losing = (variant: string): string => `${variant} loses to the leader`;

/** Each case with every variant's answer, the leader's first. Those on which the variants differ most come first. */
export function variantCases(comparison: VariantComparison): Listing {
  const { suite, variants } = comparison;
  const byId = variants.map(({ run }) => mapById(run.cases));
  const ids = new Set(byId.flatMap((cases) => [...cases.keys()]));
  const cases = [...ids].map((id) => listed(byId.map((cases) => cases.get(id)), comparison))
    .sort((a, b) => b.gap - a.gap || b.answered - a.answered);
  const names = variants.map(({ name }) => name);
  const outcomes = ["variants disagree", "all fail", "all pass", "critical or high risk"];
  outcomes.push(...names.flatMap((name) => [beating(name), losing(name)]));
  return { suite, cases, outcomes, scores: numericScores(variants[0]!.run), variants: names };
}

function listed(
  entries: readonly (RunCase | undefined)[],
  { score, variants }: VariantComparison,
): ListedCase & { gap: number; answered: number } {
  const values = entries.map((entry) => raceValue(entry, score)), known = values.filter((value) => value !== undefined);
  const [least, most] = [Math.min(...known), Math.max(...known)], gap = known.length > 0 ? most - least : 0;
  const isPassRate = score.name === "pass_rate" && known.length > 0;
  const given = entries.filter((entry) => entry !== undefined), detail = given[0]!;
  const isOnePrompt = new Set(given.map(({ messages }) => canonical(messages))).size === 1;
  const againstLeader = variants.flatMap(({ name }, index) => {
    const lead = (values[index] ?? NaN) - (values[0] ?? NaN);
    return lead > 0 ? beating(name) : lead < 0 ? losing(name) : [];
  });
  const outcomes = outcomesOf({
    "variants disagree": gap > 0,
    "all fail": isPassRate && most === 0,
    "all pass": isPassRate && least === 1,
    "critical or high risk": detail.critical || detail.risk === "high",
  });
  const range = known.map((value) => signOf(score.better) * value).sort((a, b) => a - b);
  const agreed = known.length === 0
    ? "no score"
    : isPassRate && most % 1 === 0
    ? `all ${most ? "pass" : "fail"}`
    : "tied";
  return {
    detail: isOnePrompt ? detail : { ...detail, messages: undefined },
    status: gap > 0 ? "disagree" : agreed,
    good: agreed.startsWith("all") && gap === 0 ? most === 1 : null,
    tally: isPassRate
      ? `${known.filter((value) => value === 1).length} of ${known.length} pass`
      : [...new Set([...range.slice(0, 1), ...range.slice(-1)].map(scoreFormat(score.name)))].join(" to "),
    outcomes: [...outcomes, ...againstLeader],
    sides: entries.map((entry, index) => ({
      name: variants[index]!.name,
      samples: entry?.samples ?? [],
      messages: isOnePrompt ? undefined : entry?.messages,
    })),
    gap,
    answered: known.length,
  };
}
