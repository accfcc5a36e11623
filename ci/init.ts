import { join, relative, resolve } from "node:path";
import { recordBaseline } from "../lib/gate/baseline/record.ts";
import { baselinePath, writeBaseline } from "../lib/store/baseline.ts";
import { findSuites } from "../lib/suite/find.ts";
import { loadSuite } from "../lib/suite/load.ts";
import { InputError } from "../lib/util/errors.ts";
import { appendLine, exists, isFolder, portablePath, writeWhole } from "../lib/util/files.ts";
import { git } from "../lib/util/git.ts";
import { type Files, notebookFiles, STARTER, starterFiles, workflowFiles, WORKFLOWS } from "./init/files.ts";
import { type Installation, installationIn } from "./init/installation.ts";
import { type Command, defineCommand } from "./support/command.ts";
import { HOME, PROJECT_TASK } from "./support/invocation.ts";
import { namesIn } from "./support/option_rules.ts";
import { print, shortPath } from "./support/output.ts";

const IGNORED = [".errorbar/", ".ipynb_checkpoints/", "report.html"];

export const command: Command = defineCommand({
  usage: "init [FOLDER] [options]",
  about: "Starts a project: a small suite with its baseline (unless it has a suite), notebooks, ignore entries and\n" +
    "GitHub workflows. It needs no key, and overwrites nothing.",
  options: { workflows: { value: "LIST", help: `any of ${WORKFLOWS.join(", ")}; or all, or none (default: pr,main)` } },
}, async (values, [folder = ".", ...rest], signal) => {
  if (rest.length > 0) throw new InputError("name one folder: errorbar init [FOLDER]");
  const project = resolve(folder), workflows = workflowNames(values.workflows);
  if (project === HOME) throw new InputError("this is errorbar's own folder: name your project's, as in init ../app");
  if (exists(project) && !isFolder(project)) throw new InputError("it is no folder", { file: folder });

  const installation = await installationIn(project);
  const [own] = findSuites(project).map((file) => portablePath(project, file));
  const config = ["deno.json", "deno.jsonc"].find((name) => exists(join(project, name)));
  const written = writeNew(project, {
    ...!own && starterFiles(installation),
    ...notebookFiles(own ?? STARTER),
    ...workflowFiles(workflows, installation),
    ...installation.config && !config && { "deno.json": `${JSON.stringify(installation.config, null, 2)}\n` },
  });
  if (written.includes(`${STARTER}/suite.yaml`)) await recordStarter(project, signal);
  ignore(project, installation.install ? [...IGNORED, "node_modules/"] : IGNORED);

  const hasWorkflow = written.some((name) => name.startsWith(".github/"));
  const todo = [
    config && configAdvice(join(project, config), installation),
    hasWorkflow && installation.todo,
    hasWorkflow && await isInSubfolder(project) &&
    "GitHub reads workflows only at the top of a repository: move them there, and set the action's working-directory.",
  ].filter(Boolean);
  if (todo.length > 0) print(`\nStill to do:\n${todo.map((item) => `  - ${item}`).join("\n")}`);

  // From here on, the project's own task is the way in.
  if (installation.config && "tasks" in installation.config) Deno.env.set("ERRORBAR_COMMAND", PROJECT_TASK);
  const first = own ? "" : ` Then take a word out of SECURITY in ${STARTER}/route.ts, and run it again.`;
  print(`\nNext${project === Deno.cwd() ? "" : `, in ${folder}`}: \`errorbar gate\`.${first}`);
  return 0;
});

function workflowNames(list = "pr,main"): string[] {
  if (list === "all" || list === "none") return list === "all" ? WORKFLOWS : [];
  return namesIn("workflows", list, "workflow", WORKFLOWS);
}

/** Even a link that leads nowhere is the user's. */
function isTaken(path: string): boolean {
  try {
    Deno.lstatSync(path);
    return true;
  } catch {
    return false;
  }
}

function writeNew(project: string, files: Files): string[] {
  return Object.keys(files).filter((name) => {
    const isNew = !isTaken(join(project, name));
    if (isNew) writeWhole(join(project, name), files[name]!);
    print(`${isNew ? "wrote" : "kept "}  ${name}`);
    return isNew;
  });
}

async function recordStarter(project: string, signal: AbortSignal): Promise<void> {
  const suite = await loadSuite(join(project, STARTER));
  for (const tier of ["pr", "release"]) {
    const file = baselinePath(suite, tier), isNew = !isTaken(file);
    if (isNew) writeBaseline(file, await recordBaseline(suite, { tier, signal }));
    print(`${isNew ? "wrote" : "kept "}  ${relative(project, file)}`);
  }
}

function ignore(project: string, entries: readonly string[]): void {
  const file = join(project, ".gitignore");
  const text = exists(file) ? Deno.readTextFileSync(file) : "";
  const bare = (line: string) => line.trim().replace(/^\/|\/$/g, "");
  const missing = entries.filter((entry) => !text.split("\n").map(bare).includes(bare(entry)));
  if (missing.length === 0) return;
  appendLine(file, missing.join("\n"));
  print(`added  ${missing.join(", ")} to .gitignore`);
}

function configAdvice(file: string, { config }: Installation): string | undefined {
  if (!config || Deno.readTextFileSync(file).includes('"errorbar"')) return undefined;
  return `Add this to ${shortPath(file)}, so that scripts and notebooks can import "errorbar":\n    ${
    JSON.stringify(config)
  }`;
}

function isInSubfolder(project: string): Promise<boolean> {
  return git(project, ["rev-parse", "--show-prefix"]).then(Boolean, () => false);
}
