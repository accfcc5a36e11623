import { type PositionBias, positionBias } from "../../calibrate/measures/position.ts";
import { POWER } from "../../compare/design.ts";
import type { JudgeInput } from "../../scorers/judge/input.ts";
import { voteInBothOrders } from "../../scorers/judge/pairs.ts";
import type { Panel, Votes } from "../../scorers/judge/panel.ts";
import { TIE } from "../../scorers/judge/values.ts";
import { marksOf, scoreOf } from "../../scorers/judge/votes.ts";
import { signTest } from "../../stats/binomial.ts";
import { normalQuantile } from "../../stats/distributions.ts";
import { type Interval, proportion } from "../../stats/estimate.ts";
import { sum } from "../../stats/moments.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import { least } from "../../stats/search.ts";

/** Candidate answers side by side with the baseline's. */
export interface Preference {
  /** By the mean of both orders. Equal texts tie. */
  wins: number;
  losses: number;
  ties: number;
  unscored: number;
  /** A tie counts half. */
  win_rate: number | null;
  win_rate_interval: Interval | null;
  /** The one-sided sign test for more losses than wins. */
  p_value: number;
  position: PositionBias;
}

/** Each pair is a candidate's text and then the baseline's. */
export async function preferenceOf(panel: Panel, pairs: readonly JudgeInput[]): Promise<Preference> {
  const differing = pairs.filter(({ texts }) => texts[0] !== texts[1]);
  const score = (votes: Votes) => "unscored" in votes ? null : scoreOf(marksOf(votes, "pairwise"), "pairwise");
  const judged = (await voteInBothOrders(panel, differing)).map(({ ab, ba }) => [score(ab), score(ba)] as const)
    .filter((orders): orders is [number, number] => !orders.includes(null));
  const shares = [
    ...judged.map(([ab, ba]) => (ab + ba) / 2),
    ...Array<number>(pairs.length - differing.length).fill(TIE),
  ];
  const wins = shares.filter((share) => share > TIE + ROUNDING).length;
  const losses = shares.filter((share) => share < TIE - ROUNDING).length;
  const rate = shares.length > 0 ? proportion(sum(shares), shares.length) : null;
  const side = (share: number) => TIE + Math.sign(share - TIE) / 2;
  return {
    wins,
    losses,
    ties: shares.length - wins - losses,
    unscored: differing.length - judged.length,
    win_rate: rate?.value ?? null,
    win_rate_interval: rate?.interval ?? null,
    p_value: signTest(losses, wins + losses),
    position: positionBias(judged.map(([ab, ba]) => [side(ab), side(ba)])),
  };
}

/**
 * About the smallest share of the pairs that, if lost, would be flagged four times in five. It must exceed `allowed`.
 */
export function detectableLoss({ wins, losses, ties }: Preference, allowed: number): number | null {
  const pairs = wins + losses + ties;
  // Chance gives as many wins as losses, so the rarer of the two shows how many of each it gives.
  const byChance = Math.min(wins, losses);
  const threshold = least(
    (net) => net > allowed * pairs && signTest(net + byChance, net + 2 * byChance) <= 0.05,
    0,
    pairs,
  );
  const clears = (lost: number) =>
    lost - threshold! + 0.5 >= normalQuantile(POWER) * Math.sqrt(lost * (1 - lost / pairs) + 2 * byChance);
  const lost = threshold === null ? null : least(clears, threshold, pairs);
  return lost === null ? null : lost / pairs;
}
