import { isCategory } from "../../compare/mean.ts";
import { meanEstimate } from "../../stats/estimate.ts";
import { mean } from "../../stats/moments.ts";
import { seededRandom } from "../../stats/random.ts";
import { heldOutShortfall } from "../../stats/split.ts";
import { findLeaks } from "../../suite/leaks.ts";
import { findNearDuplicates } from "../../suite/similar.ts";
import { groupsOf } from "../../util/lists.ts";
import type { Finding } from "../findings.ts";
import type { Setup } from "../setup.ts";
import { type HeldOutLook, logLook, type Side } from "./looks.ts";
import type { SplitCase } from "./split.ts";

/** Under the promised 5%, which leaves room for the error of a p-value found by shuffling. */
const LEVEL = 0.04;

/** What the held-out cases say of a change. It names visible cases only. */
export interface Overfitting {
  suite: string;
  tuned: Side;
  held_out: Side;
  /** One-sided, for a smaller gain on the held-out cases. */
  p_value: number;
  overfitted: boolean;
  /** Visible cases whose input appears in the prompt, and how many held-out ones do. */
  leaked: string[];
  held_out_leaked: number;
  /** Visible cases with a near-duplicate among the held-out ones. */
  twins: string[];
  /** Every look at these held-out cases, this one included. */
  looks: HeldOutLook[];
  worn_out: boolean;
}

/** Compares the gains on both sides of the split, and logs the look in `file`. */
export function lookAtHeldOut(
  { suite, system, settings }: Setup,
  cases: readonly SplitCase[],
  file?: string,
): Overfitting {
  const unitOf = ({ testCase: { group, id, holdout } }: SplitCase) =>
    `${!!holdout} ${group === undefined ? id : `/${group}`}`;
  const groups = groupsOf(cases, unitOf);
  const independent = groups.flatMap((group) =>
    isCategory(group.length, cases.length) ? group.map((one) => [one]) : [group]
  );
  const units = independent.map((unit) => ({
    before: mean(unit.map((one) => one.before)),
    gain: mean(unit.map((one) => one.after - one.before)),
    held_out: !!unit[0]!.testCase.holdout,
  }));
  const [tuned, held_out] = [false, true].map((hidden): Side => {
    const side = cases.filter(({ testCase }) => !!testCase.holdout === hidden);
    const [baseline, candidate] = [mean(side.map((one) => one.before)), mean(side.map((one) => one.after))];
    const spread = meanEstimate(units.filter((unit) => unit.held_out === hidden).map((unit) => unit.gain));
    const gain = candidate - baseline;
    const around = (end: number) => Math.max(-1, Math.min(1, end - spread!.value + gain));
    return {
      cases: side.length,
      baseline,
      candidate,
      gain,
      gain_interval: spread && [around(spread.interval[0]), around(spread.interval[1])],
    };
  }) as [Side, Side];

  const p_value = heldOutShortfall(units, seededRandom(1));
  const leaks = findLeaks(suite);
  const across = findNearDuplicates(suite).map((twins) => twins.cases).filter(([a, b]) => !a.holdout !== !b.holdout);
  const looks = logLook(suite, { prompt_version: system.version, tuned, held_out }, file);
  return {
    suite: suite.name,
    tuned,
    held_out,
    p_value,
    // Where nothing was changed or gained, nothing was fitted, however the samples fell.
    overfitted: !settings.same_system && p_value <= LEVEL && tuned.gain > Math.max(0, held_out.gain),
    leaked: leaks.filter((testCase) => !testCase.holdout).map((testCase) => testCase.id),
    held_out_leaked: leaks.filter((testCase) => testCase.holdout).length,
    twins: [...new Set(across.flat().filter((testCase) => !testCase.holdout).map((testCase) => testCase.id))],
    looks,
    worn_out: looks.length >= suite.policy.holdout_looks,
  };
}

export interface HoldoutRules {
  overfitted: { tuned_gain: number; held_out_gain: number };
  leaked: { visible: number; held_out: number };
  worn_out: { looks: number };
  held_out_unpaired: { unpaired: number; total: number };
}

export function overfittingFindings({ tuned, held_out, leaked, held_out_leaked, ...found }: Overfitting): Finding[] {
  const verdict = "review";
  const findings: (Finding | false)[] = [
    found.overfitted &&
    { rule: "overfitted", verdict, figures: { tuned_gain: tuned.gain, held_out_gain: held_out.gain } },
    leaked.length + held_out_leaked > 0 &&
    { rule: "leaked", verdict, cases: leaked, figures: { visible: leaked.length, held_out: held_out_leaked } },
    found.worn_out && { rule: "worn_out", verdict, figures: { looks: found.looks.length } },
  ];
  return findings.filter((finding) => !!finding);
}
