import { globSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { exists, jupyter } from "../../lib/mod.ts";
import { warn } from "./output.ts";

/** The nearest folder with notebooks, from where the user stands up to the top of the repository. Else where they stand. */
export function projectRoot(): string {
  for (let folder = Deno.cwd();; folder = dirname(folder)) {
    if (notebooksIn(folder).length > 0) return folder;
    if (exists(join(folder, ".git")) || folder === dirname(folder)) return Deno.cwd();
  }
}

/** A project's notebooks in order, relative to it. */
export function notebooksIn(root: string): string[] {
  return globSync("notebooks/*.ipynb", { cwd: root }).sort();
}

export function setUpJupyter(
  root: string,
  use: "lab" | "headless",
  signal: AbortSignal,
): ReturnType<typeof jupyter.install> {
  const onInstall = (requirement: string, folder: string) =>
    warn(`Installing ${requirement} in ${relative(Deno.cwd(), folder)}. This happens once, and takes a minute or so.`);
  return jupyter.install(root, { use, signal, onInstall });
}
