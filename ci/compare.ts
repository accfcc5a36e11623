import { compareRuns, type VariantComparison } from "../lib/compare/variants/compare_runs.ts";
import { variantsReport } from "../lib/report/variants.ts";
import { compareVariants } from "../lib/run/compare_variants.ts";
import { adoptVariant } from "../lib/suite/adopt_variant.ts";
import { loadSuite } from "../lib/suite/load.ts";
import { InputError } from "../lib/util/errors.ts";
import { commandLine } from "../lib/util/invocation.ts";
import { type Command, defineCommand, type Values } from "./support/command.ts";
import { INFRA } from "./support/exit_codes.ts";
import { refuseOptions } from "./support/option_rules.ts";
import { print, printReport, shortPath, withProgress } from "./support/output.ts";
import { writeJsonReport } from "./support/report_file.ts";
import { BUDGET_OPTIONS, budgetOf, RUN_OPTIONS, runOptions } from "./support/run_options.ts";
import { isRunName, readRuns } from "./support/stored_runs.ts";
import { warnIfUngraded } from "./support/suites.ts";

const RACE_OPTIONS = {
  full: { help: "ask every variant every case, beaten or not" },
  samples: { value: "N", help: "samples of each case (default: 1); two or more measure consistency" },
  adopt: { value: "NAME", help: "make this variant the suite's system, in its file, and call nothing" },
  ...BUDGET_OPTIONS,
} as const;

const OPTIONS = {
  score: { value: "NAME", help: "rank by this score (default: the pass rate, else the first metric, else the judge)" },
  margin: { value: "X", help: "find the cheapest variant that loses less than this, such as 0.02 for two points" },
  ...RACE_OPTIONS,
  json: { value: "FILE", writes: "json", help: "write the comparison as JSON" },
  ...RUN_OPTIONS,
} as const;

type CompareValues = Values<typeof OPTIONS>;

export const command: Command = defineCommand({
  usage: "compare SUITE [options]\n       errorbar compare [SUITE] RUN RUN… [options]",
  about: "Races a suite's variants, or ranks runs with no call, and names the best if that is proven.\n" +
    "A RUN is a number in the store, or a file that --json wrote. Exit codes: 0; 2 bad input; 3 samples are missing.",
  options: OPTIONS,
}, async (values, positionals, signal) => {
  const { runs = [], suites = [] } = Object.groupBy(positionals, (word) => isRunName(word) ? "runs" : "suites");
  if (suites.length > 1 || positionals.length === 0) {
    throw new InputError("name one suite that has variants, or two runs or more: errorbar compare SUITE");
  }
  if (runs.length > 0) return show(await ofRuns(runs, suites[0], values), values);

  const suite = await loadSuite(suites[0]!);
  warnIfUngraded(suite);
  const path = shortPath(suite.file!);
  if (values.adopt !== undefined) {
    const keys = adoptVariant(suite, values.adopt);
    const next = `${commandLine("gate", path)} if it has a baseline, else ${commandLine("baseline", path)}`;
    if (keys.length === 0) print(`${values.adopt} is the system of ${path} already.`);
    else print(`Set ${keys.join(", ")} in ${path}.\nNext: ${next}.`);
    return 0;
  }
  const { score, margin, full, samples } = values;
  const options = { ...runOptions(values, suite, signal), score, margin, full, samples, budget: budgetOf(values) };
  const comparison = await withProgress(suite.name, (onProgress) => compareVariants(suite, { ...options, onProgress }));
  const code = show(comparison, values);
  print(`To use one: ${commandLine("compare", path, "--adopt", "NAME")}`);
  return code;
});

async function ofRuns(
  names: readonly string[],
  path: string | undefined,
  values: CompareValues,
): Promise<VariantComparison> {
  refuseOptions(values, Object.keys(RACE_OPTIONS), "is for a suite's variants, not for runs");
  const suite = path === undefined ? undefined : await loadSuite(path);
  const runs = await readRuns(names, { suite, store: values.store });
  return compareRuns(runs, { score: values.score, margin: values.margin, alpha: suite?.policy.alpha });
}

function show(comparison: VariantComparison, { json }: CompareValues): number {
  printReport(variantsReport(comparison));
  if (json) writeJsonReport(json, comparison);
  return comparison.variants.some(({ missing }) => missing > 0) ? INFRA : 0;
}
