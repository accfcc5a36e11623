// Searches that go up from a folder.
import { type Dirent, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { exists } from "./files.ts";

/** The first of these paths that exists in a folder, or else in the closest folder above it. */
export function nearest(folder: string, paths: readonly string[]): string | undefined {
  const found = paths.map((path) => join(folder, path)).find(exists);
  return found ?? (dirname(folder) === folder ? undefined : nearest(dirname(folder), paths));
}

/** A folder and those above it, as far as the root of its git repository, or else of the disk. */
export function upToRepositoryRoot(folder: string): string[] {
  const isTop = exists(join(folder, ".git")) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...upToRepositoryRoot(dirname(folder))];
}

/** What is in a folder. Nothing if it cannot be read, since the user's code cannot read it either. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
