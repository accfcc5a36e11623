import { mapValues } from "../../util/values.ts";
import type { JudgeInput } from "./input.ts";
import type { Panel, Votes } from "./panel.ts";

/** Judges pairs in both orders. In each, a mark of 1 is for the pair's first text, wherever it was shown. */
export async function voteInBothOrders(
  panel: Panel,
  pairs: readonly JudgeInput[],
): Promise<{ ab: Votes; ba: Votes }[]> {
  const swapped = pairs.map((pair) => ({ ...pair, id: `${pair.id} swapped`, texts: pair.texts.toReversed() }));
  const votes = await panel.vote([...pairs, ...swapped], { phase: "comparing pairs" });
  return pairs.map((_, index) => ({ ab: votes[index]!, ba: reversed(votes[pairs.length + index]!) }));
}

function reversed(votes: Votes): Votes {
  if ("unscored" in votes) return votes;
  return votes.map(({ model, marks }) => ({
    model,
    marks: mapValues(marks, (mark) => ({ ...mark, score: 1 - mark.score })),
  }));
}
