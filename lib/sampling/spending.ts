/** A total in dollars with one more cost. It is null, for unknown, once any cost is unknown. */
export function plusCost(total: number | null, cost: number | null | undefined): number | null {
  return total === null || cost === null || cost === undefined ? null : total + cost;
}

/** What several samplers or judges spent together, in dollars. Null if that is unknown for any of them. */
export function totalSpent(spenders: readonly { spent_usd: number | null }[]): number | null {
  return spenders.map(({ spent_usd }) => spent_usd).reduce(plusCost, 0);
}
