// The figures of a gate's report. The charts take theirs from here too, so that the two agree.
import type { Comparison } from "../compare/evidence.ts";
import type { GateResult } from "../gate/result.ts";
import { EXPENSES, LEAST_SLOWDOWN_MS } from "../gate/rules/expense.ts";
import { InputError, unknownName } from "../util/errors.ts";
import { grouped, percent, plural, points } from "../util/words.ts";
import { type Block, more, type Section, section, table } from "./blocks.ts";
import { changeFormat, NONE, pValue, scoreFormat, scoreLabel, signed, spread } from "./figures.ts";
import { EXPENSE_TEXT } from "./findings/expense.ts";
import { judgeRow } from "./judge.ts";

const SLICES_SHOWN = 40;
/** A rise past this that fires no rule would look like an oversight. */
const STRIKING_RISE = 0.25;
const STATUS_ORDER: Comparison["status"][] = ["worse", "unproven", "better", "same"];
const EXPENSE_ROWS = { cost: "cost a sample", latency: "p95 latency" };
const HEAD = ["", "baseline", "candidate", "change"];

/** The pass rate or a metric, by name. */
export function comparisonNamed({ pass_rate, scores = {} }: GateResult, score: string): Comparison {
  const all = new Map<string, Comparison>(Object.entries({ pass_rate, ...scores }));
  if (!all.has(score)) throw new InputError(unknownName("score", score, [...all.keys()]));
  return all.get(score)!;
}

/** The pass rate and the metrics, if they were compared. Results of format version 1 have no `scores`. */
function comparedScores({ pass_rate, scores }: GateResult): [string, Comparison][] {
  return Object.entries({ pass_rate, ...scores }).filter(([, { cases }]) => cases > 0);
}

/** The one estimate of a change, with its interval for these cases: `-2.2 [-3.5, -0.9] points`. */
export function changeText(score: string, { baseline, change, change_interval }: Comparison): string {
  return spread(change, change_interval, changeFormat(score, baseline)) + (score === "pass_rate" ? " points" : "");
}

/** The pass rate, each metric, the judge's score, and the cost and latency where they are known. */
export function figureTable(result: GateResult): Block {
  const scores = comparedScores(result).map(([name, score]) => [
    scoreLabel(name),
    spread(score.baseline, score.baseline_interval, scoreFormat(name, score.baseline)),
    spread(score.candidate, score.candidate_interval, scoreFormat(name, score.baseline)),
    changeText(name, score),
  ]);
  const expenses = EXPENSES.filter((name) => (result[name].baseline ?? result[name].candidate) !== null).map((name) => {
    const expense = result[name];
    const side = (key: "baseline" | "candidate") =>
      expense[key] === null ? "unknown" : spread(expense[key], expense[`${key}_interval`], EXPENSE_TEXT[name].format);
    const change = expense.change === null ? NONE : `${signed(expense.change)}%`;
    return [EXPENSE_ROWS[name], side("baseline"), side("candidate"), change];
  });
  return table(HEAD, [...scores, ...judgeRows(result), ...expenses]);
}

function judgeRows({ judge }: GateResult): string[][] {
  if (!judge || judge.score.cases === 0) return [];
  return [judgeRow(`judge (${judge.trusted ? "trusted" : "advisory"})`, judge.score, judge)];
}

/** Each score on a line, for the short report. */
export function scoreLines(result: GateResult): string[] {
  const rows = comparedScores(result).map(([name, score]) => [
    scoreLabel(name),
    ...[score.baseline!, score.candidate!].map(scoreFormat(name, score.baseline)),
    changeText(name, score),
  ]);
  return [...rows, ...judgeRows(result)].map(([name, baseline, candidate, change]) =>
    `${name} ${baseline} → ${candidate}, a change of ${change}`
  );
}

/** What the intervals mean, and the wider ones. */
export function intervalsText(result: GateResult): string | false {
  const wider = comparedScores(result).flatMap(([name, { baseline, population_interval }]) => {
    const [low, high] = population_interval?.map(changeFormat(name, baseline)) ?? [];
    return low === undefined ? [] : `between ${low} and ${high} ${name === "pass_rate" ? "points" : `in ${name}`}`;
  });
  return comparedScores(result).length + judgeRows(result).length > 0 &&
    "Brackets hold 95% intervals. A change is measured on these cases." +
      (wider.length > 0 ? ` For other cases like these, it is ${wider.join(", and ")}.` : "");
}

