// What a change edits in a suite's definition. A key is compared unless it is listed here, so a new one is covered.
import type { Case } from "../../core/case.ts";
import { checksOf, isCritical, samplesPerRun, type Suite } from "../../suite/suite.ts";
import { casesOf, tierOf } from "../../suite/tiers.ts";
import { fileHash } from "../../systems/sources.ts";
import { isFile } from "../../util/files.ts";
import { digest } from "../../util/hash.ts";
import { moduleFile } from "../../util/module.ts";
import { fieldsOf, isRecord, mapValues } from "../../util/values.ts";
import type { Finding } from "../findings.ts";
import { listCases } from "./findings.ts";

/** The system under test, which a change is free to edit, keys with no bearing on a verdict, and derived ones. */
const FREE_KEYS = [
  ...["prompt", "prompt_file", "system_prompt", "system_prompt_file", "messages", "body", "model", "params", "timeout"]
    .map((key) => `system.${key}`),
  ...["prompt", "context", "variants", "matrix", "concurrency"],
  ...["$schema", "name", "description", "file", "folder", "root", "definition", "read_fields"],
];
/** Their edits are named one level down, as `policy.alpha`. */
const NESTED_KEYS = ["system", "policy", "tiers", "slices", "scores", "tools"];
/** Where one of these names a file, the file's content is compared. */
const FILE_KEYS = ["function", "json_schema", "schema"];
const EXPECTED_IN_PROMPT = /\{[{%][^}]*\b(expected(_json|_behavior)?|checks)\b/;

/** A `review` for each kind of edit. Adding a case is none. */
export function editFindings(base: Suite, head: Suite): Finding[] {
  const [before, after] = [definitionOf(base, base), definitionOf(head, base)];
  const keys = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
  const [casesBefore, casesAfter] = [caseDigests(base), caseDigests(head)];
  const deleted = base.cases.filter(({ id }) => !casesAfter.has(id));
  const edited = base.cases.filter(({ id }) => casesAfter.has(id) && casesAfter.get(id) !== casesBefore.get(id));
  const showsExpected = ({ prompt }: Suite) => prompt.some(({ content }) => EXPECTED_IN_PROMPT.test(content));

  const findings: Finding[] = [], verdict = "review";
  if (deleted.length > 0) findings.push({ rule: "base_cases_deleted", verdict, figures: listCases(deleted) });
  if (edited.length > 0) findings.push({ rule: "base_cases_edited", verdict, figures: listCases(edited) });
  if (keys.length > 0) findings.push({ rule: "base_edited", verdict, figures: { keys } });
  if (showsExpected(head) && !showsExpected(base)) findings.push({ rule: "base_leak", verdict, figures: {} });
  return findings;
}

/** The base's critical cases of a tier that the change's suite would not run in just the same way. */
export function editedCriticalCases(base: Suite, head: Suite, tiers: { base: string; head: string }): Case[] {
  const critical = (suite: Suite, tier: string) =>
    casesOf(suite, tierOf(suite, tier)).filter((testCase) => isCritical(suite, testCase));
  const asRun = (suite: Suite) => {
    const digestOf = digester(suite);
    return (testCase: Case) =>
      digestOf([ownFields(suite, testCase), checksOf(suite, testCase), samplesPerRun(suite, testCase)]);
  };
  const kept = new Set(critical(head, tiers.head).map(asRun(head))), digestOf = asRun(base);
  return critical(base, tiers.base).filter((testCase) => !kept.has(digestOf(testCase)));
}

/** A digest of each key of a suite that is not free to change. */
function definitionOf(suite: Suite, base: Suite): Map<string, string> {
  const { cases: _, ...keys } = suite;
  const compared = {
    ...keys,
    // A function in place is the system's code. A tool's description is prompt, and only its results are the test's.
    system: { ...suite.system, ...typeof suite.system.module === "function" && { module: "a function" } },
    tools: Object.fromEntries(base.tools.map(({ name }) => [name, suite.tools.find((one) => one.name === name)?.mock])),
    known_failures: Object.keys(suite.known_failures).sort(),
  };
  const digestOf = digester(suite);
  const entries = Object.entries(compared).flatMap(([key, value]): [string, unknown][] =>
    NESTED_KEYS.includes(key)
      ? Object.entries(fieldsOf(value)).map(([inner, item]) => [`${key}.${inner}`, item])
      : [[key, value]]
  );
  return new Map(
    entries.filter(([key, value]) => value !== undefined && !FREE_KEYS.includes(key))
      .map(([key, value]) => [key, digestOf(value)]),
  );
}

function caseDigests(suite: Suite): Map<string, string> {
  const digestOf = digester(suite);
  return new Map(suite.cases.map((testCase) => [testCase.id, digestOf(ownFields(suite, testCase))]));
}

/**
 * A case without its annotations, the suite's context, which is prompt, and its images' paths, for which it has
 * digests.
 */
function ownFields(suite: Suite, testCase: Case): object {
  const { description: _description, source: _source, added: _added, images: _images, context, ...fields } = testCase;
  return { ...fields, context: context === suite.context ? undefined : context };
}

/** Makes a function that digests a part of a suite, with each file that it names standing for its content. */
function digester({ folder }: Suite): (value: unknown) => string {
  const hashes = new Map<string, string>();
  const contentOf = (reference: string) => {
    const file = moduleFile(reference, folder);
    return isFile(file) ? fileHash(file) + (/#\w+$/.exec(reference) ?? "") : reference;
  };
  const withContents = (value: unknown, key = ""): unknown => {
    if (typeof value === "string" && FILE_KEYS.includes(key)) return hashes.getOrInsertComputed(value, contentOf);
    if (Array.isArray(value)) return value.map((item) => withContents(item));
    if (!isRecord(value) || value instanceof RegExp) return value;
    return mapValues(value, (item, key) => withContents(item, key));
  };
  return (value) => digest(withContents(value));
}
