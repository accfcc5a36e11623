// An untrusted notebook strips style sheets, so styles are inline. Text takes the page's colour and every grey is
// translucent, which suits light and dark themes alike.
import { widthOf } from "../charts/text.ts";
import { type Content, type Html, html } from "./template.ts";

const LINE = "1px solid rgba(128,128,128,0.25)";
const MUTED = "opacity:0.72";
const CELL = `padding:5px 14px 5px 0;border:0;border-bottom:${LINE};vertical-align:top;max-width:none`;

export const STYLES = {
  muted: MUTED,
  caption: `font-size:12px;${MUTED}`,
  paragraph: "margin:8px 0;text-align:left",
  heading: "margin:16px 0 6px;font-weight:600",
  box: `margin:8px 0;padding:8px 12px;border:${LINE};border-radius:6px`,
  code: "padding:1px 4px;border-radius:3px;background-color:rgba(128,128,128,0.15);font-size:12px",
  verbatim: "margin:0;padding:0;background-color:transparent;font-size:12px;line-height:1.5;white-space:pre-wrap;" +
    "word-break:normal;word-wrap:break-word",
  table: "margin:8px 0;border-collapse:collapse;table-layout:auto;font-size:13px",
  row: "background-color:transparent",
};

/** A table whose columns of figures are set to the right. */
export function tableHtml(head: readonly string[], rows: readonly (readonly string[])[]): Html {
  const styles = head.map((_, column) => {
    const figures = column > 0 && rows.every((row) => /^([-+−–$]?\d|–?$|unknown$)/.test(row[column] ?? ""));
    return `${CELL};text-align:${figures ? "right" : "left"}`;
  });
  const names = head.map((name, column) => html`<th style="${`${styles[column]};font-weight:600`}">${name}</th>`);
  const body = rows.map((row) => {
    const cells = row.map((text, column) => html`<td style="${styles[column]}">${withWholeInterval(text)}</td>`);
    return html`<tr style="${STYLES.row}">${cells}</tr>`;
  });
  const heading = head.some(Boolean) && html`<tr style="${STYLES.row}">${names}</tr>`;
  const table = html`<table style="${STYLES.table}">${heading}${body}</table>`;
  return html`<div style="overflow-x:auto">${table}</div>`;
}

/** In a narrow column an interval goes under its figure, and is not broken in two. */
function withWholeInterval(text: string): Content {
  return text.split(/(\[[-+$\d][^\]]{0,24}\])/)
    .map((part, index) => index % 2 === 1 ? html`<span style="white-space:nowrap">${part}</span>` : part);
}

/** Labelled texts of users and models, shown as they are. */
export function fieldsHtml(fields: readonly (readonly [label: string, text: string])[]): Html {
  const width = Math.min(200, Math.max(84, ...fields.map(([label]) => widthOf(label) + 12)));
  const verbatim = (text: string) => html`<pre style="${`min-width:0;${STYLES.verbatim}`}">${text}</pre>`;
  return html`${fields.map(([label, text]) => fieldHtml(label, verbatim(text), width))}`;
}

/** A value with a label beside it, in a column of `width` pixels. */
export function fieldHtml(label: string, value: Content, width = 84): Html {
  const beside = `flex-shrink:0;width:${Math.ceil(width)}px;font-size:12px;word-wrap:break-word;${STYLES.muted}`;
  const name = html`<div style="${beside}">${label}</div>`;
  return html`<div class="field" style="display:flex;align-items:start;margin-top:4px">${name}${value}</div>`;
}

/** Detail that opens on a click. */
export function foldedHtml(title: string, body: Content): Html {
  const summary = html`<summary style="${`${STYLES.heading};cursor:pointer`}">${title}</summary>`;
  return html`<details>${summary}${body}</details>`;
}
