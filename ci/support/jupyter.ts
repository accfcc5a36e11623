import { globSync } from "node:fs";
import { relative } from "node:path";
import { jupyter } from "../../lib/mod.ts";
import { warn } from "./output.ts";
import { nearestFolder } from "./project.ts";

/** The nearest folder with notebooks. */
export function projectRoot(): string {
  return nearestFolder((folder) => notebooksIn(folder).length > 0);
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
