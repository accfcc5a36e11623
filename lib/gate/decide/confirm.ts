import type { Chances } from "./chance.ts";
import { alwaysPassed, baselineRate, firstRate, isPaired, type Tally } from "./tally.ts";

/** Which single cases are proven to have moved, and which need more samples to tell. */
export interface Confirmation {
  broken: Set<Tally>;
  fixed: Set<Tally>;
  wanted: Map<Tally, number>;
  /** The p-value that one case had to reach. */
  level: number;
}

/** The most samples spent on one case, and on one that is critical or contradicts a lopsided baseline every time. */
const USUAL = 10, UTMOST = 20;
const LOPSIDED = 0.8;

/** Tests each case against its own baseline. The chance that any unchanged case is called broken is at most `alpha`. */
export function confirm(cases: readonly Tally[], alpha: number, chances: Chances): Confirmation {
  const mixed = cases.filter((tally) => tally.mixed && isPaired(tally));
  const level = alpha / Math.max(1, mixed.length);
  const found: Confirmation = { broken: new Set(), fixed: new Set(), wanted: new Map(), level };
  for (const tally of mixed) {
    if (firstRate(tally) === baselineRate(tally)) continue;
    const worse = firstRate(tally) < baselineRate(tally);
    const state = follow(tally, worse, sequentialTest(tally, worse, { level, chances }));
    if (state === "proven") (worse ? found.broken : found.fixed).add(tally);
    else if (state !== "dropped") found.wanted.set(tally, state);
  }
  return found;
}

/** Where a case stands after so many samples, of which `against` contradict the baseline. */
type Test = (samples: number, against: number) => "proven" | "dropped" | "open";

/** Fisher's one-sided test after every sample, given up once no outcome of the remaining samples could pass it. */
function sequentialTest(tally: Tally, worse: boolean, { level, chances }: { level: number; chances: Chances }): Test {
  const passes = (samples: number, against: number) => {
    const failed = worse ? against : samples - against;
    const dealt = chances(tally, samples, failed).failures;
    let p = 0;
    for (let index = 0; index < dealt.values.length; index++) {
      if (worse ? dealt.values[index]! >= failed : dealt.values[index]! <= failed) p += dealt.chances[index]!;
    }
    return p <= level;
  };
  const usual = Math.max(worse && tally.evidence.critical ? UTMOST : USUAL, 2 * tally.first);
  const lopsided = (worse ? baselineRate(tally) : 1 - baselineRate(tally)) >= LOPSIDED;
  return (samples, against) => {
    if (passes(samples, against)) return "proven";
    if (samples < usual && passes(usual, against + usual - samples)) return "open";
    if (against < samples || !lopsided) return "dropped";
    if (samples < UTMOST && passes(UTMOST, UTMOST)) return "open";
    // Too short a baseline can prove nothing, but a case that only fails must still be told from a flaky one.
    return worse && alwaysPassed(tally) && samples < usual ? "open" : "dropped";
  };
}

/** Reads the samples in order up to the test's first stop, so that later ones cannot undo it. Else, how many it wants. */
function follow(tally: Tally, worse: boolean, test: Test): "proven" | "dropped" | number {
  const { candidate } = tally.evidence;
  let samples = tally.first, against = worse ? tally.failedFirst : tally.first - tally.failedFirst;
  for (;; samples++) {
    const state = test(samples, against);
    if (state !== "open") return state;
    if (samples >= tally.limit) return "dropped";
    if (samples === candidate.length) break;
    if (candidate[samples]!.passed !== worse) against++;
  }
  // Samples before the earliest possible stop are needed whatever they show, so they can be drawn at once.
  let more = 1;
  while (test(samples + more, against) === "open" && test(samples + more, against + more) === "open") more++;
  return samples + more;
}
