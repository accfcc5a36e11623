import { basename } from "node:path";
import { parse } from "yaml";
import type { Case } from "../../core/case.ts";
import { hasOutcome } from "../../core/conversation.ts";
import { storePath } from "../../store/baseline.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError, messageOf } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { asText, type Fields, fieldsOf, isRecord, listOf } from "../../util/values.ts";
import { Notes } from "../notes.ts";
import { slug } from "../slug.ts";
import { advise } from "./advice.ts";
import { appendCases } from "./append.ts";
import { conversationsIn, pickOne, readSource, select, type Selection } from "./conversations.ts";
import { cutConversation, type Incident } from "./incident.ts";
import { mask, type Masked, NOTHING_MASKED } from "./mask.ts";
import { resultsOf, sampleIncident, storedResult } from "./sample.ts";

export interface AddOptions extends Pick<Selection, "call"> {
  /** Which of a file's several traces or conversations: an id, or a number from 1. */
  pick?: string;
  /** Which of the user's messages the case ends at, from 1. Default: the last that was answered. */
  turn?: number;
  /** A transcript, a trace or a gate's result: its file, or the value itself. Default: the suite's store. */
  from?: unknown;
  /** For a result or the store: the case whose failing sample is meant. */
  case?: string;
  /** The stored gate. Default: the latest in which that case failed. */
  run?: number;
  store?: string;
  /** Fields of the new case, such as `id`, `tags` and `expected`. */
  fields?: Fields;
  /** Further checks, as values or as YAML. */
  checks?: readonly unknown[];
  /** Which of the suite's files of cases gets it. Default: the last. */
  to?: string;
  /** Whether secrets, e-mail addresses, and phone and card numbers are masked. Default: true. */
  mask?: boolean;
  /** Does everything but write. */
  dryRun?: boolean;
}

export interface Added {
  /** The case as it was written. */
  case: Fields;
  file: string;
  masked: Masked;
  notes: string[];
}

export interface AddManyOptions extends Selection, Omit<AddOptions, "pick" | "turn" | "case" | "run" | "store"> {}

export interface AddedMany extends Omit<Added, "case"> {
  cases: Fields[];
  /** How many conversations the file holds. */
  total: number;
}

export async function addCase(suite: Suite, options: AddOptions): Promise<Added> {
  const notes = new Notes();
  // An incident is there to be gated, so the hash must not hold it out.
  const fields = { holdout: suite.holdout ? false : undefined, ...withoutNulls(options.fields ?? {}) };
  const { written, masked } = caseOf(await readIncident(suite, options, notes), suite, { ...options, fields }, notes);
  const { file, cases } = await appendCases(suite, [written], options);
  advise(suite, cases, notes);
  return { case: written, file, masked, notes: notes.list() };
}

export async function addCases(suite: Suite, options: AddManyOptions): Promise<AddedMany> {
  if (options.from === undefined) throw new InputError("name a file of transcripts or traces");
  if (options.fields?.id !== undefined) throw new InputError("several cases cannot share an id: leave out --id");
  const notes = new Notes();
  const { file: name, value, source } = contentOf(options.from);
  const all = conversationsIn(value, name, notes, options);
  const ids = new Set(suite.cases.map(({ id }) => id)), cases: Fields[] = [];
  const masked = { ...NOTHING_MASKED };
  for (const conversation of select(all, options, name)) {
    if (!conversation.messages.some(({ role }) => role === "user")) {
      notes.add("Left out a conversation with no message from the user", conversation.id);
      continue;
    }
    // Where each one is cut is not worth a line of its own.
    const incident = withSource(cutConversation(conversation, undefined, name, new Notes()), source);
    const made = caseOf(incident, suite, options, notes), id = asText(made.written.id);
    if (ids.has(id)) notes.add("Left out what the suite has already", id);
    else {
      ids.add(id);
      cases.push(made.written);
      for (const kind of ["secrets", "emails", "phones", "cards"] as const) masked[kind] += made.masked[kind];
    }
  }
  const { file, cases: parsed } = await appendCases(suite, cases, options);
  advise(suite, parsed, notes);
  return { cases, total: all.length, file, masked, notes: notes.list() };
}

