import { join } from "node:path";
import { stringify } from "yaml";
import { calibrate } from "../lib/calibrate/calibrate.ts";
import { improveFileJudge } from "../lib/calibrate/improve.ts";
import { calibrateSuite, type SuiteCalibrationOptions } from "../lib/calibrate/suite/calibrate.ts";
import { compareJudges } from "../lib/calibrate/suite/compare.ts";
import { improveJudge } from "../lib/calibrate/suite/improve.ts";
import { saveCalibration } from "../lib/calibrate/suite/record.ts";
import { adoptJudge } from "../lib/gate/baseline/adopt.ts";
import { calibrationReport } from "../lib/report/calibration.ts";
import { spendingText } from "../lib/report/judge.ts";
import { improvementReport, judgeComparisonReport, RECORD_KEPT } from "../lib/report/judge_changes.ts";
import { storePath } from "../lib/store/baseline.ts";
import { loadSuite } from "../lib/suite/load.ts";
import type { Suite } from "../lib/suite/suite.ts";
import { InputError } from "../lib/util/errors.ts";
import { writeWhole } from "../lib/util/files.ts";
import { commandLine } from "../lib/util/invocation.ts";
import { type Command, defineCommand, type Values } from "./support/command.ts";
import { print, printReport, shortPath, withProgress } from "./support/output.ts";
import { writeJsonReport } from "./support/report_file.ts";
import { RUN_OPTIONS, runOptions } from "./support/run_options.ts";
import { namedBaseline, refuseMisplaced } from "./support/suite_or_files.ts";

const FILE_OPTIONS = {
  verdicts: { value: "FILE", help: "a judge's grades from any tool: rows of item_id and verdict, or score" },
  items: { value: "FILE", help: "more columns for each item: output, length, case_id, tags" },
  judge: { value: "NAME", help: "the judge to measure, where the file holds several" },
  prompt: { value: "NAME", help: "likewise, its prompt" },
  criterion: { value: "NAME", help: "measure this criterion alone" },
  where: { value: "COLUMN=VALUE", multiple: true, help: "keep matching rows; also !=, and may be repeated" },
  by: { value: "COLUMN", multiple: true, help: "slice by this column (default: tags, tag, slice, subset, category)" },
  "pass-at": { value: "X", help: "the lowest score that is a pass (default: 4 for labels from 1 to 5)" },
  "judge-pass-at": { value: "X", help: "the lowest of the judge's scores that is a pass (default: --pass-at)" },
  trust: { value: "X", help: "the lower bound that TPR and TNR must reach (default: 0.75)" },
  random: { help: "the labelled items are a random sample of the judged ones" },
} as const;

const SUITE_OPTIONS = {
  compare: { value: "FILE", help: "set the rubric or models in this file against the suite's, on the test labels" },
  adopt: {
    value: "FILE",
    help: "compare, and unless they are worse write them to the suite, its record and its baseline",
  },
  baseline: { value: "FILE", help: "where labelled outputs are looked up (default: baselines/NAME.jsonl)" },
  retest: { value: "N", help: "outputs to ask the judge about twice (default: 20, none on a replay)" },
  fresh: { help: "ask again what is cached or recorded" },
  ...RUN_OPTIONS,
} as const;

const OPTIONS = {
  labels: { value: "FILE", help: "rows of item_id and label (default for a suite: labels.jsonl beside it)" },
  json: { value: "FILE", writes: "json", help: "also write every figure as JSON" },
  improve: { help: "look for a better judge on the tune labels, and try the best one on the test labels" },
  tuned: { help: "the judge was tuned on the tune part of the labels, so only the test part earns trust" },
  precision: { value: "X", help: "the half-width wanted for the corrected pass rate (default: 0.05)" },
  ...FILE_OPTIONS,
  ...SUITE_OPTIONS,
} as const;

export const command: Command = defineCommand({
  usage: "calibrate SUITE [options]\n       errorbar calibrate --labels FILE --verdicts FILE [options]",
  about: "Measures a judge against labels. For a suite, writes the record by which gates trust its judge. Commit it.",
  options: OPTIONS,
}, async (values, [path, ...rest], signal) => {
  refuseMisplaced(values, path, { suite: SUITE_OPTIONS, files: FILE_OPTIONS });
  if (rest.length > 0) throw new InputError("name one suite: errorbar calibrate SUITE");
  if ([values.improve, values.compare, values.adopt].filter(Boolean).length > 1) {
    throw new InputError("give one of --improve, --compare and --adopt");
  }
  if (values.adopt && values.baseline) {
    throw new InputError("--adopt rejudges the suite's own baselines: leave out --baseline");
  }
  const figures = path === undefined ? onFiles(values) : await onSuite(path, values, signal);
  if (values.json) writeJsonReport(values.json, figures);
  return 0;
});

function onFiles(values: Values<typeof OPTIONS>): object {
  const { labels, verdicts, items } = values;
  if (!labels || !verdicts) throw new InputError("name a suite, or give both --labels FILE and --verdicts FILE");
  const conditions = (...columns: ("judge" | "prompt" | "criterion")[]) => [
    ...columns.flatMap((column) => column in values ? `${column}=${values[column]}` : []),
    ...values.where ?? [],
  ];
  const options = { ...values, passAt: values["pass-at"], judgePassAt: values["judge-pass-at"] };
  if (values.improve) {
    const found = improveFileJudge({ labels, verdicts, items }, {
      ...options,
      where: conditions("prompt", "criterion"),
    });
    printReport(improvementReport(found, ""));
    return found;
  }
  const found = calibrate({ labels, verdicts, items }, {
    ...options,
    where: conditions("judge", "prompt", "criterion"),
  });
  printReport(calibrationReport(found));
  return found;
}

async function onSuite(path: string, values: Values<typeof OPTIONS>, signal: AbortSignal): Promise<object> {
  const suite = await loadSuite(path), { compare, adopt } = values;
  const options = { ...values, ...runOptions(values, suite, signal), baseline: namedBaseline(values.baseline) };
  const run = <Value>(work: (suite: Suite, options: SuiteCalibrationOptions) => Promise<Value>) =>
    withProgress(suite.name, (onProgress) => work(suite, { ...options, onProgress }));

  if (values.improve) {
    const found = await run(improveJudge);
    const file = join(values.store ?? storePath(suite), `${suite.name}.improved.yaml`);
    if (found.winner) writeWhole(file, stringify(found.winner));
    const adoption = commandLine("calibrate", path, "--adopt", shortPath(file));
    printReport(improvementReport(found, `Read it, then: ${adoption}`));
    print(`${spendingText(found)}.`);
    return found;
  }
  if (adopt) {
    const found = await run((suite, options) => adoptJudge(suite, adopt, options));
    printReport(judgeComparisonReport(found, found.written.map(shortPath)));
    return found;
  }
  if (compare) {
    const found = await run((suite, options) => compareJudges(suite, compare, options));
    printReport(judgeComparisonReport(found));
    print(`${spendingText(found)}.${found.refusal ? "" : " To use it, give --adopt in place of --compare."}`);
    return found;
  }
  const { calibration, pairwise, record, ...spending } = await run(calibrateSuite);
  for (const found of [calibration, pairwise]) if (found) printReport(calibrationReport(found));
  print(`${spendingText(spending)}. Disagreements in the test part are not shown, so that it stays a fair test.`);
  const file = saveCalibration(suite, record);
  print(file ? `Wrote ${shortPath(file)}. Commit it.` : `NOT SAVED. ${RECORD_KEPT}`);
  return { ...calibration ?? pairwise, on_pairs: pairwise, ...spending };
}
