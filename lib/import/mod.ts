// Other tools' files and production's incidents. No gate needs this code, so it is loaded on use.
import type { Suite } from "../suite/suite.ts";
import type { Added, AddOptions } from "./incidents/add.ts";
import type { Imported, ImportOptions } from "./import.ts";

export type { Added, AddOptions, Imported, ImportOptions };

/**
 * Makes suites of a promptfoo config, or of promptfoo results and Inspect logs. Of several files of results the last is
 * the candidate and the others are its baseline; `FILE#2` is a file's second column. Runs no code from them, and
 * overwrites nothing.
 */
export async function importFiles(paths: readonly string[], options: ImportOptions = {}): Promise<Imported> {
  return await (await import("./import.ts")).importFiles(paths, options);
}

/**
 * Adds a case to a suite's file, made from a chat transcript, a trace or a failing sample. Secrets, e-mail addresses and
 * phone numbers are masked. Load the suite again to see it.
 */
export async function addCase(suite: Suite, options: AddOptions = {}): Promise<Added> {
  return await (await import("./incidents/add.ts")).addCase(suite, options);
}
