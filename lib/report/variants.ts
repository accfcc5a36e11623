import type { Mean } from "../compare/mean.ts";
import type { VariantComparison } from "../compare/variants/compare_runs.ts";
import type { VariantRow } from "../compare/variants/table.ts";
import { criterionOf } from "../core/score.ts";
import { clause, dollars, duration, grouped, listNames, percent, plural } from "../util/words.ts";
import { type Block, list, type Report, section } from "./blocks.ts";
import { changeFormat, NONE, scoreFormat, scoreLabel, spread } from "./figures.ts";
import { spendingText } from "./judge.ts";

/** A comparison of variants on one screen: the decision, a row for each, and the next step. */
export function variantsReport(comparison: VariantComparison): Report {
  const { suite, best, variants, errors } = comparison;
  const critical = variants.filter((row) => row.critical_failures.length > 0 && (!row.beaten_by || row.within_margin));
  return {
    title: `COMPARE: ${suite}`,
    lead: [decision(comparison), marginText(comparison)].filter(Boolean).join(" "),
    sections: [
      ...section(undefined, [variantTable(comparison)]),
      ...section(undefined, [list([
        ...critical.map(({ name, critical_failures: ids }) =>
          `${name} fails ${plural(ids.length, "critical case")}: ${listNames(ids, 5)}.`
        ),
        ...variants.filter(({ missing }) => missing > 0).map(({ name, missing }) =>
          `${name} has no score on ${plural(missing, "case")}, which counts neither for it nor against it` +
          `${errors[name] ? `: ${clause(errors[name])}` : ""}.`
        ),
        expectedText(comparison),
        !best && separationText(comparison),
        callsText(comparison),
      ])]),
    ],
  };
}

function decision({ best, contenders, score, variants }: VariantComparison): string {
  const by = scoreLabel(score.name);
  if (best) {
    return `${best} is best: its ${by} is proven better than that of ${
      variants.length === 2 ? "the other" : "each other"
    } variant.`;
  }
  const unscored = variants.filter((row) => !variantMean(row, score.name)).map(({ name }) => name);
  if (unscored.length > 0) return `No variant is proven best on ${by}, since ${listNames(unscored)} got no score.`;
  if (contenders.length === 1) {
    return `${contenders[0]} leads on ${by}, and is not proven best, since some of its cases have no score.`;
  }
  return `No variant is proven best on ${by}. ${contenders[0]} leads, and is not proven better than ${
    listNames(contenders.slice(1))
  }.`;
}

function marginText({ margin, cheapest, score, variants }: VariantComparison): string | false {
  if (margin === 0) return false;
  const loss = score.name === "pass_rate" ? plural(Number((margin * 100).toFixed(1)), "point") : String(margin);
  const within = variants.filter((row) => row.within_margin).map(({ name }) => name);
  if (!cheapest) {
    return within.length === 0
      ? `None is proven to lose less than ${loss}.`
      : `Proven to lose less than ${loss}: ${
        listNames(within)
      }. To name the cheapest takes a price and every answer of each.`;
  }
  const [leader, chosen] = [variants[0]!, variants.find(({ name }) => name === cheapest)!];
  const saving = leader.cost_usd && chosen.cost_usd !== null ? 1 - chosen.cost_usd / leader.cost_usd : 0;
  return `The cheapest that is proven to lose less than ${loss} is ${cheapest}` +
    `${saving > 0 ? `, at ${percent(saving, 0)} less than ${leader.name}` : ""}.`;
}

function variantTable({ variants, score, best }: VariantComparison): Block {
  const names = new Set([
    score.name,
    ...variants.flatMap((row) => [...row.pass_rate ? ["pass_rate"] : [], ...Object.keys(row.scores)]),
  ]);

  type Column = [head: string, cell: (row: VariantRow) => string | null | undefined | false];
  const columns: Column[] = [
    ["variant", ({ name }) => name],
    ["cases", ({ cases }) => grouped(cases)],
    ...[...names].filter((name) => !criterionOf(name)).map((name): Column => [scoreLabel(name), (row) => {
      const found = variantMean(row, name);
      return found && spread(found.mean, found.interval, scoreFormat(name));
    }]),
    [
      `against the leader${score.name === "pass_rate" ? ", points" : ""}`,
      ({ difference }) => difference && spread(difference.mean, difference.interval, changeFormat(score.name)),
    ],
    ["cost", ({ cost_usd }) => cost_usd !== null && dollars(cost_usd)],
    ["p95 latency", ({ latency_p95_ms }) => latency_p95_ms !== null && duration(latency_p95_ms)],
    ["consistent", ({ consistency }) => consistency && percent(consistency.same_verdict, 0)],
    ["", (row) => standing(row, row === variants[0] ? best ? "best" : "leader" : "contender")],
  ];
  const filled = columns.filter(([, cell]) => variants.some(cell));
  return {
    kind: "table",
    head: filled.map(([head]) => head),
    rows: variants.map((row) => filled.map(([, cell]) => cell(row) || NONE)),
  };
}

/** The variant that beat a row is named where the row's interval against the leader does not show the loss. */
function standing({ beaten_by, within_margin, difference }: VariantRow, unbeaten: string): string {
  const showsLoss = difference?.interval.every((end) => end * difference.mean > 0);
  return (!beaten_by ? unbeaten : showsLoss ? "beaten" : `beaten by ${beaten_by}`) +
    (within_margin ? ", within the margin" : "");
}

function expectedText({ expected, score, variants: [leader] }: VariantComparison): string | false {
  const observed = variantMean(leader!, score.name);
  const format = scoreFormat(score.name);
  return !!expected && format(expected.mean) !== format(observed!.mean) &&
    `On new cases, expect ${leader!.name} to get ${spread(expected.mean, expected.interval, format)}: ` +
      "the leader of several owes part of its figure to luck.";
}

function separationText(
  { contenders, cases_to_separate: cases, out_of_budget, margin, variants }: VariantComparison,
): string | false {
  if (out_of_budget) {
    return "The budget ran out before the race was over. Raise it and run again: cached answers are not paid for twice.";
  }
  if (contenders.length < 2 || !variants[1]!.difference) return false;
  const pair = `${contenders[0]} and ${contenders[1]}`;
  const more = cases
    ? `If the gap between ${pair} is real, about ${plural(Number(cases.toPrecision(2)), "case")} in all would prove it.`
    : `Nothing separates ${pair} so far.`;
  const hasPrices = variants.some((row) => row.cost_usd);
  return margin === 0 && hasPrices ? `${more} To choose by cost instead, give --margin.` : more;
}

function callsText(comparison: VariantComparison): string {
  const { full_table, calls, cached, replayed, variants } = comparison;
  const runs = variants.flatMap(({ run }) => run.run_id ?? []).sort((a, b) => a - b);
  const took = full_table > 0 &&
    `${spendingText(comparison, "call")}: ${
      percent(Math.min(1, (calls + cached + replayed) / full_table), 0)
    } of the full table.`;
  return [
    took,
    `Brackets hold 95% intervals${
      variants.some(({ cost_usd }) => cost_usd !== null) ? ", and cost is per sample" : ""
    }.`,
    full_table > 0 && runs.length > 0 && `Stored as runs ${runs[0]} to ${runs.at(-1)}.`,
  ]
    .filter(Boolean).join(" ");
}

/** A variant's mean on one score, if it has one. */
export function variantMean(row: VariantRow, name: string): Mean | null | undefined {
  return name === "pass_rate" ? row.pass_rate : row.scores[name];
}
