import type { Case } from "../../core/case.ts";
import type { Judgement } from "../../core/judgement.ts";
import type { Sample } from "../../core/sample.ts";
import { judgeIdentity } from "../../suite/judge.ts";
import type { Suite } from "../../suite/suite.ts";
import { digest } from "../../util/hash.ts";
import { mapById } from "../../util/lists.ts";
import { caseDetails, imagesOf, type JudgeInput, judgeInputOf, judgeOf } from "./input.ts";
import type { Panel, Votes } from "./panel.ts";
import { aggregateVotes } from "./votes.ts";

/** The judgements that are known in one run, so that each distinct output is judged once. */
export class JudgementCache {
  #known = new Map<string, Judgement>();
  #revisions = new Map<Case, string>();
  #contextRevision?: string;

  constructor(readonly panel: Panel) {
    this.#contextRevision = panel.suite.context === undefined ? undefined : digest(panel.suite.context);
  }

  /**
   * A sample's stored judgement, if this judge gave it on the case as it now is. Equal outputs then share it, unless
   * the suite's context has changed since: the context is under test, like the prompt.
   */
  reuse(testCase: Case, sample: Sample): Judgement | undefined {
    const stored = sample.judgement, { size, suite } = this.panel;
    if (stored?.revision !== this.#revisionOf(testCase) || stored.votes.length < size) return undefined;
    const judgement = stored.votes.length === size ? stored : this.judgementOf(testCase, stored.votes.slice(0, size));
    if (stored.context_revision === this.#contextRevision) {
      this.#known.set(judgeInputOf(suite, testCase, [sample]).id, judgement);
    }
    return judgement;
  }

  has({ id }: JudgeInput): boolean {
    return this.#known.has(id);
  }

  /** A judgement for each input. The panel is asked only about those that have none yet. */
  async judge(inputs: readonly JudgeInput[]): Promise<Judgement[]> {
    const unknown = [...mapById(inputs).values()].filter((input) => !this.has(input));
    const votes = await this.panel.vote(unknown, { phase: "judging" });
    unknown.forEach(({ id, testCase }, index) => this.#known.set(id, this.judgementOf(testCase, votes[index]!)));
    return inputs.map(({ id }) => this.#known.get(id)!);
  }

  judgementOf(testCase: Case, votes: Votes): Judgement {
    const revisions = { revision: this.#revisionOf(testCase), context_revision: this.#contextRevision };
    if ("unscored" in votes) return { score: null, passed: null, votes: [], ...votes, ...revisions };
    const { score, passed } = aggregateVotes(votes, this.panel.config.rubric);
    return { score, passed, votes, ...revisions };
  }

  #revisionOf(testCase: Case): string {
    return this.#revisions.getOrInsertComputed(testCase, () => judgementRevision(this.panel.suite, testCase));
  }
}

/** A digest of a suite's judge and of what it is told of a case, short of the suite's context. */
export function judgementRevision(suite: Suite, testCase: Case): string {
  const context = testCase.context === suite.context ? undefined : testCase.context;
  return digest([digest(judgeIdentity(judgeOf(suite))), {
    ...caseDetails(testCase),
    context,
    images: imagesOf(testCase).image_digests,
  }]);
}

/** A cache that starts from samples' stored judgements, and for each sample the one that still holds. */
export function reuseJudgements(
  panel: Panel,
  samples: readonly { testCase: Case; sample: Sample }[],
): { cache: JudgementCache; stored: (Judgement | undefined)[] } {
  const cache = new JudgementCache(panel);
  return { cache, stored: samples.map(({ testCase, sample }) => cache.reuse(testCase, sample)) };
}

/** For each of the panel's models, the names under which it gave these judgements or has answered in this run. */
export function answeredBy(panel: Panel, judgements: readonly (Judgement | undefined)[]): string[][] {
  return panel.answered_by.map((names, judge) => [...names.union(modelsIn(judgements, judge))].sort());
}

/** The names that have answered in this run for a judge whose stored judgements came from other models. */
export function unexpectedModels(panel: Panel, stored: readonly (Judgement | undefined)[]): string[] {
  return panel.answered_by.flatMap((names, judge) => {
    const expected = modelsIn(stored, judge);
    return expected.size === 0 ? [] : [...names.difference(expected)];
  });
}

function modelsIn(judgements: readonly (Judgement | undefined)[], judge: number): Set<string> {
  return new Set(judgements.flatMap((judgement) => judgement?.votes[judge]?.model ?? []));
}