function caseOf({ fields, calls, source }: Incident, suite: Suite, options: AddOptions, notes: Notes) {
  const answered = calls.filter(hasOutcome);
  if (answered.length < calls.length) notes.add("Left out a tool call whose result was not recorded");
  const { id, ...given } = withoutNulls(options.fields ?? {});
  const checks = [...listOf(fields.checks), ...listOf(given.checks), ...(options.checks ?? []).map(checkFrom)];
  const draft = withoutNulls({
    ...fields,
    input: shapedLike(suite.cases, fields.input),
    ...given,
    checks: checks[0] && checks,
    tool_trace: answered[0] &&
      answered.map(({ name, arguments: args, result, error }) =>
        error === undefined ? { name, arguments: args, result } : { name, arguments: args, error }
      ),
    source,
  });

  const original = source.suite === suite.name ? suite.cases.find((testCase) => testCase.id === source.id) : undefined;
  const { value, masked } = options.mask === false
    ? { value: draft, masked: NOTHING_MASKED }
    : mask(draft, [suite.prompt.map((part) => part.content), suite.context, suite.tools, original]);
  // Sweden writes the local date as ISO 8601 does.
  const added = new Date().toLocaleDateString("sv");
  return { written: { id: id ?? idOf(value), ...value, added }, masked };
}

function contentOf(from: unknown): { file: string; value: unknown; source: Fields } {
  return typeof from === "string"
    ? { file: from, value: readSource(from), source: { file: basename(from) } }
    : { file: "the value", value: from, source: {} };
}

function withSource(incident: Incident, more: Fields): Incident {
  return { ...incident, source: { ...incident.source, ...more } };
}

async function readIncident(suite: Suite, options: AddOptions, notes: Notes): Promise<Incident> {
  const { from, store = storePath(suite) } = options;
  if (from === undefined) {
    const { result, source } = await storedResult(store, options.run, options.case);
    return withSource(sampleIncident([result], options.case, suite, notes), source);
  }
  const { file, value, source } = contentOf(from);
  const results = resultsOf(value, file);
  const unused = (results ? ["run", "pick", "turn"] as const : ["run", "case"] as const).find((key) => options[key]);
  if (unused) throw new InputError(`--${unused} has no meaning for this kind of file`, { file });
  const incident = results ? sampleIncident(results, options.case, suite, notes) : cutConversation(
    pickOne(conversationsIn(value, file, notes, options), options.pick, file),
    options.turn,
    file,
    notes,
  );
  return withSource(incident, source);
}

function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));
}

function checkFrom(given: unknown): unknown {
  try {
    return typeof given === "string" ? parse(given, { logLevel: "error" }) : given;
  } catch (error) {
    throw new InputError(`a check is YAML, such as 'contains: refund': ${messageOf(error).split("\n")[0]}`);
  }
}

/** Where every case's input is an object with the same one field, the text goes into that field. */
function shapedLike(cases: readonly Case[], input: unknown): unknown {
  const shapes = new Set(cases.map((testCase) => isRecord(testCase.input) ? Object.keys(testCase.input).join() : ""));
  const [field = ""] = shapes;
  return typeof input === "string" && shapes.size === 1 && /^\w+$/.test(field) ? { [field]: input } : input;
}

/** The same incident gets the same id, so that adding it twice is noticed. */
function idOf({ source: _, tags: _tags, ...fields }: Fields): string {
  const last = Array.isArray(fields.input) ? fieldsOf(fields.input.at(-1)).content : fields.input;
  return `${slug(asText(last)) || "incident"}-${digest(fields).slice(0, 6)}`;
}
