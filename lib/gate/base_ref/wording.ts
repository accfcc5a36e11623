import { plural, some } from "../../files/words.ts";
import type { Case } from "../../suite/case.ts";
import type { Finding } from "../finding.ts";

/** A finding that a person should look at what the change did to the gate itself. */
export function review(rule: string, message: string): Finding {
  return { verdict: "review", rule: `base_${rule}`, message };
}

/** `3 cases (a, b)`: held-out ones are counted and never named. */
export function counted(cases: readonly Case[]): string {
  const ids = cases.filter((testCase) => !testCase.holdout).map((testCase) => testCase.id);
  return `${plural(cases.length, "case")}${ids.length > 0 ? ` (${some(ids, 5)})` : ""}`;
}

/** "The change deletes 3 cases (a, b, c).", or nothing where there are none. */
export function aboutCases(rule: string, does: string, cases: readonly Case[]): Finding[] {
  return cases.length === 0 ? [] : [review(rule, `The change ${does} ${counted(cases)}.`)];
}
