import { lstatSync, rmSync } from "node:fs";
import type { WordedResult } from "../../lib/report/findings/mod.ts";
import { gateReport } from "../../lib/report/gate.ts";
import { toJson } from "../../lib/report/json.ts";
import { toJunit } from "../../lib/report/junit.ts";
import { toMarkdown } from "../../lib/report/markdown.ts";
import { writeWhole } from "../../lib/util/files.ts";
import { isOutput } from "../../lib/util/output_file.ts";
import { forUser } from "../support/output.ts";
import { OUTPUTS } from "../support/report_file.ts";
import type { GateValues } from "./options.ts";

/** Writes the files that the options ask for. */
export function writeReports(
  { json, markdown, junit }: GateValues,
  results: readonly WordedResult[],
  fails: (result: WordedResult) => boolean,
): void {
  const write = (file: string, text: string) => writeWhole(file, forUser(text));
  if (json) writeWhole(json, toJson(results));
  if (markdown) write(markdown, results.map((result) => toMarkdown(gateReport(result))).join("\n"));
  if (junit) write(junit, toJunit(results, fails));
}

/** Removes an earlier run's, so that a run which ends with no verdict leaves none. Any other file stays. */
export function removeReports(values: GateValues): void {
  for (const kind of ["json", "markdown", "junit"] as const) {
    const file = values[kind];
    if (file && isOutput(file, OUTPUTS[kind]) && !lstatSync(file).isSymbolicLink()) rmSync(file);
  }
}
