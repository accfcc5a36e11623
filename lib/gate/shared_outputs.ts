// A file of recorded outputs may hold the baseline's samples first, and the candidate's after them.
import { canonical } from "../files/hash.ts";
import type { Answer } from "../systems/answer.ts";
import type { System } from "../systems/system.ts";
import type { Trial } from "./trial.ts";

const said = ({ output, tool_calls, reported }: Answer) => canonical([output, tool_calls, reported]);

/** Whether every case's first rows are its baseline samples. */
export async function beginsWithBaseline(system: System, trials: readonly Trial[]): Promise<boolean> {
  const { signal } = new AbortController();
  for (const { testCase, baseline } of trials) {
    if (system.available!(testCase) < baseline.length) return false;
    for (const [sample, trusted] of baseline.entries()) {
      const row = await system.answer(testCase, { request: {}, sample, signal }).catch(() => undefined);
      if (!row || said(row) !== said(trusted)) return false;
    }
  }
  return true;
}

/** The same outputs, less the baseline's samples of each case that has further ones. */
export function pastBaseline(system: System, trials: readonly Trial[]): System {
  const taken = new Map(
    trials.map(({ testCase, baseline: { length } }) => [testCase, system.available!(testCase) > length ? length : 0]),
  );
  return {
    ...system,
    available: (testCase) => system.available!(testCase) - taken.get(testCase)!,
    answer: (testCase, { request, sample, signal }) =>
      system.answer(testCase, { request, signal, sample: sample + taken.get(testCase)! }),
  };
}
