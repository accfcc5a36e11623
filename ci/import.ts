import { type Imported, importFiles } from "../lib/import/mod.ts";
import { commandLine } from "../lib/util/invocation.ts";
import { listNames, plural } from "../lib/util/words.ts";
import { type Command, defineCommand } from "./support/command.ts";
import { print, shortPath } from "./support/output.ts";

const PROMPT_SHOWN = 50;

export const command: Command = defineCommand({
  usage: "import CONFIG | [BEFORE…] RESULTS [options]",
  about: "Makes suites of a promptfoo config, or of promptfoo results and Inspect logs with their grades.\n" +
    "Of several results the last is the candidate, and the others are its baseline. FILE#2 is a file's second column.\n" +
    "No code in them is run, and nothing is overwritten.",
  options: {
    name: { value: "NAME", help: "the suite's name (default: from the description or the task)" },
    out: { value: "DIR", help: "the folder that gets suites/ and baselines/ (default: this one)" },
    outputs: { value: "FILE", help: "write only the recorded outputs, for a suite that exists" },
    scorer: { value: "NAME", help: "the Inspect scorer whose grades count (default: the first)" },
    "pass-at": { value: "X", help: "the least Inspect score that is a pass (default: compare the numbers)" },
    "skip-errors": { help: "leave out errors and unscored samples, which otherwise make the gate infra" },
  },
}, async ({ "pass-at": passAt, "skip-errors": skipErrors, ...values }, paths) => {
  const { read, suites, files, notes } = await importFiles(paths, { ...values, passAt, skipErrors });
  const next = suites.flatMap((suite) => nextStep(suite, read.length > 0, paths.length > 1));
  const paragraphs = [
    read.map(describe).join("\n"),
    titled("Wrote:", files.map((file) => shortPath(file) + casesIn(file, suites))),
    titled("Left out or changed:", notes.map((note) => `- ${note}`)),
    titled("Next:", next),
  ];
  print(paragraphs.filter(Boolean).join("\n\n"));
  return 0;
});

function titled(title: string, lines: string[]): string {
  return lines.length === 0 ? "" : [title, ...lines].join("\n  ");
}

function casesIn(file: string, suites: Imported["suites"]): string {
  const suite = suites.find((suite) => suite.file === file);
  return suite ? ` (${plural(suite.cases, "case")})` : "";
}

function describe({ source, provider, prompt, ...counts }: Imported["read"][number]): string {
  const { cases, samples, passed, failed, scored, errors, unscored } = counts;
  const shown = prompt.length > PROMPT_SHOWN ? `${prompt.slice(0, PROMPT_SHOWN)}…` : prompt;
  const grades = scored > 0 ? `${scored} scored` : `${passed} passed, ${failed} failed`;
  const outcomes = `${grades}, ${plural(errors, "error")}, ${unscored} unscored`;
  const size = `${plural(samples, "sample")} of ${plural(cases, "case")}`;
  return `${source}: ${provider} ${JSON.stringify(shown)}\n  ${size}: ${outcomes}`;
}

function nextStep(suite: Imported["suites"][number], recorded: boolean, compared: boolean): string[] {
  const command = (name: string, ...options: string[]) => commandLine(name, shortPath(suite.file), ...options);
  if (!recorded) {
    const [first, ...others] = suite.variants;
    if (!first) return [command("run"), command("baseline")];
    return [
      `${command("compare")}, to compare ${first} with ${listNames(others)}`,
      `${command("baseline")}, to gate ${first}`,
    ];
  }
  if (!compared) return [`${command("gate")}, once its recorded outputs are those of a later run`];
  return suite.has_baseline ? [command("gate", ...suite.model_changed ? ["--allow-change", "model"] : [])] : [];
}
