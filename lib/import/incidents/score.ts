// Scores production's own answers with a suite's checks, metrics and judge.
import { basename, join } from "node:path";
import { type CorrectedRate, rateFromErrors } from "../../calibrate/measures/corrected.ts";
import type { Case } from "../../core/case.ts";
import type { Check } from "../../core/check.ts";
import { type RunResult, runSuite, type RunSuiteOptions } from "../../run/run_suite.ts";
import { gradersFor } from "../../scorers/checks/grading.ts";
import { Panel } from "../../scorers/judge/panel.ts";
import { mayCorrectBy } from "../../scorers/judge/record.ts";
import { judgeTrust } from "../../scorers/judge/trust.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError } from "../../util/errors.ts";
import { temporaryFolder, writeWhole } from "../../util/files.ts";
import { digest } from "../../util/hash.ts";
import { toJsonLines } from "../../util/rows.ts";
import { asText, listOf } from "../../util/values.ts";
import { clause } from "../../util/words.ts";
import { Notes } from "../notes.ts";
import { conversationsIn, readSource, select, type Selection } from "./conversations.ts";
import { answeredConversation, type Conversation } from "./incident.ts";

export interface ScoreTracesOptions extends Selection, Omit<RunSuiteOptions, "samples" | "cases" | "tags"> {}

export interface TraceRun extends RunResult {
  traces: {
    /** How many conversations the file holds. */
    total: number;
    /** The judge's pass rate, corrected by the errors that it made in calibration. */
    corrected: CorrectedRate | null;
    /** What was left out, and why there is no corrected rate. */
    notes: string[];
  };
}

export async function scoreTraces(suite: Suite, file: string, options: ScoreTracesOptions): Promise<TraceRun> {
  const notes = new Notes();
  const all = conversationsIn(readSource(file), file, notes, options);
  const read = select(all, options, file).flatMap((conversation) => caseAndRow(conversation, suite, notes) ?? []);
  if (read.length === 0) throw new InputError("no conversation has a message from the user", { file });
  const graded = await withUsableGraders(suite, read.map(({ testCase }) => testCase), notes);

  using folder = temporaryFolder("errorbar-traces-");
  const recorded = join(folder.path, `${basename(file).replace(/\.\w+$/, "")}.jsonl`);
  writeWhole(recorded, toJsonLines(read.map(({ row }) => row)));
  // No recording of the suite's holds these answers.
  const run = await runSuite({ ...graded, system: { recorded } }, { ...options, mode: "live" });
  const corrected = graded.judge ? correctedRate(graded, run, notes) : null;
  return { ...run, system: basename(file), traces: { total: all.length, corrected, notes: notes.list() } };
}

/** The case is what the user said first, and the answer all that followed, so that every turn is graded. */
function caseAndRow(conversation: Conversation, suite: Suite, notes: Notes) {
  const { id, columns } = conversation, found = answeredConversation(conversation);
  if (!found) return void notes.add("Left out a conversation with no message from the user", id);
  const { input, context = suite.context, messages, calls, output } = found;
  if (!output && !messages.at(-1)?.tool_calls) notes.add("A conversation with no reply counts as an empty answer", id);
  const { model, session } = columns;
  const known = [...Object.keys(suite.slices), ...Object.values(suite.scores).flatMap(({ tags = [] }) => tags)];
  const tags = listOf(columns.tags).map(asText).map((tag) =>
    known.find((one) => one.toLowerCase() === tag.toLowerCase()) ?? tag
  );
  // The turns of one session tend to pass and fail together.
  const group = session ? digest(session) : undefined;
  return {
    testCase: { id, input, context, tags, group } as Case,
    row: { case_id: id, output, messages: [{ role: "user", content: input }, ...messages], tool_calls: calls, model },
  };
}

/** The suite on these cases, without the checks and scores that need a field which a trace lacks. */
async function withUsableGraders(suite: Suite, cases: Case[], notes: Notes): Promise<Suite> {
  const ungraded = () => ({ checks: [], slices: {}, scores: {} });
  const bare: Suite = { ...suite, ...ungraded(), cases, prompt: [], known_failures: {}, tiers: {} };
  const isUsable = (keys: Partial<Suite>, what: string) =>
    gradersFor({ ...bare, ...keys }, cases).then(() => true, (error) => {
      if (!(error instanceof InputError)) throw error;
      notes.add(`Left out the ${what}: ${clause(error.message)}`);
      return false;
    });
  const usable = async (checks: readonly Check[] = []) => {
    const kept: Check[] = [];
    for (const check of checks) {
      if (await isUsable({ checks: [check] }, `check ${Object.keys(check)}`)) kept.push(check);
    }
    return kept;
  };
  const graded: Suite = { ...bare, ...ungraded(), checks: await usable(suite.checks), recording: undefined };
  for (const [tag, { checks }] of Object.entries(suite.slices)) graded.slices[tag] = { checks: await usable(checks) };
  for (const [name, config] of Object.entries(suite.scores)) {
    if (config.reported) notes.add(`Left out the score ${name}, which the system reports`);
    else if (await isUsable({ scores: { [name]: config } }, `score ${name}`)) graded.scores[name] = config;
  }
  const graders = await gradersFor(graded, cases);
  if (suite.judge || graders.some(({ hasChecks, metrics }) => hasChecks || metrics.length > 0)) return graded;
  throw new InputError(
    "nothing here can grade a trace, which has no expected answer: give the suite checks or a judge",
    suite,
  );
}

function correctedRate(suite: Suite, run: RunResult, notes: Notes): CorrectedRate | null {
  const { figures: recorded, reason } = judgeTrust(new Panel(suite, { mode: "live" }), []);
  // The run knows one more reason to distrust the record: that another model now answers for the judge.
  const advisory = run.judge?.advisory ?? null, figures = advisory === reason ? recorded : null;
  const outputs = run.cases.flatMap(({ id, group, samples: [sample] }) => {
    const grade = sample?.judgement?.passed;
    return typeof grade === "boolean" ? [{ case_id: group ?? id, grade }] : [];
  });
  const hasLabels = mayCorrectBy(figures);
  const corrected = hasLabels ? rateFromErrors(outputs, figures.confusion) : null;
  if (corrected) return corrected;
  const cause = !figures
    ? advisory
    : hasLabels
    ? "the judge's errors in calibration cannot explain its rate here"
    : "only a model labelled its calibration";
  notes.add(`There is no corrected rate, since ${cause}`);
  return null;
}
