import { basename, dirname, isAbsolute } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { getCallSites } from "node:util";
import type * as z from "zod";
import type { Case } from "../core/case.ts";
import type { Check } from "../core/check.ts";
import { InputError, type Place, withContext } from "../util/errors.ts";
import { fractionOf } from "../util/hash.ts";
import { type Locator, validate } from "../util/validate.ts";
import { type Fields, fieldsOf } from "../util/values.ts";
import { gatherCases } from "./case_files.ts";
import { parseCases } from "./cases.ts";
import { fieldsNamedIn, promptedFields } from "./field_values.ts";
import { type GradingPlan, gradingPlan, slicesOf } from "./grading_plan.ts";
import { loadImages } from "./images.ts";
import { refuseMistakes } from "./mistakes.ts";
import { type PromptPart, readPrompt } from "./prompt.ts";
import { type SuiteDefinition, suiteSchema } from "./schema.ts";
import { refuseUnreadAnswers } from "./ungraded.ts";
import { withOwnSystem } from "./variants.ts";

const CRITICAL_SAMPLES = 5;

/** A suite with its files read and everything checked. */
export interface Suite extends Omit<z.output<typeof suiteSchema>, "cases"> {
  /** All of them, held-out ones too, each with the suite's context unless it has its own. */
  cases: Case[];
  prompt: PromptPart[];
  /** Those of the user's own fields that can reach the system. Null if all of them can. */
  read_fields: string[] | null;
  /** Set where each case lists all of its checks, so that its expectations stand for no further ones. */
  checks_listed?: boolean;
  /** Its keys as they were given, from which its variants are made. */
  definition: Fields;
  file?: string;
  /** What its paths are relative to. */
  folder: string;
  /** Where its `baselines/` and store are: beside the `suites/` folder that it is in, else in its own folder. */
  root: string;
}

/**
 * Makes a suite in code, with the keys of a suite file. Paths are relative to the calling file, or in a notebook to
 * the notebook.
 *
 * @example
 * ```ts
 * const suite = defineSuite({ name: "shout", system: (c) => c.input.toUpperCase(), cases: "cases.jsonl" });
 * ```
 */
export function defineSuite(
  definition: SuiteDefinition,
  caller: { scriptName: string } | undefined = getCallSites(2)[1],
): Suite {
  // Node names a script by its URL, and Deno by its path.
  const script = caller?.scriptName.startsWith("file:") ? fileURLToPath(caller.scriptName) : caller?.scriptName;
  const file = script && isAbsolute(script) ? script : undefined;
  return buildSuite(definition, file === undefined ? process.cwd() : dirname(file), () => ({ file }));
}

/** Checks a suite's definition and reads the files that it names. */
export function buildSuite(definition: unknown, folder: string, locate: Locator): Suite {
  const parsed = validate(suiteSchema, withOwnSystem(definition, locate), locate);
  const prompt = readPrompt(parsed.system, folder, locate);
  const { command, module, url, body } = parsed.system;
  const prompted = promptedFields(prompt, body);
  const raw = gatherCases({ ...parsed, folder, prompted }, locate);
  const named = new Set(fieldsNamedIn([parsed.checks, parsed.slices, parsed.scores]));
  const sendsAll = body === undefined && (command ?? module ?? url) !== undefined;
  const cases = parseCases(raw, { named, prompted, sendsAll });
  if (cases.length === 0) throw new InputError("the suite has no cases", locate(["cases"]));

  // "Billing" and "billing" are one slice, or a case could leave a critical one by a capital letter.
  const spelling = new Map(Object.keys(parsed.slices).map((tag) => [tag.toLowerCase(), tag]));
  for (const testCase of cases) {
    testCase.tags &&= [...new Set(testCase.tags.map((tag) => spelling.getOrInsert(tag.toLowerCase(), tag)))];
    if (parsed.context !== undefined) testCase.context ??= parsed.context;
  }
  const suite = {
    ...parsed,
    cases,
    prompt,
    // A tool that runs live is given the whole case.
    read_fields: sendsAll || parsed.tools.some((tool) => tool.run) ? null : [...prompted],
    definition: fieldsOf(definition),
    file: locate([]).file,
    folder,
    root: rootOf(folder),
  };
  loadImages(cases, folder);
  for (const score of Object.values(suite.scores)) {
    score.tags &&= score.tags.map((tag) => spelling.get(tag.toLowerCase()) ?? tag);
  }
  if (suite.holdout) holdOut(suite, suite.holdout);
  refuseMistakes(suite, raw, locate);
  for (const [index, testCase] of cases.entries()) {
    const place = (key?: string) => raw[index]!.locate(key === undefined ? [] : [key]);
    const plan = planAt(suite, testCase, place);
    if (isCritical(suite, testCase) && plan.checks.length === 0) {
      throw new InputError(`case "${testCase.id}" is critical, so it needs an exact check`, place());
    }
    refuseUnreadAnswers(suite, testCase, { plan, prompted, place });
  }
  return suite;
}

/** A case's checks and scores. If it lacks a field that they read, the error says where it is written. */
function planAt(suite: Suite, testCase: Case, place: () => Place): GradingPlan {
  try {
    return gradingPlan(suite, testCase);
  } catch (error) {
    throw withContext(error, "", place());
  }
}

/** Holds out a share of the cases by a hash. A group is never split, and a critical case is never held out. */
function holdOut(suite: Suite, share: number): void {
  const unitOf = ({ group, id }: Case) => group ?? id;
  const critical = new Set(suite.cases.filter((testCase) => isCritical(suite, testCase)).map(unitOf));
  for (const testCase of suite.cases) {
    testCase.holdout ??= !critical.has(unitOf(testCase)) && fractionOf(["holdout", unitOf(testCase)]) < share;
  }
}

function rootOf(folder: string): string {
  for (let above = folder; above !== dirname(above); above = dirname(above)) {
    if (basename(above) === "suites") return dirname(above);
  }
  return folder;
}

export function isCritical(suite: Suite, testCase: Case): boolean {
  return slicesOf(suite, testCase).some((slice) => slice.critical);
}

/** A case's risk, raised to high by any slice that is. */
export function riskOf(suite: Suite, testCase: Case): Case["risk"] {
  const risks = [testCase.risk, ...slicesOf(suite, testCase).map((slice) => slice.risk)];
  return risks.includes("high") ? "high" : risks.find(Boolean);
}

/** How many samples of a case one run takes. */
export function samplesPerRun(suite: Suite, testCase: Case): number {
  return Math.max(
    1,
    ...slicesOf(suite, testCase).map((slice) => slice.samples ?? (slice.critical ? CRITICAL_SAMPLES : 1)),
  );
}

/** Every exact check of a case: the suite's, its slices', its own, and those that its expectations stand for. */
export function checksOf(suite: Suite, testCase: Case): Check[] {
  return gradingPlan(suite, testCase).checks;
}
