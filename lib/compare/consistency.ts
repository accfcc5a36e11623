import { passesIn, type Sample } from "../core/sample.ts";
import { passAllK } from "../stats/consistency.ts";

const LARGEST_K = 5;

/** How alike a system's answers to one case are. Each share is the chance that two samples of a case agree. */
export interface Consistency {
  /** Cases with several samples. */
  cases: number;
  same_verdict: number;
  same_output: number;
  /** The chance that `k` samples of a case all pass. */
  pass_all_k: number;
  k: number;
}

type Cases = readonly (readonly Sample[])[];

/** The consistency of one system, over its cases with several samples. Null if there are none. */
export function consistencyOf(cases: Cases): Consistency | null {
  return compareConsistency(cases, []).baseline;
}

/** Each side over its cases with several samples. Agreement is counted by pairs, so more samples do not lower it. */
export function compareConsistency(
  before: Cases,
  after: Cases,
): { baseline: Consistency | null; candidate: Consistency | null } {
  const repeated = (cases: Cases) => cases.filter((samples) => samples.length > 1);
  const [baseline, candidate] = [repeated(before), repeated(after)];
  const k = [...baseline, ...candidate].reduce((fewest, samples) => Math.min(fewest, samples.length), LARGEST_K);
  return { baseline: consistencyAt(baseline, k), candidate: consistencyAt(candidate, k) };
}

function consistencyAt(cases: Cases, k: number): Consistency | null {
  if (cases.length === 0) return null;
  const agreement = (aspect: (sample: Sample) => unknown) =>
    cases.reduce((total, samples) => {
      const values = samples.map(aspect);
      let pairs = 0;
      for (let later = 1; later < values.length; later++) {
        for (let earlier = 0; earlier < later; earlier++) if (values[earlier] === values[later]) pairs++;
      }
      return total + 2 * pairs / (samples.length * (samples.length - 1));
    }, 0) / cases.length;
  return {
    cases: cases.length,
    same_verdict: agreement((sample) => sample.passed),
    same_output: agreement((sample) => sample.output.trim()),
    pass_all_k: passAllK(cases.map((samples) => ({ passes: passesIn(samples), samples: samples.length })), k),
    k,
  };
}
