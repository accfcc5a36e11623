import * as z from "zod";
import { answerSchema } from "./answer.ts";
import { judgementSchema } from "./judgement.ts";
import { type ScoreDefinition, scoreSchema, signOf } from "./score.ts";

/** An answer with what the checks and judges made of it. */
export const sampleSchema = answerSchema.extend({
  /** Null where the case has no exact check. */
  passed: z.boolean().nullable(),
  /** Why it failed. */
  reason: z.string().optional(),
  /** The part of the output that was compared with the case's `expected`, where that was not all of it. */
  extracted: z.string().optional(),
  /**
   * For the rules on structured output and tool calls. Absent where the case asks for no structure, or no tool was
   * called.
   */
  valid_structure: z.boolean().optional(),
  valid_tool_calls: z.boolean().optional(),
  /** From each check, metric and judge. A baseline's file keeps only `reason` of the checks'. */
  scores: z.array(scoreSchema).optional(),
  judgement: judgementSchema.optional(),
});

/** One answer to one case, with its scores. */
export type Sample = z.output<typeof sampleSchema>;

/** A sample's value on a built-in score, a metric or a judge's criterion. Undefined where it has none. */
export function scoreValue(sample: Sample, name: string): number | undefined {
  if (name === "pass_rate") return sample.passed === null ? undefined : Number(sample.passed);
  if (name === "cost") return sample.cost_usd;
  if (name === "latency") return sample.latency_ms;
  return sample.scores?.find((score) => score.kind !== "check" && score.name === name)?.value;
}

/** A sample's value on a score, with the sign that makes higher better. NaN where it has none. */
export function signedValue(sample: Sample, { name, better }: ScoreDefinition): number {
  return signOf(better) * (scoreValue(sample, name) ?? NaN);
}

/** The values that some samples have on one score. */
export function scoreValues(samples: readonly Sample[], name: string): number[] {
  return samples.flatMap((sample) => scoreValue(sample, name) ?? []);
}

export function passRate(samples: readonly Sample[]): number {
  return passesIn(samples) / samples.length;
}

export function passesIn(samples: readonly Sample[]): number {
  return samples.reduce((passes, sample) => passes + Number(sample.passed === true), 0);
}
