import { judgeSamples, withoutJudgement } from "../../scorers/judge/judge_samples.ts";
import { Panel, type PanelOptions } from "../../scorers/judge/panel.ts";
import type { Baseline } from "../../store/baseline.ts";
import { judgeIdentity } from "../../suite/judge.ts";
import type { Suite } from "../../suite/suite.ts";
import { mapById } from "../../util/lists.ts";

/** The baseline with the suite's judge's judgement on each sample. Those that still hold are kept. */
export async function judgeBaseline(suite: Suite, baseline: Baseline, options: PanelOptions): Promise<Baseline> {
  const testCases = mapById(suite.cases);
  const entries = baseline.cases.map(({ id, samples }) => ({ testCase: testCases.get(id)!, samples }));
  const { samples, answered_by } = suite.judge
    ? await judgeSamples(new Panel(suite, options), entries, { rejudge: true })
    : { samples: entries.map((entry) => entry.samples.map(withoutJudgement)), answered_by: [] };
  return {
    ...baseline,
    identity: {
      ...baseline.identity,
      judge: suite.judge ? judgeIdentity(suite.judge) : null,
      judge_answered: [...new Set(answered_by.flat())].sort(),
    },
    cases: baseline.cases.map((entry, index) => ({ ...entry, samples: samples[index]! })),
  };
}
