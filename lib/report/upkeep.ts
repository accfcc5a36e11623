import { CRITICAL_CASES, type LintFinding, PULL_REQUEST_CASES, THIN_SLICE, type Upkeep } from "../gate/upkeep.ts";
import { excerpt } from "../util/untrusted_text.ts";
import { grouped, plural } from "../util/words.ts";
import { list, more, paragraph, type Report, section } from "./blocks.ts";

const ITEMS_SHOWN = 20;

const TEXT: Record<LintFinding["rule"], { title: string; advice: string }> = {
  neglected: {
    title: "No new case for a while",
    advice: "Production has moved on since: turn recent incidents into cases with `errorbar add`.",
  },
  duplicates: { title: "Duplicates", advice: "Each counts twice and tells nothing more: keep one." },
  near_duplicates: {
    title: "Near-duplicates",
    advice: "Keep one, or give both one group. If only one is held out, tuning on the other also tunes for it.",
  },
  leaked: {
    title: "Cases that stand in the prompt",
    advice: "They test the model's copying: give the prompt other examples.",
  },
  never_pass: {
    title: "Cases that never pass",
    advice: "They can show no regression. Is the expectation out of date?",
  },
  flaky: {
    title: "Flaky cases",
    advice: "They widen the noise floor. Either the case allows two right answers, or the system is unsure there.",
  },
  ungated: {
    title: "Cases with no exact check",
    advice: "They are outside the pass rate: add a check for whatever code can decide.",
  },
  unpaired: { title: "Cases that the baseline lacks", advice: "Add them with `errorbar baseline SUITE --update`." },
  fixed: { title: "Known failures that now pass", advice: "Take them off known_failures." },
  thin_slices: {
    title: "Thin slices",
    advice: `Under ${THIN_SLICE} cases, a slice's rate says little: add cases, or merge tags.`,
  },
  critical_size: {
    title: "Critical slices of an awkward size",
    advice: `A critical workflow takes ${
      CRITICAL_CASES.join(" to ")
    } adversarial cases: fewer leave gaps, and more go red by chance.`,
  },
  tier_size: {
    title: "A pull-request tier of an awkward size",
    advice: `${
      PULL_REQUEST_CASES.join(" to ")
    } cases see enough and are still quick: add cases, or narrow tiers.pr by tags.`,
  },
};

export function upkeepReport({ suite, cases, days_since_added: days, has_baseline, findings }: Upkeep): Report {
  const sentences = [
    `${plural(cases, "case")}, ${
      findings.length === 0 ? "and nothing to fix" : `with ${plural(findings.length, "thing")} to look at`
    }.`,
    days === null
      ? "No case has an `added` date, written year first."
      : `The last was added ${plural(days, "day")} ago.`,
    !has_baseline && "With a baseline, this also finds the flaky cases and those that never pass.",
  ];
  return {
    title: `UPKEEP: ${suite}`,
    lead: sentences.filter(Boolean).join(" "),
    sections: findings.flatMap(({ rule, items }) =>
      section(`${TEXT[rule].title} (${grouped(items.length)})`, [
        paragraph(TEXT[rule].advice),
        list(items.slice(0, ITEMS_SHOWN).map(({ name, detail }) => detail ? `${name}: ${excerpt(detail, 160)}` : name)),
        more(items.slice(ITEMS_SHOWN).map((item) => item.name)),
      ])
    ),
  };
}
