import type { ExpenseRules } from "../../gate/rules/expense.ts";
import { dollars, duration, percent, plural } from "../../util/words.ts";
import type { Wording, Words } from "./wording.ts";

export const EXPENSE_TEXT = {
  cost: { name: "Mean cost", format: dollars },
  latency: { name: "p95 latency", format: duration },
};

type Name = keyof typeof EXPENSE_TEXT;

function rose(rule: Name, { baseline, candidate, allowed }: ExpenseRules[Name]): Words {
  const { name, format } = EXPENSE_TEXT[rule];
  const by = baseline > 0 ? ` by ${percent(candidate / baseline - 1, 0)}` : "";
  return {
    message: `${name} rose${by}, from ${format(baseline)} to ${format(candidate)}, past the ${
      percent(allowed, 0)
    } allowed.`,
    next: `Decide whether the change is worth its ${rule}; if so, record a new baseline after merging.`,
  };
}

function trend(rule: Name, { from, to, runs }: ExpenseRules[`${Name}_trend`]): Words {
  const { name, format } = EXPENSE_TEXT[rule];
  return {
    message: `${name} has risen from ${format(from)} to ${format(to)} over ${plural(runs, "run")}.`,
    next: "Look through the run history for the changes that added to it.",
  };
}

export const EXPENSE: Wording<ExpenseRules> = {
  cost: (figures) => rose("cost", figures),
  latency: (figures) => rose("latency", figures),
  cost_trend: (figures) => trend("cost", figures),
  latency_trend: (figures) => trend("latency", figures),
};
