import { basename, dirname } from "node:path";
import { readBaseline } from "../../store/baseline.ts";
import type { Suite } from "../../suite/suite.ts";
import { exists } from "../../util/files.ts";
import { git } from "../../util/git.ts";
import type { Finding } from "../findings.ts";
import { previewGate } from "../preview.ts";
import { checkOut, orInputError } from "./checkout.ts";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/**
 * The default branch, if this is another one and its baseline is of another model or other parameters. A pull request
 * is then `stale` whatever is recorded here.
 */
export async function branchWithOtherModel(suite: Suite, file: string, tier?: string): Promise<string | undefined> {
  const folder = dirname(file);
  const ask = (...args: string[]) => git(folder, args).catch(() => "");
  const current = exists(folder) && await ask("branch", "--show-current");
  if (!current) return undefined;
  let base = "";
  for (const ref of DEFAULT_BRANCHES) base ||= await ask("rev-parse", "--verify", "--quiet", "--abbrev-ref", ref);
  if (!base || base.replace(/^origin\//, "") === current || !await ask("ls-tree", base, basename(file))) {
    return undefined;
  }

  using checkout = await checkOut(base, folder);
  const stale = await orInputError(async () =>
    (await previewGate(suite, readBaseline(checkout.pathOf(file)), { tier, mode: "live" })).stale
  );
  return stale && !(stale instanceof Error) && isModelChange(stale) ? base : undefined;
}

function isModelChange(finding: Finding): boolean {
  return finding.rule === "identity" && finding.figures.changes.some(({ of }) => of === "model");
}
