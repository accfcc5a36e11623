import * as z from "zod";
import { isRecord } from "../files/rows.ts";
import { strict } from "../files/validate.ts";

/** How real the tools are: scripted results, a recorded trace, or the tools themselves. */
export const RUNGS = ["mock", "replay", "live"] as const;

export type Rung = typeof RUNGS[number];

const toolFields = strict({
  name: z.string().min(1),
  description: z.string().optional(),
  /** A JSON Schema for the arguments. */
  parameters: z.record(z.string(), z.unknown()).optional(),
  strict: z.boolean().optional(),
});

export type Tool = z.output<typeof toolFields>;

/** A tool that the system may call. OpenAI's `{ type, function }` wrapping is taken off. */
export const toolSchema: z.ZodType<Tool> = z.preprocess(
  (value: unknown) => isRecord(value) && isRecord(value.function) ? value.function : value,
  toolFields,
);
