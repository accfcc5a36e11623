import type {
  ContractBreach,
  Failures,
  Move,
  PolicyRules,
  ProvenLoss,
  Remedy,
  ScoreMove,
} from "../../gate/policy/rules.ts";
import { percent, plural, points } from "../../util/words.ts";
import { pValue, scoreFormat } from "../figures.ts";
import type { Wording, Words } from "./wording.ts";

/** The runs and samples that confirm a case in a suite of any ordinary size. */
const AMPLE = 10;

const FIX_OR_LIST = "Fix it, or list it in the suite as a known failure with a reason.";

export const POLICY: Wording<PolicyRules> = {
  critical: (figures) => ({ message: `${critical(figures)} that the baseline always passed ${failed(figures)}.` }),
  critical_new: (figures) => ({
    message: `${critical(figures)} with no baseline yet ${failed(figures)}.`,
    next: FIX_OR_LIST,
  }),
  critical_confirmed: (figures) => ({
    message: `${critical(figures)} ${failed(figures)}, confirmed worse than in the baseline.`,
  }),
  critical_excused: (figures) => ({
    message: `${critical(figures)} ${failed(figures)}, ` +
      (figures.excuse === "baseline"
        ? "and failed in the baseline too."
        : "but the system is the baseline's own, so no change is to blame."),
    next: FIX_OR_LIST,
  }),
  structured_output: (figures) => breach("Structured output was", figures),
  tool_calls: (figures) => breach("Tool calls were", figures),
  high_risk: ({ cases }) => ({
    message: `${plural(cases, "high-risk case")} with no failure in the baseline failed more than once.`,
  }),

  drift: provenLoss,
  slice_drift: provenLoss,
  broken: ({ broken, fixed }) => ({
    message: `${plural(broken, "case")} broke and ${fixed || "none"} got fixed, confirmed by repeated samples.`,
  }),
  new_failures: ({ cases }) => ({
    message: `${plural(cases, "case")} that the baseline always passed failed, more than chance explains.`,
  }),
  pass_rate_drop: (figures) => ({
    message: `${rateFell(figures)}, more than the ${points(figures.allowed)} that the policy allows.`,
  }),
  min_pass_rate: ({ rate, interval: [low, high], minimum }, verdict) => ({
    message: `The pass rate is ${percent(rate)} [${percent(low)}, ${percent(high)}], ` +
      `${high < minimum ? "proven to be under" : "not proven to meet"} the policy's minimum of ${percent(minimum)}.`,
    next: verdict === "regression"
      ? undefined
      : "Fix some failing cases, or settle it with more samples (--samples 10).",
  }),
  score_drop: (figures) => ({
    message: `${scoreMoved(figures)}, beyond chance (${pValue(figures.p_value)}) and by more than its tolerance of ` +
      `${share(figures.tolerance)}.`,
  }),

  margin: (figures) => ({
    message: `${rateFell(figures)}, beyond chance (${pValue(figures.p_value)}), and is proven to have lost neither ` +
      `more nor less than the margin of ${points(figures.margin)}.`,
    next: "More cases would settle it.",
  }),
  unproven_drop: (figures) => ({ message: unproven(rateFell(figures), figures), next: remedy(figures.remedy) }),
  slice_unproven_drop: (figures) => ({
    message: unproven(rateFell(figures), figures),
    next: "More cases in the slice, or more samples of each, would settle it.",
  }),
  score_unproven_drop: (figures) => ({
    message: unproven(scoreMoved(figures), figures),
    next: "More cases, or more samples of each (--samples), would settle it.",
  }),
  score_missing: ({ score, cases }) => ({
    message: `${plural(cases, "case")} that always had a value for the score "${score}" now lacked one.`,
    next: "Read these answers: an error or an empty reply gets no score. Give the score a `worst` value to count them.",
  }),
  unconfirmed: ({ cases, baseline_samples, candidate_samples }) => {
    const steps = [
      ...(baseline_samples < AMPLE ? [`a baseline of ${AMPLE} runs`] : []),
      ...(candidate_samples < AMPLE ? [`${AMPLE} samples of each such case`] : []),
    ];
    return {
      message: `${plural(cases, "case")} that the baseline always passed failed every time, with too few samples to ` +
        "confirm it.",
      next: `It would take ${steps.join(" and ") || `a baseline of ${2 * AMPLE} runs`} to settle it.`,
    };
  },
  too_small: ({ cases, baseline, detectable_drop, detect, remedy: needed }) => ({
    message: baseline === 0
      ? "The baseline passes none of the cases, so no drop could be seen."
      : detectable_drop === null
      ? `With ${plural(cases, "case")}, even a total collapse could go unflagged.`
      : `With ${plural(cases, "case")}, the smallest drop that would be flagged four times in five is ` +
        `${points(detectable_drop)}, and the policy asks for ${points(detect)}.`,
    next: remedy(needed),
  }),
  score_too_small: ({ score, cases, detectable_drop, wanted }) => ({
    message: detectable_drop === null
      ? `With ${plural(cases, "case")}, no loss in the score "${score}" could be proven.`
      : `With ${plural(cases, "case")}, the smallest loss in the score "${score}" that would be flagged four times ` +
        `in five is ${scoreFormat(score)(detectable_drop)}, and the policy asks for ${scoreFormat(score)(wanted)}.`,
    next: "Add cases, or record a baseline with more runs.",
  }),
  budget: ({ cases }) => ({
    message: `The budget ran out with ${plural(cases, "case")} still to sample.`,
    next: `Raise the budget by at least ${plural(cases, "call")} and run the gate again.`,
  }),
  nothing_paired: () => ({
    message: "No case has samples in both the baseline and the candidate, so nothing was compared.",
    next: "Record a baseline for these cases.",
  }),
};

