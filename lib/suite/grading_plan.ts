// Which checks and scores apply to a case.
import type { Case } from "../core/case.ts";
import { type Check, checkSchema, withInner } from "../core/check.ts";
import { withContext } from "../util/errors.ts";
import { validate } from "../util/validate.ts";
import { fillFields } from "./field_values.ts";
import type { ScoreConfig } from "./scores.ts";
import type { Suite } from "./suite.ts";

/** All that grades one case by code, with the case's values in place of each `{ field: … }`. */
export interface GradingPlan {
  checks: Check[];
  scores: [name: string, config: ScoreConfig][];
  /** The fields of the case that those references read. */
  fields: string[];
}

export function slicesOf({ slices }: Suite, { tags = [] }: Case): Suite["slices"][string][] {
  return tags.filter((tag) => Object.hasOwn(slices, tag)).map((tag) => slices[tag]!);
}

/** The suite's checks, the slices' and the case's own, as they are written. */
function writtenChecks(suite: Suite, testCase: Case): Check[] {
  return [...suite.checks, ...slicesOf(suite, testCase).flatMap(({ checks = [] }) => checks), ...testCase.checks ?? []];
}

/** A case's `expected` stands for an `equals` check, unless another check or a built-in metric reads it. */
export function gradingPlan(suite: Suite, testCase: Case): GradingPlan {
  const plan: GradingPlan = { checks: [], scores: [], fields: [] };
  for (const written of writtenChecks(suite, testCase)) {
    const { value: check, fields } = fillFields(written, testCase, suite.fields);
    plan.checks.push(fields.length > 0 ? validFor(testCase, check) : check);
    plan.fields.push(...fields);
    if (withInner(check).some(({ extract }) => extract && !extract.checks)) plan.fields.push("expected");
  }
  for (const [name, written] of Object.entries(suite.scores)) {
    if (written.tags && !written.tags.some((tag) => testCase.tags?.includes(tag))) continue;
    const { value: config, fields } = fillFields(written, testCase, suite.fields);
    plan.scores.push([name, config]);
    plan.fields.push(...fields);
  }
  if (suite.checks_listed) return plan;

  const { expected, expected_json, schema } = testCase;
  if (expected !== undefined && !plan.fields.includes("expected")) plan.checks.push({ equals: expected });
  if (schema !== undefined) plan.checks.push({ json_schema: schema });
  if (expected_json !== undefined && !plan.fields.includes("expected_json")) {
    plan.checks.push({ json_equals: expected_json });
  }
  return plan;
}

/** A value from a field must be as valid as one written in the check. */
function validFor({ id }: Case, check: Check): Check {
  try {
    return validate(checkSchema, check);
  } catch (error) {
    throw withContext(error, `case "${id}" does not fit its check: `);
  }
}
