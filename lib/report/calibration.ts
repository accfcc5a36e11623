import type { Assessment, Calibration, LeftOut, Measures } from "../calibrate/calibration.ts";
import type { LengthBias } from "../calibrate/measures/length.ts";
import type { RaterAgreement } from "../calibrate/measures/raters.ts";
import { excerpt } from "../util/untrusted_text.ts";
import { grouped, listNames, percent, plural, points } from "../util/words.ts";
import { type Block, list, paragraph, type Report, type Section, section } from "./blocks.ts";
import { NONE, signed, spread } from "./figures.ts";
import { correctedText, positionText, signedRating } from "./judge.ts";

const DISAGREEMENTS_SHOWN = 8;
const SLICES_SHOWN = 40;

const LEFT_OUT: Record<keyof LeftOut, string> = {
  no_verdict: "Labelled, but with no grade",
  no_label: "Judged, but with no label",
  unscored: "Unscored by the judge",
  tied: "Tied labels",
  output_changed: "Labelled before the output changed",
  model_labelled: "Labelled only by a model",
  criteria: "Criteria that only the labels or only the grades have",
};

const figure = (value: number) => value.toFixed(3);

/** A calibration in reading order: whether the judge is trusted, its figures, its biases, where it went wrong. */
export function calibrationReport(found: Calibration): Report {
  const { kind, criteria, slices, parts, disagreements, left_out } = found;
  const several = criteria.length > 1;
  const whole = several ? (kind === "pass_fail" ? "all criteria" : "mean of criteria") : "all labels";
  const groups: [string, Measures][] = [
    [whole, found],
    ...several ? criteria.map((one): [string, Measures] => [one.name, one]) : [],
    ["tune part", parts.tune],
    ["test part", parts.test],
  ];
  return {
    title: `${found.trusted ? "TRUSTED" : "NOT TRUSTED"}: ${found.judge ?? "the judge"}${
      kind === "pairwise" ? ", on pairs" : ""
    }`,
    lead: trustText(found),
    sections: [
      ...section(undefined, [
        ...tables(groups, found),
        found.n > 0 && paragraph(legend(found)),
        confusionTable(found),
      ]),
      ...(several ? criteria : [found]).flatMap((one) => remarks(one, found)),
      ...correctedSection(found),
      ...section("Slices", [
        ...tables(slices.slice(0, SLICES_SHOWN).map((slice) => [slice.name, slice]), found).slice(0, 1),
        moreInJson(slices.length - SLICES_SHOWN),
      ], true),
      ...section("Left out", [list(
        Object.entries(LEFT_OUT).flatMap(([key, what]) => {
          const names = left_out[key as keyof LeftOut];
          const remedy = key === "tied" && found.raters ? " Decide them with `errorbar label --settle`." : "";
          return names.length === 0 ? [] : [`${what} (${grouped(names.length)}): ${listNames(names)}.${remedy}`];
        }),
      )]),
      ...section(`Disagreements (${grouped(disagreements.length)})`, [
        ...disagreements.slice(0, DISAGREEMENTS_SHOWN).map((
          { item_id, criterion, label, verdict: grade, reason, output },
        ): Block => ({
          kind: "case",
          title: item_id,
          summary: `${criterion ? `${criterion}: ` : ""}labelled ${rounded(label)}, judged ${rounded(grade)}`,
          fields: Object.entries({ output, judge: reason }).flatMap(([name, text]) =>
            text ? [[name, excerpt(text)]] : []
          ),
        })),
        moreInJson(disagreements.length - DISAGREEMENTS_SHOWN),
      ], true),
    ],
  };
}

function trustText(
  { trusted, trust: { threshold, part, tpr_low, tnr_low, reasons, more_labels } }: Calibration,
): string {
  const on = part === "test" ? "On the test part of the labels, " : "On these labels, ";
  if (trusted) {
    return `${on}the lower bounds of TPR (${figure(tpr_low!)}) and TNR (${figure(tnr_low!)}) both reach ${threshold}.`;
  }
  const remedy = more_labels
    ? ` If further labels go the same way, about ${grouped(more_labels)} more would earn trust.`
    : "";
  return `${on}it may only advise: ${reasons.join("; ")}.${remedy}`;
}

function tables(groups: readonly [string, Measures][], { kind, tpr, tnr }: Calibration): Block[] {
  const tableOf = (head: string[], cells: (one: Measures) => string[]): Block => ({
    kind: "table",
    head: ["", "n", ...head],
    rows: groups.filter(([, one]) => one.n > 0).map(([name, one]) => [name, grouped(one.n), ...cells(one)]),
  });
  const ratings = () =>
    tableOf(["Spearman", "Kendall", "Pearson", "alpha", "judge minus labels"], ({ scale }) => [
      spread(scale!.spearman, scale!.spearman_interval, figure),
      ...[scale!.kendall_tau_b, scale!.pearson, scale!.alpha].map(figureOrNone),
      spread(scale!.mean_difference, scale!.mean_difference_interval, signedRating),
    ]);
  const rates = tableOf(
    ["TPR", "TNR", "kappa"],
    (one) => (["tpr", "tnr", "kappa"] as const).map((key) => spread(one[key], one[`${key}_interval`], figure)),
  );
  return [...kind === "scale" ? [ratings()] : [], ...(tpr ?? tnr) === null ? [] : [rates]];
}

