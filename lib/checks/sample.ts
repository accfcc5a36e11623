import * as z from "zod";
import { judgementSchema } from "../judge/schema.ts";
import { answerSchema } from "../systems/answer.ts";
import { gradeSchema } from "./grade.ts";

/** An answer with what the checks and judges made of it. */
export const sampleSchema = answerSchema.extend({
  /** Null where the case has no exact check. */
  passed: z.boolean().nullable(),
  /** Why it failed. */
  reason: z.string().optional(),
  /** For the contracts. Absent where the case asks for no structure, or no tool was called. */
  valid_structure: z.boolean().optional(),
  valid_tool_calls: z.boolean().optional(),
  /** Each check's grade. A baseline's file keeps only `reason`. */
  grades: z.array(gradeSchema).optional(),
  judgement: judgementSchema.optional(),
});

export type Sample = z.output<typeof sampleSchema>;
