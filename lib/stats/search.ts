/** Where an increasing function crosses zero, given that it does so between `low` and `high`. */
export function root(rising: (x: number) => number, low: number, high: number): number {
  // False position, halving the value at an end that stays put (the Illinois rule) so that both ends close in.
  let below = rising(low), above = rising(high), side = 0;
  for (let step = 0; step < 200 && high - low > 1e-14 * Math.max(Math.abs(low), Math.abs(high)); step++) {
    const secant = (low * above - high * below) / (above - below);
    const x = secant > low && secant < high ? secant : (low + high) / 2;
    const value = rising(x);
    if (Math.abs(value) < 1e-14) return x;
    if (value < 0) {
      if (side < 0) above /= 2;
      low = x, below = value, side = -1;
    } else {
      if (side > 0) below /= 2;
      high = x, above = value, side = 1;
    }
  }
  return (low + high) / 2;
}

/** The least whole number in a range that is enough, given that every larger one is too. Null if none is. */
export function least(enough: (amount: number) => boolean, from: number, to: number): number | null {
  let short = from - 1, ample = from;
  while (!enough(ample)) {
    if (ample === to) return null;
    [short, ample] = [ample, Math.min(to, 2 * ample + 1)];
  }
  while (ample - short > 1) {
    const middle = Math.floor((short + ample) / 2);
    if (enough(middle)) ample = middle;
    else short = middle;
  }
  return ample;
}
