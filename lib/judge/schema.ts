import * as z from "zod";
import { strict } from "../files/validate.ts";
import { endpointSchema } from "../systems/endpoint.ts";
import { type Rubric, rubricSchema } from "./rubric.ts";

/** The lower 95% bound that TPR and TNR must both reach. */
export const DEFAULT_TRUST = 0.75;

/** Raised with every change to the wording around a rubric, since another wording makes another judge. */
const PROMPT_VERSION = 1;

/** A suite's `judge:` key. Paths are relative to the suite's file. */
export const judgeSchema = strict({
  /** One judge, or a panel that votes. */
  models: z.array(endpointSchema).min(1).max(3),
  rubric: rubricSchema,
  /** Also shows the judge each candidate answer beside a baseline answer, in both orders. */
  pairwise: z.boolean().default(false),
  trust: z.number().min(0.5).lt(1).default(DEFAULT_TRUST),
  /** Default: `labels.jsonl` beside the suite. */
  labels: z.string().min(1).optional(),
  /** The record that `calibrate` writes. Default: `baselines/NAME.calibration.json`. */
  calibration: z.string().min(1).optional(),
  /** The judge's replies in a committed file, so that it replays with no model. */
  recording: z.string().min(1).optional(),
});

export type JudgeConfig = z.output<typeof judgeSchema>;

/** Everything that shapes a verdict, short of the model that answers. */
export type JudgeIdentity = {
  models: { model: string; params: Record<string, unknown> }[];
  rubric: Rubric;
  prompt: number;
};

/** What a baseline's verdicts and a calibration record are tied to. Where a model is hosted is no part of it. */
export function judgeIdentity({ models, rubric }: JudgeConfig): JudgeIdentity {
  return { models: models.map(({ model, params = {} }) => ({ model, params })), rubric, prompt: PROMPT_VERSION };
}

/** What one judge said of one output, or of a pair in one order. */
const voteSchema = z.object({
  /** The model that answered, where the endpoint names it. */
  model: z.string().nullable(),
  /** By criterion. A pass or answer `a` scores 1, a fail or answer `b` 0, and a rating is itself. */
  marks: z.record(z.string(), z.object({ score: z.number(), reason: z.string() })),
});

export type Vote = z.output<typeof voteSchema>;

/** What the judges made of one sample. */
export const judgementSchema = z.object({
  /** 1 for a pass on every criterion and otherwise 0, or the mean rating. Null if unscored. */
  score: z.number().nullable(),
  passed: z.boolean().nullable(),
  /** One for each of the judge's models, or none if unscored. */
  votes: z.array(voteSchema),
  /** Why there is no verdict. */
  unscored: z.string().optional(),
  /** Digests of the judge with what it was told of the case, and of the suite's context at the time. */
  revision: z.string(),
  context_revision: z.string().optional(),
});

export type Judgement = z.output<typeof judgementSchema>;
