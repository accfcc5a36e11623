import { FAILING_VERDICTS } from "../../core/finding.ts";
import { commandTarget } from "../../gate/problems.ts";
import type { WordedResult } from "../../report/findings/mod.ts";
import { suiteCommand } from "../../report/findings/wording.ts";
import { readResults } from "../../report/read_results.ts";
import { type Baseline, baselinePath, storePath } from "../../store/baseline.ts";
import { listRuns, type RunRow } from "../../store/history.ts";
import { hasStore, withStore } from "../../store/store.ts";
import type { Suite } from "../../suite/suite.ts";
import { tierNames, tierOf } from "../../suite/tiers.ts";
import { InputError } from "../../util/errors.ts";
import { shown } from "../cell.ts";
import { loadSuite, readBaseline, readRun } from "../engine.ts";

/** A gate that has run. As a cell's value it shows its verdict, with its number, date and commit. */
export interface OpenedGate {
  result: WordedResult;
  /** The stored gates of its tier, up to this one. Empty for a file, whose history is elsewhere. */
  history: RunRow[];
  /** The suite and the tier's baseline as they are now. */
  suite: Suite;
  baseline: Baseline | null;
}

/**
 * Opens a suite's gate, and calls and writes nothing. `run` is its number in the store, or a file that `gate --json`
 * wrote. By default it is the newest failing one among each tier's last gate, or else the last of all.
 */
export async function openGate(path: string, run: number | string | null = null): Promise<OpenedGate> {
  const suite = await loadSuite(path);
  const { result, history } = typeof run === "string" ? fromFile(suite, run) : await fromStore(suite, run);
  const baseline = tierNames(suite).includes(result.tier) ? readBaseline(baselinePath(suite, result.tier)) : null;
  return shown("gate", { result, history: shown("history", history), suite, baseline });
}

type Found = Pick<OpenedGate, "result" | "history">;

function fromFile({ name }: Suite, file: string): Found {
  const results = readResults(file), result = results.find(({ suite }) => suite === name);
  if (result) return { result: shown("result", result), history: [] };
  throw new InputError(`it has no gate of "${name}", only of ${results.map(({ suite }) => suite).join(", ")}`, {
    file,
  });
}

function fromStore(suite: Suite, runId: number | null): Promise<Found> {
  const folder = storePath(suite);
  return withStore(hasStore(folder) ? folder : undefined, (store) => {
    const gates = store ? listRuns(store, suite.name).filter(({ kind }) => kind === "gate") : [];
    if (gates.length === 0) {
      const command = suiteCommand("gate", commandTarget(suite, tierOf(suite)));
      throw new InputError(`no gate of "${suite.name}" is stored here: run ${command}, or name CI's results.json`);
    }
    const lastOfTier = new Map(gates.map((gate) => [gate.tier, gate]));
    const chosen = runId === null
      ? gates.findLast((gate) => gate === lastOfTier.get(gate.tier) && FAILING_VERDICTS.includes(gate.verdict!)) ??
        gates.at(-1)
      : gates.find(({ run_id }) => run_id === runId);
    if (!chosen) {
      const latest = gates.slice(-10).map(({ run_id }) => run_id).join(", ");
      throw new InputError(`run ${runId} is no gate of "${suite.name}". Its latest gates are ${latest}`);
    }
    const history = gates.filter(({ tier, run_id }) => tier === chosen.tier && run_id <= chosen.run_id);
    return { result: readRun(store!, chosen.run_id) as WordedResult, history };
  });
}
