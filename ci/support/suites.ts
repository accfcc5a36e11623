import { dirname, join } from "node:path";
import { exists, findSuites, InputError, loadSuite, type Suite } from "../../lib/mod.ts";

/** The suites that a command line names, else the project's. A `--baseline` fits only one. */
export async function loadSuites(paths: readonly string[], baseline?: string): Promise<Suite[]> {
  const files = paths.length > 0 ? paths : findSuites(projectAround(Deno.cwd()));
  if (files.length === 0) {
    throw new InputError(
      "found no suites/NAME.yaml or suites/NAME/suite.yaml under this folder: name a suite's file, or start one with `errorbar init`",
    );
  }
  if (files.length > 1 && baseline !== undefined) throw new InputError("--baseline goes with one suite");
  return await Promise.all(files.map(loadSuite));
}

/** The nearest folder, from this one up to the top of its repository, that has suites/. */
function projectAround(folder: string): string {
  const isLast = ["suites", ".git"].some((name) => exists(join(folder, name))) || dirname(folder) === folder;
  return isLast ? folder : projectAround(dirname(folder));
}
