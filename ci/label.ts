import { loadSuite } from "../lib/suite/load.ts";
import type { Suite } from "../lib/suite/suite.ts";
import { InputError } from "../lib/util/errors.ts";
import { commandLine } from "../lib/util/invocation.ts";
import { listNames, plural } from "../lib/util/words.ts";
import {
  exportLabels,
  importLabels,
  type LabellingFiles,
  openLabelling,
  type SheetOptions,
} from "../lib/workbench/label/mod.ts";
import { type Command, defineCommand, type Values } from "./support/command.ts";
import { print, shortPath } from "./support/output.ts";
import { namedBaseline, refuseMisplaced } from "./support/suite_or_files.ts";

const SUITE_OPTIONS = {
  pairwise: { help: "choose between two outputs of a case, instead of grading one" },
  criterion: { value: "NAME", help: "label this criterion alone (default: the output as a whole)" },
  baseline: { value: "FILE", help: "where the outputs come from (default: baselines/NAME.jsonl)" },
} as const;

const FILE_OPTIONS = {
  items: {
    value: "FILE",
    help: "without a suite: rows of item_id, input and output, or messages, or output_a and output_b",
  },
  rubric: { value: "TEXT", help: "what to judge those outputs by" },
  scale: { help: "rate them from 1 to 5" },
  verdicts: { value: "FILE", help: "a judge's grades of them, each shown once its output has a label" },
  where: { value: "COLUMN=VALUE", multiple: true, help: "keep matching rows; also !=, and may be repeated" },
} as const;

const OPTIONS = {
  labels: { value: "FILE", help: "the JSONL file to add to (default for a suite: labels.jsonl beside it)" },
  rater: { value: "NAME", help: "who is labelling, where several people label the same outputs" },
  source: { value: "KIND", help: "human (default), reference or model" },
  export: { value: "FILE", help: "write the outputs to a CSV file, to label in a spreadsheet" },
  import: { value: "FILE", help: "add the labels of such a spreadsheet" },
  replace: { help: "with --import: the sheet's labels replace their rater's stored ones" },
  settle: { help: "show only the outputs on which the raters are evenly split, to decide them" },
  port: { value: "N", help: "the page's port on 127.0.0.1 (default: any that is free)" },
  ...SUITE_OPTIONS,
  ...FILE_OPTIONS,
} as const;

export const command: Command = defineCommand({
  usage: "label SUITE [options]\n       errorbar label --items FILE --labels FILE [options]",
  about: "Serves a page on which you label outputs, to calibrate a judge against. Each label is saved as you give it.",
  options: OPTIONS,
}, async (values, paths, signal) => {
  if (values.export && values.import) throw new InputError("give --export or --import, not both");
  if (values.replace && !values.import) throw new InputError("--replace is for --import");
  if (values.settle && (values.export || values.import)) {
    throw new InputError("ties are settled on the page: leave out --export and --import");
  }
  const from = await outputsOf(values, paths);
  const baseline = namedBaseline(values.baseline);
  const options = { ...values, baseline } as SheetOptions;
  const calibrate = paths[0] ? ` Next: ${commandLine("calibrate", paths[0])}` : "";

  if (values.export) {
    const rows = await exportLabels(from, values.export, options);
    print(`Wrote ${plural(rows, "row")} to ${values.export}. Fill in the label column from the top, then --import it.`);
  } else if (values.import) {
    const { added, changed, unchanged, kept, outdated } = await importLabels(from, values.import, options);
    print(`${plural(added, "label")} added, ${changed} changed, ${unchanged} unchanged.${calibrate}`);
    if (kept) print(`Kept the page's label of ${listNames(kept)}. To take the sheet's, add --replace.`);
    if (outdated) print(`Left out ${listNames(outdated)}: the output has changed since the export.`);
  } else {
    await using page = await openLabelling(from, options);
    const progress = () => {
      const { labelled, total } = page.progress();
      return `${labelled} of ${total} labelled, in ${shortPath(page.file)}.`;
    };
    print(`${progress()} Open this page, and press Ctrl-C here to stop:\n\n  ${page.url}\n`);
    if (!signal.aborted) await new Promise((stopped) => signal.addEventListener("abort", stopped));
    print(`\n${progress()}${calibrate}`);
  }
  return 0;
});

async function outputsOf(values: Values<typeof OPTIONS>, [path, ...rest]: string[]): Promise<Suite | LabellingFiles> {
  const { items, labels, verdicts, where, rubric, scale } = values;
  refuseMisplaced(values, path, { suite: SUITE_OPTIONS, files: FILE_OPTIONS });
  if (rest.length > 0) throw new InputError("name one suite: errorbar label SUITE");
  if (path !== undefined) return await loadSuite(path);
  if (!items || !labels) throw new InputError("name a suite, or give both --items FILE and --labels FILE");
  return {
    items,
    labels,
    verdicts,
    where,
    criteria: rubric ? { overall: rubric } : {},
    scale: scale ? "1-5" : "pass_fail",
  };
}
