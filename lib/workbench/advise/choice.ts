// Decisions before there is a baseline: whether a prompt will do, and which variant to use.
import type { VariantComparison } from "../../compare/variants/compare_runs.ts";
import { commandTarget } from "../../gate/problems.ts";
import type { Report } from "../../report/blocks.ts";
import { scoreFormat, scoreLabel, spread } from "../../report/figures.ts";
import { suiteCommand } from "../../report/findings/wording.ts";
import { variantsReport } from "../../report/variants.ts";
import { groupFailures } from "../../run/failures.ts";
import type { RunResult } from "../../run/run_suite.ts";
import { changesBetween } from "../../suite/overlay.ts";
import type { Suite } from "../../suite/suite.ts";
import { tierOf } from "../../suite/tiers.ts";
import { variantDefinitions } from "../../suite/variants.ts";
import { InputError, requireFraction } from "../../util/errors.ts";
import type { Fields } from "../../util/values.ts";
import { grouped, listNames, percent, plural } from "../../util/words.ts";
import { causeText } from "../explain/failures.ts";
import { systemVersion } from "../freshness.ts";
import { decision } from "./decision.ts";

const command = (name: string, suite: Suite, ...options: string[]) =>
  suiteCommand(name, commandTarget(suite, tierOf(suite)), ...options);

/** Whether a run's pass rate reaches a target, so that the suite is ready for a baseline. */
export async function draft(suite: Suite, run: RunResult, target: number): Promise<Report> {
  requireFraction("target", target);
  if (run.prompt_version !== await systemVersion(suite)) {
    throw new InputError("this run is of another prompt or code than the suite has now: run the suite again");
  }
  if (run.missing) {
    const lead = `${plural(run.missing.cases.length, "case")} got no answer, so the pass rate says too little.`;
    return decision("infra", "Run it again", lead, [run.missing.error]);
  }
  if (!run.pass_rate) return decision("inconclusive", "Give the cases checks", "No case has an exact check.");
  const { mean, interval, cases } = run.pass_rate;
  const lead = `${spread(mean, interval, percent)} of ${plural(cases, "case")} pass, against a target of ${
    percent(target, 0)
  }.`;
  const [largest] = groupFailures(run);
  const nextFix = largest &&
    `The largest group of failures has ${plural(largest.cases.length, "case")}: the answer ${causeText(largest)}.`;
  if (mean < target) return decision("review", "Keep editing", lead, [nextFix]);
  const steps = [
    `Record it as the version that you trust: ${command("baseline", suite)}.`,
    "You edited with these cases in view, so new ones may do worse. To measure that, hold some out: `holdout: 0.3`.",
    nextFix,
  ];
  return interval && interval[0] >= target ? decision("pass", "This version works", lead, steps) : decision(
    "inconclusive",
    "This version reaches the target, within noise",
    `${lead} More cases would settle it.`,
    steps,
  );
}

/**
 * Which variant to use: the cheapest within the margin, the best, the suite's own if it is a contender, or the leader.
 */
export function variant(suite: Suite, comparison: VariantComparison): Report {
  const { best, cheapest, contenders, variants, score, expected, cases_to_separate, errors } = comparison;
  const incomplete = variants.filter(({ missing }) => missing > 0).map(({ name }) => name);
  if (incomplete.length > 0) {
    const cause = `Some cases have no score for ${listNames(incomplete)}.`;
    return decision("infra", "Compare again before you choose", cause, [...new Set(Object.values(errors))]);
  }
  const { lead } = variantsReport(comparison), proven = cheapest ?? best, own = ownVariant(suite);
  const name = proven ?? contenders.find((one) => one === own) ?? contenders[0]!;
  const { critical_failures } = variants.find((row) => row.name === name)!;
  if (critical_failures.length > 0) {
    const failed = `It fails ${plural(critical_failures.length, "critical case")}: ${listNames(critical_failures, 5)}.`;
    return decision("review", `Do not use ${name} yet`, lead, [failed]);
  }
  const title = name === own ? `Keep ${name}` : proven ? `Use ${name}` : `Prefer ${name}, though it is not proven best`;
  const adopt = command("compare", suite, "--adopt", name);
  return decision(proven ? "pass" : "inconclusive", title, lead, [
    name === own ? "It is the suite's system already." : `Make it the suite's system: ${adopt}.`,
    name === contenders[0] && expected &&
    `Expect a ${scoreLabel(score.name)} of ${
      spread(expected.mean, expected.interval, scoreFormat(score.name))
    }, allowing for its having been picked.`,
    !proven && cases_to_separate !== null &&
    `About ${grouped(cases_to_separate)} cases would separate the first two, if their gap is real.`,
    name !== own &&
    `Then ${command("gate", suite)} if the suite has a baseline, and ${command("baseline", suite)} if it has none.`,
  ]);
}

/** The variant that changes nothing but where its answers are recorded. */
function ownVariant({ definition }: Suite): string | undefined {
  const { variants: _, matrix: _matrix, ...own } = definition;
  const isOwn = (other: Fields) => changesBetween(own, other).every(([[key]]) => key === "recording");
  return [...variantDefinitions(definition)].find(([, other]) => isOwn(other))?.[0];
}
