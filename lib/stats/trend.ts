import { median } from "simple-statistics";
import { normalCdf } from "./distributions.ts";

export interface Trend {
  /** The fitted line's first and last values. */
  from: number;
  to: number;
  /** One-sided, for a rise. */
  p_value: number;
}

/**
 * Mann and Kendall's test for a rise over a series, with Theil and Sen's line. Both go by order alone, so one slow
 * night neither makes a trend nor hides one.
 */
export function trendOf(values: readonly number[]): Trend {
  const n = values.length;
  if (n < 3) throw new RangeError("Cannot fit a trend: it takes three values or more");
  const slopes = values.flatMap((later, j) => values.slice(0, j).map((earlier, i) => (later - earlier) / (j - i)));
  const rises = slopes.reduce((total, slope) => total + Math.sign(slope), 0);
  const term = (count: number) => count * (count - 1) * (2 * count + 5);
  const ties = Map.groupBy(values, (value) => value).values().reduce((total, tied) => total + term(tied.length), 0);
  const deviation = Math.sqrt((term(n) - ties) / 18);

  const slope = median(slopes);
  const from = median(values) - slope * (n - 1) / 2;
  return { from, to: from + slope * (n - 1), p_value: deviation === 0 ? 1 : normalCdf(-rises / deviation) };
}
