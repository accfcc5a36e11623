// Other tools' files and production's incidents. No gate needs this code, so it is loaded on use.
import type { Imported, ImportOptions } from "./import.ts";

export type { Imported, ImportOptions };

/**
 * Makes suites of a promptfoo config, or of promptfoo results and Inspect logs. Of several files of results the last is
 * the candidate and the others are its baseline; `FILE#2` is a file's second column. Runs no code from them, and
 * overwrites nothing.
 */
export async function importFiles(paths: readonly string[], options: ImportOptions = {}): Promise<Imported> {
  return await (await import("./import.ts")).importFiles(paths, options);
}
