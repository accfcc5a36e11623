import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { projectFiles } from "../../lib/run/project_files.ts";
import type { Suite } from "../../lib/suite/suite.ts";
import { InputError, isExpected } from "../../lib/util/errors.ts";
import { listNames } from "../../lib/util/words.ts";
import { printError, shortPath, warn } from "./output.ts";

const POLL_MS = 400;

type Stamps = Map<string, string>;

/** Does the work, which may write `output`, and again after each edit to the project, until the signal fires. */
export async function watch(
  suites: readonly Suite[],
  work: () => Promise<unknown>,
  { signal, output }: { signal: AbortSignal; output?: string },
): Promise<0> {
  const stamps = async (): Promise<Stamps> => {
    const found = await Promise.all(suites.map(projectFiles));
    if (found.includes(undefined)) {
      throw new InputError("--watch: this folder has too many files. Use git, or a smaller one");
    }
    return new Map(found.flatMap((files) => [...files!]).filter(([file]) => !output || file !== resolve(output)));
  };
  let changedLastTime = new Set<string>();
  try {
    while (true) {
      const before = await stamps();
      await work().catch(showExpected);
      const after = await stamps();
      // A file that changes during two runs in a row is one that the runs write. Any other was edited meanwhile.
      const changedNow = changedFiles(before, after);
      let edited = changedNow.filter((file) => !changedLastTime.has(file));
      if (changedNow.length > 0) changedLastTime = new Set(changedNow);
      if (edited.length === 0) warn("Watching for changes. Ctrl-C stops.");
      while (edited.length === 0) {
        await sleep(POLL_MS, undefined, { signal });
        edited = changedFiles(after, await stamps());
      }
      warn(`\nChanged: ${listNames(edited.map((file) => shortPath(file)), 3)}\n`);
    }
  } catch (error) {
    if (signal.aborted) return 0;
    throw error;
  }
}

/** A mistake in a file that is being edited does not end the watch. */
function showExpected(error: unknown): void {
  if (!isExpected(error)) throw error;
  printError(error.message);
}

function changedFiles(before: Stamps, after: Stamps): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((file) => before.get(file) !== after.get(file));
}
