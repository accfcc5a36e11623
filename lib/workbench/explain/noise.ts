import type { Preview } from "../../gate/preview.ts";
import { paragraph, type Report } from "../../report/blocks.ts";
import { gradesOf, runRates } from "../../report/charts/outcomes.ts";
import { spread } from "../../report/figures.ts";
import { noiseSummary } from "../../stats/consistency.ts";
import { mean, sampleVariance } from "../../stats/moments.ts";
import { ROUNDING } from "../../stats/rounding.ts";
import type { Baseline } from "../../store/baseline.ts";
import { grouped, percent, plural, points } from "../../util/words.ts";
import { onCurrentCases } from "../current_cases.ts";
import { nothingChecked, summary, whyUnmeasured } from "./summary.ts";

const THRESHOLDS = [0, 0.01, 0.02, 0.05];

/** Where the uncertainty of a pass rate comes from, with the clustered standard error beside the naive one. */
export async function noise(recorded: Baseline): Promise<Report> {
  const baseline = await onCurrentCases(recorded);
  const cases = gradesOf(baseline);
  if (cases.length === 0) return nothingChecked();
  const found = noiseSummary(cases.map((entry) => entry.baseline));
  const rates = runRates(cases), betweenRuns = rates.length > 1 ? Math.sqrt(sampleVariance(rates)) : null;
  const { se_clustered: clustered, se_naive: naive } = found;
  const inPoints = (value: number | null) => spread(value, null, (error) => `${(error * 100).toFixed(2)} points`);
  const understated = clustered && naive && clustered > 1.05 * naive;
  return summary(
    understated
      ? `Counting samples as cases makes the error bar ${(clustered / naive).toFixed(1)} times too small`
      : `The pass rate is ${percent(found.mean)}`,
    `Samples of one case tend to agree, so the evidence grows with the ${plural(cases.length, "case")}, hardly with ` +
      "their samples. A gate compares each case with itself, which leaves only the noise between runs.",
    {
      kind: "table",
      head: ["", "", ""],
      rows: [
        ["pass rate", percent(found.mean, 2), "the mean over cases"],
        ["standard error, by case", inPoints(clustered), "how far other cases of the same kind would move it"],
        ["standard error, by sample", inPoints(naive), "the naive figure, which takes samples to be independent"],
        ["deviation between runs", inPoints(betweenRuns), "how far it moves on these same cases"],
        [
          "variance within a case",
          spread(found.within_case_variance, null, (value) => value.toFixed(4)),
          "0 if fixed, 0.25 for a coin",
        ],
        ["flaky cases", grouped(found.flaky_cases), "those that both passed and failed"],
      ],
    },
    !!baseline.missing && paragraph(baseline.missing),
  );
}

/** Fixed thresholds beside the gate, against a known truth: between two runs of a baseline, nothing changed. */
export function falseAlarms(preview: Preview): Report {
  const cause = whyUnmeasured(preview), rates = runRates(gradesOf(preview));
  if (cause) return summary("False alarms cannot be counted", cause);
  if (rates.length === 0) return nothingChecked();
  if (rates.length < 2) return summary("False alarms cannot be counted", "That takes a baseline of several runs.");
  const drops = rates.flatMap((before, run) => rates.toSpliced(run, 1).map((after) => before - after));
  const alarms = (threshold: number) => mean(drops.map((drop) => Number(drop > threshold + ROUNDING)));
  const counted = `counted over ${plural(drops.length, "ordered pair")} of runs`;
  return summary(
    `"No worse than the last run" would fail ${percent(alarms(0), 0)} of harmless changes`,
    "Every run of the baseline is the same system, so each alarm between two of them is false. A threshold is quiet " +
      "only when it is wide enough to hide real drops, and the right width differs from suite to suite.",
    {
      kind: "table",
      head: ["rule", "false alarms", ""],
      rows: [
        ...THRESHOLDS.map((threshold) => [
          threshold === 0 ? "fail on any drop" : `fail on a drop of over ${points(threshold)}`,
          percent(alarms(threshold)),
          counted,
        ]),
        [
          "errorbar",
          percent(preview.false_alarm_rate!),
          "simulated from the cases' own rates, critical cases included",
        ],
      ],
    },
  );
}
