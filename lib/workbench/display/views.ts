// What each of the engine's values looks like as the value of a cell.
import type { Calibration } from "../../calibrate/calibration.ts";
import type { SuiteCalibration } from "../../calibrate/suite/calibrate.ts";
import type { VariantComparison } from "../../compare/variants/compare_runs.ts";
import type { Overfitting } from "../../gate/holdout/overfitting.ts";
import type { ProductionCheck } from "../../gate/production.ts";
import type { Upkeep } from "../../gate/upkeep.ts";
import { paragraph, type Report, section } from "../../report/blocks.ts";
import { calibrationReport } from "../../report/calibration.ts";
import { originText } from "../../report/figures.ts";
import type { WordedPreview, WordedResult } from "../../report/findings/mod.ts";
import { briefGateReport, gateReport } from "../../report/gate.ts";
import { overfittingReport } from "../../report/holdout.ts";
import { type Bundle, bundle } from "../../report/html/cell.ts";
import { reportHtml } from "../../report/html/report.ts";
import { previewReport } from "../../report/preview.ts";
import { productionReport } from "../../report/production.ts";
import { runReport } from "../../report/run.ts";
import { toTerminal } from "../../report/terminal.ts";
import { upkeepReport } from "../../report/upkeep.ts";
import { variantsReport } from "../../report/variants.ts";
import type { RunResult } from "../../run/run_suite.ts";
import type { Baseline } from "../../store/baseline.ts";
import type { RunRow } from "../../store/history.ts";
import type { Suite } from "../../suite/suite.ts";
import { onCurrentCases } from "../current_cases.ts";
import { whyUnmeasured } from "../explain/summary.ts";
import { baselineReport, historyReport, suiteReport } from "./summaries.ts";

const CASES_SHOWN = 4;

export const report = (shown: Report): Bundle => bundle(reportHtml(shown), toTerminal(shown));

export const suite = (shown: Suite): Bundle => report(suiteReport(shown));
export const baseline = async (shown: Baseline): Promise<Bundle> => report(baselineReport(await onCurrentCases(shown)));
export const preview = (shown: WordedPreview): Bundle => report(previewReport(shown));
export const run = (shown: RunResult): Bundle => report(runReport(shown, { cases: 2 }));
export const history = (shown: RunRow[]): Bundle => report(historyReport(shown));
export const calibration = (shown: Calibration): Bundle => report(calibrationReport(shown));
export const overfitting = (shown: Overfitting): Bundle => report(overfittingReport(shown));
export const production = (shown: ProductionCheck): Bundle => report(productionReport(shown));
export const upkeep = (shown: Upkeep): Bundle => report(upkeepReport(shown));

export function calibrations({ calibration, pairwise }: Pick<SuiteCalibration, "calibration" | "pairwise">): Bundle {
  const reports = [calibration, pairwise].filter((found) => found !== null).map((found) => calibrationReport(found));
  return bundle(reports.map((one) => reportHtml(one)), reports.map((one) => toTerminal(one)).join("\n"));
}

export async function result(shown: WordedResult): Promise<Bundle> {
  const found = gateReport(shown, { cases: CASES_SHOWN });
  const chart = (await import("../../report/charts/floor.ts")).floor(shown);
  const drawn = !chart.empty && !whyUnmeasured(shown) && chart.html;
  return bundle(reportHtml(found, drawn), toTerminal(found));
}

export function gate({ result }: { result: WordedResult }): Bundle {
  const brief = briefGateReport(result);
  return report({
    ...brief,
    sections: [...section(undefined, [paragraph(originText([result]))]), ...brief.sections],
  });
}

/** Its table has many columns, and takes the notebook's whole width. */
export function comparison(shown: VariantComparison): Bundle {
  const found = variantsReport(shown);
  return bundle(reportHtml(found), toTerminal(found), { wide: true });
}
