// One case in a report of text: why it failed, what was asked, and what the system said and did.
import { isConversation, transcriptOf } from "../core/conversation.ts";
import type { RunCase } from "../core/run.ts";
import { type Sample, scoreValue } from "../core/sample.ts";
import { criterionOf, type Score } from "../core/score.ts";
import { excerpt } from "../util/untrusted_text.ts";
import { asText } from "../util/values.ts";
import type { CaseBlock } from "./blocks.ts";
import { type Turn, turnsOf } from "./turns.ts";

type Field = [label: string, text: string];

const REASON_LENGTH = 500;
/** This many calls in a row that the earlier sample made too are given as a count. */
const REPEATED_CALLS = 3;

export interface CaseBlockOptions {
  /** What became of it. */
  summary: string;
  sample: Sample;
  /** What the sample's output is called. */
  label: string;
  /** A sample to compare it with. */
  earlier?: { label: string; sample: Sample };
  /** The most characters of each text. */
  length?: number;
}

export function caseBlock(entry: RunCase, { summary, sample, label, earlier, length }: CaseBlockOptions): CaseBlock {
  const { id, tags, critical, risk, input, user_goal, images = [], expected } = entry;
  const marks = [critical && "critical", risk === "high" && "high risk", ...tags].filter(Boolean).join(", ");
  const before = earlier ? stepsOf(earlier.sample) : [];
  const texts: Field[] = [
    ...isConversation(input) ? turnsOf(input).map(fieldOf) : [["input", asText(input)] as Field],
    ["user goal", user_goal ?? ""],
    ...images.map((text) => fieldOf({ kind: "image", label: "image", text })),
    ["expected", asText(expected)],
    [earlier?.label ?? "", before.map(({ text }) => text).join(" → ")],
    ...answerFields(stepsOf(sample), label, before),
  ];
  return {
    kind: "case",
    title: id,
    summary: [summary, marks && `(${marks})`].filter(Boolean).join(" "),
    fields: [
      ...reasonsOf(sample, earlier?.sample).map(([label, text]): Field => [label, excerpt(text, REASON_LENGTH)]),
      ...texts.map(([label, text]): Field => [label, excerpt(text, length)]),
    ].filter(([, text]) => text !== ""),
    link: sample.trace_url,
  };
}

/** Whether a check, a contract or the judge failed it. */
export function hasFailed(sample: Sample): boolean {
  return sample.passed === false || sample.judgement?.passed === false || contractFault(sample) !== undefined;
}

/** A sample's broken contract, if it has one. */
export function contractFault({ valid_tool_calls, valid_structure }: Sample): string | undefined {
  return valid_tool_calls === false ? "invalid tool call" : valid_structure === false ? "invalid structure" : undefined;
}

/** The checks' reason, and the judge's for the criterion that failed or fell furthest. */
function reasonsOf(sample: Sample, earlier?: Sample): Field[] {
  const fall = ({ name, value }: Score) => ((earlier && scoreValue(earlier, name)) ?? value) - value;
  const [mark] = (sample.scores ?? [])
    .filter((score) => criterionOf(score.name) && score.reason && (score.passed === false || fall(score) > 0))
    .sort((a, b) => fall(b) - fall(a));
  const invalid = sample.valid_tool_calls === false ? "a call names no known tool, or does not fit its schema" : "";
  return [["reason", sample.reason ?? invalid], [
    "judge",
    mark ? `${criterionOf(mark.name)}: ${mark.reason}` : "",
  ]];
}

/** What a sample said and did, without the results of the calls that worked. */
function stepsOf(sample: Sample): Turn[] {
  return turnsOf(transcriptOf(sample)).filter(({ kind }) => kind !== "result")
    .map((turn) => ({ ...turn, text: turn.text || "(nothing)" }));
}

function fieldOf({ kind, label, text }: Turn): Field {
  return kind === "image" ? ["image", text.startsWith("data:") ? "(embedded)" : text] : [label, text];
}

/** Each step has a field of its own, so that shortening a long one cuts out no other. */
function answerFields(steps: readonly Turn[], label: string, before: readonly Turn[]): Field[] {
  const unmatched = before.filter(({ kind }) => kind === "call").map(({ text }) => text);
  const fields: Field[] = [];
  let repeated: Field[] = [];
  const endRepeats = () => {
    const count: Field = ["tool calls", `${repeated.length} that are the same as before`];
    fields.push(...repeated.length < REPEATED_CALLS ? repeated : [count]);
    repeated = [];
  };
  for (const [index, step] of steps.entries()) {
    const match = step.kind === "call" && steps[index + 1]?.kind !== "error" ? unmatched.indexOf(step.text) : -1;
    if (match >= 0) {
      unmatched.splice(match, 1);
      repeated.push(fieldOf(step));
      continue;
    }
    endRepeats();
    fields.push(step.label === "assistant" ? [label, step.text] : fieldOf(step));
  }
  endRepeats();
  return fields;
}
