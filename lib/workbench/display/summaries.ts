// Reports of the values that no command prints.
import { type Case, expectationOf } from "../../core/case.ts";
import { type Block, more, type Report, section } from "../../report/blocks.ts";
import { gradesOf, rateOf, runRates, stabilityOf } from "../../report/charts/outcomes.ts";
import { minuteOf, NONE, spread, suiteTitle } from "../../report/figures.ts";
import { baselineJudgeSections } from "../../report/judge.ts";
import { mean } from "../../stats/moments.ts";
import type { RunRow } from "../../store/history.ts";
import { modelNames } from "../../suite/judge.ts";
import { rubricName } from "../../suite/rubric.ts";
import { checksOf, isCritical, samplesPerRun, type Suite } from "../../suite/suite.ts";
import { excerpt, oneLine } from "../../util/untrusted_text.ts";
import { asText } from "../../util/values.ts";
import { dollars, duration, grouped, percent, plural } from "../../util/words.ts";
import type { CurrentBaseline } from "../current_cases.ts";

const ROWS_SHOWN = 20;
const CASES_SHOWN = 5;

/** The cases that are held out are counted, and never shown. */
export function suiteReport(suite: Suite): Report {
  const { name, description, system, cases, prompt, judge } = suite;
  const visible = cases.filter((testCase) => !testCase.holdout), hidden = cases.length - visible.length;
  const tagged = visible.flatMap((testCase) => (testCase.tags ?? []).map((tag) => ({ tag, testCase })));
  const checkNames = (members: readonly Case[]) =>
    [...new Set(members.flatMap((testCase) => checksOf(suite, testCase).map((check) => Object.keys(check)[0])))].join(
      ", ",
    );
  const slices = [...Map.groupBy(tagged, ({ tag }) => tag)].map(([tag, entries]) => {
    const members = entries.map(({ testCase }) => testCase), critical = members.every((one) => isCritical(suite, one));
    const samples = members.reduce((most, testCase) => Math.max(most, samplesPerRun(suite, testCase)), 1);
    return [critical ? `${tag} (critical)` : tag, grouped(members.length), grouped(samples), checkNames(members)];
  });
  const brief = (value: unknown) => excerpt(oneLine(asText(value)), 120);
  const examples = visible.slice(0, CASES_SHOWN)
    .map((
      testCase,
    ) => [
      testCase.id,
      brief(testCase.input),
      brief(expectationOf(testCase) ?? NONE),
      checkNames([testCase]),
    ]);
  return {
    title: `SUITE: ${name}`,
    lead: `${description ? `${description} ` : ""}${plural(visible.length, "case")}` +
      `${hidden > 0 ? ` and ${grouped(hidden)} held out` : ""}${system.model ? `, on ${system.model}` : ""}.`,
    sections: [
      ...section(undefined, firstRows(["slice", "cases", "samples a run", "checks"], slices)),
      ...section("The first cases", [{ kind: "table", head: ["case", "input", "expected", "checks"], rows: examples }]),
      ...section("Prompt", [textsOf("messages", prompt.map(({ role, content }) => [role, content]))], true),
      ...section("Judge", [judge && rubricBlock(judge)], true),
    ],
  };
}

export function rubricBlock({ models, rubric }: NonNullable<Suite["judge"]>): Block {
  const summary = `rubric ${rubricName(rubric)}`;
  return {
    kind: "case",
    title: modelNames({ models }),
    summary,
    fields: Object.entries(rubric.criteria),
  };
}

function textsOf(title: string, fields: [string, string][]): Block | false {
  return fields.length > 0 && { kind: "case", title, summary: "", fields };
}

export function baselineReport(baseline: CurrentBaseline): Report {
  const { suite, runs, identity, cases } = baseline;
  const graded = gradesOf(baseline);
  const { always = [], flaky = [], never = [] } = Object.groupBy(graded, (entry) => stabilityOf(entry.baseline));
  const rates = runRates(graded).slice(0, 10);
  const passing = graded.length === 0
    ? "No case has an exact check."
    : `${percent(mean(graded.map((entry) => rateOf(entry.baseline))))} pass: ${
      plural(always.length, "case")
    } always, ` +
      `${grouped(flaky.length)} sometimes and ${grouped(never.length)} never.`;
  return {
    title: `BASELINE: ${suite}`,
    lead: `${plural(runs, "run")} of ${plural(cases.length, "case")}${identity.model ? ` on ${identity.model}` : ""}. ${
      [passing, baseline.missing ?? []].flat().join(" ")
    }`,
    sections: [
      ...section(undefined, [
        rates.length > 1 && {
          kind: "table",
          head: ["run", ...rates.map((_, run) => `${run + 1}`)],
          rows: [["pass rate", ...rates.map((rate) => percent(rate))]],
        },
      ]),
      ...baselineJudgeSections(baseline),
    ],
  };
}

export function historyReport(runs: readonly RunRow[]): Report {
  const rows = runs.toReversed().map((run) => [
    `${run.run_id}`,
    minuteOf(run.started_at),
    suiteTitle(run.suite, run.tier),
    run.prompt_version?.slice(0, 7) ?? NONE,
    run.verdict ?? run.kind,
    spread(run.pass_rate, null),
    spread(run.cost_usd, null, dollars),
    spread(run.latency_p95_ms, null, duration),
  ]);
  const head = ["run", "started, UTC", "suite", "version", "verdict", "pass rate", "cost a sample", "p95 latency"];
  return {
    title: "HISTORY",
    lead: `${plural(runs.length, "run")}, the latest first.`,
    sections: section(undefined, firstRows(head, rows)),
  };
}

function firstRows(head: string[], rows: string[][]): (Block | false)[] {
  return [
    { kind: "table", head, rows: rows.slice(0, ROWS_SHOWN) },
    more(rows.length - ROWS_SHOWN),
  ];
}
