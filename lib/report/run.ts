import type { Mean } from "../compare/mean.ts";
import { criterionOf } from "../core/score.ts";
import type { TraceRun } from "../import/mod.ts";
import type { RunChanges } from "../run/changes.ts";
import type { MissingSamples, RunResult } from "../run/run_suite.ts";
import type { Classification } from "../scorers/metrics/classification.ts";
import { sumOf } from "../stats/moments.ts";
import { commandLine } from "../util/invocation.ts";
import { clause, dollars, duration, grouped, listNames, percent, plural } from "../util/words.ts";
import { type Block, list, paragraph, type Report, section } from "./blocks.ts";
import { changeFormat, NONE, scoreFormat, scoreLabel, spread } from "./figures.ts";
import { correctedText, spendingText } from "./judge.ts";
import { changedCaseSections, otherCaseSections } from "./run_cases.ts";

/** A wider matrix does not fit a screen. The result has it whole. */
const MOST_LABELS_IN_MATRIX = 10;

export interface RunReportOptions {
  /** How many cases of each kind to show in full. Default: 5. */
  cases?: number;
  /** The arguments by which `errorbar report` finds the run's store: the suite's path, or `--store` and a folder. */
  storeArguments?: string[];
}

/** A run on one screen: its scores, what changed, and the failures. */
export function runReport(
  run: RunResult & Partial<TraceRun>,
  { cases = 5, storeArguments }: RunReportOptions = {},
): Report {
  const { kind, suite, variant, classification, changes, missing } = run;
  // Where samples are missing, that is why nothing could be compared.
  const changed = changes && (changes.compared > 0 || !missing) && changesText(changes);
  return {
    title: `${kind.toUpperCase()}: ${suite}${variant ? `, ${variant}` : ""}`,
    lead: [leadText(run), missing && missingText(missing), changed].filter(Boolean).join(" "),
    sections: [
      ...section(undefined, [scoreTable(run), ...run.traces ? traceBlocks(run.traces, run.cases.length) : []]),
      ...section(`Classes, macro-F1 ${classification?.macro_f1.toFixed(2)}`, [
        !!classification && labelTable(classification),
      ]),
      ...cases > 0 ? [...changedCaseSections(run, cases), ...otherCaseSections(run, cases)] : [],
      ...section(undefined, [footnotes(run, storeArguments)]),
    ],
  };
}

function leadText({ cases, system }: RunResult): string {
  const samples = cases.flatMap(({ samples }) => samples);
  const graded = samples.filter(({ passed }) => passed !== null);
  const answered = cases.filter(({ samples }) => samples.length > 0).length;
  const repeats = samples.length > answered;
  const what = `${system} answered ${plural(answered, "case")}${
    repeats ? `, in ${plural(samples.length, "sample")}` : ""
  }`;
  const judged = samples.flatMap(({ judgement }) => judgement?.passed ?? []);
  const passed = sumOf(graded, ({ passed }) => Number(passed));
  const checks = graded.length > 0 ? `: ${grouped(passed)} passed and ${grouped(graded.length - passed)} failed` : "";
  const judge = judged.length > 0 ? ` The judge failed ${grouped(sumOf(judged, (one) => Number(!one)))}.` : "";
  return `${what}${checks}.${judge}`;
}

function traceBlocks({ total, corrected, notes }: TraceRun["traces"], scored: number): Block[] {
  const share = scored < total && `These are ${grouped(scored)} of the file's ${plural(total, "conversation")}.`;
  const lines = [corrected && correctedText(corrected), share, ...notes].filter((line) => typeof line === "string");
  return lines.map(paragraph);
}

function missingText({ cases, cause, error = "" }: MissingSamples): string {
  const why = {
    error: clause(error),
    budget: "the suite's budget ran out",
    not_recorded: "the recording lacks them. Ask the system itself with --live, or with --record to keep its answers",
    no_output: "the recorded outputs have too few rows with these ids",
  }[cause];
  return `Samples of ${plural(cases.length, "case")} are missing (${listNames(cases, 3)}): ${why}.`;
}

