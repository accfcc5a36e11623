import { type Block, type Report, section } from "../../report/blocks.ts";
import { shown } from "../edge.ts";

/** A finding with the figures behind it. */
export function reading(title: string, lead: string, ...blocks: (Block | false)[]): Report {
  return shown("report", { title, lead, sections: section(undefined, blocks) });
}

export function unchecked(): Report {
  return reading("Nothing to measure", "No case has an exact check.");
}
