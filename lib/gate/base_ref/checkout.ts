import { copyFileSync, mkdirSync, realpathSync, rmdirSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import process from "node:process";
import { InputError } from "../../util/errors.ts";
import { exists, temporaryFolder } from "../../util/files.ts";
import { git } from "../../util/git.ts";
import { IS_WINDOWS } from "../../util/runtime/deno.ts";
import { fillLfsFiles, WITHOUT_LFS } from "./lfs.ts";

/** The base branch's files, in a temporary folder that is removed on disposal. */
export interface Checkout extends Disposable {
  /** For people: the branch, or a short commit id. */
  name: string;
  commit: string;
  /** Where the base has what the working tree has at a path. */
  pathOf(path: string): string;
  /** A text whose paths into the copy are written from the top of the repository. */
  shorten(text: string): string;
  /** Runs work from the copy of the working folder, against which a suite in code may read its files. */
  within<T>(work: () => Promise<T>): Promise<T>;
}

/** Copies out the commit at which the work in `folder` left `ref`, so that what `ref` gained since is no deletion. */
export async function checkOut(ref: string, folder: string): Promise<Checkout> {
  const top = await git(folder, ["rev-parse", "--show-toplevel"]).then(resolve, (error) => {
    throw new InputError(`--base-ref needs the suite to be in a git repository. ${error.message}`);
  });
  const tip = await git(top, ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]).catch(() => {
    const other = ref.startsWith("origin/") ? ref.slice("origin/".length) : `origin/${ref}`;
    throw new InputError(`--base-ref: this clone has no "${ref}". Fetch it, or try ${other}`);
  });
  // A shallow clone has no history in which to find that point.
  const commit = await git(top, ["merge-base", tip, "HEAD"]).catch(() => tip);
  const { path: temporary, [Symbol.dispose]: remove } = temporaryFolder("errorbar-base-");
  const copy = join(temporary, "tree");

  try {
    mkdirSync(copy);
    const env = { GIT_INDEX_FILE: join(temporary, "index"), GIT_WORK_TREE: copy };
    await git(top, ["read-tree", commit], env);
    await git(top, [...WITHOUT_LFS, "checkout-index", "--all"], env);
    await fillLfsFiles(top, env);
    await linkUnversioned(top, copy, commit);
  } catch (error) {
    remove();
    throw error;
  }
  return {
    name: tip.startsWith(ref) ? "the base branch" : ref,
    commit,
    pathOf(path) {
      const inside = fromTop(top, resolve(path));
      if (inside === undefined) {
        throw new InputError(`--base-ref: it is outside the repository ${top}`, { file: path });
      }
      return join(copy, inside);
    },
    async within(work) {
      const here = process.cwd(), there = join(copy, fromTop(top, here) ?? ".");
      process.chdir(exists(there) ? there : copy);
      try {
        return await work();
      } finally {
        process.chdir(here);
      }
    },
    shorten: (text) => text.replaceAll(copy + sep, ""),
    [Symbol.dispose]: remove,
  };
}

/** Returns an `InputError` in place of throwing it. A fault on the base must not stop the change that fixes it. */
export async function orInputError<T>(read: () => T | Promise<T>): Promise<T | InputError> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** A suite in TypeScript needs what no commit holds: node_modules, generated files, submodules. */
async function linkUnversioned(top: string, copy: string, commit: string): Promise<void> {
  const ignored = await git(top, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const submodules = (await git(top, ["ls-tree", "-z", "-r", "-d", commit])).split("\0")
    .filter((entry) => entry.startsWith("160000 ")).map((entry) => entry.slice(entry.indexOf("\t") + 1));
  for (const name of submodules) rmdirSync(join(copy, name));
  for (const name of [...submodules, ...ignored.split("\0")]) {
    const [source, link] = [resolve(top, name), resolve(copy, name)];
    if (exists(link) || !exists(dirname(link)) || !exists(source)) continue;
    if (statSync(source).isDirectory()) symlinkSync(source, link, "junction");
    else if (IS_WINDOWS) copyFileSync(source, link);
    else symlinkSync(source, link);
  }
}

/** git gives the top as a real path. Links below it are not followed, since the change could have made them. */
function fromTop(top: string, path: string): string | undefined {
  const above = dirname(path);
  const inside = above === path ? undefined : fromTop(top, above);
  if (inside !== undefined) return join(inside, basename(path));
  return exists(path) && realpathSync(path) === top ? "." : undefined;
}
