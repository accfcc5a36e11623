import * as z from "zod";
import { finishReasonOf } from "../../systems/finish_reason.ts";
import { parseJson } from "../../util/document.ts";
import { InputError } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { mapText } from "../../util/json.ts";
import { validate } from "../../util/validate.ts";
import { text } from "../../util/value_schemas.ts";
import { fieldsOf, listOf, textOf } from "../../util/values.ts";
import { type ImportedSample, MODEL_GRADES_NOTE, type OutputRow, type Results, scoreName } from "../column.ts";
import type { Notes } from "../notes.ts";
import { readArchive } from "./archive.ts";
import { chooseScorer, flatten, gradeOf, numbersIn, type ScoreOptions, type Scores } from "./scores.ts";

const count = z.number().nonnegative().nullish();
const content = z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().nullish() }))]);

const messageSchema = z.object({
  role: z.string(),
  content,
  tool_calls: z.array(z.object({ function: z.string(), arguments: z.unknown().optional() })).nullish(),
});

const usageSchema = z.record(z.string(), count.catch(undefined));

const sampleSchema = z.object({
  id: text,
  epoch: z.number().default(1),
  input: z.union([z.string(), z.array(messageSchema)]),
  choices: z.array(z.string()).nullish(),
  target: z.unknown().optional(),
  messages: z.array(messageSchema).default([]),
  output: z.object({
    model: z.string().nullish(),
    completion: z.string().nullish(),
    choices: z.array(z.object({ message: messageSchema, stop_reason: z.string().nullish() })).default([]),
    time: count,
  }).prefault({}),
  scores: z.record(z.string(), z.object({ value: z.unknown().optional(), explanation: z.string().nullish() }))
    .nullish(),
  model_usage: z.record(z.string(), usageSchema).nullish(),
  error: z.object({ message: z.string() }).nullish(),
  invalidation: z.unknown().optional(),
});

const logSchema = z.object({
  status: z.string().default("started"),
  eval: z.object({
    task: z.string(),
    model: z.string(),
    scorers: z.array(z.object({ name: z.string(), options: z.unknown().optional() })).nullish(),
  }),
  samples: z.array(sampleSchema).nullish(),
});

type Sample = z.output<typeof sampleSchema>;

/** In a scorer's name or among its options. A log does not otherwise say that a scorer asks a model. */
const MODEL_GRADED = /model_graded|judge|llm|(\b|_)model(_role)?\b/i;

/** An `.eval` archive in the shape of a JSON log. One whose run never ended has only the start of its journal. */
export function unpackLog(file: string): unknown {
  const wanted = /^(header|_journal\/start|samples\/.*)\.json$/s;
  const entries = readArchive(file, wanted, (text) => withAttachments(parseJson(text, { file })));
  const header = entries.get("header.json") ?? entries.get("_journal/start.json");
  if (!header) throw new InputError("it is a ZIP archive, and no Inspect log: it has no header.json", { file });
  return { ...header, samples: [...entries].filter(([name]) => name.startsWith("samples/")).map(([, each]) => each) };
}

/**
 * Puts each attachment in the place of its `attachment://` reference, and drops the events, which are most of a sample.
 */
function withAttachments(sample: unknown): object {
  const { attachments, events: _, events_data: _data, ...rest } = fieldsOf(sample);
  if (attachments === undefined) return rest;
  const attached = new Map(Object.entries(fieldsOf(attachments)).map(([key, text]) => [`attachment://${key}`, text]));
  return mapText(rest, (text) => textOf(attached.get(text)) ?? text);
}