const critical = ({ cases }: Failures): string => plural(cases, "critical case");

const failed = ({ failed, samples }: Failures): string => `failed ${failed} of ${plural(samples, "sample")}`;

const share = (fraction: number): string => `${Number((100 * fraction).toFixed(2))}%`;

function breach(subject: string, { invalid, samples, required, detail }: ContractBreach): Words {
  const details = {
    confirmed: ", confirmed worse than in the baseline",
    baseline: ", but the baseline had this fault too",
    same_system: ", but the system is the baseline's own",
  };
  return {
    message: `${subject} invalid in ${invalid} of ${plural(samples, "sample")}, where ${share(required)} must be ` +
      `valid${detail ? details[detail] : ""}.`,
    next: detail && detail !== "confirmed"
      ? "Fix these cases, or list them in the suite as known failures with a reason."
      : undefined,
  };
}

const ofSlice = (slice?: string): string => slice === undefined ? "" : ` of slice "${slice}"`;

function rateFell({ slice, baseline, candidate }: Move): string {
  return `The pass rate${ofSlice(slice)} fell from ${percent(baseline)} to ${percent(candidate)}`;
}

function scoreMoved({ score, slice, baseline, candidate }: ScoreMove): string {
  const way = candidate < baseline ? "fell" : "rose", format = scoreFormat(score);
  return `The score "${score}"${ofSlice(slice)} ${way} from ${format(baseline)} to ${format(candidate)}`;
}

function provenLoss(figures: ProvenLoss): Words {
  const { p_value, reason, margin } = figures;
  const overMargin = margin > 0 ? ` and by more than the margin of ${points(margin)}` : "";
  const reasons = {
    large: "",
    general: ", in enough cases to expect the same of others like them",
    few_cases: ", but in too few cases to expect the same of others like them",
    few_groups: ", but in too few groups of cases to expect the same of others like them",
  };
  return { message: `${rateFell(figures)}, beyond chance (${pValue(p_value)})${overMargin}${reasons[reason]}.` };
}

function unproven(move: string, { p_value }: Move): string {
  return `${move}, which is suspect but short of proof (${pValue(p_value)}, one of several tests).`;
}

function remedy({ cases, samples, present }: Remedy): string {
  // A design that usually settles such a drop can still have failed to, and then only a larger one helps.
  const isLarger = samples === null || (cases !== 0 && samples > present.samples);
  const more = isLarger ? samples : Math.max(AMPLE, samples, 2 * present.samples);
  const ways = [
    ...(cases ? [`about ${plural(cases, "more case")}`] : []),
    ...(more && (more <= 2 * AMPLE || !cases) ? [`${more} samples a case (--samples ${more})`] : []),
  ];
  if (ways.length > 0) return `It would take ${ways.join(" or ")} to settle it.`;
  if (cases === 0) return `It would take about ${plural(present.cases, "more case")} to settle it.`;
  return "More cases like these would not help. Add ones that the baseline passes, or find why whole runs differ.";
}
