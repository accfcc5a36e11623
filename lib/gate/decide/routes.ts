// The ways in which a drop gets flagged. Each gives its chance of doing so when passing answers are lost at some rate.
import { binomialTail } from "../../stats/binomial.ts";
import { normalCdf, normalQuantile } from "../../stats/distributions.ts";
import { sumOf } from "../../stats/moments.ts";
import { least } from "../../stats/search.ts";
import { logChoose } from "../../stats/special.ts";
import { depthOf, shiftVariance } from "./floor.ts";
import { casesIn, type Kind, passRate, type Profile } from "./profile.ts";
import { LOOKS } from "./shares.ts";

type Route = (profile: Profile) => (loss: number) => number;

const isSolid = (kind: Kind): boolean => kind.rate === 1;

const hasOneLook = ({ kinds }: Profile): boolean => kinds.every((kind) => kind.deepest === kind.first);

const atLastLook = (level: number, profile: Profile): number =>
  Math.max(1e-300, (level * (hasOneLook(profile) ? 1 : LOOKS.at(-1)!.part)) ** profile.levels.designEffect);

/** The normal approximation to the drift test at its last look, times the chance of getting past the first. */
const byDrift: Route = (profile) => {
  const { kinds, levels } = profile;
  const bar = -normalQuantile(atLastLook(levels.drift, profile));
  const goOn = -normalQuantile(normalCdf(-LOOKS[0].goOn) / levels.rivals);
  const shifts = shiftVariance(profile.runNoise) / passRate(profile) ** 2;
  const clears = (z: number, loss: number, samplesOf: (kind: Kind) => number) => {
    let exposure = 0, byChance = 0, spread = 0;
    for (const kind of kinds) {
      const samples = samplesOf(kind), share = samples / (samples + kind.before);
      const weight = share * kind.before, lost = kind.rate * loss;
      exposure += kind.cases * weight * kind.rate;
      // The test takes its variance from both sides pooled, so that it moves with the drop.
      byChance += kind.cases * weight * Math.max(0, kind.noise + share * lost * (2 * kind.rate - 1 - share * lost));
      spread += kind.cases * weight ** 2 * ((kind.noise + lost) * (1 - loss) / samples + kind.noise / kind.before);
    }
    const variance = spread * levels.designEffect + shifts * exposure ** 2;
    const halfFailure = z > 0 ? 0.5 : 0;
    return normalCdf((exposure * loss - halfFailure - z * Math.sqrt(byChance)) / Math.sqrt(variance + 1e-12));
  };
  const oneLook = hasOneLook(profile);
  return (loss) => {
    const last = clears(bar, loss, (kind) => isSolid(kind) ? kind.first : kind.deepest);
    return oneLook ? last : last * clears(goOn, loss, (kind) => kind.first);
  };
};

/** Enough of the cases that always passed fail a first sample. Exact in small counts, where a normal curve is not. */
const byNewFailures: Route = (profile) => {
  const { kinds, levels } = profile, solid = kinds.filter(isSolid);
  if (solid.length === 0) return () => 0;
  const samples = sumOf(solid, (kind) => kind.cases * kind.first);
  const share = samples / sumOf(solid, (kind) => kind.cases * (kind.first + kind.before));
  // The failure of a case that failed just once could as well have fallen to the candidate.
  const lone = sumOf(kinds, (kind) => {
    if (kind.before === 1) return kind.cases * kind.noise;
    return Math.round(kind.before * (1 - kind.rate)) === 1 ? kind.cases : 0;
  });
  // Without flaky cases, the drift test is this same count at a kinder level.
  const level = atLastLook(kinds.some((kind) => kind.noise > 0) ? levels.newFailures : levels.drift, profile);
  const enough = least((failed) => binomialTail(failed, failed + lone, share) < level, 1, Math.ceil(samples));
  return (loss) => enough === null ? 0 : binomialTail(enough, samples, loss);
};

/** A case that always passed fails often enough in a row to be confirmed broken. */
const byBrokenCase: Route = ({ kinds, levels }) => {
  const confirmable = kinds.filter(isSolid).flatMap(({ cases, before, deepest }) => {
    const inARow = least((failed) => -logChoose(before + failed, failed) <= Math.log(levels.oneCase), 1, deepest);
    return inARow === null ? [] : [{ cases, inARow }];
  });
  return (loss) => 1 - confirmable.reduce((missed, { cases, inARow }) => missed * (1 - loss ** inARow) ** cases, 1);
};

const bySoftRule: Route = (profile) => {
  const { kinds, softDrop, runNoise } = profile, cases = casesIn(profile), rate = passRate(profile);
  if (softDrop === undefined) return () => 0;
  const sampling = sumOf(kinds, (kind) => kind.cases * kind.noise * (1 / kind.first + 1 / kind.before)) / cases ** 2;
  const halfStep = sumOf(kinds, (kind) => kind.cases * 0.5 / kind.first) / cases ** 2;
  const bar = Math.max(softDrop, depthOf(sampling, runNoise, halfStep)) + halfStep;
  const exposure = sumOf(kinds, (kind) => kind.cases * kind.rate / kind.first) / cases ** 2;
  return (loss) => {
    const variance = sampling + exposure * loss * (1 - loss) + shiftVariance(runNoise);
    return normalCdf((rate * loss - bar) / Math.sqrt(variance + 1e-12));
  };
};

const byCriticalCase: Route = ({ kinds }) => {
  const samples = sumOf(kinds, (kind) => kind.blocksAtOnce ? kind.cases * kind.first : 0);
  return (loss) => 1 - (1 - loss) ** samples;
};

export const ROUTES: readonly Route[] = [byDrift, byNewFailures, byBrokenCase, bySoftRule, byCriticalCase];
