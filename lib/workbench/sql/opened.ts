import type { RunCase } from "../../core/run.ts";
import type { Sample } from "../../core/sample.ts";
import { type Bundle, bundle, showing } from "../../report/html/cell.ts";
import { STYLES } from "../../report/html/parts.ts";
import { answerHtml, badgeHtml, factsOf, messagesHtml, questionHtml } from "../../report/html/sample.ts";
import { html } from "../../report/html/template.ts";
import { readCase, readOutline } from "../../store/history.ts";
import type { Store } from "../../store/store.ts";
import { InputError } from "../../util/errors.ts";
import type { Scope } from "./stored.ts";

/** Names one sample. Any row of `samples` or `grades` will do. */
export interface SampleKey {
  case_id?: unknown;
  /** Default: the latest run that has the case. */
  run_id?: unknown;
  /** Default: 0, the first. */
  sample?: unknown;
}

/** A stored sample with its case. As a cell's value it shows in full. */
export interface OpenedSample extends Sample {
  run_id: number;
  sample: number;
  case: Omit<RunCase, "samples">;
}

export function openSample(store: Store | undefined, scope: Scope, key: SampleKey): OpenedSample {
  if (key?.case_id === undefined) throw new InputError("name the sample with { case_id, run_id, sample }");
  const id = String(key.case_id);
  const sample = Number(key.sample ?? 0);
  const runs = scope.runs.map(({ run_id }) => run_id).filter((run) => run === Number(key.run_id ?? run)).reverse();
  for (const run_id of store && !scope.hidden.includes(id) ? runs : []) {
    const outline = readOutline(store!, run_id).find((entry) => entry.id === id);
    if (!outline) continue;
    const { samples, ...detail } = readCase(store!, outline);
    if (!samples[sample]) break;
    const opened: OpenedSample = { run_id, sample, case: detail, ...samples[sample] };
    return showing(opened, () => view(opened));
  }
  const where = key.run_id === undefined ? "the store" : `run ${key.run_id}`;
  throw new InputError(`${where} has no sample ${sample} of the case ${JSON.stringify(id)}`);
}

function view(opened: OpenedSample): Bundle {
  const { case: detail, run_id, sample } = opened;
  const place = [`run ${run_id}`, `sample ${sample}`, detail.tags.join(", "), factsOf(opened)].filter(Boolean);
  const part = (title: string) => html`<div style="${STYLES.heading}">${title}</div>`;
  return bundle([
    html`<div><b>${detail.id}</b> ${badgeHtml(opened.passed)}</div>`,
    html`<div style="${STYLES.caption}">${place.join(" · ")}</div>`,
    [part("Case"), questionHtml(detail)],
    detail.messages && [part("Messages sent"), messagesHtml(detail.messages)],
    [part("Answer"), answerHtml(opened)],
  ], `${detail.id}, ${place.join(", ")}\n${opened.output}`);
}
