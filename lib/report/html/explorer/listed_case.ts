import type { Message } from "../../../core/answer.ts";
import type { RunCase } from "../../../core/run.ts";
import type { Sample } from "../../../core/sample.ts";
import type { ScoreDefinition } from "../../../core/score.ts";

/** What the explorer shows of a run, a gate or a comparison. */
export interface Listing {
  /** It begins each case's address. */
  suite: string;
  /** The ones most worth reading come first. */
  cases: ListedCase[];
  /** The numeric scores to filter by. */
  scores: Pick<ScoreDefinition, "name" | "better">[];
  /** The order of the filters by outcome. Default: as they first occur. */
  outcomes?: string[];
  /** The names of the sides, where they are variants, which a reader can hide. */
  variants?: string[];
}

export interface ListedCase {
  detail: Omit<RunCase, "samples">;
  /** The words shown beside it. */
  status: string;
  /** Whether they are good news. Null where they are neither. */
  good: boolean | null;
  /** Its figures in brief, such as `10/10 → 0/7`. */
  tally: string;
  /** The filters by outcome that it passes. */
  outcomes: string[];
  /** Its answers, one column each. */
  sides: Side[];
}

/** The samples of one version on one case. */
export interface Side {
  name: string;
  samples: Sample[];
  /** How many of them are initial samples. Default: all. */
  first_samples?: number;
  /** The index of the one that is shown first. Default: 0. */
  open?: number;
  /** What this version was sent, where the sides were sent different prompts. */
  messages?: Message[];
  /** Set for a side that is only there to compare with, whose scores the filters leave out. */
  reference?: boolean;
}

/** The names of the outcomes that apply. */
export function outcomesOf(applies: Record<string, boolean | undefined>): string[] {
  return Object.keys(applies).filter((outcome) => applies[outcome]);
}
