// The list of cases with its filters. Cases are rendered here and travel compressed, in packs. The browser unpacks only
// those that it shows, so the page opens as quickly for ten thousand as for ten.
import { gzipSync } from "node:zlib";
import { scoreValues } from "../../../core/sample.ts";
import { mean } from "../../../stats/moments.ts";
import { grouped } from "../../../util/words.ts";
import { type Content, Html, html } from "../template.ts";
import { caseHtml, rowHtml } from "./case.ts";
import { withEmbeddedImages } from "./images.ts";
import type { ListedCase, Listing } from "./listed_case.ts";

/** What the browser knows of a case before it unpacks it. */
export interface Entry {
  id: string;
  tags: string[];
  outcomes: string[];
  /** For each of the list's scores, each side's mean. */
  scores: number[][];
  row: string;
  /** Which pack holds its markup, and where in it. */
  pack: number;
  place: number;
}

const PACK_CHARACTERS = 500_000;

/** `folder` is where to look for the cases' images. */
export function explorerHtml(list: Listing, folder: string): Html {
  const entries: Entry[] = [], packs: Html[] = [];
  let pack: string[] = [], size = 0;
  for (const [index, listed] of withEmbeddedImages(list.cases, folder).entries()) {
    const { detail: { id, tags }, outcomes } = listed, { markup } = caseHtml(listed);
    const scores = list.scores.map(({ name }) => meansOf(listed, name));
    entries.push({ id, tags, outcomes, scores, row: rowHtml(listed).markup, pack: packs.length, place: pack.length });
    pack.push(markup);
    size += markup.length;
    if (size < PACK_CHARACTERS && index < list.cases.length - 1) continue;
    packs.push(packed("pack", pack));
    [pack, size] = [[], 0];
  }
  const rows =
    html`<div class="list card"><div class="rows"></div><button class="more" hidden>Show more</button></div>`;
  const parts = [
    html`<div class="filters">${filtersHtml(list)}</div>`,
    html`<div class="view">${viewHtml(list)}</div>`,
    html`<div class="panes">${rows}<div class="case card"></div></div>`,
    html`<noscript>The cases are shown by a script, which this viewer does not run. Open the file in a browser.</noscript>`,
    packed("entries", entries),
    packs,
  ];
  return html`<div class="explorer" data-suite="${list.suite}">${parts}</div>`;
}

function meansOf({ sides }: ListedCase, name: string): number[] {
  return sides.filter(({ reference }) => !reference).flatMap(({ samples, first_samples }) => {
    const values = scoreValues(samples.slice(0, first_samples), name);
    return values.length > 0 ? mean(values) : [];
  });
}

function filtersHtml({ cases, scores, outcomes: order = [] }: Listing): Content {
  const tags = cases.flatMap(({ detail }) => detail.tags).sort();
  const outcomes = cases.flatMap(({ outcomes }) => outcomes).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const scoreOptions = scores.map(({ name, better }, index) =>
    html`<option value="${index}" data-better="${better}">${name}, worst first</option>`
  );
  const bound = (name: string) =>
    html`<input name="${name}" type="number" step="any" placeholder="${name}" aria-label="score ${name}">`;
  return [
    menu("outcome", countedOptions(outcomes)),
    tags.length > 0 && menu("slice", countedOptions(tags)),
    scores.length > 0 && [menu("score", scoreOptions), bound("from"), bound("to")],
    html`<input name="search" type="search" placeholder="Search inputs, outputs and reasons" aria-label="Search">`,
    html`<span class="count muted" role="status"></span>`,
  ];
}

function viewHtml({ cases, variants }: Listing): Content {
  const box = (name: string, label: string, checked = true) =>
    html`<label><input type="checkbox" name="${name}" value="${label}" ${checked && "checked"}> ${label}</label>`;
  return [
    variants?.map((name) => box("variant", name)),
    html`<span class="spacer"></span>`,
    box("markdown", "Format Markdown"),
    // The answers of different variants often have few words in common.
    cases.some(({ sides }) => sides.length > 1) && box("diff", "Mark differences", !variants),
  ];
}

function countedOptions(occurrences: readonly string[]): Html[] {
  return [...Map.groupBy(occurrences, (choice) => choice)]
    .map(([choice, all]) => html`<option value="${choice}">${choice} (${grouped(all.length)})</option>`);
}

function menu(name: string, options: Content): Html {
  return html`<select name="${name}" aria-label="${name}"><option value="">Every ${name}</option>${options}</select>`;
}

/** Base64 needs no escaping. */
function packed(role: string, value: unknown): Html {
  const text = new Html(gzipSync(JSON.stringify(value), { level: 3 }).toString("base64"));
  return html`<template class="${role}">${text}</template>`;
}
