import { isMeasured } from "../core/finding.ts";
import { inOrderOf } from "../util/lists.ts";
import { excerpt, oneLine } from "../util/untrusted_text.ts";
import type { WordedResult } from "./findings/mod.ts";
import { gateReport } from "./gate.ts";
import { slicesOf } from "./gate_tables.ts";
import { html } from "./html/template.ts";
import { toTerminal } from "./terminal.ts";

/** Far under the size at which GitLab's parser gives up on a text node. */
const LONGEST_BODY = 100_000;

interface Test {
  name: string;
  outcome?: "failure" | "error" | "skipped";
  message: string;
  body?: string;
}

/**
 * Results as JUnit XML. The tests are each suite's verdict and its slices, never single cases: a flaky case fails in
 * many a good run, and a CI server would mark the build for it. `fails` says which results fail the job.
 */
export function toJunit<Result extends WordedResult>(
  results: readonly Result[],
  fails: (result: Result) => boolean,
): string {
  const suites = results.map((result) => {
    const tests = testsOf(result, fails(result));
    const count = (outcome: Test["outcome"]) => tests.filter((test) => test.outcome === outcome).length;
    const totals = `tests="${tests.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${
      count("skipped")
    }"`;
    // Jenkins takes what comes before the last dot for a package.
    const classname = attribute(`errorbar.${result.suite.replaceAll(".", "_")}`);
    const cases = tests.map((test) =>
      `    <testcase classname=${classname} name=${attribute(test.name)}>${detailOf(test)}</testcase>\n`
    );
    return `  <testsuite name=${attribute(result.suite)} ${totals}>\n${cases.join("")}  </testsuite>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="errorbar">\n${suites.join("")}</testsuites>\n`;
}

function testsOf(result: WordedResult, fails: boolean): Test[] {
  const { verdict, reasons } = result;
  const body = excerpt(toTerminal(gateReport(result)), LONGEST_BODY);
  const message = `${verdict}: ${reasons[0]}`;
  if (!isMeasured(verdict)) return [{ name: "verdict", outcome: "error", message, body }];
  return [
    { name: "verdict", outcome: fails ? "failure" : verdict === "pass" ? undefined : "skipped", message, body },
    ...slicesOf(result, "pass_rate").toSorted(inOrderOf(({ name }) => name)).map(({ name, status }): Test => ({
      name: `slice ${name}`,
      outcome: status === "worse" && fails
        ? "failure"
        : status === "worse" || status === "unproven"
        ? "skipped"
        : undefined,
      message: status === "worse" ? "worse than the baseline" : "lower than the baseline, but not proven worse",
    })),
  ];
}

function detailOf({ outcome, message, body }: Test): string {
  if (outcome) return `<${outcome} message=${attribute(excerpt(message, 1000))}>${text(body ?? message)}</${outcome}>`;
  return body === undefined ? "" : `<system-out>${text(body)}</system-out>`;
}

/** `html` also replaces every character that XML 1.0 forbids. */
function text(value: string): string {
  return html`${value}`.markup;
}

function attribute(value: string): string {
  return `"${text(oneLine(value))}"`;
}
