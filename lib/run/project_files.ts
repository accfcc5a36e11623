// The files that a suite's code could read, for telling whether any has changed.
import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Suite } from "../suite/suite.ts";
import { isFile } from "../util/files.ts";
import { entriesIn } from "../util/folders.ts";
import { git } from "../util/git.ts";
import { moduleFile } from "../util/module.ts";

/** What errorbar, an interpreter or a log writes during a run. */
const WRITTEN_BY_RUNS =
  /(^|\/)(\.git|\.errorbar|node_modules|\.?venv|__pycache__|baselines)(\/|$)|\.log$|store\.sqlite|(^|\/)report\.html$/;
/** A folder outside git with more files than this is a home folder or the like, and no project. */
const MOST_FILES = 50_000;

/**
 * The size and time of each file that git does not ignore, and of each `.env` file. Outside git they are the files
 * under the suite's root and beside its code. Undefined if those are too many.
 */
export async function projectFiles(suite: Suite): Promise<Map<string, string> | undefined> {
  const top = await git(suite.root, ["rev-parse", "--show-toplevel"]).catch(() => undefined);
  // git lists nothing of a suite in a folder that it ignores.
  const isIgnored = await git(suite.root, ["check-ignore", "--quiet", "."]).then(() => true, () => false);
  const files = top === undefined || isIgnored ? filesBesideCode(suite) : await repositoryFiles(top);
  return files && new Map(
    files.sort().flatMap((file) => {
      const info = statSync(file, { throwIfNoEntry: false });
      return info?.isFile() ? [[file, `${info.size} ${info.mtimeMs}`]] : [];
    }),
  );
}

async function repositoryFiles(top: string): Promise<string[]> {
  const list = async (...flags: string[]) => (await git(top, ["ls-files", "-z", ...flags])).split("\0");
  const [tracked, untracked, ignored] = await Promise.all([
    list("--cached", "--recurse-submodules"),
    list("--others", "--exclude-standard"),
    list("--others", "--ignored", "--exclude-standard", "--directory"),
  ]);
  return [...tracked, ...untracked, ...ignored.filter((name) => basename(name).startsWith(".env"))]
    .filter((name) => !WRITTEN_BY_RUNS.test(name)).map((name) => join(top, name));
}

/** Only whole arguments count as code: a word in a shell line may be a log in a folder that others write to. */
function filesBesideCode({ root, folder, system: { module, command = [] } }: Suite): string[] | undefined {
  const named = typeof module === "string"
    ? [moduleFile(module, folder)]
    : command.slice(1).map((name) => resolve(folder, name));
  const code = named.filter(isFile);
  const files = [
    ...new Set([root, ...code.map((file) => dirname(file))]).values().flatMap(filesUnder).take(MOST_FILES),
  ];
  return files.length < MOST_FILES ? files : undefined;
}

function* filesUnder(folder: string): Generator<string> {
  for (const entry of entriesIn(folder).filter(({ name }) => !WRITTEN_BY_RUNS.test(name))) {
    if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name));
    else yield join(folder, entry.name);
  }
}
