// What a baseline alone says of the gates to come.
import { sumOf } from "../stats/moments.ts";
import { least } from "../stats/search.ts";
import { sortedById } from "../util/lists.ts";
import { alphaAllocation } from "./analysis.ts";
import { designFor, POWER } from "./design.ts";
import { type Evidence, hasCheckedBaseline, type Settings } from "./evidence.ts";
import { floorDepth, noiseOf, type NoiseOptions } from "./noise.ts";
import { detectableRateDrop, type PowerOptions, ratePower } from "./power.ts";
import { type Scope, scopesOf } from "./scopes.ts";
import { alwaysPassed, meanOfFirst, passSeries, type Series } from "./series.ts";

/** The figures of a suite or slice. All are null where it has no baseline. */
export interface ScopePreview {
  cases: number;
  pass_rate: number | null;
  floor: number | null;
  detectable_drop: number | null;
}

/** The floor and the smallest detectable drop of the pass rate, for the suite and each slice. */
export function previewPassRate(
  evidence: readonly Evidence[],
  settings: Settings,
  noiseOptions?: NoiseOptions,
): { suite: ScopePreview; slices: (ScopePreview & { name: string })[] } {
  const { suite, slices, optionsFor } = previewScopes(evidence, settings, noiseOptions);
  const previewOf = (scope: Scope): ScopePreview => {
    const { cases } = scope, options = optionsFor(scope), { noise, initialOf } = options;
    if (cases.length === 0) return { cases: 0, pass_rate: null, floor: null, detectable_drop: null };
    const pass_rate = sumOf(cases, ({ baseline }) => meanOfFirst(baseline)) / cases.length;
    const floor = noise.runs < 2 ? null : Math.max(0, pass_rate - floorDepth(cases, noise, initialOf));
    return { cases: cases.length, pass_rate, floor, detectable_drop: detectableRateDrop(scope, options) };
  };
  const whole = previewOf(suite);
  return {
    suite: whole,
    slices: slices.map((one) => ({ name: one.name, ...(one.cases.length === whole.cases ? whole : previewOf(one)) })),
  };
}

/** The scopes of the pass rate, from the cases that have a baseline, and how a gate would sample each. */
function previewScopes(evidence: readonly Evidence[], settings: Settings, noiseOptions?: NoiseOptions) {
  const withoutCandidate = sortedById(evidence).map((one) => ({ ...one, candidate: [] }));
  const cases = passSeries(withoutCandidate, settings.fixed).filter(({ baseline }) => baseline.length > 0);
  const noise = noiseOf(cases, noiseOptions), { looks } = designFor(noise.runs);
  const byCase = new Map<Series, Evidence>(cases.map((series) => [series, series.info]));
  const initialOf = (series: Series) => byCase.get(series)!.first_samples;
  const isCritical = (series: Series) => {
    const { critical, known_failure } = byCase.get(series)!;
    return critical && !known_failure && alwaysPassed(series);
  };
  const optionsFor = (scope: Scope): PowerOptions => ({
    looks,
    noise,
    initialOf,
    fixed: settings.fixed,
    reviewAt: scope.cases.length === cases.length ? Math.max(settings.pass_rate_drop, settings.margin ?? 0) : undefined,
    // A drop may spare the critical cases, so they count only where there are no others.
    criticalSamples: scope.cases.every(isCritical) ? sumOf(scope.cases, initialOf) : 0,
  });
  const { suite, slices } = scopesOf(cases, alphaAllocation(evidence, settings).eachScore);
  return { suite, slices, optionsFor };
}

type Size = { cases?: number; samples?: number };

function suitePower(evidence: readonly Evidence[], settings: Settings): (drop: number, size: Size) => number {
  const { suite, optionsFor } = previewScopes(evidence, settings), options = optionsFor(suite);
  return (drop, { cases = suite.cases.length, samples }) => {
    if (suite.cases.length === 0) return 0;
    const design = samples === undefined ? {} : { fixed: true, initialOf: () => samples };
    return ratePower(suite, { ...options, ...design, factor: cases / suite.cases.length }).power(drop);
  };
}

/** The chance of flagging a drop spread over the cases, optionally with so many `cases` in all or fixed `samples`. */
export function powerOf(evidence: readonly Evidence[], settings: Settings, options: Size & { drop: number }): number {
  return suitePower(evidence, settings)(options.drop, options);
}

/** Two ways to see a drop four times in five. Either is null where no amount of it would do. */
export interface Needed {
  /** How many more cases like the present ones; 0 if there are enough. */
  cases: number | null;
  /** Or a fixed design with this many samples of every case, against the present baseline. */
  samples: number | null;
}

/** How many more cases, or how many samples a case, it takes to flag this drop four times in five. */
export function needed(evidence: readonly Evidence[], settings: Settings, drop: number): Needed {
  const power = suitePower(evidence, settings);
  const present = evidence.filter(hasCheckedBaseline).length;
  return {
    cases: least((more) => power(drop, { cases: present + more }) >= POWER, 0, 1_000_000),
    samples: least((samples) => power(drop, { samples }) >= POWER, 1, 100),
  };
}
