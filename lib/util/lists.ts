// Sorting, grouping and indexing lists.

/** Sorts by a text, the same in every locale. */
export function inOrderOf<T>(textOf: (item: T) => string): (a: T, b: T) => number {
  return (a, b) => textOf(a) < textOf(b) ? -1 : textOf(a) > textOf(b) ? 1 : 0;
}

/** A copy in order of id, so that nothing, not even a rounding error, depends on the order given. */
export function sortedById<Item extends { id: string }>(items: readonly Item[]): Item[] {
  return items.toSorted(inOrderOf(({ id }) => id));
}

/** Each item under its id. Of several with one id, the last is kept. */
export function mapById<Item extends { id: string }>(items: readonly Item[] = []): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}

/** The values in groups of equal key, in the order first seen. */
export function groupsOf<T>(values: Iterable<T>, key: (value: T) => unknown): T[][] {
  return [...Map.groupBy(values, key).values()];
}
