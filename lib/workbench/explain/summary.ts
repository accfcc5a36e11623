import { isMeasured } from "../../core/finding.ts";
import { type Block, type Report, section } from "../../report/blocks.ts";
import type { WordedPreview, WordedResult } from "../../report/findings/mod.ts";
import { shown } from "../cell.ts";

/** A conclusion with the figures behind it. */
export function summary(title: string, lead: string, ...blocks: (Block | false | undefined)[]): Report {
  return shown("report", { title, lead, sections: section(undefined, blocks) });
}

export function nothingChecked(): Report {
  return summary("Nothing to measure", "No case has an exact check.");
}

/** The cause, if the value is a gate or a preview that came to no figures. */
export function whyUnmeasured(value: unknown): string | undefined {
  const { verdict, reasons, stale } = (value ?? {}) as Partial<WordedResult & WordedPreview>;
  return isMeasured(verdict) ? stale?.message : reasons?.[0];
}
