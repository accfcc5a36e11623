import { groupsOf } from "../../util/lists.ts";
import { type Random, shuffled } from "../random.ts";

/**
 * A random order in which every stretch from the start holds each stratum in its true proportion. Wherever labelling
 * stops, every item was about as likely to be reached as any other, so no figure needs reweighting.
 */
export function proportionalOrder<T>(items: readonly T[], stratum: (item: T) => unknown, random: Random): T[] {
  const placed = groupsOf(items, stratum).flatMap((group) =>
    shuffled(group, random).map((item, index) => ({ item, place: (index + random()) / group.length }))
  );
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}
