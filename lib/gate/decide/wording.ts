export const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

export const points = (fraction: number): string => `${(100 * fraction).toFixed(1)} points`;

/** "1 case", "1,200 cases". Grouped by hand because loading `Intl` takes longer than the whole decision. */
export const counted = (count: number, noun: string): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;

export const pValue = (p: number): string => p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;

/** "The pass rate", or that of the named slice. */
export const passRateOf = (slice?: string): string =>
  slice === undefined ? "The pass rate" : `The pass rate of slice "${slice}"`;
