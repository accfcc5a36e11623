import {
  exists,
  gateReport,
  redactor,
  type ReviewedResult,
  toJson,
  toJunit,
  toMarkdown,
  writeWhole,
} from "../../lib/mod.ts";
import { asTyped } from "../support/invocation.ts";
import type { GateValues } from "./options.ts";

/** How a gate's JSON, JUnit and Markdown begin. */
const REPORT = /^(\{"verdict":|<\?xml[^>]*>\s*<testsuites name="errorbar"|## \S+ [A-Z]+: )/;

/** Writes the files that the options ask for. */
export function writeReports(
  { json, markdown, junit }: GateValues,
  results: readonly ReviewedResult[],
  fails: (result: ReviewedResult) => boolean,
): void {
  const write = (file: string, text: string) => writeWhole(file, redactor()(asTyped(text)));
  if (json) writeWhole(json, toJson(results));
  if (markdown) write(markdown, results.map((result) => toMarkdown(gateReport(result))).join("\n"));
  if (junit) write(junit, toJunit(results, fails));
}

/** Removes an earlier run's, so that a run which ends with no verdict leaves none. Any other file stays. */
export function removeReports({ json, markdown, junit }: GateValues): void {
  for (const file of [json, markdown, junit]) {
    if (file && exists(file) && Deno.lstatSync(file).isFile && REPORT.test(startOf(file))) Deno.removeSync(file);
  }
}

function startOf(file: string): string {
  using handle = Deno.openSync(file);
  const bytes = new Uint8Array(200);
  handle.readSync(bytes);
  return new TextDecoder().decode(bytes);
}
