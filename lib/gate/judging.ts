import { InputError } from "../files/errors.ts";
import type { RunOptions } from "../run/options.ts";
import type { Store } from "../run/store.ts";
import type { Suite } from "../suite/suite.ts";
import type { Baseline } from "./baseline.ts";
import type { Finding } from "./finding.ts";
import type { Setup } from "./setup.ts";

type Options = Omit<RunOptions, "store"> & { store?: Store };

export interface JudgeSummary {
  unscored: number;
}

export interface Judged {
  summary: JudgeSummary;
  findings: Finding[];
  notes: string[];
  /** Whether a trusted judge gates any case. */
  gates: boolean;
}

/** The baseline with its samples judged by the suite's judge. */
export function judgeBaseline(suite: Suite, baseline: Baseline, _options: Options): Promise<Baseline> {
  if (suite.judge) throw new InputError("judges cannot be run yet", suite);
  return Promise.resolve(baseline);
}

/** Judges the candidate's samples and compares them with the baseline's. */
export function judgeCandidate({ suite }: Setup, _options: Options): Promise<Judged | undefined> {
  if (suite.judge) throw new InputError("judges cannot be run yet", suite);
  return Promise.resolve(undefined);
}
