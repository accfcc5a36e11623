// One case in the explorer: its line in the list, and its answers side by side.
import type { Message } from "../../../core/answer.ts";
import { isConversation } from "../../../core/conversation.ts";
import { isHashedId } from "../../../suite/cases.ts";
import { oneLine } from "../../../util/untrusted_text.ts";
import { asText } from "../../../util/values.ts";
import { hasFailed } from "../../case_block.ts";
import { turnsOf } from "../../turns.ts";
import { foldedHtml } from "../parts.ts";
import { answerHtml, badgeHtml, factsOf, messagesHtml, questionHtml } from "../sample.ts";
import { type Content, type Html, html } from "../template.ts";
import type { ListedCase, Side } from "./listed_case.ts";

const ROW_CHARACTERS = 90;

export function rowHtml({ detail: { id, input, user_goal }, status, good, tally }: ListedCase): Html {
  const asked = isConversation(input) ? turnsOf(input).findLast(({ kind }) => kind === "text")?.text : asText(input);
  const start = oneLine((asked || user_goal || "").slice(0, ROW_CHARACTERS));
  const [title, below] = start && isHashedId(id) ? [start, id] : [id, start];
  return html`<b>${title}</b>${badgeHtml(good, status)}<small>${below}</small><small>${tally}</small>`;
}

export function caseHtml({ detail, status, good, tally, sides }: ListedCase): Html {
  const { id, tags, critical, risk, known_failure, messages } = detail;
  const heading = [
    html`<b class="id" data-text>${id}</b>${badgeHtml(good, status)}<span class="muted">${tally}</span>`,
    [critical && "critical", risk === "high" && "high risk"].map((mark) =>
      mark && html`<span class="tag">${mark}</span>`
    ),
    tags.map((tag) => html`<span class="tag" data-text>${tag}</span>`),
  ];
  return html`${[
    html`<header>${heading}</header>`,
    known_failure && html`<p class="muted">Listed as a known failure: <span data-text>${known_failure}</span></p>`,
    html`<div class="question">${questionHtml(detail)}${sentHtml(messages)}</div>`,
    html`<div class="sides">${sides.map(sideHtml)}</div>`,
  ]}`;
}

function sentHtml(messages: Message[] | undefined): Content {
  return messages && foldedHtml("Messages sent", messagesHtml(messages));
}

function sideHtml({ name, samples, first_samples = Infinity, open = 0, messages }: Side): Html {
  const tabs = samples.map((sample, index) => {
    const title = `sample ${index}${index < first_samples ? "" : ", drawn to confirm what the first showed"}`;
    const face = badgeHtml(hasFailed(sample) ? false : sample.passed, `#${index}`), pressed = String(index === open);
    return html`<button data-sample="${index}" aria-pressed="${pressed}" title="${title}">${face}</button>`;
  });
  const answers = samples.map((sample, index) => {
    const body = html`${answerHtml(sample)}<p class="facts muted">${factsOf(sample)}</p>`;
    return html`<div class="sample" ${index !== open && "hidden"}>${body}</div>`;
  });
  const body = samples.length > 0 ? answers : html`<p class="muted">No answer to this case.</p>`;
  const header = html`<header><h3>${name}</h3>${samples.length > 1 && tabs}</header>`;
  return html`<section data-side="${name}">${header}${body}${sentHtml(messages)}</section>`;
}
