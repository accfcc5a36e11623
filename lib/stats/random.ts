/** A source of uniform numbers in [0, 1), like `Math.random`. */
export type Random = () => number;

/** The same stream for the same whole-number seed. The generator is sfc32, whose period suits long simulations. */
export function seededRandom(seed: number): Random {
  let a = 0x9e3779b9, b = seed | 0, c = Math.floor(seed / 2 ** 32) | 0, counter = 1;
  const next = (): number => {
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return (word >>> 0) / 2 ** 32;
  };
  // Neighbouring seeds start from nearly the same state; these rounds part them.
  for (let round = 0; round < 20; round++) next();
  return next;
}

/** A copy of the items, every order equally likely. */
export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const copy = [...items];
  for (let last = copy.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [copy[last], copy[other]] = [copy[other]!, copy[last]!];
  }
  return copy;
}

/** The sum of some values drawn without replacement. It shuffles the front of the pool in place. */
export function sumOfDraw(pool: number[], count: number, random: Random): number {
  let total = 0;
  for (let index = 0; index < count; index++) {
    const other = index + Math.floor(random() * (pool.length - index));
    const drawn = pool[other]!;
    pool[other] = pool[index]!;
    total += pool[index] = drawn;
  }
  return total;
}
