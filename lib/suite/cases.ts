import * as z from "zod";
import { type Case, caseInput, caseSchema } from "../core/case.ts";
import { acceptedSchema, checkSchema } from "../core/check.ts";
import { InputError, intendedName, unknownName } from "../util/errors.ts";
import { digest } from "../util/hash.ts";
import { LIMITS, tooDeep } from "../util/limits.ts";
import { type Locator, strict, validate } from "../util/validate.ts";
import { fromCell, keepsDigits, LOST_DIGITS, text } from "../util/value_schemas.ts";
import { type Fields, isRecord } from "../util/values.ts";
import type { RawCase } from "./case_files.ts";
import { fieldsLine } from "./columns.ts";

const KEYS = Object.keys(caseSchema.shape).filter((key) =>
  !["id", "source", "added", "description", "images"].includes(key)
);
const CHECK_NAME = /^(i?contains(_all|_any)?|i?equals|regex|one_of|json_(schema|equals|subset)|tool_(called|order))$/;
const ID_LENGTH = 12;

/** One of `turns`, with checks on the reply to it. */
export const checkedTurnSchema = strict({
  input: text,
  expected: acceptedSchema.optional(),
  checks: z.array(checkSchema).optional(),
});

/** Who reads the fields that errorbar does not know. */
interface Readers {
  /** Those that the suite names are the user's own, however like a typing mistake they look. */
  named: ReadonlySet<string>;
  /** Those that the prompt names. */
  prompted: ReadonlySet<string>;
  /** Whether the system is given them all. */
  sendsAll: boolean;
}

/** Checks each case, and the cases against each other. A case with no id gets a hash of its input. */
export function parseCases(raw: readonly RawCase[], readers: Readers): Case[] {
  if (raw.length > LIMITS.cases) {
    throw new InputError(`a suite may have ${LIMITS.cases} cases at most`, raw[LIMITS.cases]!.locate([]));
  }
  const accepted = new Set([...Object.keys(caseSchema.shape), "content", ...readers.named, ...readers.prompted]);
  const firstWithId = new Map<string, RawCase>();
  const timesHashed = new Map<string, number>();
  return raw.map((entry) => {
    const { value, locate } = entry;
    if (!isRecord(value) || tooDeep(value)) throw new InputError("expected a case with an input", locate([]));
    for (const key of Object.keys(value).filter((key) => !accepted.has(key))) {
      const problem = mistakeIn(key, value);
      if (problem) throw new InputError(problem, locate([key]));
      accepted.add(key);
    }
    requireDigits(value, readers, locate);
    const fields = filledFields(value, locate);
    if (fields.id === undefined) {
      const { input, user_goal, images } = fields;
      const hash = digest({ input, user_goal, images }).slice(0, ID_LENGTH);
      const times = (timesHashed.get(hash) ?? 0) + 1;
      timesHashed.set(hash, times);
      fields.id = times === 1 ? hash : `${hash}-${times}`;
    }
    const testCase = validate(caseSchema, withTurnChecks(fields, locate), locate);
    const first = firstWithId.getOrInsert(testCase.id, entry);
    if (first === entry) return testCase;
    const { file, line } = first.locate([]);
    const where = line === undefined ? "" : `; the first is at ${file}:${line}`;
    throw new InputError(`duplicate id "${testCase.id}"${where}`, locate([]));
  });
}

/** A number that was rounded in reading must not reach the system. */
function requireDigits(value: Fields, { prompted, sendsAll }: Readers, locate: Locator): void {
  const sent = sendsAll ? caseInput(value as Case) : {};
  for (const key in value) {
    if ((key === "input" || prompted.has(key) || key in sent) && !keepsDigits(value[key])) {
      throw new InputError(`${key}: ${LOST_DIGITS}`, locate([key]));
    }
  }
}

/** Without nulls, which exports write for an empty cell. */
function filledFields(value: Fields, locate: Locator): Fields {
  const fields: Fields = {};
  for (const key in value) {
    if (value[key] !== null) fields[key === "case_id" && !("id" in value) ? "id" : key] = value[key];
  }
  // A simulated user can open the conversation, and an image can be the whole question.
  if (fields.user_goal ?? fields.images) fields.input ??= "";
  if (fields.input !== undefined) return fields;
  const keys = Object.keys(fields);
  const advice = keys.some((key) => !(key in caseSchema.shape))
    ? `. If it has another name, write ${fieldsLine(keys)}`
    : "";
  throw new InputError(`input: is missing. This case has only: ${keys.join(", ")}${advice}`, locate([]));
}

/** Moves what turns expect into the case's checks, and leaves the system only what the user says. */
function withTurnChecks(fields: Fields, locate: Locator): Fields {
  const given = fromCell(fields.turns);
  const own = fromCell(fields.checks) ?? [];
  if (!Array.isArray(given) || !given.some(isRecord) || !Array.isArray(own)) return fields;
  const listed = given.map((turn) => isRecord(turn) ? turn : { input: turn });
  const { turns } = validate(z.object({ turns: z.array(checkedTurnSchema) }), { turns: listed }, locate);
  const onTurns = turns.flatMap(({ expected, checks = [] }, index) => {
    const all = expected === undefined ? checks : [...checks, { equals: expected }];
    return all.length > 0 ? { turn: { number: index + 2, checks: all } } : [];
  });
  return { ...fields, turns: turns.map(({ input }) => input), checks: [...own, ...onTurns] };
}

/** Why a field that errorbar does not know is more likely a mistake than the user's own. */
function mistakeIn(key: string, fields: Fields): string | undefined {
  if (CHECK_NAME.test(key)) return `"${key}" is a check: write checks: [{ ${key}: … }]`;
  if (key === "critical") return "a case is critical through a tag: list the tag under slices, with critical: true";
  const meant = intendedName(key, KEYS.filter((valid) => !(valid in fields)), key.length > 6 ? 2 : 1);
  if (!meant) return undefined;
  return `${unknownName("key", key, [meant]).replace(/ Valid names.*/, "")} To leave the file as it is, ` +
    `rename it in the suite, as in fields: { ${meant}: ${key} }`;
}

/** Whether an id is the hash that a case gets for having none, and so tells a reader nothing. */
export function isHashedId(id: string): boolean {
  return new RegExp(`^[\\da-f]{${ID_LENGTH}}(-\\d+)?$`).test(id);
}
