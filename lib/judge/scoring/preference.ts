import { type Interval, proportion } from "../../stats/agreement/estimate.ts";
import { signTest } from "../../stats/binomial.ts";
import { normalQuantile } from "../../stats/distributions.ts";
import { sum } from "../../stats/moments.ts";
import { least } from "../../stats/search.ts";
import type { Exhibit } from "../exhibit.ts";
import { type PositionBias, positionBias } from "../measures/position.ts";
import type { Hearing, Panel } from "../panel.ts";
import { TIE } from "../values.ts";
import { marksOf, scoreOf } from "../votes.ts";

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

/** Hears pairs in both orders. In each, a mark of 1 is for the pair's first text, wherever it was shown. */
export async function hearBothWays(panel: Panel, pairs: readonly Exhibit[]): Promise<{ ab: Hearing; ba: Hearing }[]> {
  const swapped = pairs.map((pair) => ({ ...pair, id: `${pair.id} swapped`, texts: pair.texts.toReversed() }));
  const hearings = await panel.hear([...pairs, ...swapped], { phase: "comparing pairs" });
  return pairs.map((_, index) => ({ ab: hearings[index]!, ba: turnedRound(hearings[pairs.length + index]!) }));
}

/** Each pair is a candidate's text and then the baseline's. */
export async function preferenceOf(panel: Panel, pairs: readonly Exhibit[]): Promise<Preference> {
  const differing = pairs.filter(({ texts }) => texts[0] !== texts[1]);
  const score = (hearing: Hearing) => "unscored" in hearing ? null : scoreOf(marksOf(hearing, "pairwise"), "pairwise");
  const heard = (await hearBothWays(panel, differing)).map(({ ab, ba }) => [score(ab), score(ba)] as const)
    .filter((orders): orders is [number, number] => !orders.includes(null));
  const shares = [
    ...heard.map(([ab, ba]) => (ab + ba) / 2),
    ...Array<number>(pairs.length - differing.length).fill(TIE),
  ];
  const wins = shares.filter((share) => share > TIE + 1e-9).length;
  const losses = shares.filter((share) => share < TIE - 1e-9).length;
  const rate = shares.length > 0 ? proportion(sum(shares), shares.length) : null;
  const side = (share: number) => TIE + Math.sign(share - TIE) / 2;
  return {
    wins,
    losses,
    ties: shares.length - wins - losses,
    unscored: differing.length - heard.length,
    win_rate: rate?.value ?? null,
    win_rate_interval: rate?.interval ?? null,
    p_value: signTest(losses, wins + losses),
    position: positionBias(heard.map(([ab, ba]) => [side(ab), side(ba)])),
  };
}

/** About the smallest share of the pairs that, if lost, would be flagged four times in five. It must exceed `allowed`. */
export function visibleLoss({ wins, losses, ties }: Preference, allowed: number): number | null {
  const pairs = wins + losses + ties;
  // Chance gives as many wins as losses, so the rarer of the two shows how many of each it gives.
  const luck = Math.min(wins, losses);
  const bar = least((net) => net > allowed * pairs && signTest(net + luck, net + 2 * luck) <= 0.05, 0, pairs);
  const clears = (lost: number) =>
    lost - bar! + 0.5 >= normalQuantile(0.8) * Math.sqrt(lost * (1 - lost / pairs) + 2 * luck);
  const lost = bar === null ? null : least(clears, bar, pairs);
  return lost === null ? null : lost / pairs;
}

function turnedRound(hearing: Hearing): Hearing {
  if ("unscored" in hearing) return hearing;
  return hearing.map(({ model, marks }) => ({
    model,
    marks: Object.fromEntries(Object.entries(marks).map(([name, mark]) => [name, { ...mark, score: 1 - mark.score }])),
  }));
}
