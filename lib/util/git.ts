import { execFile } from "node:child_process";
import { join, sep } from "node:path";
import process from "node:process";
import { InputError } from "./errors.ts";
import { exists } from "./files.ts";
import { upToRepositoryRoot } from "./folders.ts";

/** More paths than this may not fit on a command line. */
const MOST_PATHS = 100;

/** Runs git in a folder, and gives what it printed. A failure is an `InputError` in git's own words. */
export function git(folder: string, args: string[], env?: Record<string, string>): Promise<string> {
  const options = { cwd: folder, env: { ...process.env, ...env }, maxBuffer: Infinity };
  return new Promise((resolve, reject) => {
    execFile("git", args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout.trimEnd());
      else if (typeof error.code === "string") reject(new InputError(`cannot run git: ${error.message}`));
      else reject(new InputError(`git: ${stderr.trimEnd().replace(/^fatal: /, "")}`));
    }).stdin?.end();
  });
}

/** The commit that is checked out. Null outside a repository. */
export function currentCommit(folder: string): Promise<string | null> {
  return git(folder, ["rev-parse", "HEAD"]).catch(() => null);
}

/**
 * Those of some files that git does not ignore. A tracked one has the `id` of its content, unless it has been edited.
 * Undefined outside a repository.
 */
export async function filesInGit(
  folder: string,
  files: readonly string[],
): Promise<Map<string, { tracked: boolean; id?: string }> | undefined> {
  const top = upToRepositoryRoot(folder).at(-1)!, inside = files.filter((file) => file.startsWith(top + sep));
  if (!exists(join(top, ".git"))) return undefined;
  if (inside.length === 0) return new Map();
  const flags = ["-zt", "--stage", "--cached", "--modified", "--others", "--exclude-standard"];
  const paths = inside.length > MOST_PATHS ? [] : inside.map((file) => file.slice(top.length + 1));
  const listed = await git(top, ["--literal-pathspecs", "ls-files", ...flags, "--", ...paths]).catch(() => "");
  // An edited file is listed again, after its entry in the index.
  const entries = listed.matchAll(/(?:\? |(\w) \d+ (\w+) \d\t)([^\0]+)\0/g);
  return new Map(
    entries.map(([, tag, id, name]) => [join(top, name!), { tracked: !!tag, id: tag === "C" ? undefined : id }]),
  );
}
