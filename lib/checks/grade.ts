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

export const pass = (reason: string): Observation => ({ passed: true, reason });
export const fail = (reason: string): Observation => ({ passed: false, reason });
