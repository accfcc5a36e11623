// A gate's result in words: its parts, and the short and the full report that are made of them.
import { isMeasured } from "../core/finding.ts";
import { movementOf } from "../gate/rules/coverage.ts";
import { EXPENSES } from "../gate/rules/expense.ts";
import { grouped, listNames, plural } from "../util/words.ts";
import { type CaseBlock, list, more, paragraph, type Report, type Section, section } from "./blocks.ts";
import { type ChangedCase, changedCaseBlock, changedCases } from "./changed_cases.ts";
import { originText, pValue, suiteTitle } from "./figures.ts";
import { movementText } from "./findings/coverage.ts";
import { EXPENSE_TEXT } from "./findings/expense.ts";
import { labelNotes } from "./findings/labels.ts";
import { noteText, type WordedFinding, type WordedResult } from "./findings/mod.ts";
import {
  consistencyTable,
  figureTable,
  intervalsText,
  noiseRemarks,
  scoreLines,
  sliceSections,
} from "./gate_tables.ts";
import { overfittingBlocks } from "./holdout.ts";
import { judgeSections, spendingText } from "./judge.ts";

/** What fits on one screen with the verdict and the next step. */
const BRIEF = { caseLines: 18, textLength: 100 };
/** Notes that are the same at every gate of a suite, or that the count of calls gives too. */
const ROUTINE_NOTES = ["cached", "fresh", "rung", "known_failures"];

export interface GateReportOptions {
  /** How many worsened cases to show in full. Default: 10. */
  cases?: number;
}

/** What each format arranges in its own way. */
export interface GateParts {
  heading: Omit<Report, "sections">;
  /** The findings that the heading leaves out, and what the labels did. */
  reasons: Section[];
  figures: Section[];
  next: Section[];
  /** The sentences of `next`. */
  steps: string[];
  changed: ChangedCase[];
  /** The slices, the judge, the trends and the held-out cases. */
  details: Section[];
  method: Section[];
}

/** The verdict, the figures, the next step, the cases, and then the detail. */
export function gateReport(result: WordedResult, { cases = 10 }: GateReportOptions = {}): Report {
  const { heading, reasons, figures, next, changed, details, method } = gateParts(result);
  const sections = [...reasons, ...figures, ...next, ...caseSections(changed, cases), ...details, ...method];
  return { ...heading, sections };
}

/** A pass in a few lines, and any other verdict on one screen: why, the cases behind it, and the next step. */
export function briefGateReport(result: WordedResult): Report {
  const { heading, reasons, next, steps, changed } = gateParts(result);
  const routine = (result.typed_notes ?? []).filter(({ kind }) => ROUTINE_NOTES.includes(kind)).map(noteText);
  const notes = result.notes.filter((note) => ![...routine, ...labelNotes(result)].includes(note));
  const facts = isMeasured(result.verdict) ? [...scoreLines(result), provenance(result), ...notes] : notes;
  if (result.verdict === "pass") {
    return {
      ...heading,
      sections: [...reasons, ...section(undefined, [list([...facts, ...steps])])],
    };
  }
  const cited = changed.filter(({ cited }) => cited);
  const shown = withinLines(cited.slice(0, BRIEF.caseLines).map((one) => changedCaseBlock(one, BRIEF.textLength)));
  const rest = more(cited.slice(shown.length).map(({ detail }) => detail.id));
  const cases = section(`Cases (${grouped(cited.length)})`, [...shown, rest]);
  return { ...heading, sections: [...reasons, ...section(undefined, [list(facts)]), ...cases, ...next] };
}

/** As many cases as the short report has lines for, and always the first. */
function withinLines(blocks: readonly CaseBlock[]): CaseBlock[] {
  let lines = 0;
  return blocks.filter(({ fields }, index) => (lines += fields.length + 2) <= BRIEF.caseLines || index === 0);
}

export function gateParts(result: WordedResult): GateParts {
  const { verdict, suite, tier, accepted, overfitting, findings: [first, ...others] } = result;
  const measured = isMeasured(result.verdict), labels = labelNotes(result);
  const changed = changedCases(result).filter(({ worse, detail }) => measured || (worse && detail.critical));
  const intervals = intervalsText(result), steps = nextSteps(result, changed);
  return {
    heading: {
      verdict,
      title: `${verdict.toUpperCase()}: ${suiteTitle(suite, tier)}${accepted ? ", accepted" : ""}`,
      lead: measured ? headline(result) : withCases(first!),
    },
    reasons: section(undefined, [
      list([...others.filter((finding) => !measured || !isJudgesFall(finding)).map(withCases), ...labels]),
    ]),
    figures: section(
      undefined,
      measured ? [figureTable(result), !!intervals && paragraph(intervals)] : [],
    ),
    next: section("Next", [list(steps)]),
    steps,
    changed,
    details: [
      ...measured ? [...sliceSections(result), ...judgeSections(result), ...trends(result)] : [],
      ...section("Held-out cases", overfitting ? overfittingBlocks(overfitting) : []),
    ],
    method: section("How this was measured", [
      list([
        measured && provenance(result),
        ...result.notes.filter((note) => !labels.includes(note)),
        ...measured ? noiseRemarks(result) : [],
        originText([result]),
      ]),
      measured && consistencyTable(result),
    ]),
  };
}

