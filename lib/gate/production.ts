import * as z from "zod";
import { passRate } from "../core/sample.ts";
import { wilsonInterval } from "../stats/binomial.ts";
import type { Estimate } from "../stats/estimate.ts";
import { proportion } from "../stats/estimate.ts";
import { sumOf } from "../stats/moments.ts";
import type { Baseline } from "../store/baseline.ts";
import type { Suite } from "../suite/suite.ts";
import { InputError } from "../util/errors.ts";
import { readRows } from "../util/rows.ts";
import { validate } from "../util/validate.ts";
import { DAY_MS, flag, names, timestamp } from "../util/value_schemas.ts";
import { pairCases } from "./paired_case.ts";

const OUTCOME_COLUMNS = ["passed", "outcome"];

const outcomeSchema = z.object({ passed: flag, tags: names.default([]), time: timestamp.optional() });

/** A pass rate with its 95% interval, over `n` cases or outcomes. */
export type Rate = Estimate & { n: number };

/** The suite against production on one tag. Either side is null where it lacks the tag. */
export interface TagGap {
  tag: string;
  suite: Rate | null;
  production: Rate | null;
  /** Whether the two differ beyond chance, allowing for the number of tags, and by more than the policy's drop. */
  differs: boolean;
}

export interface ProductionCheck {
  suite: string;
  overall: TagGap;
  tags: TagGap[];
  period: "day" | "week" | "month";
  /** Production alone, by the period's first day in UTC. Outcomes with no time are not in it. */
  over_time: (Rate & { start: string; differs: boolean })[];
}

/**
 * Whether the suite's pass rates still describe production. `outcomes` is a file, or rows, with `passed` and any of
 * `tags` and `time`.
 */
export async function checkProduction(
  suite: Suite,
  baseline: Baseline,
  outcomes: string | readonly Record<string, unknown>[],
): Promise<ProductionCheck> {
  const file = typeof outcomes === "string" ? outcomes : undefined;
  const given = typeof outcomes === "string"
    ? readRows(outcomes, OUTCOME_COLUMNS)
    : outcomes.map((value) => ({ value, line: undefined }));
  if (given.length === 0) throw new InputError("there are no outcomes", { file });
  const rows = given.map((row) => {
    const { passed, outcome, tags, tag, time, timestamp, date } = row.value;
    const fields = {
      passed: passed ?? outcome,
      tags: tags ?? tag ?? undefined,
      time: time ?? timestamp ?? date ?? undefined,
    };
    return validate(outcomeSchema, fields, () => ({ file, line: row.line }));
  });
  const cases = (await pairCases(suite, suite.cases.filter((testCase) => !testCase.holdout), baseline))
    .filter((one) => one.grader.hasChecks && one.baseline.length > 0)
    .map((one) => ({ passed: passRate(one.baseline), tags: one.testCase.tags ?? [] }));
  if (cases.length === 0) throw new InputError("the baseline has no case with an exact check", suite);

  const spelling = new Map<string, string>();
  const [inSuite, inProduction] = [cases, rows].map((scored: readonly Scored[]) => {
    const byTag = new Map<string, Scored[]>();
    for (const one of scored) {
      const tags = new Set(one.tags.map((tag) => spelling.getOrInsert(tag.toLowerCase(), tag)));
      for (const tag of tags) byTag.getOrInsert(tag, []).push(one);
    }
    return byTag;
  });
  const tags = [...spelling.values()].sort();
  const gap = (
    tag: string,
    inCases: readonly Scored[] | undefined,
    inOutcomes: readonly Scored[] | undefined,
    tests: number,
  ): TagGap => {
    const [left, right] = [inCases ? rateOf(inCases) : null, inOutcomes ? rateOf(inOutcomes) : null];
    return { tag, suite: left, production: right, differs: !!left && !!right && differ(left, right, tests, suite) };
  };

  const timed = rows.filter((row) => row.time !== undefined).sort((a, b) => a.time! - b.time!);
  const days = timed.length === 0 ? 0 : (timed.at(-1)!.time! - timed[0]!.time!) / DAY_MS;
  const period = days <= 31 ? "day" : days <= 370 ? "week" : "month";
  const periods = Map.groupBy(timed, (row) => startOf(period, row.time!));
  return {
    suite: suite.name,
    overall: gap("all", cases, rows, 1),
    tags: tags.map((tag) => gap(tag, inSuite!.get(tag), inProduction!.get(tag), tags.length)),
    period,
    over_time: [...periods].map(([start, within]) => {
      const { production, differs } = gap(start, cases, within, periods.size);
      return { start, ...production!, differs };
    }),
  };
}

interface Scored {
  passed: number | boolean;
  tags: readonly string[];
}

/** A case counts once however often it was sampled: the uncertainty lies in which cases were written. */
function rateOf(scored: readonly Scored[]): Rate {
  return { ...proportion(sumOf(scored, (one) => Number(one.passed)), scored.length), n: scored.length };
}

/** Newcombe's interval for a difference of proportions, at a level shared out between the tests. */
function differ(one: Rate, other: Rate, tests: number, { policy }: Suite): boolean {
  const [low, high] = one.value < other.value ? [one, other] : [other, one];
  const bounds = ({ value, n }: Rate) => wilsonInterval(value * n, n, 1 - policy.alpha / tests);
  const margin = Math.hypot(bounds(low)[1] - low.value, high.value - bounds(high)[0]);
  return high.value - low.value > Math.max(margin, policy.pass_rate_drop);
}

function startOf(period: ProductionCheck["period"], time: number): string {
  const sinceMonday = (new Date(time).getUTCDay() + 6) % 7;
  const day = new Date(period === "week" ? time - sinceMonday * DAY_MS : time).toISOString().slice(0, 10);
  return period === "month" ? `${day.slice(0, 8)}01` : day;
}
