// The HTML report: for each result its verdict, figures and charts, and the case explorer.
import { bySeriousness } from "../../core/finding.ts";
import type { Report, Section } from "../blocks.ts";
import type { Chart } from "../charts/chart.ts";
import { gateCharts, variantCharts } from "../charts/mod.ts";
import { originText } from "../figures.ts";
import { gateParts } from "../gate.ts";
import { VERDICT_COLOURS } from "../palette.ts";
import { runReport } from "../run.ts";
import { variantsReport } from "../variants.ts";
import { explorerHtml } from "./explorer/markup.ts";
import { explorerPage } from "./explorer/page.ts";
import { reportHtml, sectionHtml } from "./report.ts";
import { isComparison, isGate, listingOf, outcomeOf, type Result, runsOf, withoutSecrets } from "./result.ts";
import { type Content, type Html, html } from "./template.ts";

/** What is shown around a result's cases. The first charts go above them, with the report. */
interface Layout {
  report: Report;
  charts: Chart[];
  below: Section[];
}

/** Gates come first, from the most serious. `folder` is where to look for images. */
export function documentOf(given: readonly Result[], folder: string): string {
  const redacted = given.map(withoutSecrets);
  const results = [...bySeriousness(redacted.filter(isGate)), ...redacted.filter((result) => !isGate(result))];
  const links = results.map((result, index) => {
    const colour = isGate(result) ? VERDICT_COLOURS[result.verdict] : "inherit";
    const outcome = html`<b style="color:${colour}">${outcomeOf(result)}</b>`;
    return html`<a class="card" href="#suite-${index}">${result.suite} ${outcome}</a>`;
  });
  return explorerPage(`${outcomeOf(results[0]!)}: ${results.map(({ suite }) => suite).join(", ")}`, [
    results.length > 1 && html`<nav>${links}</nav>`,
    results.map((result, index) =>
      html`<section class="suite" id="suite-${index}">${resultHtml(result, folder)}</section>`
    ),
  ]);
}

function layoutOf(result: Result): Layout {
  if (isComparison(result)) return { report: variantsReport(result), charts: variantCharts(result), below: [] };
  if (!isGate(result)) return { report: runReport(result, { cases: 0 }), charts: [], below: [] };
  const { heading, reasons, next, figures, method, details } = gateParts(result);
  const report = { ...heading, sections: [...reasons, ...figures, ...next] };
  return { report, charts: gateCharts(result), below: [...details, ...method] };
}

function resultHtml(result: Result, folder: string): Content {
  const { report, charts, below } = layoutOf(result), list = listingOf(result);
  // One chart fits beside a gate's figures, and two under the wider table of a comparison.
  const onTop = isComparison(result) ? 2 : 1;
  return [
    reportHtml({ ...report, sections: [] }),
    html`<p class="origin muted">${originText(runsOf(result))}</p>`,
    html`<div class="overview">${cardHtml(report.sections)}${charts.slice(0, onTop).map(figureHtml)}</div>`,
    list.cases.length > 0 && [html`<h2>Cases</h2>`, explorerHtml(list, folder)],
    cardHtml(below),
    html`<div class="charts">${charts.slice(onTop).map(figureHtml)}</div>`,
  ];
}

function cardHtml(sections: readonly Section[]): Content {
  return sections.length > 0 && html`<div class="card prose">${sections.map(sectionHtml)}</div>`;
}

function figureHtml(chart: Chart): Html {
  return html`<figure>${chart.picture()}</figure>`;
}