function legend(found: Calibration): string {
  const { kind, pass_at, judge_pass_at, sources, trust } = found;
  const shown = trust.part === "all" ? found : found.parts.test;
  const isLower = (["tpr", "tnr"] as const)
    .some((rate) => (trust[`${rate}_low`] ?? 1) < (shown?.[`${rate}_interval`]?.[0] ?? 0) - 0.001);
  const origins = Object.entries(sources).map(([source, count]) => plural(count, `${source} label`));
  return [
    `From ${origins.join(" and ")}. Brackets hold 95% intervals.`,
    kind === "pairwise"
      ? "TPR and TNR are the shares of a and b labels that the judge matches, with both orders averaged."
      : "TPR and TNR are the shares of labelled passes and fails that the judge matches.",
    isLower && "The bounds for trust are lower, since several outputs of one case say less than separate cases would.",
    pass_at !== null && `A score of ${pass_at} or more is a pass.`,
    judge_pass_at !== null && `The judge passes from ${judge_pass_at}.`,
  ].filter(Boolean).join(" ");
}

function confusionTable({ kind, confusion: { tp, fn, fp, tn } }: Calibration): Block | false {
  const row = (label: string, ...counts: number[]) => [`labelled ${label}`, ...counts.map(grouped)];
  if (kind === "pairwise") {
    return {
      kind: "table",
      head: ["", "judged the same", "tied or reversed"],
      rows: [row("a", tp, fn), row("b", tn, fp)],
    };
  }
  return tp + fn + fp + tn > 0 &&
    { kind: "table", head: ["", "judged pass", "judged fail"], rows: [row("pass", tp, fn), row("fail", fp, tn)] };
}

function remarks(one: Assessment & { name?: string }, { kind }: Calibration): Section[] {
  const { name, raters, retest, pairwise, length } = one;
  const items = [
    raters && ratersText(raters),
    retest && `Asked again about ${plural(retest.n, "item")}, the judge said the same of ${percent(retest.agreement)}.`,
    pairwise &&
    `Right in ${grouped(pairwise.correct_ab)} with a shown first, ${grouped(pairwise.correct_ba)} with b first and ` +
      `${grouped(pairwise.correct_both)} in both: accuracy ${percent(pairwise.accuracy)}. ` +
      `The same grade in both orders: ${grouped(pairwise.position.same_verdict)}.`,
    pairwise && positionText(pairwise.position),
    kind === "pairwise" && !pairwise && "Position bias is unknown: no pair was judged in both orders.",
    length && `${length.flagged ? "Length bias found" : "No length bias found"}. ${lengthText(length, kind)}`,
  ];
  return section(name && `On ${name}`, [list(items)]);
}

function ratersText({ n, alpha_interval, alpha_nominal, pairs }: RaterAgreement): string {
  const kappas = pairs.map(({ raters, kappa }) => `${raters.join(" and ")} ${figureOrNone(kappa)}`);
  return `On ${plural(n, "item")} the raters reach Krippendorff's alpha ${
    figureOrNone(alpha_interval ?? alpha_nominal)
  } ` +
    `among themselves, which no judge can be shown to beat by much.${
      kappas.length > 0 ? ` Kappa: ${listNames(kappas, 6)}.` : ""
    }`;
}

export function lengthText({ observed: { ratio, effect, interval } }: LengthBias, kind: Calibration["kind"]): string {
  const longer = ratio === 2 ? "twice the length" : `${percent(ratio - 1, ratio < 1.1 ? 1 : 0)} more length`;
  const change = kind === "scale"
    ? spread(effect, interval, signedRating)
    : `${spread(effect, interval, signed)} points`;
  return `Among outputs with the same label, ${longer} moves the judge's score by ${change}.`;
}

function correctedSection({ corrected }: Calibration): Section[] {
  if (!corrected) return [];
  const { outputs, outputs_interval, precision, more_labels } = corrected;
  const wanted = `To be within ${points(precision)}`;
  const items = [
    correctedText(corrected),
    outputs_interval
      ? outputs_interval[0] < outputs_interval[1] &&
        `For just these ${grouped(outputs)} outputs it lies between ${
          outputs_interval.map((end) => percent(end)).join(" and ")
        }.`
      : "Labels drawn at random from these outputs, with `random` in a sampling column, give a narrower interval.",
    more_labels === null
      ? `${wanted} takes more outputs, not just more labels.`
      : more_labels > 0 && `${wanted} takes about ${plural(more_labels, "more label")}.`,
  ];
  return section("Corrected pass rate", [list(items)]);
}

function moreInJson(count: number): Block | false {
  return count > 0 && paragraph(`And ${grouped(count)} more, which \`--json FILE\` lists.`);
}

function figureOrNone(value: number | null): string {
  return value === null ? NONE : figure(value);
}

function rounded(score: string | number): string | number {
  return typeof score === "number" ? Number(score.toFixed(2)) : score;
}
