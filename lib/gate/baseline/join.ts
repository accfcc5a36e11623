// Gates of the trusted branch draw samples of the very version that the baseline is of, so it need not pay for them
// again.
import { sameRevision } from "../../core/case.ts";
import { isMeasured } from "../../core/finding.ts";
import { initialSamples, type Run } from "../../core/run.ts";
import { identityOf } from "../../run/describe.ts";
import type { Baseline } from "../../store/baseline.ts";
import { listRuns } from "../../store/history.ts";
import type { Store } from "../../store/store.ts";
import { mapById } from "../../util/lists.ts";
import { DAY_MS } from "../../util/value_schemas.ts";
import { loadGateResult } from "../history.ts";
import { identityChanges, isUnexpectedModel } from "../identity.ts";
import type { GateResult } from "../result.ts";
import type { Setup } from "../setup.ts";

/** More runs than this hardly narrow the floor, and each one changes the file. */
const MOST_RUNS = 10;

/** The stored gates of the system as it is now that began after a time, oldest first. */
function gatesOfThisVersion(store: Store, { suite, system, tier }: Setup, after: string): GateResult[] {
  if (!system.cacheable) return [];
  const identity = { ...identityOf(suite, system, tier), judge: null };
  return listRuns(store, suite.name)
    .filter(({ kind, prompt_version, started_at }) =>
      kind === "gate" && prompt_version === system.version && started_at > after
    )
    .filter(({ verdict }) => isMeasured(verdict))
    .slice(-2 * MOST_RUNS)
    .map(({ run_id }) => loadGateResult(store, run_id)!)
    .filter((run) => run.environment === system.environment)
    .filter((run) => run.identity && run.replayed === 0 && identityChanges(run.identity, identity).length === 0);
}

/** The last gate of this version, if it ran within a day. Its samples can be the first of a new baseline. */
export function recentGate(store: Store, setup: Setup): Run | undefined {
  const run = gatesOfThisVersion(store, setup, new Date(Date.now() - DAY_MS).toISOString()).at(-1);
  const revisions = new Map(setup.cases.map(({ id, revision }) => [id, revision]));
  return run && { ...run, cases: run.cases.filter(({ id, revision }) => revisions.get(id) === revision) };
}

/** The baseline with a further run for each later gate of its version that drew every case afresh and did not block. */
export function withLaterRuns(baseline: Baseline, store: Store, setup: Setup): Baseline {
  let joined = baseline;
  for (const run of gatesOfThisVersion(store, setup, baseline.joined?.until ?? "")) {
    const byId = mapById(run.cases);
    const isWhole = baseline.cases.every(({ id, revision, per_run }) => {
      const entry = byId.get(id);
      return entry && sameRevision(entry.revision, revision) && initialSamples(entry).length >= per_run;
    });
    const isSameModel = !run.answered.some((model) => isUnexpectedModel(baseline.identity, model));
    if (joined.runs >= MOST_RUNS || !isWhole || !isSameModel || run.cached > 0 || run.verdict === "regression") {
      continue;
    }
    joined = {
      ...joined,
      runs: joined.runs + 1,
      joined: { runs: (joined.joined?.runs ?? 0) + 1, until: run.started_at },
      cases: joined.cases.map((entry) => ({
        ...entry,
        samples: [...entry.samples, ...byId.get(entry.id)!.samples.slice(0, entry.per_run)],
      })),
    };
  }
  return joined;
}
