import { type Baseline, readBaseline } from "../../lib/store/baseline.ts";
import { InputError } from "../../lib/util/errors.ts";
import { refuseOptions } from "./option_rules.ts";

// For the commands that work on a suite or on plain files from any tool.

/** Refuses an option of the form that is not being used. `path` is the suite's, if one is named. */
export function refuseMisplaced(
  values: object,
  path: string | undefined,
  options: Record<"suite" | "files", object>,
): void {
  if (path === undefined) refuseOptions(values, Object.keys(options.suite), "is for a suite");
  else refuseOptions(values, Object.keys(options.files), "is for plain files, not a suite");
}

/** The baseline that `--baseline` names, which unlike the usual one must be there. */
export function namedBaseline(file: string | undefined): Baseline | undefined {
  const baseline = file === undefined ? undefined : readBaseline(file);
  if (baseline === null) throw new InputError("there is no such file", { file });
  return baseline;
}
