import { worst } from "../lib/core/finding.ts";
import { type GatePlan, withGatePlans } from "../lib/gate/base_ref/mod.ts";
import { previewGate } from "../lib/gate/preview.ts";
import { drawShard, mergeShards, type Shard } from "../lib/gate/shards/mod.ts";
import { worded, wordedFinding, wordedPreview, type WordedResult } from "../lib/report/findings/mod.ts";
import { briefGateReport, gateReport } from "../lib/report/gate.ts";
import { previewReport } from "../lib/report/preview.ts";
import { plural } from "../lib/util/words.ts";
import { failOn, gateOptions, type GateValues, OPTIONS, shardOf, shardsFolder } from "./gate/options.ts";
import { requireSuiteForEachBaseline } from "./gate/orphans.ts";
import { removeReports, writeReports } from "./gate/reports.ts";
import { type Command, defineCommand } from "./support/command.ts";
import { EXIT_CODES } from "./support/exit_codes.ts";
import { forEachSuite } from "./support/for_each_suite.ts";
import { print, printReport, withProgress } from "./support/output.ts";
import { loadSuites, warnIfUngraded } from "./support/suites.ts";

export const command: Command = defineCommand({
  usage: "gate [SUITE…] [options]",
  about: "Compares each suite (default: all in suites/) with its baseline.\n" +
    "Exit codes: 0 pass, review or inconclusive; 1 regression; 2 bad input; 3 infra; 4 stale.",
  options: OPTIONS,
}, async (values, paths, signal) => {
  const [failing, shard] = [failOn(values), shardOf(values)];
  if (!values["dry-run"] && !shard) removeReports(values);
  const suites = await loadSuites(paths, values.baseline);
  if (paths.length === 0) requireSuiteForEachBaseline(suites);
  suites.forEach(warnIfUngraded);
  const batch = suites.length > 1 ? { id: crypto.randomUUID(), suites: suites.map(({ name }) => name) } : undefined;
  const requests = suites.map((suite) => ({
    suite,
    baseline: values.baseline,
    options: { ...gateOptions(values, suite, signal), batch },
  }));
  return await withGatePlans(requests, values["base-ref"], async (plans) => {
    if (values["dry-run"]) return await dryRun(plans);
    if (shard) return await drawShards(plans, shard);

    const results = await decide(plans, values, signal);
    const exitCode = ({ verdict, accepted }: WordedResult) =>
      accepted ? 0 : EXIT_CODES[verdict] || Number(failing.includes(verdict));
    writeReports(values, results, (result) => exitCode(result) !== 0);
    return Math.max(...results.map(exitCode));
  });
});

async function decide(plans: readonly GatePlan[], values: GateValues, signal: AbortSignal): Promise<WordedResult[]> {
  const gates = forEachSuite(plans, signal, async ({ suite, baseline, options: given, run }, signal) => {
    const options = values.merge
      ? await mergeShards(suite, baseline, { ...given, folder: shardsFolder(values) })
      : given;
    return await withProgress(suite.name, (onProgress) => run({ ...options, signal, onProgress }));
  });
  const results: WordedResult[] = [];
  for await (const result of gates) {
    results.push(worded(result));
    printReport((values.verbose ? gateReport : briefGateReport)(results.at(-1)!));
  }
  if (!values.verbose && results.some(({ verdict, cases }) => verdict !== "pass" && cases.length > 0)) {
    print("--verbose prints every figure, and `errorbar report` writes a page with every case.");
  }
  if (results.length > 1) {
    const verdict = worst(results.map((result) => result.verdict));
    print(`${verdict.toUpperCase()}: ${results.map((each) => `${each.suite} ${each.verdict}`).join(", ")}`);
  }
  return results;
}

async function dryRun(plans: readonly GatePlan[]): Promise<number> {
  const previews = await Promise.all(
    plans.map(({ suite, baseline, options }) => previewGate(suite, baseline, options)),
  );
  for (const preview of previews) {
    printReport({
      ...previewReport(wordedPreview(preview)),
      ...!preview.stale && { title: `DRY RUN: ${preview.suite}` },
    });
  }
  return previews.some((preview) => preview.stale) ? EXIT_CODES.stale : 0;
}

async function drawShards(plans: readonly GatePlan[], shard: Shard): Promise<number> {
  let code = 0;
  for (const { suite, baseline, options } of plans) {
    const name = `${suite.name}, shard ${shard.index}/${shard.total}`;
    const outcome = await withProgress(
      name,
      (onProgress) => drawShard(suite, baseline, { ...options, shard, onProgress }),
    );
    if ("file" in outcome) {
      print(`${name}: ${plural(outcome.cases, "case")}, ${plural(outcome.calls, "call")}. Wrote ${outcome.file}.`);
      continue;
    }
    const { verdict, message, next = "" } = wordedFinding(outcome.problem);
    print(`${verdict.toUpperCase()}: ${name}\n${message} ${next}`);
    code = Math.max(code, EXIT_CODES[verdict]);
  }
  return code;
}