function changesText({ run_id, compared, cases }: RunChanges): string {
  if (compared === 0) return `No case was answered, with the same input, both now and in run ${run_id}.`;
  if (cases.length === 0) return `Nothing changed since run ${run_id}.`;
  const count = (direction: string) => cases.filter((change) => change.direction === direction).length;
  const moved = ["worse", "better"].filter((direction) => count(direction) > 0)
    .map((direction, index) =>
      `${index === 0 ? plural(count(direction), "case") : grouped(count(direction))} got ${direction}`
    );
  const reworded = count("same") > 0 && `${plural(count("same"), "output")} changed with no change of grade`;
  return `Since run ${run_id}, ${[moved.join(" and "), reworded].filter(Boolean).join(", and ")}.`;
}

function scoreTable({ pass_rate, scores, changes }: RunResult): Block {
  // A judge with one criterion would say the same thing twice.
  const criteria = Object.keys(scores).filter(criterionOf);
  const means: [string, Mean][] = Object.entries({ ...pass_rate && { pass_rate }, ...scores })
    .filter(([name]) => criteria.length > 1 || !criteria.includes(name));
  const since = changes?.cases.some(({ score }) => score) ? changes : undefined;
  const changeCells = (name: string) => {
    const change = since!.scores[name];
    if (!change) return [NONE, NONE];
    const word = change.direction === "unclear" ? change.change === 0 ? "" : ", not proven" : `, ${change.direction}`;
    return [
      spread(change.baseline, null, scoreFormat(name)),
      spread(change.change, change.change_interval, changeFormat(name)) + word,
    ];
  };
  return {
    kind: "table",
    head: ["score", "mean [95% interval]", "cases", ...since ? [`run ${since.run_id}`, "change"] : []],
    rows: means.map(([name, { mean, interval, cases }]) => [
      scoreLabel(name),
      spread(mean, interval, scoreFormat(name)),
      grouped(cases),
      ...since ? changeCells(name) : [],
    ]),
  };
}

/** Each expected label's figures, and beside them its row of the confusion matrix. */
function labelTable({ labels, classes, confusion }: Classification): Block {
  const hasOther = confusion.some((row) => row.at(-1)! > 0);
  const given = labels.length > MOST_LABELS_IN_MATRIX ? [] : hasOther ? [...labels, "other"] : labels;
  return {
    kind: "table",
    head: ["expected", "cases", "precision", "recall", "F1", ...given.map((label) => `→ ${label}`)],
    rows: classes.map(({ label, cases, precision, recall, f1 }, row) => [
      label,
      grouped(cases),
      percent(precision, 0),
      percent(recall, 0),
      f1.toFixed(2),
      ...given.map((_, column) => String(Number(confusion[row]![column]!.toFixed(1)) || NONE)),
    ]),
  };
}

function footnotes(run: RunResult, storeArguments: string[] | undefined): Block {
  const command = storeArguments && commandLine("report", ...storeArguments, String(run.run_id));
  const { calls, cached = 0, replayed = 0, spent_usd = null, embedding_calls, judge, cost, latency, run_id } = run;
  const perSample = [cost && dollars(cost.mean), latency && duration(latency.mean)].filter(Boolean);
  const spending = [
    spendingText({ calls, cached, replayed, spent_usd }, "call"),
    embedding_calls && plural(embedding_calls, "embedding call"),
    judge && spendingText(judge),
    run.simulated_user && spendingText({ ...run.simulated_user, replayed: 0 }, "simulated user call"),
  ];
  return list([
    judge?.unscored && `The judge left ${plural(judge.unscored, "sample")} unscored: ${judge.unscored_reason}.`,
    judge?.advisory && `The judge is advisory, since ${judge.advisory}.`,
    `${spending.filter(Boolean).join("; ")}.${
      perSample.length > 0 ? ` A sample took ${perSample.join(" and ")} on average.` : ""
    }`,
    run_id && `Stored as run ${run_id}${command ? `: ${command} shows every sample` : ""}.`,
  ]);
}
