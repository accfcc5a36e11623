// The chance of flagging a drop, in closed form because every verdict of `pass` needs it. The drop is spread evenly:
// each answer that would have passed now fails with one chance, `loss`. Each route to a flag is worked out alone and
// the best one is taken, so the result errs on the low side.
import { binomialTail } from "../../stats/binomial.ts";
import { normalCdf, normalQuantile } from "../../stats/distributions.ts";
import { sumOf } from "../../stats/moments.ts";
import { depthOf, shiftVariance } from "./noise.ts";
import { type Kind, type Profile, resized } from "./profile.ts";
import { LOOKS } from "./shares.ts";

/** Four times in five. */
const ENOUGH = 0.8;

type Route = (loss: number) => number;

export const casesIn = ({ kinds }: Profile): number => sumOf(kinds, (kind) => kind.cases);

const passRate = (profile: Profile): number =>
  sumOf(profile.kinds, (kind) => kind.cases * kind.rate) / casesIn(profile);

/** The chance of `regression` or `review` for each drop. A drop beyond the whole pass rate is a total collapse. */
export function powerCurve(profile: Profile): (drop: number) => number {
  const rate = passRate(profile);
  if (!(rate > 0)) return () => 0;
  const routes = [byDrift(profile), byNewFailures(profile), bySoftRule(profile), byCriticalCase(profile)];
  return (drop) => Math.max(...routes.map((route) => route(Math.min(1, drop / rate))));
}

/** The smallest drop that is flagged four times in five, or null if not even a collapse is. */
export function detectableDrop(profile: Profile): number | null {
  const power = powerCurve(profile);
  let missed = 0, seen = passRate(profile);
  if (power(seen) < ENOUGH) return null;
  while (seen - missed > 1e-4) {
    const middle = (missed + seen) / 2;
    if (power(middle) >= ENOUGH) seen = middle;
    else missed = middle;
  }
  return seen;
}

/** Two ways to see a drop four times in five. Either is null where no amount of it would do. */
export interface Needed {
  /** How many more cases like the present ones; 0 if there are enough. */
  cases: number | null;
  /** Or this many first samples of every case, against the present baseline. */
  samples: number | null;
}

export function neededFor(profile: Profile, drop: number): Needed {
  const present = casesIn(profile);
  const enough = (size: { factor?: number; samples?: number }) => powerCurve(resized(profile, size))(drop) >= ENOUGH;
  return {
    cases: least((more) => enough({ factor: 1 + more / present }), 0, 1_000_000),
    samples: least((samples) => enough({ samples }), 1, 100),
  };
}

function least(enough: (amount: number) => boolean, from: number, to: number): number | null {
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

const isSolid = (kind: Kind): boolean => kind.rate === 1;

/** The normal approximation to the drift test at its last look, times the chance of getting past the first. */
function byDrift(profile: Profile): Route {
  const { kinds, levels } = profile;
  const oneLook = kinds.every((kind) => kind.deepest === kind.first);
  const bar = -normalQuantile(levels.drift * (oneLook ? 1 : LOOKS.at(-1)!.part));
  const goOn = -normalQuantile(normalCdf(-LOOKS[0].goOn) / levels.rivals);
  const shift = shiftVariance(profile.runNoise) / passRate(profile) ** 2;
  const clears = (z: number, loss: number, samplesOf: (kind: Kind) => number, halfStep: number) => {
    let surplus = 0, byChance = 0, spread = 0;
    for (const kind of kinds) {
      const samples = samplesOf(kind), share = samples / (samples + kind.before), weight = share * kind.before;
      const lost = kind.rate * loss, noiseNow = kind.noise * (1 - loss) + lost * (1 - loss);
      // The test's own variance comes from both sides pooled, so it grows with the drop.
      const pooled = kind.noise + share * lost * (2 * kind.rate - 1 - share * lost);
      surplus += kind.cases * weight * lost;
      byChance += kind.cases * weight * Math.max(0, pooled);
      spread += kind.cases * weight ** 2 * (noiseNow / samples + kind.noise / kind.before);
    }
    const shifted = loss > 0 ? shift * (surplus / loss) ** 2 : 0;
    return normalCdf((surplus - halfStep - z * Math.sqrt(byChance)) / Math.sqrt(spread + shifted + 1e-12));
  };
  return (loss) => {
    const last = clears(bar, loss, (kind) => isSolid(kind) ? kind.first : kind.deepest, 0.5);
    return oneLook ? last : last * clears(goOn, loss, (kind) => kind.first, 0);
  };
}

/** Enough of the cases that always passed fail a first sample. Exact in small counts, where a normal curve is not. */
function byNewFailures({ kinds, levels }: Profile): Route {
  const solid = kinds.filter(isSolid), cases = sumOf(solid, (kind) => kind.cases);
  if (cases === 0) return () => 0;
  const samples = sumOf(solid, (kind) => kind.cases * kind.first);
  const share = samples / sumOf(solid, (kind) => kind.cases * (kind.first + kind.before));
  // The failures that the baseline had could as well have been the candidate's.
  const lone = sumOf(
    kinds,
    (kind) => kind.before > 1 && Math.round(kind.before * (1 - kind.rate)) === 1 ? kind.cases : 0,
  );
  const noisy = kinds.some((kind) => kind.noise > 0);
  const level = (noisy ? levels.newFailures : levels.drift) * LOOKS.at(-1)!.part;
  const others = kinds.some((kind) => kind.before === 1) ? sumOf(kinds, (kind) => kind.cases * kind.noise) : lone;
  const enough = least((failed) => binomialTail(failed, failed + others, share) <= level, 1, Math.ceil(samples));
  return (loss) => enough === null ? 0 : binomialTail(enough, samples, loss);
}

function bySoftRule(profile: Profile): Route {
  const { kinds, softDrop, runNoise } = profile, cases = casesIn(profile), rate = passRate(profile);
  if (softDrop === undefined) return () => 0;
  const sampling = sumOf(kinds, (kind) => kind.cases * kind.noise * (1 / kind.first + 1 / kind.before)) / cases ** 2;
  const halfStep = sumOf(kinds, (kind) => kind.cases * 0.5 / kind.first) / cases ** 2;
  const bar = Math.max(softDrop, depthOf(sampling, runNoise, halfStep)) + halfStep;
  return (loss) => {
    const added = sumOf(kinds, (kind) => kind.cases * kind.rate * loss * (1 - loss) / kind.first) / cases ** 2;
    return normalCdf((rate * loss - bar) / Math.sqrt(sampling + added + shiftVariance(runNoise) + 1e-12));
  };
}

function byCriticalCase({ kinds }: Profile): Route {
  const samples = sumOf(kinds, (kind) => kind.blocksAtOnce ? kind.cases * kind.first : 0);
  return (loss) => 1 - (1 - loss) ** samples;
}
