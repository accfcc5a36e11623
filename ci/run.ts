import { runsToJson } from "../lib/report/json.ts";
import { runReport } from "../lib/report/run.ts";
import { type RunResult, runSuite } from "../lib/run/run_suite.ts";
import type { Suite } from "../lib/suite/suite.ts";
import { InputError } from "../lib/util/errors.ts";
import { writeWhole } from "../lib/util/files.ts";
import { type Command, defineCommand, type Values } from "./support/command.ts";
import { INFRA } from "./support/exit_codes.ts";
import { forEachSuite } from "./support/for_each_suite.ts";
import { refuseOptions } from "./support/option_rules.ts";
import { printReport, shortPath, withProgress } from "./support/output.ts";
import { RUN_OPTIONS, runOptions } from "./support/run_options.ts";
import { SELECTION_OPTIONS } from "./support/selection.ts";
import { loadSuites, warnIfUngraded } from "./support/suites.ts";
import { watch } from "./support/watch.ts";

const OPTIONS = {
  case: { value: "ID", multiple: true, help: "only this case; repeat it for several" },
  tag: { value: "TAG", multiple: true, help: "only the cases with this tag; repeat it for several" },
  limit: { value: "N", help: "only the first N cases" },
  samples: { value: "N", help: "samples of each case (default: 1)" },
  watch: { help: "run again whenever a file of the project changes" },
  fresh: { help: "call for every sample, and leave the cached ones as they are" },
  json: { value: "FILE", writes: "json", help: "write the runs as JSON" },
  traces: { value: "FILE", help: "score the answers in a file of traces or transcripts, in place of the cases" },
  ...SELECTION_OPTIONS,
  ...RUN_OPTIONS,
} as const;

export const command: Command = defineCommand({
  usage: "run [SUITE…] [options]",
  about: "Runs each suite (default: all in suites/), and shows its scores, its failures and what changed since its " +
    "previous run.\nIt needs no baseline, and never runs held-out cases. Exit codes: 0; 2 bad input; 3 samples missing.",
  options: OPTIONS,
}, async (values, paths, signal) => {
  const suites = await loadSuites(paths);
  if (suites.length > 1 && (values.case || values.tag)) throw new InputError("--case and --tag go with one suite");
  if (values.traces) refuseOptions(values, ["case", "tag", "samples"], "does not go with --traces");
  else refuseOptions(values, Object.keys(SELECTION_OPTIONS), "goes with --traces");
  if (suites.length > 1 && values.traces) throw new InputError("name the suite that is to score the traces");
  if (!values.watch) return await runAll(suites, values, signal);
  return await watch(suites, async () => await runAll(await loadSuites(paths), values, signal), {
    signal,
    output: values.json,
  });
});

async function runAll(suites: readonly Suite[], values: Values<typeof OPTIONS>, signal: AbortSignal): Promise<number> {
  const { case: cases, tag: tags, limit, samples, fresh, json, traces, where, sample, seed, call } = values;
  if (!traces) suites.forEach(warnIfUngraded);
  const importer = traces && await import("../lib/import/mod.ts");
  const finished = forEachSuite(suites.map((suite) => ({ suite })), signal, ({ suite }, signal) => {
    const options = { ...runOptions(values, suite, signal), cases, tags, limit, samples, fresh };
    return withProgress(
      suite.name,
      (onProgress) =>
        importer
          ? importer.scoreTraces(suite, traces, { ...options, where, sample, seed, call, onProgress })
          : runSuite(suite, { ...options, onProgress }),
    );
  });
  const runs: RunResult[] = [];
  for await (const run of finished) {
    const storeArguments = values.store ? ["--store", values.store] : [shortPath(suites[runs.length]!.file!)];
    printReport(runReport(run, { storeArguments }));
    runs.push(run);
  }
  if (json) writeWhole(json, runsToJson(runs));
  return runs.some(({ missing, judge }) => missing || judge?.unscored) ? INFRA : 0;
}
