import {
  baselinePath,
  findSuites,
  type GateOptions,
  gateReport,
  type GateResult,
  InputError,
  loadSuite,
  outlookReport,
  previewGate,
  readBaseline,
  runGate,
  type Suite,
  toJson,
  toMarkdown,
  unknownName,
  type Verdict,
  worst,
  writeWhole,
} from "../lib/mod.ts";
import { type Command, defineCommand, type Values } from "./support/command.ts";
import { print, printReport, withProgress } from "./support/output.ts";
import { RUN_OPTIONS, runOptions } from "./support/run_options.ts";

const EXIT_CODES: Record<Verdict, number> = { stale: 4, infra: 3, regression: 1, review: 0, inconclusive: 0, pass: 0 };
const MAY_FAIL = ["review", "inconclusive"];

const OPTIONS = {
  tier: { value: "NAME", help: "pr (default), main, nightly, release, live, or one of the suite's own" },
  baseline: { value: "FILE", help: "compare with this baseline (default: baselines/NAME.jsonl)" },
  fresh: { help: "draw cached samples again, and replace them" },
  samples: { value: "N", help: "a fixed number of samples a case, with no resampling" },
  "max-calls": { value: "N", help: "a budget of calls" },
  "max-dollars": { value: "X", help: "a budget of dollars" },
  "max-minutes": { value: "X", help: "a budget of time" },
  "allow-change": { value: "model", help: "compare across a deliberate change of model or parameters" },
  "fail-on": { value: "LIST", help: "exit 1 on these verdicts too: review, inconclusive" },
  "dry-run": { help: "give the expected calls, cost and power, and call nothing" },
  json: { value: "FILE", help: "write the results as JSON" },
  markdown: { value: "FILE", help: "write the report as Markdown" },
  ...RUN_OPTIONS,
} as const;

export const command: Command = defineCommand({
  usage: "gate [SUITE…] [options]",
  about: "Compares each suite (default: all in suites/) with its baseline.\n" +
    "Exit codes: 0 pass, review or inconclusive; 1 regression; 2 bad input; 3 infra; 4 stale.",
  options: OPTIONS,
}, async (values, paths, signal) => {
  const failOn = values["fail-on"]?.toLowerCase().split(/[,\s]+/).filter(Boolean) ?? [];
  for (const name of failOn) {
    if (!MAY_FAIL.includes(name)) throw new InputError(`--fail-on: ${unknownName("verdict", name, MAY_FAIL)}`);
  }

  // Everything is read before anything is paid for.
  const gates = (await loadSuites(paths, values)).map((suite) => ({
    suite,
    baseline: readBaseline(values.baseline ?? baselinePath(suite, values.tier)),
    options: gateOptions(values, suite, signal),
  }));
  if (values["dry-run"]) {
    const outlooks = await Promise.all(
      gates.map(({ suite, baseline, options }) => previewGate(suite, baseline, options)),
    );
    for (const outlook of outlooks) printReport(outlookReport(outlook));
    return outlooks.some((outlook) => outlook.stale) ? EXIT_CODES.stale : 0;
  }

  const results: GateResult[] = [];
  for (const { suite, baseline, options } of gates) {
    const result = await withProgress(suite.name, (onProgress) => runGate(suite, baseline, { ...options, onProgress }));
    results.push(result);
    printReport(gateReport(result));
  }
  const verdict = worst(results.map((result) => result.verdict));
  if (results.length > 1) {
    print(`${verdict.toUpperCase()}: ${results.map((each) => `${each.suite} ${each.verdict}`).join(", ")}`);
  }
  if (values.json) writeWhole(values.json, toJson(results));
  if (values.markdown) writeWhole(values.markdown, results.map((result) => toMarkdown(gateReport(result))).join("\n"));
  return EXIT_CODES[verdict] || Number(results.some((result) => failOn.includes(result.verdict)));
});

async function loadSuites(paths: string[], values: Values<typeof OPTIONS>): Promise<Suite[]> {
  const files = paths.length > 0 ? paths : findSuites(Deno.cwd());
  if (files.length === 0) throw new InputError("found no suite in suites/: name one, or start one with errorbar init");
  if (files.length > 1 && values.baseline) throw new InputError("--baseline goes with one suite");
  return await Promise.all(files.map(loadSuite));
}

function gateOptions(values: Values<typeof OPTIONS>, suite: Suite, signal: AbortSignal): GateOptions {
  const { tier, fresh, samples, "allow-change": allowChange } = values;
  if (allowChange !== undefined && allowChange !== "model") throw new InputError('--allow-change takes "model"');
  const budget = { calls: values["max-calls"], dollars: values["max-dollars"], minutes: values["max-minutes"] };
  const hasBudget = Object.values(budget).some(Boolean);
  return {
    ...runOptions(values, suite, signal),
    tier,
    fresh,
    samples,
    allowChange,
    budget: hasBudget ? budget : undefined,
  };
}
