import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import process from "node:process";
import { Document } from "yaml";
import type { CaseInput } from "../core/case.ts";
import { recordBaseline } from "../gate/baseline/record.ts";
import { baselinePath, writeBaseline } from "../store/baseline.ts";
import { loadSuite } from "../suite/load.ts";
import type { Suite } from "../suite/suite.ts";
import { InputError } from "../util/errors.ts";
import { exists, temporaryFolder, writeWhole } from "../util/files.ts";
import { digest } from "../util/hash.ts";
import { toJsonLines } from "../util/rows.ts";
import { oneLine, sanitize } from "../util/untrusted_text.ts";
import type { Fields } from "../util/values.ts";
import { listNames } from "../util/words.ts";
import type { OutputRow } from "./column.ts";
import { slug } from "./slug.ts";

export type RecordedRow = OutputRow & { case_id: string; sample: number };

/** A suite that is about to be written. Without a `system` among its keys, it reads recorded outputs. */
export interface Draft {
  name: string;
  description?: string;
  keys: Fields;
  cases: CaseInput[];
  outputs?: RecordedRow[];
  /** The samples of its baseline. */
  baselineRows?: RecordedRow[];
}

interface Destination {
  name: string;
  /** The folder that gets `suites/` and `baselines/`. */
  root: string;
  notes: readonly string[];
  /** Further files for `suites/`, by name. */
  modules?: Record<string, string>;
}

/**
 * Names suites or variants by whichever of provider and prompt tells them apart. A prompt with no label goes by its
 * number.
 */
export function distinctNames(
  name: string,
  columns: readonly { provider: string; prompt: string; label?: string }[],
): string[] {
  const prompts = [...new Set(columns.map((column) => column.prompt))];
  const oneProvider = columns.every((column) => column.provider === columns[0]!.provider);
  const names = columns.map(({ provider, prompt, label }) =>
    [
      name,
      oneProvider ? "" : slug(provider),
      prompts.length === 1 ? "" : slug(label ?? "") || `prompt-${prompts.indexOf(prompt) + 1}`,
    ].filter(Boolean).join("-") || "variant"
  );
  return names.map((one, index) => names.indexOf(one) === names.lastIndexOf(one) ? one : `${one}-${index + 1}`);
}

export function requireAbsent(files: readonly string[], advice: string): void {
  const taken = files.filter(exists).map((file) => relative(process.cwd(), file));
  if (taken.length > 0) {
    throw new InputError(`nothing was written, so as not to overwrite ${listNames(taken, 3)}: ${advice}`);
  }
}

/**
 * Writes suites under `root`, with their cases, outputs and baselines. They are made and loaded in a scratch folder
 * first, so that an import that fails leaves nothing behind.
 */
export async function writeDrafts(drafts: readonly Draft[], { name, root, notes, modules = {} }: Destination) {
  using folder = temporaryFolder("errorbar-import-");
  const scratch = folder.path;
  const written: string[] = [];
  const write = (path: string, content: string | Iterable<string>) => {
    writeWhole(join(scratch, path), content);
    written.push(path);
  };
  const caseFiles = new Map<string, string>();
  const suites = drafts.map(({ name }) => `suites/${name}.yaml`);
  const advice = "give another --name or --out. To compare two runs, name both in one import";
  requireAbsent(suites.map((path) => resolve(root, path)), advice);
  try {
    for (const [file, text] of Object.entries(modules)) write(`suites/${file}`, text);
    for (const [index, draft] of drafts.entries()) {
      const cases = caseFiles.getOrInsertComputed(drafts.length > 1 ? digest(draft.cases) : "", () => {
        const file = `${index === 0 ? name : draft.name}.cases.jsonl`;
        write(`suites/${file}`, toJsonLines(draft.cases));
        return file;
      });
      if (draft.outputs) write(`suites/${draft.name}.outputs.jsonl`, toJsonLines(draft.outputs));
      write(suites[index]!, suiteText(draft, cases, notes));
      const suite = await loadSuite(join(scratch, suites[index]!));
      if (draft.baselineRows?.length) {
        written.push(relative(scratch, await writeImportedBaseline(suite, draft.baselineRows)));
      }
    }
    const files = written.map((path) => resolve(root, path));
    requireAbsent(files, advice);
    for (const [index, file] of files.entries()) writeWhole(file, readFileSync(join(scratch, written[index]!)));
    return { suites: suites.map((path) => resolve(root, path)), files };
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message.replaceAll(`${scratch}/`, "")) : error;
  }
}

function suiteText({ name, description, keys }: Draft, cases: string, notes: readonly string[]): string {
  const { system = { recorded: `${name}.outputs.jsonl` }, ...rest } = keys;
  const document = new Document({ name, description, system, cases, ...rest }, { aliasDuplicateObjects: false });
  const listed = notes.map((note) => `\n - ${oneLine(sanitize(note))}`).join("");
  if (listed) document.commentBefore = ` Notes from the import:${listed}`;
  return document.toString({ lineWidth: 0 });
}

async function writeImportedBaseline(suite: Suite, rows: readonly RecordedRow[]): Promise<string> {
  const recorded = join(suite.root, "trusted.jsonl");
  writeWhole(recorded, toJsonLines(rows));
  const ids = new Set(rows.map((row) => row.case_id));
  const cases = suite.cases.filter((testCase) => ids.has(testCase.id));
  const file = baselinePath(suite);
  writeBaseline(file, await recordBaseline({ ...suite, cases, system: { ...suite.system, recorded } }));
  return file;
}
