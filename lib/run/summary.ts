import { type Mean, meanOnScore, scoreMeans } from "../compare/mean.ts";
import type { Run } from "../core/run.ts";
import { type Classification, classificationOf } from "../scorers/metrics/classification.ts";

/** What a run's samples come to. Each mean has its 95% interval, for other cases like these. */
export interface RunSummary {
  /** Null where no case has a check. */
  pass_rate: Mean | null;
  /** The metrics and the judge's scores, by name. */
  scores: Record<string, Mean>;
  /** Dollars a sample. Null if unknown. */
  cost: Mean | null;
  /** Mean milliseconds a sample. */
  latency: Mean | null;
  /** Null unless the expected answers are labels. */
  classification: Classification | null;
}

export function summarizeRun({ cases }: Pick<Run, "cases">): RunSummary {
  return {
    pass_rate: meanOnScore(cases, "pass_rate"),
    scores: scoreMeans(cases),
    cost: meanOnScore(cases, "cost"),
    latency: meanOnScore(cases, "latency"),
    classification: classificationOf({ cases }),
  };
}
