import { gradersFor } from "../../checks/grading.ts";
import { InputError } from "../../files/errors.ts";
import { exists } from "../../files/text.ts";
import { findSuites, loadSuite } from "../../suite/load.ts";
import type { Suite } from "../../suite/suite.ts";
import { tierOf } from "../../suite/tiers.ts";
import { type Checkout, orRefusal } from "./checkout.ts";

/** A suite as the base has it, why it cannot be read there, or nothing if it is new. */
export type Counterpart = Suite | InputError | undefined;

/** Finds each suite on the base: in the same file, else under the same name, else by its cases. */
export async function findCounterparts(
  checkout: Checkout,
  suites: readonly Suite[],
): Promise<{ counterparts: Counterpart[]; gone: string[] }> {
  const files = suites.map((suite) => checkout.pathOf(suite.file!));
  const counterparts: Counterpart[] = await Promise.all(files.map((file) => exists(file) ? load(file) : undefined));

  const gone: string[] = [];
  for (const root of new Set(suites.map((suite) => suite.root))) {
    const stillThere = new Set([...files, ...findSuites(root).map(checkout.pathOf)]);
    const before = await orRefusal(() => findSuites(checkout.pathOf(root)));
    for (const file of before instanceof InputError ? [] : before) {
      if (stillThere.has(file)) continue;
      const old = await load(file);
      const heir = suites.findIndex((suite, index) => !counterparts[index] && isHeir(suite, old));
      if (heir >= 0) counterparts[heir] = old;
      else gone.push(checkout.shorten(file));
    }
  }
  return { counterparts, gone };
}

/** Loading does not yet read the files of checks, or check the tiers. */
function load(file: string): Promise<Suite | InputError> {
  return orRefusal(async () => {
    const suite = await loadSuite(file);
    await gradersFor(suite, suite.cases);
    tierOf(suite);
    return suite;
  });
}

function isHeir(suite: Suite, old: Suite | InputError): boolean {
  if (old instanceof InputError) return false;
  const ids = new Set(suite.cases.map((testCase) => testCase.id));
  return old.name === suite.name || old.cases.filter(({ id }) => ids.has(id)).length * 2 > old.cases.length;
}