/** An Inspect log's samples. Each epoch is one more sample of its case. */
export function inspectResults(value: unknown, file: string, options: ScoreOptions, notes: Notes): Results {
  const resolved = { ...fieldsOf(value), samples: listOf(fieldsOf(value).samples).map(withAttachments) };
  const { status, eval: { task, model, scorers }, samples } = validate(logSchema, resolved, () => ({ file }));
  if (!samples?.length) throw new InputError(`the log holds no samples (its status is ${status})`, { file });
  if (status !== "success") notes.add(`The run in ${file} did not finish: its status is ${status}`);

  const collator = new Intl.Collator("en", { numeric: true });
  samples.sort((a, b) => collator.compare(a.id, b.id) || a.epoch - b.epoch);
  const scores = samples.map((sample): Scores => flatten(sample.scores ?? {}));
  const scorer = chooseScorer(scores, options, file, notes);
  const optionsOf = (name = "") => scorers?.find((one) => one.name === name.split(".")[0])?.options ?? {};
  const isByModel = (name = "") => MODEL_GRADED.test([name, ...Object.keys(fieldsOf(optionsOf(name)))].join(" "));
  const nameOf = (name: string) => scoreName(name, isByModel(name));
  const [rules, byModel] = [optionsOf(scorer), isByModel(scorer)];
  if (byModel) notes.add(MODEL_GRADES_NOTE);

  const imported = samples.map((sample, index): ImportedSample => {
    const { id, input, choices, target } = sample;
    const score = scorer === undefined ? undefined : scores[index]![scorer];
    const error = sample.error ? sample.error.message || "failed" : sample.invalidation ? "invalidated" : undefined;
    if (score?.value === "P" && options.passAt === undefined) {
      notes.add("Partial credit (P) is no pass, unless with --pass-at 0.5", id);
    }
    const messages = typeof input === "string" ? [] : input;
    if (messages.some(({ content }) => Array.isArray(content) && content.some((part) => part.type !== "text"))) {
      notes.add("Left out the parts of an input that are not text", id);
    }
    const asked = typeof input === "string"
      ? input
      : input.map((one) => ({ role: one.role, content: messageText(one) }));
    const grade: OutputRow = error ? {} : gradeOf(score, options);
    if (byModel && grade.passed === false) grade.by_model = true;
    const numbers = numbersIn(scores[index]!).map(([name, value]) => [nameOf(name), value]);
    if (numbers.length > 0) grade.reported_scores = Object.fromEntries(numbers);
    return {
      testCase: { id, input: asked, choices: choices ?? undefined, target: target || undefined },
      grading: scorer === undefined ? null : digest([scorer, rules, asked, choices, target]),
      row: error ? { error } : { ...answerOf(sample, model), ...grade },
    };
  });
  const gradedBy = scorer !== undefined && options.passAt === undefined ? nameOf(scorer) : undefined;
  return {
    title: task,
    columns: [{ provider: model, prompt: task, samples: imported, gradedBy, unfinished: status !== "success" }],
  };
}

function messageText({ content }: z.output<typeof messageSchema>): string {
  if (typeof content === "string") return content;
  return content.filter((part) => part.type === "text").map((part) => part.text).join("\n");
}

function answerOf({ output, messages, model_usage }: Sample, model: string): OutputRow {
  const [choice] = output.choices;

  const usage = model_usage?.[model];
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  const [read, written] = [usage?.input_tokens_cache_read ?? 0, usage?.input_tokens_cache_write ?? 0];
  return {
    output: output.completion || (choice ? messageText(choice.message) : ""),
    model: output.model || undefined,
    finish_reason: choice?.stop_reason === "unknown" ? undefined : finishReasonOf(choice?.stop_reason),
    // Inspect counts cached tokens beside the input, and errorbar within it.
    input_tokens: usage && (usage.input_tokens ?? 0) + read + written,
    cached_tokens: read || undefined,
    output_tokens: usage?.output_tokens ?? undefined,
    cost_usd: usage?.total_cost ?? undefined,
    latency_ms: output.time ? output.time * 1000 : undefined,
    tool_calls: calls[0] && calls.map((call) => ({ name: call.function, arguments: call.arguments })),
  };
}
