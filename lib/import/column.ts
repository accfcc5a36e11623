import type { Answer } from "../core/answer.ts";
import type { CaseInput } from "../core/case.ts";
import { BUILT_IN_SCORES } from "../core/score.ts";
import { BY_MODEL } from "../gate/rules/model_grades.ts";

/** A row of recorded outputs, short of its case and number. With no `passed`, score or `error` it is unscored. */
export interface OutputRow extends Partial<Omit<Answer, "reported">> {
  passed?: boolean;
  reason?: string;
  /** It failed, and only in a model's opinion. */
  by_model?: true;
  error?: string;
}

export const MODEL_GRADES_NOTE = "A grade that a model gave can ask for review, and never causes a regression";

/** One sample that another tool drew and graded. */
export interface ImportedSample {
  testCase: CaseInput & { id: string };
  /** A digest of what its grade means, which must match for two to be compared. Null if nothing checked it. */
  grading: string | null;
  row: OutputRow;
  /** Whether the other tool took the answer from its cache. */
  cached?: boolean;
}

/** The samples of one prompt on one model. A promptfoo file can hold several such columns, an Inspect log one. */
export interface Column {
  provider: string;
  prompt: string;
  samples: ImportedSample[];
  /** The score that `passed` was read from without a pass mark, which holds only while every value is 0 or 1. */
  gradedBy?: string;
  /** Whether the run ended before it had been through its cases. */
  unfinished?: boolean;
}

/** What a file of results holds. */
export interface Results {
  title?: string;
  columns: Column[];
}

/** A column's samples by how they went, as the other tool counts them. */
export interface Counts {
  cases: number;
  samples: number;
  passed: number;
  failed: number;
  /** With a number, and neither a pass nor a failure. */
  scored: number;
  errors: number;
  unscored: number;
}

export function countsOf({ samples, gradedBy }: Column): Counts {
  const cases = new Set(samples.map((sample) => sample.testCase.id)).size;
  const counts = { cases, samples: samples.length, passed: 0, failed: 0, scored: 0, errors: 0, unscored: 0 };
  for (const { row } of samples) {
    const ungraded = hasScore(row, gradedBy) ? "scored" : "unscored";
    counts[row.error ? "errors" : row.passed === undefined ? ungraded : row.passed ? "passed" : "failed"]++;
  }
  return counts;
}

export function hasScore({ reported_scores = {} }: OutputRow, name: string | undefined): boolean {
  return name !== undefined && Object.hasOwn(reported_scores, name);
}

/** A name for another tool's score that no built-in one has, and that shows whether a model gave it. */
export function scoreName(name: string, byModel: boolean): string {
  return byModel ? BY_MODEL + name : BUILT_IN_SCORES.includes(name) ? `reported_${name}` : name;
}
