import * as z from "zod";
import type { Vote } from "../../core/judgement.ts";
import { canonical } from "../../util/hash.ts";
import { closingBrace } from "../../util/json.ts";
import { tooDeep } from "../../util/limits.ts";
import type { Question } from "./prompt.ts";
import { type Kind, parseValue } from "./values.ts";

type Marks = Vote["marks"];

/** A reply's marks, or why it has none. */
export type JudgeReply = { marks: Marks } | { unreadable: string };

const SCORES: Record<Kind, readonly number[]> = { pass_fail: [0, 1], scale: [1, 2, 3, 4, 5], pairwise: [0, 0.5, 1] };

const entrySchema = z.object({
  verdict: z.union([z.string(), z.number(), z.boolean()]),
  reason: z.string().catch(""),
});

/** Finds the judge's own final grade in its reply. What it drafted while thinking, or quoted, does not count. */
export function readMarks(text: string, question: Question): JudgeReply {
  // A reply that is one object is taken whole: a reason inside it may well mention `</think>`.
  const visible = parsed(text) === undefined ? afterThinking(text) : text;
  if (visible.trim() === "") return { unreadable: "the reply is empty" };
  const { objects, unclosed } = objectsIn(visible);
  if (unclosed) return { unreadable: "the reply is cut off" };

  const quotable = new Set(question.answers.flatMap((answer) => gradesIn(answer)));
  const own = objects.filter((object) => !quotable.has(canonical(parsed(object))));
  const final = own.findLast((object) => mentionsGrade(object, question));
  const marks = final === undefined ? undefined : marksOf(parsed(final), question);
  if (!marks) {
    return {
      unreadable: own.length < objects.length ? "the reply only quotes the answer" : "the reply has no grade",
    };
  }
  // Where the answer offers a grade, a second grade in the reply may be that one, reworded.
  const others = quotable.size > 0 ? own.map((object) => marksOf(parsed(object), question)) : [];
  const contradicted = others.some((other) =>
    other && question.criteria.some((name) => other[name]!.score !== marks[name]!.score)
  );
  return contradicted ? { unreadable: "the reply has two grades" } : { marks };
}

function afterThinking(text: string): string {
  return text.split(/<\/think(?:ing)?>/i).at(-1)!.split(/<think(?:ing)?>/i)[0]!;
}

function mentionsGrade(object: string, { criteria }: Question): boolean {
  return ["verdict", ...criteria].some((key) => object.includes(key));
}

function marksOf(reply: unknown, { kind, criteria }: Question): Marks | undefined {
  const byCriterion = z.record(z.string(), z.unknown()).safeParse(reply).data;
  const marks: Marks = {};
  for (const name of criteria) {
    const entry = entrySchema.safeParse(byCriterion?.[name] ?? (criteria.length === 1 ? reply : undefined)).data;
    const value = parseValue(entry?.verdict);
    const isOfKind = kind === "pairwise" ? value?.kind === kind : (value?.kind ?? kind) === kind;
    if (!entry || !value || !isOfKind || !SCORES[kind].includes(value.score)) return undefined;
    marks[name] = { score: value.score, reason: entry.reason };
  }
  return marks;
}

/** Every object in an answer that looks like a grade, at any depth and whatever text surrounds it. */
function gradesIn(answer: string): string[] {
  if (!answer.includes("verdict")) return [];
  const twoDeep = /\{[^{}]*(?:\{[^{}]*\}[^{}]*){1,64}\}/g;
  const nested = [
    ...objectsIn(answer).objects,
    ...answer.match(twoDeep) ?? [],
    ...answer.match(/\{[^{}]*\}/g) ?? [],
  ];
  return nested.filter((object) => object.includes("verdict")).flatMap((object) => {
    const value = parsed(object);
    return value === undefined ? [] : [canonical(value)];
  });
}

/** The outermost stretches of text between matching braces, and whether the text ends inside one. */
function objectsIn(text: string): { objects: string[]; unclosed: boolean } {
  const objects: string[] = [];
  const opening = /\{\s*("|$)/g;
  for (let found; (found = opening.exec(text));) {
    const end = closingBrace(text, found.index);
    if (end === text.length) return { objects, unclosed: true };
    objects.push(text.slice(found.index, opening.lastIndex = end + 1));
  }
  return { objects, unclosed: false };
}

function parsed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(repaired(text));
    return tooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** Corrects the slips that leave no doubt about the meaning: a trailing comma, an unknown escape, a raw line break. */
function repaired(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"|,(?=\s*[}\]])/gs, (token) => token === "," ? "" : repairedString(token));
}

function repairedString(literal: string): string {
  const escaped = (part: string) => part.length > 1 ? part : JSON.stringify(part).slice(1, -1);
  return literal.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|\\|\p{Cc}/gu, escaped);
}
