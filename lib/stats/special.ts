// The functions behind every distribution here. They keep their relative accuracy far into the tails, where p-values
// live and where the usual polynomial approximations return 0.

/** The logarithm of the gamma function for x > 0: Stirling's series, after stepping up to where it is exact. */
function logGamma(x: number): number {
  let steps = 1;
  for (; x < 15; x++) steps *= x;
  const s = 1 / (x * x);
  const series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x;
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series - Math.log(steps);
}

/** The logarithm of the number of ways to pick `k` of `n`. */
export function logChoose(n: number, k: number): number {
  return k === 0 || k === n ? 0 : logGamma(n + 1) - logGamma(k + 1) - logGamma(n - k + 1);
}

/** 1 / (1 + a₁ / (1 + a₂ / (1 + …))), by Lentz's method. */
export function continuedFraction(numerator: (term: number) => number): number {
  const tiny = 1e-300;
  let value = 1, upper = 1, lower = 0;
  for (let term = 1; term < 100_000; term++) {
    const a = numerator(term);
    lower = 1 / (1 + a * lower || tiny);
    upper = 1 + a / upper || tiny;
    value *= upper * lower;
    if (Math.abs(upper * lower - 1) < 1e-15) break;
  }
  return 1 / value;
}

/** The share of a Beta(a, b) distribution below `x`: the regularised incomplete beta function. */
export function betaCdf(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x >= 1) return 1;
  // The fraction converges quickly only on the near side of the mean.
  return x > (a + 1) / (a + b + 2) ? 1 - betaLowerTail(1 - x, b, a) : betaLowerTail(x, a, b);
}

function betaLowerTail(x: number, a: number, b: number): number {
  const front = Math.exp(logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log1p(-x)) / a;
  return front * continuedFraction((term) => {
    const m = Math.floor(term / 2);
    return term % 2 === 0
      ? m * (b - m) * x / ((a + term - 1) * (a + term))
      : -(a + m) * (a + b + m) * x / ((a + term - 1) * (a + term));
  });
}
