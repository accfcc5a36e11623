// Losses that each pass can add up, since each new baseline includes the last. The anchor stays at the best version.
import { compareScore } from "../../compare/score.ts";
import { mapById } from "../../util/lists.ts";
import { anchoredScores, anchorOf } from "../baseline/anchor.ts";
import type { Finding } from "../findings.ts";
import { pairedScores } from "../paired_case.ts";
import { type CommandTarget, commandTarget } from "../problems.ts";
import type { Setup } from "../setup.ts";

const TIERS = ["main", "nightly"];
/** Every gate of the trusted branch tests against the same anchor, so each may have only a small part of the 10%. */
const LEVEL = 0.01;

export interface DecayRules {
  decay: CommandTarget & { name: string; anchor: number; candidate: number };
}

/** Compares the candidate with the best version since a person last recorded the baseline. It takes no calls. */
export function decayFindings({ suite, tier, baseline, cases, settings }: Setup): Finding[] {
  if (!TIERS.includes(tier.name) || !baseline?.cases.some(({ anchor }) => anchor)) return [];
  const entries = mapById(baseline.cases);
  const anchors = new Map(cases.map((one) => [one.id, anchorOf(one, entries.get(one.id))]));
  const definitions = anchoredScores(suite, baseline);
  return definitions.flatMap((definition): Finding[] => {
    const { name } = definition;
    const paired = pairedScores(cases, name);
    // The baseline's runs say more of the present than one gate's samples do, unless the candidate has recovered.
    const hasRecovered = compareScore(paired, definition, settings).direction === "better";
    const values = paired.map((one) => ({
      ...one,
      baseline: anchors.get(one.id)?.[name] ?? [],
      candidate: hasRecovered ? one.candidate : [...one.baseline, ...one.candidate],
    }));
    const { status, change, baseline: anchor, candidate } = compareScore(values, definition, {
      alpha: LEVEL / definitions.length,
    });
    if (status !== "worse" || (name === "pass_rate" && -change! <= suite.policy.margin)) return [];
    const figures = { ...commandTarget(suite, tier), name, anchor: anchor!, candidate: candidate! };
    return [{ rule: "decay", verdict: "review", figures }];
  });
}
