// The base's critical cases, run on the change's system whatever the change did to them.
import { join, resolve } from "node:path";
import type { Case } from "../../core/case.ts";
import type { Check } from "../../core/check.ts";
import { isMeasured } from "../../core/finding.ts";
import type { Baseline } from "../../store/baseline.ts";
import { checksOf, type Suite } from "../../suite/suite.ts";
import { tierOf } from "../../suite/tiers.ts";
import { UnclearReply } from "../../systems/system.ts";
import { InputError } from "../../util/errors.ts";
import type { Finding } from "../findings.ts";
import { runGate } from "../gate.ts";
import type { CaseResult, GateResult } from "../result.ts";
import type { GateOptions } from "../setup.ts";
import { orInputError } from "./checkout.ts";
import { listCases } from "./findings.ts";

/** A suite on both sides of a change, and the base's baseline. */
export interface Sides {
  base: Suite;
  head: Suite;
  baseline: Baseline;
}

/** Gates the change's system on some of the base's critical cases. `failed` has the results of those that broke. */
export async function gateCriticalCases(
  sides: Sides,
  cases: readonly Case[],
  options: GateOptions,
): Promise<{ findings: Finding[]; failed: CaseResult[] }> {
  if (cases.length === 0) return { findings: [], failed: [] };
  const result = await orInputError(() =>
    runGate(withBaseCases(sides, cases, options.tier), sides.baseline, {
      ...options,
      findings: [],
      budget: undefined,
      allowUnpaired: true,
      mode: options.mode === "record" ? "live" : options.mode,
      // No one is shown a rate on held-out cases here, so it is no look for the suite's log.
      looks: join(sides.base.folder, ".looks.jsonl"),
    })
  );
  if (result instanceof UnclearReply) throw result;
  if (result instanceof InputError) return { findings: [unchecked(cases, result.message)], failed: [] };

  const blocking = result.findings.filter(({ verdict }) => verdict === "regression");
  if (blocking.length === 0) return { findings: whyNoVerdict(result, cases, sides.head), failed: [] };
  const failed = result.cases.filter(({ id }) => blocking.some((finding) => finding.cases?.includes(id)));
  return { findings: [criticalBreak(failed)], failed };
}

export function criticalBreak(cases: readonly { id: string }[]): Finding {
  return { rule: "base_critical", verdict: "regression", cases: cases.map(({ id }) => id), figures: {} };
}

function unchecked(cases: readonly Case[], cause: string): Finding {
  return { rule: "base_critical_unchecked", verdict: "review", figures: { ...listCases(cases), cause } };
}

function whyNoVerdict({ verdict, findings }: GateResult, cases: readonly Case[], head: Suite): Finding[] {
  // Recorded outputs may leave out a case that the change deletes. A call that fails has no such excuse.
  const missing = findings.find(({ rule }) => rule === "missing_samples");
  if (missing && head.system.recorded === undefined) {
    return [{ rule: "base_critical_unanswered", verdict: "infra", cases: missing.cases, figures: {} }];
  }
  return isMeasured(verdict) ? [] : [unchecked(cases, `${verdict} (${findings[0]!.rule})`)];
}

/** The change's system with the base's cases, slices and checks, and nothing else to grade it. */
function withBaseCases({ base, head }: Sides, cases: readonly Case[], tier = "pr"): Suite {
  const { rung, samples, fresh } = tierOf(head, tier);
  return {
    ...head,
    name: `${head.name}, critical on the base`,
    cases: cases.map((testCase) => ({
      ...testCase,
      context: testCase.context === base.context ? head.context : testCase.context,
      checks: checksOf(base, testCase).map((check) => withAbsolutePaths(check, base.folder)),
    })),
    checks: [],
    checks_listed: true,
    scores: {},
    slices: Object.fromEntries(Object.entries(base.slices).map(([tag, slice]) => [tag, { ...slice, checks: [] }])),
    known_failures: base.known_failures,
    budget: undefined,
    tiers: { [tier]: { rung, samples, fresh, holdout: true, judges: 0, trends: false } },
  };
}

function withAbsolutePaths(check: Check, folder: string): Check {
  const { json_schema: schema, function: code, not, with_tool_calls: onCalls, extract, turn } = check;
  const inner = (check: Check) => withAbsolutePaths(check, folder);
  return {
    ...check,
    ...typeof schema === "string" && { json_schema: resolve(folder, schema) },
    ...typeof code === "string" && { function: resolve(folder, code) },
    ...not && { not: inner(not) },
    ...onCalls && { with_tool_calls: inner(onCalls) },
    ...turn && { turn: { ...turn, checks: turn.checks.map(inner) } },
    ...extract?.checks && { extract: { ...extract, checks: extract.checks.map(inner) } },
  };
}
