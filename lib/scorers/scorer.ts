import type { Answer } from "../core/answer.ts";
import type { Case } from "../core/case.ts";
import type { Score } from "../core/score.ts";
import type { Embeddings } from "./metrics/embeddings.ts";

/** What a run provides to its scorers. */
export interface ScoringContext {
  /** Without it, embeddings are neither cached nor counted. */
  embeddings?: Embeddings;
  /** Why the sample holds no answer, if it holds none. */
  unanswered?: string;
}

/** Code that measures an answer: a check or a metric. The judge grades a whole run at once: see `judgeSamples`. */
export interface Scorer {
  /** Changes whenever its scores could, so that a baseline is scored again. Null for the user's own code. */
  revision: string | null;
  /** Throws where it cannot compute a score. It never leaves one out in silence. */
  score(answer: Answer, testCase: Case, context?: ScoringContext): Promise<Score[]>;
}