/** The direction, the most serious finding, and a judge's fall wherever it ranks. */
function headline(result: WordedResult): string {
  const [first, ...others] = result.findings;
  const opening = first!.rule === "pass" ? [] : directionText(result) ?? [];
  return [opening, withCases(first!), others.filter(isJudgesFall).map(({ message }) => message)].flat().join(" ");
}

function directionText(result: WordedResult): string | undefined {
  const moved = movementOf(result);
  if (!moved) return undefined;
  if (result.direction !== "better") return "Worse than the baseline.";
  return result.verdict === "regression"
    ? `Better overall, since ${movementText(moved)}, but one part of the change blocks it.`
    : `Better than the baseline: ${movementText(moved)}.`;
}

function withCases({ message, cases = [] }: WordedFinding): string {
  return cases.length > 0 ? `${message} (${listNames(cases, 5)})` : message;
}

function isJudgesFall({ rule }: WordedFinding): boolean {
  return rule === "judge_drop" || rule === "judge_preference";
}

function provenance(result: WordedResult): string {
  const { held_out, simulated_user: took } = result;
  const user = took && took.calls + took.cached > 0
    ? ` Simulated user: ${spendingText({ ...took, replayed: 0 }, "call")}.`
    : "";
  const hidden = held_out > 0 ? `, ${grouped(held_out)} of them held out,` : "";
  return `${plural(result.cases.length + held_out, "case")}${hidden} on ${result.system}, against a baseline of ` +
    `${plural(result.baseline_runs, "run")}: ${spendingText(result, "call")}.${user}`;
}

function trends({ trends }: WordedResult): Section[] {
  const items = !trends ? [] : EXPENSES.map((rule) => {
    const { name, format } = EXPENSE_TEXT[rule];
    const trend = trends[rule];
    if (!trend) return `${name}: too few stored runs to tell.`;
    return `${name}: ${format(trend.from)} to ${format(trend.to)} over ${plural(trend.runs, "run")} (${
      pValue(trend.p_value)
    } for a rise).`;
  });
  return section("Trends", [list(items)], true);
}

/** The cases in full. Those that the verdict rests on are open, and the others folded. */
export function caseSections(changed: readonly ChangedCase[], most: number): Section[] {
  const listed = (title: string, entries: ChangedCase[], shown: number) =>
    section(`${title} (${grouped(entries.length)})`, [
      ...entries.slice(0, shown).map((one) => changedCaseBlock(one)),
      more(entries.slice(shown).map(({ detail }) => detail.id)),
    ], !entries.some(({ cited }) => cited));
  const { urgent = [], worse = [], better = [] } = Object.groupBy(
    changed,
    ({ worse, detail }) => !worse ? "better" : detail.critical || detail.risk === "high" ? "urgent" : "worse",
  );
  return [
    ...listed("Critical and high-risk cases that failed", urgent, most),
    ...listed("Cases that got worse", worse, Math.max(most - urgent.length, Math.min(most, 3))),
    ...listed("Cases that got better", better, Math.min(most, 2)),
  ];
}

/** The step for the verdict's own cause comes first, so that a lesser finding's cannot stand in for it. */
function nextSteps({ verdict, findings, unpaired, fixed, held_out }: WordedResult, changed: ChangedCase[]): string[] {
  const steps = findings.flatMap(({ next }) => next ?? []);
  if (verdict === "pass") {
    const isOutdated = unpaired.length + fixed.length > 0;
    const record = "Merge, then record a new baseline so that the new and fixed cases are guarded.";
    return [...steps, isOutdated ? record : "This can merge."];
  }
  if (findings[0]!.next || (verdict !== "regression" && verdict !== "review")) return [...new Set(steps)];
  const where = changed.some(({ worse }) => worse)
    ? "Read the cases"
    : held_out > 0
    ? "No visible case got worse, and held-out ones are never shown. Read the findings"
    : "Read the findings";
  const step = verdict === "regression"
    ? `${where} and fix the change. If the trade is meant, record a new baseline from it.`
    : `${where}, and merge if the trade is worth it.`;
  return [...new Set([step, ...steps])];
}
