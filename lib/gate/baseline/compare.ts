import { join } from "node:path";
import { type Case, sameRevision } from "../../core/case.ts";
import type { Baseline } from "../../store/baseline.ts";
import { storedRevision } from "../../suite/revision.ts";
import type { Suite } from "../../suite/suite.ts";
import { baselineCasesOf, tierOf } from "../../suite/tiers.ts";
import { temporaryFolder, writeWhole } from "../../util/files.ts";
import { toJsonLines } from "../../util/rows.ts";
import { runGate } from "../gate.ts";
import type { GateResult } from "../result.ts";

/** What moved from one baseline to the next: the old one gates the new one's outputs, with no call. */
export async function compareBaselines(
  suite: Suite,
  { before, after }: Record<"before" | "after", Baseline>,
  tier = "pr",
): Promise<GateResult | undefined> {
  const cases = coveredBy(after, suite, baselineCasesOf(suite, tierOf(suite, tier)));
  if (cases.length === 0) return undefined;

  using folder = temporaryFolder("errorbar-");
  const recorded = join(folder.path, "new-baseline.jsonl");
  writeWhole(recorded, toJsonLines(rowsOf(after)));
  const { model, params } = after.identity;
  const system = { recorded, model: model ?? undefined, params, price: suite.system.price };
  const tiers = { pr: { holdout: true } };
  return await runGate(
    { ...suite, cases, system, tiers, judge: undefined, recording: undefined, budget: undefined },
    // The two are separate runs, so an output that repeats is not left over. See `candidatePart`.
    { ...before, live: true, identity: { ...before.identity, rung: null } },
    { samples: after.runs, allowChange: "model", allowUnpaired: true },
  );
}

/** Those of some cases that a baseline holds as they now stand. */
export function coveredBy(baseline: Baseline | null, suite: Suite, cases: readonly Case[]): Case[] {
  const revisions = new Map(baseline?.cases.map((entry) => [entry.id, entry.revision]));
  return cases.filter((testCase) => sameRevision(revisions.get(testCase.id), storedRevision(suite, testCase)));
}

function* rowsOf({ cases }: Baseline): Generator<object> {
  for (const { id, samples } of cases) {
    yield* samples.map((sample) => ({ case_id: id, ...sample, passed: undefined }));
  }
}
