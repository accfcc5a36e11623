import { addCase, addCases } from "../lib/import/mod.ts";
import { loadSuite } from "../lib/suite/load.ts";
import { InputError } from "../lib/util/errors.ts";
import { plural } from "../lib/util/words.ts";
import { type Command, defineCommand } from "./support/command.ts";
import { refuseOptions } from "./support/option_rules.ts";
import { print, shortPath } from "./support/output.ts";
import { SELECTION_OPTIONS } from "./support/selection.ts";

export const command: Command = defineCommand({
  usage: "add SUITE [FILE] [options]",
  about: "Adds a case made from a chat transcript, a trace or a gate's result, or with no FILE from the store.\n" +
    "With --all, --where or --sample it adds many. Secrets, e-mail addresses, and phone and card numbers are masked.",
  options: {
    expected: { value: "TEXT", help: "the whole of a right answer" },
    check: { value: "YAML", multiple: true, help: "a check, such as 'contains: refund'; may be repeated" },
    behavior: { value: "TEXT", help: "what a right answer does, for the judge" },
    id: { value: "ID", help: "the new case's id (default: from its input)" },
    tags: { value: "LIST", help: "its tags" },
    risk: { value: "high", help: "its risk" },
    turn: { value: "N", help: "end at the user's Nth message (default: the last that was answered)" },
    pick: { value: "ID", help: "one of a file's several traces or conversations, by id or number" },
    all: { help: "a case for each of the file's conversations" },
    ...SELECTION_OPTIONS,
    case: { value: "ID", help: "in a result or the store, the case whose failing sample is meant" },
    run: { value: "N", help: "the stored gate (default: the latest in which that case failed)" },
    store: { value: "DIR", help: "the run history (default: .errorbar beside baselines/)" },
    to: { value: "FILE", help: "which of the suite's files of cases gets it (default: the last)" },
    "no-mask": { help: "keep secrets, e-mail addresses, and phone and card numbers" },
    "dry-run": { help: "show the case, and write nothing" },
  },
}, async (values, [path, from, ...rest]) => {
  if (path === undefined || rest.length > 0) throw new InputError("name a suite and a file: errorbar add SUITE FILE");
  const { id, tags, risk, expected, behavior, check, "no-mask": noMask, "dry-run": dryRun, ...options } = values;
  const isBulk = values.all || values.where || values.sample;
  if (isBulk) refuseOptions(values, ["pick", "turn", "case", "run"], "goes with a single case");
  else refuseOptions(values, ["seed"], "goes with --sample");

  const given = {
    ...options,
    from,
    fields: { id, tags: tags?.split(/\s*,\s*/), risk, expected, expected_behavior: behavior },
    checks: check,
    mask: !noMask,
    dryRun,
  };
  const added = await (isBulk ? addCases : addCase)(await loadSuite(path), given);
  const [cases, what] = "case" in added
    ? [[added.case], added.case.id]
    : [added.cases, `${added.cases.length} of ${plural(added.total, "conversation")}`];
  if (dryRun) { for (const one of cases) print(JSON.stringify(one, null, 2)); }
  print(`${dryRun ? "Would add" : "Added"} ${what} to ${shortPath(added.file)}.`);
  const { secrets, emails, phones, cards } = added.masked;
  if (!noMask) {
    print(
      `Masked ${plural(secrets, "secret")}, ${plural(emails, "e-mail address", "e-mail addresses")}, ` +
        `${plural(phones, "phone number")} and ${plural(cards, "card number")}. ` +
        "Names and street addresses are not masked: read it before you commit it.",
    );
  }
  for (const note of added.notes) print(`- ${note}`);
  return 0;
});
