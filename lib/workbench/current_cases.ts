// A baseline's file holds the cases as they were when it was recorded. Figures must be about the cases as they are now.
import { isUnpaired, pairCases } from "../gate/paired_case.ts";
import { commandTarget } from "../gate/problems.ts";
import { suiteCommand } from "../report/findings/wording.ts";
import { type Baseline, storePath } from "../store/baseline.ts";
import type { Suite } from "../suite/suite.ts";
import { baselineCasesOf, type Tier } from "../suite/tiers.ts";
import { InputError } from "../util/errors.ts";
import { plural } from "../util/words.ts";

/** A baseline without deleted cases and those whose input was edited, graded by today's checks. */
export interface CurrentBaseline extends Baseline {
  /** Says which of the suite's cases have no samples, and how to add them. */
  missing?: string;
}

const CURRENT = Symbol("current cases");

/** Ties a baseline to its suite. It stays whole, since a gate must see what was edited and deleted. */
export function withSuite(baseline: Baseline, suite: Suite, tier: Tier): Baseline {
  let current: Promise<CurrentBaseline> | undefined;
  return Object.defineProperty(baseline, CURRENT, { value: () => current ??= paired(baseline, suite, tier) });
}

/** The current cases of a baseline that is tied to its suite. Any other value comes back as it is. */
export async function onCurrentCases<Value>(value: Value): Promise<Value & Pick<CurrentBaseline, "missing">> {
  return await (value as { [CURRENT]?: () => never } | null)?.[CURRENT]?.() ?? value as never;
}

async function paired(baseline: Baseline, suite: Suite, tier: Tier): Promise<CurrentBaseline> {
  const pairs = await pairCases(suite, baselineCasesOf(suite, tier), baseline, { store: storePath(suite) });
  const regraded = new Map(pairs.filter((pair) => !isUnpaired(pair)).map((pair) => [pair.id, pair.baseline]));
  const cases = baseline.cases.filter(({ id }) => regraded.has(id))
    .map((entry) => ({ ...entry, samples: regraded.get(entry.id)! }));
  if (cases.length === pairs.length) return { ...baseline, cases };
  const missing = `The baseline has no samples of ${plural(pairs.length - cases.length, "new or edited case")}: ` +
    `add them with ${suiteCommand("baseline", commandTarget(suite, tier), "--update")}.`;
  if (cases.length === 0) throw new InputError(missing);
  return { ...baseline, cases, missing };
}
