import { refreshBaseline } from "../lib/gate/baseline/refresh.ts";
import { UnusableBaseline } from "../lib/gate/baseline/usable.ts";
import type { Report } from "../lib/report/blocks.ts";
import { commentReport, toComment } from "../lib/report/comment.ts";
import { worded, type WordedResult } from "../lib/report/findings/mod.ts";
import { type Baseline, baselinePath, readBaseline, writeBaseline } from "../lib/store/baseline.ts";
import type { Suite } from "../lib/suite/suite.ts";
import { InputError } from "../lib/util/errors.ts";
import { exists, writeWhole } from "../lib/util/files.ts";
import { checkOutput } from "../lib/util/output_file.ts";
import { plural } from "../lib/util/words.ts";
import { COMMENT_BYTES } from "./github/comment.ts";
import { type Command, defineCommand, type Values } from "./support/command.ts";
import { forUser, print, printReport, shortPath, withProgress } from "./support/output.ts";
import { OUTPUTS } from "./support/report_file.ts";
import { BUDGET_OPTIONS, budgetOf, RUN_OPTIONS, runOptions } from "./support/run_options.ts";
import { loadSuites } from "./support/suites.ts";

const OPTIONS = {
  force: { help: "record anew even if the system seems unchanged" },
  runs: { value: "N", help: "runs of a baseline that is recorded anew (default: as many as the old one was)" },
  ...BUDGET_OPTIONS,
  markdown: { value: "FILE", writes: "markdown", help: "write what moved, as the body of a pull request" },
  ...RUN_OPTIONS,
} as const;

/** A baseline that was written. */
interface Written {
  line: string;
  moved?: WordedResult;
}

export const command: Command = defineCommand({
  usage: "refresh [SUITE…] [options]",
  about: "Brings baselines up to the branch that you trust, and shows what moved. A baseline is recorded anew where\n" +
    "the system changed, and otherwise updated. Exit 1: one was left as it is, since the system has collapsed.",
  options: OPTIONS,
}, async (values, paths, signal) => {
  const suites = await loadSuites(paths);
  requireOwnBaselines(suites);
  const written: Written[] = [];
  let exitCode = 0;
  for (const suite of suites) {
    try {
      written.push(...await refreshSuite(suite, values, signal));
    } catch (error) {
      if (!(error instanceof UnusableBaseline)) throw error;
      print(`${suite.name}: ${error.message}`);
      exitCode = 1;
    }
  }
  if (values.markdown) {
    const lines = written.map(({ line }) => line).join("\n");
    const head = `Once this is merged, pull requests are compared with these baselines.\n\n${lines}\n\n`;
    const body = toComment(written.flatMap(({ moved }) => moved ?? []), COMMENT_BYTES - 2 * head.length, movedReport);
    writeWhole(values.markdown, forUser(head + body));
  }
  return exitCode;
});

function requireOwnBaselines(suites: readonly Suite[]): void {
  for (const [file, sharing] of Map.groupBy(suites, (suite) => baselinePath(suite))) {
    if (sharing.length === 1) continue;
    const files = sharing.map((suite) => suite.file).join(" and ");
    throw new InputError(`it is the baseline of ${files}: name the one that you trust, or give each its own name`, {
      file,
    });
  }
}

async function refreshSuite(suite: Suite, values: Values<typeof OPTIONS>, signal: AbortSignal): Promise<Written[]> {
  if (suite.recording !== undefined && !values.live && !values.record) {
    print(`${suite.name}: left alone, since it replays a recording and a baseline needs the model. Add --live.`);
    return [];
  }
  const file = baselinePath(suite);
  checkOutput(file, OUTPUTS.baseline);
  const old = readBaseline(file);
  const contents = () => exists(file) && Deno.readTextFileSync(file);
  const before = contents();
  const save = (baseline: Baseline) => writeBaseline(file, baseline);
  const { force, runs } = values;
  const options = { ...runOptions(values, suite, signal), budget: budgetOf(values), force, runs, save };
  const { baseline, anew, moved: result } = await withProgress(
    suite.name,
    (onProgress) => refreshBaseline(suite, old, { ...options, onProgress }),
  );
  if (contents() === before) {
    print(`${suite.name}: its baseline is up to date.`);
    return [];
  }
  const how = anew
    ? "recorded anew"
    : baseline.runs > old!.runs
    ? `joined by ${plural(baseline.runs - old!.runs, "later run")} of the same system`
    : "updated for the cases, checks or judge, from the same system";
  print(`Wrote ${shortPath(file)}: ${how}.\n`);
  const moved = result && worded(result);
  if (moved) printReport(movedReport(moved));
  return [{ line: `- \`${suite.name}\`: ${how}.`, moved }];
}

/** The gate's advice is about a change to the system, which has been merged by now. */
function movedReport(result: WordedResult, cases?: number): Report {
  const { sections, ...report } = commentReport(result, cases);
  const title = `${result.suite}: the new baseline (candidate) against the old`;
  return { ...report, title, sections: sections.filter((section) => section.title !== "Next") };
}
