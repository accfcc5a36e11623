import type { Verdict } from "../../core/finding.ts";
import { list, type Report, section } from "../../report/blocks.ts";
import { shown } from "../cell.ts";

/** What to do, why, and the steps. The verdict gives it its colour. */
export function decision(
  verdict: Verdict,
  title: string,
  lead: string,
  steps: (string | false | null | undefined)[] = [],
): Report {
  return shown("report", { verdict, title, lead, sections: section(undefined, [list(steps)]) });
}
