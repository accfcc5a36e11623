import type { Verdict } from "../../core/finding.ts";
import type { CaseList } from "../../gate/notes.ts";
import type { CommandTarget } from "../../gate/problems.ts";
import { commandLine } from "../../util/invocation.ts";
import { listNames, plural } from "../../util/words.ts";

/** A finding in words. */
export interface Words {
  /** One sentence for a person. */
  message: string;
  /** What to do about it. */
  next?: string;
}

/** The words for each rule of an area's table. */
export type Wording<Rules> = { [Rule in keyof Rules]: (figures: Rules[Rule], verdict: Verdict) => Words };

/** The sentence for each note of an area's table. */
export type NoteWording<Notes> = { [Kind in keyof Notes]: (figures: Notes[Kind]) => string };

/** The command for a suite and its tier, to be copied from a report. */
export function suiteCommand(command: string, { file, tier }: CommandTarget, ...options: string[]): string {
  return commandLine(command, file ?? "SUITE", ...tier === "pr" ? [] : ["--tier", tier], ...options);
}

/** `3 cases (a, b)`. */
export function namedCases({ count, ids }: CaseList): string {
  return `${plural(count, "case")}${ids.length > 0 ? ` (${listNames(ids, 5)})` : ""}`;
}

/** A score's name in a sentence. */
export function scorePhrase(name: string): string {
  return name === "pass_rate" ? "the pass rate" : name === "judge" ? "the judge's score" : name;
}
