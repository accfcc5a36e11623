import { type Finding, VERDICTS } from "../finding.ts";
import { analyse } from "./analysis.ts";
import { comparisonOf, measure, NO_COMPARISON } from "./comparison.ts";
import { criticalFindings } from "./critical.ts";
import { outOfBudget, tooSmall, unconfirmedCases, unprovenDrop } from "./doubts.ts";
import type { Decision, Evidence, Settings } from "./evidence.ts";
import { highRiskFindings } from "./high_risk.ts";
import { isWhole } from "./levels.ts";
import { movementFindings, softFindings } from "./movement.ts";
import { baselineRate, firstRate, ids } from "./tally.ts";

/** Everything that follows from the graded samples, most serious finding first. The order of cases has no bearing. */
export function decide(evidence: readonly Evidence[], settings: Settings): Decision {
  const { cases, confirmation: { broken, fixed }, breaches, ...scopes } = analyse(evidence, settings);
  const findings: Finding[] = [
    ...criticalFindings(cases, broken, settings),
    ...breaches.flatMap(({ finding }) => finding ?? []),
    ...outOfBudget(cases),
  ];

  let suiteRow = NO_COMPARISON;
  if (scopes.suite.cases.length > 0) {
    const suite = measure(scopes.suite);
    suiteRow = comparisonOf(suite, settings);
    findings.push(...movementFindings(suite, suiteRow));
    if (suiteRow.status !== "worse") {
      findings.push(
        ...softFindings(suite, suiteRow, settings),
        ...unconfirmedCases(suite, suiteRow),
        ...unprovenDrop(suite, suiteRow, settings),
        ...tooSmall(suite, suiteRow, settings),
      );
    }
  } else if (cases.length > 0 && cases.every((tally) => tally.evidence.closed !== "budget")) {
    findings.push({
      verdict: "inconclusive",
      rule: "nothing_paired",
      message: "No case has samples in both the baseline and the candidate, so nothing was compared.",
      next: "Record a baseline for these cases.",
    });
  }

  const slices = scopes.slices.map((tested) => {
    if (isWhole(tested, scopes.suite)) return { name: tested.name, ...suiteRow };
    const slice = measure(tested), row = comparisonOf(slice, settings);
    findings.push(...movementFindings(slice, row), ...unprovenDrop(slice, row, settings));
    return { name: tested.name, ...row };
  });
  findings.push(...highRiskFindings(cases));

  const paired = scopes.suite.cases;
  return {
    findings: findings.sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict)),
    suite: suiteRow,
    slices,
    pass_to_fail: ids(paired.filter((tally) => broken.has(tally) || turned(baselineRate(tally), firstRate(tally)))),
    fail_to_pass: ids(
      paired.filter((tally) => fixed.has(tally) || turned(1 - baselineRate(tally), 1 - firstRate(tally))),
    ),
    broken: ids([...broken]),
    fixed: ids([...fixed]),
  };
}

/** What mostly happened now mostly does not, or what always happened no longer always does. */
const turned = (before: number, now: number): boolean => before === 1 ? now < 1 : before > 0.5 && now < 0.5;
