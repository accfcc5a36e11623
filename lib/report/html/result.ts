// The three kinds of thing that a page can show.
import type { VariantComparison } from "../../compare/variants/compare_runs.ts";
import type { Run } from "../../core/run.ts";
import type { RunResult } from "../../run/run_suite.ts";
import { mapText } from "../../util/json.ts";
import { redactor } from "../../util/secrets.ts";
import type { WordedResult } from "../findings/mod.ts";
import type { Listing } from "./explorer/listed_case.ts";
import { gateCases, runCases } from "./explorer/run_cases.ts";
import { variantCases } from "./explorer/variant_cases.ts";

export type Result = WordedResult | RunResult | VariantComparison;

export const isGate = (result: Result): result is WordedResult => "verdict" in result;

export const isComparison = (result: Result): result is VariantComparison => "contenders" in result;

export function listingOf(result: Result): Listing {
  return isGate(result) ? gateCases(result) : isComparison(result) ? variantCases(result) : runCases(result);
}

export function runsOf(result: Result): Run[] {
  return isComparison(result) ? result.variants.map(({ run }) => run) : [result];
}

/** A gate's verdict, else what kind of thing it is. */
export function outcomeOf(result: Result): string {
  if (isGate(result)) return `${result.verdict}${result.accepted ? ", accepted" : ""}`;
  return isComparison(result) ? "comparison" : result.kind;
}

/** Secrets must go before anything is escaped or compressed, after which they could not be found. */
export function withoutSecrets(result: Result): Result {
  return mapText(result, redactor());
}
