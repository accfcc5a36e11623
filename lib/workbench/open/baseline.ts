import { resolve } from "node:path";
import { commandTarget } from "../../gate/problems.ts";
import { suiteCommand } from "../../report/findings/wording.ts";
import { type Baseline, baselinePath, storePath } from "../../store/baseline.ts";
import type { Suite } from "../../suite/suite.ts";
import { tierOf } from "../../suite/tiers.ts";
import { InputError } from "../../util/errors.ts";
import { shown } from "../cell.ts";
import { withSuite } from "../current_cases.ts";
import { loadSuite, readBaseline, recordBaseline } from "../engine.ts";
import { filesInput, inputsOf, madeFrom } from "../freshness.ts";
import { type OutputFiles, suiteOfOutputs } from "./outputs.ts";

/** A suite's path, or outputs that were made elsewhere. */
export type BaselineSource = string | OutputFiles;

export interface OpenedBaseline {
  suite: Suite;
  baseline: Baseline;
  /** The folder that `errorbar gate` uses for this suite. */
  store: string;
}

/** Opens a suite with its committed baseline, or makes both from a file of outputs. It calls and writes nothing. */
export async function openBaseline(source: BaselineSource, { tier }: { tier?: string } = {}): Promise<OpenedBaseline> {
  if (typeof source !== "string") {
    const suite = shown("suite", suiteOfOutputs(source));
    const baseline = await recordBaseline(suite), files = [source.outputs, source.cases ?? []].flat();
    for (const value of [suite, baseline]) madeFrom(value, () => files.map((file) => filesInput(resolve(file))));
    return { suite, baseline, store: storePath(suite) };
  }
  const suite = await loadSuite(source);
  const file = baselinePath(suite, tier), recorded = readBaseline(file);
  const baseline = madeFrom(recorded, () => inputsOf(suite, recorded));
  if (baseline) return { suite, baseline: withSuite(baseline, suite, tierOf(suite, tier)), store: storePath(suite) };
  const command = suiteCommand("baseline", commandTarget(suite, tierOf(suite, tier)));
  throw new InputError(`there is no baseline yet: record one with ${command}`, { file });
}
