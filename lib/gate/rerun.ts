// Code without `sources` has no cache, so running its gate again would be another chance to pass.
import { join } from "node:path";
import { passesIn } from "../core/sample.ts";
import { projectFiles } from "../run/project_files.ts";
import { listRuns } from "../store/history.ts";
import type { Store } from "../store/store.ts";
import { CODE } from "../systems/code/visible.ts";
import { openSystem } from "../systems/open.ts";
import { git } from "../util/git.ts";
import { digest } from "../util/hash.ts";
import { loadGateResult } from "./history.ts";
import type { GateResult } from "./result.ts";
import type { GateOptions, Setup } from "./setup.ts";

/** How many of a suite's last regressions are looked through. */
const RECENT = 20;
/** The whole repository, but for a store that someone has committed. */
const WITHOUT_STORE = [":/", ":(top,exclude)*store.sqlite*"];

/**
 * A digest of the project's files and of all else that a gate was given. Undefined where the cache does the job, and
 * where the files do not hold the system: a function given in code can change while no file does.
 */
export async function inputsDigest(setup: Setup, options: GateOptions): Promise<string | undefined> {
  const { suite, tier, system, baseline, cases, settings, allowed } = setup;
  const isInFiles = options.resume ?? typeof suite.system.module !== "function";
  if (system.cacheable || system.available || !isInFiles) return undefined;
  const files = await projectFiles(suite);
  if (!files) return undefined;
  const [edited, others] = await workingTree(suite.root, files);
  const paired = cases.map(({ id, revision, grader, first_samples, baseline }) =>
    [id, revision, grader.revision, first_samples, passesIn(baseline)].join()
  );
  const given = [tier, system.label, system.version, baseline?.prompt_version, baseline?.runs, settings, allowed];
  return `${edited} ${digest([others, given, paired, options.findings])}`;
}

/**
 * The digest that a re-run will have if the code has written files. Code, and any file that git tracks, counts as it
 * was before the gate, since a change to it is more likely a person's.
 */
export async function withOwnWrites(before: string, setup: Setup, options: GateOptions): Promise<string | undefined> {
  // The version takes in the files that the code names. Code that is being edited may not load.
  const system = await openSystem(setup.suite, setup.tier.rung).catch(() => undefined);
  await system?.close?.();
  const after = system && await inputsDigest({ ...setup, system }, options);
  return after && `${before.split(" ")[0]} ${after.split(" ")[1]}`;
}

/** Tracked files count by their content, which is the same in another checkout, and others by their size and time. */
async function workingTree(root: string, files: Map<string, string>): Promise<[string, string]> {
  const inGit = (...args: string[]) => git(root, args).catch(() => "");
  const [top, commit, edits, tracked] = await Promise.all([
    inGit("rev-parse", "--show-toplevel"),
    inGit("rev-parse", "HEAD^{tree}"),
    inGit("diff", "--no-ext-diff", "--no-relative", "--submodule=diff", "HEAD", "--", ...WITHOUT_STORE),
    inGit("ls-tree", "-rz", "--full-tree", "--name-only", "HEAD"),
  ]);
  const committed = new Set(tracked.split("\0").map((name) => join(top, name)));
  const others = [...files].filter(([file]) => !committed.has(file));
  return [digest([commit, edits, others.filter(([file]) => CODE.test(file))]), digest(others)];
}

/** The last verdict on these very inputs, if it was a regression. */
export function earlierRegression(
  store: Store,
  { suite, tier, started }: Setup,
  inputs: string,
): GateResult | undefined {
  const decided = listRuns(store, suite.name)
    .filter((run) => run.kind === "gate" && run.tier === tier.name && run.verdict !== "infra").slice(-RECENT);
  if (!decided.some(({ verdict }) => verdict === "regression")) return undefined;
  for (const { run_id } of decided.toReversed()) {
    const result = loadGateResult(store, run_id)!;
    if (result.inputs_digest !== inputs && result.inputs_digest_after !== inputs) continue;
    if (result.verdict !== "regression") return undefined;
    const note = { kind: "repeated" as const, figures: { run_id, started_at: result.started_at } };
    const { accepted: _accepted, labels: _labels, typed_notes, ...verdict } = result;
    return {
      ...verdict,
      started_at: started.toISOString(),
      calls: 0,
      cached: result.calls + result.cached,
      spent_usd: 0,
      simulated_user: undefined,
      typed_notes: typed_notes[0]?.kind === note.kind ? typed_notes : [note, ...typed_notes],
    };
  }
}
