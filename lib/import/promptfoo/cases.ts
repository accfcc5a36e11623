import type { CaseInput } from "../../core/case.ts";
import { type Check, withInner } from "../../core/check.ts";
import { SchemaCompiler } from "../../scorers/checks/json_schema.ts";
import { InputError } from "../../util/errors.ts";
import { canonical } from "../../util/hash.ts";
import { asText, type Fields, isRecord, textOf } from "../../util/values.ts";
import { convertAssertion, type Expectation, members } from "./assertions.ts";
import type { ImportContext } from "./context.ts";
import { isFileReference, withFiles } from "./files.ts";
import { caseOf } from "./identity.ts";
import type { Metrics } from "./metrics.ts";
import type { Test } from "./tests.ts";
import type { Variables } from "./variables.ts";

const TEST_KEYS = /^(vars|inherited|assert|options|metadata|description|providers|prompts|threshold)$/;
const OPTION_KEYS = /^(prefix|suffix|provider|disableVarExpansion|disableDefaultAsserts|transform|postprocess)$/;

export interface ImportedCase extends CaseInput {
  id: string;
  checks: Fields[];
}

/** Makes cases of one config's tests. */
export class CaseMaker {
  #schemas = new SchemaCompiler();

  constructor(readonly variables: Variables, readonly metrics: Metrics, readonly context: ImportContext) {}

  async make(id: string, test: Test): Promise<ImportedCase> {
    const { notes } = this.context;
    const unknown = [
      ...Object.keys(test).filter((key) => !TEST_KEYS.test(key)),
      ...Object.keys(test.options).filter((key) => !OPTION_KEYS.test(key)),
    ];
    for (const key of unknown) notes.add(`Left out a test's ${key}`, id);
    if (test.threshold !== undefined) {
      notes.add("Left out a test's threshold: every check must now pass, and every score reach it", id);
    }

    const vars = this.variables.resolve(test.vars, id);
    const expectations = await this.#expectations(id, { ...test, vars });
    const checks = expectations.flatMap(({ check }) => check ? [check] : []);
    const references = this.metrics.referencesOf(id, expectations.flatMap(({ metric }) => metric ?? []), test);
    if (checks.length === 0) notes.add("A case with no exact check is outside the pass rate", id);
    const filled = (key: string) =>
      notes.attempt(`a test's ${key}`, () => textOf(this.variables.render(asText(test.options[key]), vars)), id);
    return {
      ...caseOf(id, { ...test, vars }),
      prompt_prefix: filled("prefix"),
      prompt_suffix: filled("suffix"),
      expected_behavior: expectations.flatMap(({ behavior }) => behavior ?? []).join("\n") || undefined,
      ...references,
      checks,
    };
  }

  async #expectations(id: string, { assert, vars, options, threshold }: Test): Promise<Expectation[]> {
    const { notes, folder, scripts } = this.context;
    // As promptfoo compares values: texts and lists of texts are templates, and files and objects are not.
    const fill = (given: unknown): unknown => {
      if (typeof given === "string" && !isFileReference(given)) return this.variables.render(given, vars);
      return Array.isArray(given) ? given.map(fill) : withFiles(given, folder);
    };
    const expectations: Expectation[] = [];
    for (const assertion of members(assert, threshold)) {
      const part = `the assertion ${asText(assertion.type)}`;
      const transforms = [options.transform ?? options.postprocess, assertion.transform].filter(Boolean);
      const expectation = notes.attempt(part, () => convertAssertion(assertion, { transforms, fill, scripts }), id);
      const problem = expectation?.check && await this.#schemaProblem(expectation.check);
      if (problem) notes.add(`Left out ${part}: ${problem}`, id);
      else if (expectation) expectations.push(expectation);
      if (expectation?.caveat) notes.add(expectation.caveat, id);
    }
    return expectations;
  }

  async #schemaProblem(check: Check): Promise<string | undefined> {
    try {
      for (const { json_schema, contains_json } of withInner(check)) {
        const schema = json_schema ?? contains_json;
        if (isRecord(schema)) await this.#schemas.compile(schema);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return error.message;
    }
  }
}

/** Takes the checks that every case has out of the cases, for the suite to say once. */
export function liftSharedChecks(cases: readonly ImportedCase[]): { checks: Fields[]; cases: CaseInput[] } {
  const spellings = cases.map(({ checks }) => checks.map(canonical));
  const shared = new Set(spellings[0]?.filter((check) => spellings.every((others) => others.includes(check))));
  return {
    checks: cases[0]?.checks.filter((check) => shared.has(canonical(check))) ?? [],
    cases: cases.map((testCase, index): CaseInput => {
      const own = testCase.checks.filter((_, position) => !shared.has(spellings[index]![position]!));
      return { ...testCase, checks: own.length > 0 ? own : undefined };
    }),
  };
}

/** In promptfoo a model's tool calls are its output, so a check of the text must see them. */
export function withToolCallsChecked(testCase: ImportedCase): ImportedCase {
  const readsText = (check: Check) =>
    !withInner(check).some((one) => one.function || one.tool_arguments || "refusal" in one);
  return { ...testCase, checks: testCase.checks.map((check) => readsText(check) ? { with_tool_calls: check } : check) };
}