export function consistencyTable({ pass_rate, consistency: { baseline, candidate } }: GateResult): Block | false {
  const either = candidate ?? baseline;
  if (!either) return false;
  const names = { same_verdict: "same grade", same_output: "same output", pass_all_k: `pass^${either.k}` };
  const rows = (["same_verdict", "same_output", "pass_all_k"] as const).map((key) => [
    names[key],
    ...[baseline, candidate].map((side) =>
      side ? `${percent(side[key])}${side.cases === pass_rate.cases ? "" : ` of ${plural(side.cases, "case")}`}` : NONE
    ),
  ]);
  return table(["consistency", "baseline", "candidate"], rows);
}

/** The noise, what the gate could see, and the cases that flipped. */
export function noiseRemarks(result: GateResult): string[] {
  const { pass_rate: rate, findings, held_out } = result;
  return [
    ...comparedScores(result).map(([name, { floor }]) =>
      floor !== null &&
      (name === "pass_rate"
        ? `The noise floor is ${percent(floor)}: an unchanged system stays above it 95 times in 100.`
        : `The noise floor of ${name} is ${scoreFormat(name)(floor)}.`)
    ),
    ...EXPENSES.map((name) =>
      result[name].change! > STRIKING_RISE && (name === "cost" || result.latency.candidate! > LEAST_SLOWDOWN_MS) &&
      !findings.some(({ rule }) => rule === name) &&
      `${EXPENSE_TEXT[name].name} rose, but by no more than the suite's policy or chance allows.`
    ),
    result.verdict !== "pass" && rate.detectable_drop !== null &&
    `The smallest visible drop is ${points(rate.detectable_drop)}.`,
    rate.cases > 0 &&
    `${plural(result.pass_to_fail.length, held_out > 0 ? "visible case" : "case")} went from pass to fail and ` +
      `${grouped(result.fail_to_pass.length)} from fail to pass. ${confirmedText(result)}.`,
  ].filter((remark) => remark !== false);
}

/** How many cases are confirmed broken and fixed. The result's lists lack the held-out ones, which a finding counts. */
export function confirmedText({ findings, broken: named, fixed: namedFixed, held_out }: GateResult): string {
  const counted = findings.find((finding) => finding.rule === "broken")?.figures;
  const { broken, fixed } = counted ?? { broken: named.length, fixed: namedFixed.length };
  const noun = held_out > 0 && !counted ? "visible case" : "case";
  if (broken + fixed === 0) return `No ${noun} is confirmed broken or fixed`;
  const hidden = broken > named.length ? `, ${grouped(broken - named.length)} of them held out,` : "";
  return `${plural(broken, noun)} broke${hidden} and ${fixed === 0 ? "none" : grouped(fixed)} got fixed`;
}

/** A score's slices, the most serious first. */
export function slicesOf(result: GateResult, score: string): GateResult["slices"] {
  const blocked = blockedSlices(result);
  const slices = score === "pass_rate"
    ? result.slices.map((slice) =>
      blocked.has(slice.name) ? { ...slice, status: "worse" as const, p_value: null } : slice
    )
    : result.scores[score]!.slices;
  return slices.toSorted((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
}

/** Slices of critical cases alone, one of which blocks. They need no test to be worse. */
function blockedSlices({ findings, cases }: GateResult): Set<string> {
  const blocking = new Set(
    findings.flatMap(({ verdict, rule, cases = [] }) =>
      verdict === "regression" && rule.startsWith("critical") ? cases : []
    ),
  );
  const tags = new Set(cases.flatMap(({ id, tags }) => blocking.has(id) ? tags : []));
  return tags.difference(new Set(cases.flatMap(({ critical, tags }) => critical ? [] : tags)));
}

/** The slices of the pass rate, and of each metric. */
export function sliceSections(result: GateResult): Section[] {
  return comparedScores(result).flatMap(([score, { baseline }]) => {
    const slices = slicesOf(result, score), format = scoreFormat(score, baseline), isPassRate = score === "pass_rate";
    const head = ["slice", "cases", "baseline", "candidate", isPassRate ? "change, points" : "change", "floor", ""];
    const rows = slices.slice(0, SLICES_SHOWN).map((slice) => [
      slice.name,
      grouped(slice.cases),
      spread(slice.baseline, null, format),
      spread(slice.candidate, null, format),
      spread(slice.change, slice.change_interval, changeFormat(score, baseline)),
      spread(slice.floor, null, format),
      statusText(slice),
    ]);
    const blocks = [table(head, rows), more(slices.slice(SLICES_SHOWN).map(({ name }) => name))];
    return section(
      isPassRate ? "Slices" : `Slices of ${score}`,
      blocks,
      slices.every(({ status }) => status === "same"),
    );
  });
}

function statusText({ status, p_value }: Comparison): string {
  if (status === "same") return "";
  return status === "better" || p_value === null ? status : `${status}, ${pValue(p_value)}`;
}
