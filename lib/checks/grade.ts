import * as z from "zod";
import type { Case } from "../suite/case.ts";
import type { Answer } from "../systems/answer.ts";
import type { Tool } from "../systems/tools.ts";
import type { SchemaCompiler } from "./json_schema.ts";
import type { CheckArguments } from "./schema.ts";

export const gradeSchema = z.object({ check: z.string(), passed: z.boolean(), reason: z.string() });

export type Grade = z.output<typeof gradeSchema>;

/** A reason says what was found, whichever way it went, so that it still reads true when the check is negated. */
export interface Observation extends Omit<Grade, "check"> {
  /** What the check looks at was not there, so its negation fails too. */
  blind?: boolean;
}

export type Grader = (answer: Answer, testCase: Case) => Observation | Promise<Observation>;

/** What making a grader may draw on. */
export interface Workshop {
  folder: string;
  tools: readonly Tool[];
  schemas: SchemaCompiler;
}

/** How some of the checks are made from their arguments. */
export type Makers<Names extends keyof CheckArguments> = {
  [Name in Names]: (argument: CheckArguments[Name], workshop: Workshop) => Grader | Promise<Grader>;
};

const QUOTED_CHARACTERS = 80;

export const pass = (reason: string): Observation => ({ passed: true, reason });
export const fail = (reason: string): Observation => ({ passed: false, reason });

/** A value as a reason shows it: JSON, cut short. */
export function quote(value: unknown): string {
  const json = JSON.stringify(typeof value === "string" ? value.slice(0, 2 * QUOTED_CHARACTERS) : value) ?? "nothing";
  return json.length > QUOTED_CHARACTERS ? `${json.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : json;
}

export function quoteAll(values: readonly unknown[]): string {
  return values.map(quote).join(", ");
}
