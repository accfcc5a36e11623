import type { CaseInput } from "../../core/case.ts";
import { canonical, digest } from "../../util/hash.ts";
import { mapText } from "../../util/json.ts";
import { groupsOf } from "../../util/lists.ts";
import { columnName } from "../../util/table.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../util/values.ts";
import { slug } from "../slug.ts";
import { isFileReference } from "./files.ts";

/** What a test has both in a config and in the results of running it. */
export interface TestIdentity {
  vars: Fields;
  /** The variables that it leaves at the value of `defaultTest`. */
  inherited?: string[];
  assert: unknown[];
  description?: unknown;
  metadata: Fields;
}

const HASH_CHARACTERS = 8;
const TAG_FIELDS = ["tags", "tag", "category"];
const INTERNAL = /^(_|conversationId)/;

/** A digest of a test's assertions, without what differs between checkouts: the folders of files, and graders' keys. */
export function gradingOf(assertions: readonly unknown[]): string {
  const rules = assertions.map((assertion) => ({ ...fieldsOf(assertion), metric: undefined, provider: undefined }));
  return digest(mapText(rules, (text) => text.replace(/^file:\/\/.*[\\/]/, "file://")));
}

/** The names of the variables that have their default value. */
export function inheritedOf(vars: Fields, defaults: Fields): string[] {
  return Object.keys(defaults).filter((name) => canonical(vars[name]) === canonical(defaults[name]));
}

/**
 * Gives tests, which have no ids, ids that are the same in every file: some words of the variables and their hash.
 *
 * A variable left at its default belongs to the prompt, so editing it keeps the ids. Tests with the same variables are
 * told apart by their assertions.
 */
export function idsOf(tests: readonly TestIdentity[]): string[] {
  const files = shortNames(tests.flatMap(({ vars }) => Object.values(vars).filter(isFileReference)));
  const valueText = (value: unknown) => typeof value === "string" ? files.get(value) ?? value.trim() : canonical(value);
  const named = tests.map(({ vars, assert, inherited }) => {
    const own = Object.entries(vars).map(([name, value]) => [name, valueText(value)] as const)
      .filter(([name, value]) => value !== "" && !inherited?.includes(name))
      .map(([name, value]) => [columnName(name), value] as const).sort(([a], [b]) => a < b ? -1 : 1);
    const words = slug(own.map(([, value]) => value.slice(0, 200)).join(" ")) || "test";
    return { words, hash: digest(own), grading: gradingOf(assert) };
  });
  const gradings = new Map<string, Set<string>>();
  for (const { hash, grading } of named) gradings.getOrInsertComputed(hash, () => new Set()).add(grading);
  return named.map(({ words, hash, grading }) =>
    `${words}-${(gradings.get(hash)!.size > 1 ? digest([hash, grading]) : hash).slice(0, HASH_CHARACTERS)}`
  );
}

/** Each file by as little of its path as tells it from the others, since the rest differs between checkouts. */
function shortNames(references: readonly string[]): Map<string, string> {
  const paths = [...new Set(references)].map((reference) => ({ reference, steps: reference.split(/[\\/]/) }));
  return new Map(
    groupsOf(paths, ({ steps }) => steps.at(-1)).flatMap((sameName) => {
      const differs = sameName[0]!.steps.findIndex((step, at) => sameName.some(({ steps }) => steps[at] !== step));
      return sameName.map(({ reference, steps }) => [reference, steps.slice(differs).join("/")] as const);
    }),
  );
}

/** A test as a case. Its variables go under `input`, where none can be taken for one of errorbar's own fields. */
export function caseOf(id: string, { vars, description, metadata }: TestIdentity): CaseInput & { id: string } {
  const tags = TAG_FIELDS.flatMap((field) => listOf(metadata[field])).flatMap((tag) => textOf(tag) ?? []);
  const rest = Object.entries(metadata).filter(([key]) => !TAG_FIELDS.includes(key) && !INTERNAL.test(key));
  return {
    id,
    description: textOf(description),
    input: vars,
    tags: tags.length > 0 ? tags : undefined,
    source: rest.length > 0 ? Object.fromEntries(rest) : undefined,
  };
}
