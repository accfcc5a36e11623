import type { Run } from "../core/run.ts";
import type { Interval } from "../stats/estimate.ts";
import { ROUNDING } from "../stats/rounding.ts";
import { grouped, hundredths, percent } from "../util/words.ts";

export const NONE = "–";

/** A value with its interval: `84.0% [81.6%, 86.1%]`. */
export function spread(
  value: number | null,
  interval: Interval | null,
  format: (value: number) => string = percent,
): string {
  if (value === null) return NONE;
  return interval ? `${format(value)} [${format(interval[0])}, ${format(interval[1])}]` : format(value);
}

/** A fraction as a signed number of hundredths. */
export function signed(fraction: number): string {
  const figure = hundredths(Math.abs(fraction));
  return `${Number(figure) === 0 ? "" : fraction < 0 ? "-" : "+"}${figure}`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
}

/** A rate that was simulated 200 times, which is too few to show that it is 0. */
export function simulatedRate(rate: number): string {
  return rate < 0.01 ? "under 1%" : percent(rate);
}

/** A score's name in a table. */
export function scoreLabel(name: string): string {
  return name === "pass_rate" ? "pass rate" : name;
}

/**
 * How a score's values are written: the pass rate as a percentage, and any other to three digits. With `like`, they all
 * have the decimals that it has, and so line up.
 */
export function scoreFormat(name: string, like?: number | null): (value: number) => string {
  return name === "pass_rate" ? (value) => percent(value) : (value) => rounded(value, like);
}

/** How a change in a score is written: that of the pass rate in points. */
export function changeFormat(name: string, like?: number | null): (change: number) => string {
  return name === "pass_rate" ? signed : (change) => `${change > 0 ? "+" : ""}${rounded(change, like)}`;
}

function rounded(value: number, like?: number | null): string {
  const size = Math.abs(like && Math.abs(like) >= ROUNDING ? like : value);
  if (size >= 100) return grouped(value);
  // Rounding error would otherwise show as 0.000000000000000111.
  return size < ROUNDING ? "0" : value.toFixed(2 - Math.floor(Math.log10(size)));
}

/** Which runs a report is of: `Run 12 · 2026-03-04 15:30 UTC · commit 1a2b3c4`. */
export function originText(runs: readonly Partial<Run>[]): string {
  const each = (texts: unknown[]) => [...new Set(texts.filter(Boolean))].join(", ");
  const numbers = each(runs.flatMap(({ run_id }) => run_id ?? []).sort((a, b) => a - b));
  // A result of format version 1 has no date.
  const latest = runs.flatMap(({ started_at }) => started_at ?? []).sort().at(-1);
  const commits = each(runs.map(({ commit }) => commit?.slice(0, 7)));
  return [
    numbers && `${runs.length > 1 ? "Runs" : "Run"} ${numbers}`,
    latest && `${minuteOf(latest)} UTC`,
    commits && `commit ${commits}`,
  ].filter(Boolean).join(" · ");
}

/** A time to the minute, in UTC: `2026-03-04 15:30`. */
export function minuteOf(isoTime: string): string {
  return isoTime.slice(0, 16).replace("T", " ");
}

/** A suite's name, with the tier unless that is the default. */
export function suiteTitle(suite: string, tier: string): string {
  return tier === "pr" ? suite : `${suite} (${tier})`;
}
