import { join, resolve } from "node:path";
import type { Case } from "../../core/case.ts";
import { isConversation } from "../../core/conversation.ts";
import type { JudgeConfig } from "../../suite/judge.ts";
import { caseRevision } from "../../suite/revision.ts";
import type { Rubric } from "../../suite/rubric.ts";
import type { Suite } from "../../suite/suite.ts";
import { InputError } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { fieldsOf } from "../../util/values.ts";
import { answerText, type JudgedAnswer } from "./answer_text.ts";
import { type CaseDetails, criteriaFor } from "./prompt.ts";

/** What a judge or a labeller is shown: one output of a case, or two. */
export interface JudgeInput {
  /** The case's id and a hash of its input and these texts, so that it can never come to mean another output. */
  id: string;
  testCase: Case;
  texts: readonly string[];
}

export function judgeInputOf(
  suite: Suite,
  testCase: Case,
  answers: readonly JudgedAnswer[],
): JudgeInput {
  const texts = answers.map(answerText);
  return { id: `${testCase.id}#${digest([caseRevision(suite, testCase), texts]).slice(0, 12)}`, testCase, texts };
}

/** The case that the id of a `JudgeInput` names. Undefined for any other id. */
export function caseIdIn(itemId: string): string | undefined {
  return /^(.+)#[\da-f]{12}$/s.exec(itemId)?.[1];
}

export function caseDetails(
  { context, input, user_goal, expected_behavior, expected, expected_json }: Case,
): CaseDetails {
  return {
    context,
    input: splitImages(input).input,
    user_goal,
    expected_behavior,
    reference: expected ?? expected_json,
  };
}

/** The images that a judge and a rater are shown: those inside the case's messages, then its `images`. */
export function imagesOf({ input, images = [], image_digests = [] }: Case): Pick<Case, "images" | "image_digests"> {
  const { urls } = splitImages(input);
  if (urls.length + images.length === 0) return {};
  return { images: [...urls, ...images], image_digests: [...urls.map(digest), ...image_digests] };
}

/** Takes the images out of a list of messages, and leaves a numbered mark in the place of each. */
function splitImages(input: unknown): { input: unknown; urls: string[] } {
  const urls: string[] = [];
  const marked = (part: unknown) => {
    const { image_url } = fieldsOf(part), url = fieldsOf(image_url).url ?? image_url;
    const isImage = typeof url === "string" && /^(https?:|data:image\/)/i.test(url);
    return isImage ? { type: "text", text: `[image ${urls.push(url)}]` } : part;
  };
  const messages = (isConversation(input) ? input : [])
    .map((message) => Array.isArray(message.content) ? { ...message, content: message.content.map(marked) } : message);
  return { input: urls.length > 0 ? messages : input, urls };
}

/** Whether any of a rubric's criteria applies to a case. */
export function isJudged(rubric: Rubric, testCase: Case): boolean {
  return criteriaFor(rubric, caseDetails(testCase)).length > 0;
}

export function judgeOf({ judge, file }: Suite): JudgeConfig {
  if (!judge) throw new InputError("the suite has no judge: add a judge key, with models and a rubric", { file });
  return judge;
}

/** Where a suite's labels are kept. */
export function labelsPath({ judge, folder }: Suite): string {
  return resolve(folder, judge?.labels ?? "labels.jsonl");
}

/** Where a suite's calibration record is kept. */
export function calibrationPath({ judge, folder, root, name }: Suite): string {
  return judge?.calibration ? resolve(folder, judge.calibration) : join(root, "baselines", `${name}.calibration.json`);
}
