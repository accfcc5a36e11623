// How errorbar came into a project, which decides how its workflows and notebooks find it.
import { join } from "node:path";
import { exists, isFolder, portablePath } from "../../lib/util/files.ts";
import { nearest } from "../../lib/util/folders.ts";
import { git } from "../../lib/util/git.ts";
import { HOME, PROJECT_TASK } from "../support/invocation.ts";

const VENDORED = "./vendor/errorbar";

export interface Installation {
  /** errorbar's own files, from the project. */
  home: string;
  /** A workflow's command that installs it, if any does, and its `uses:`. */
  install?: string;
  uses: string;
  /** What the project's deno.json must hold for "errorbar" to be imported. */
  config?: object;
  /** What the user must still do before a workflow can run. */
  todo?: string;
}

export async function installationIn(project: string): Promise<Installation> {
  const isBuilt = import.meta.url.endsWith(".js");
  if (isBuilt && nearest(project, ["node_modules/errorbar"])) return npmInstallation(project);
  const home = configPath(portablePath(project, HOME));
  if (isBuilt) {
    const config = { imports: { errorbar: `${home}/lib/mod.js` }, nodeModulesDir: "manual" };
    const todo = "The workflows install errorbar from package.json: add it there, as docs/install.md shows.";
    return { home, config, todo, install: "npm ci", uses: "./node_modules/errorbar" };
  }
  const start = `deno run -A --no-code-cache '${home}/bin/start.js'`;
  const task = `ERRORBAR_COMMAND='${PROJECT_TASK}' ${start} --config deno.json '${home}/ci/main.ts'`;
  const config = {
    tasks: { errorbar: task },
    imports: { errorbar: `${home}/lib/mod.ts` },
    links: [home],
    // Left alone, Deno takes Node's types from a library that brings older ones.
    compilerOptions: { types: [JSON.parse(Deno.readTextFileSync(join(HOME, "deno.json"))).imports["@types/node"]] },
    nodeModulesDir: "none",
  };
  if (!home.startsWith("../")) {
    const isClone = isFolder(join(HOME, ".git"));
    const todo = `The workflows need ${home} in the repository: make it a submodule, or delete its .git and commit it.`;
    return { home, config, uses: home, todo: isClone ? todo : undefined };
  }
  const published = await onGitHub();
  const todo =
    `The workflows look for errorbar in ${VENDORED}: add it there as a submodule, and point deno.json at it.`;
  return { home, config, uses: published ?? VENDORED, todo: published ? undefined : todo };
}

function npmInstallation(project: string): Installation {
  const has = (name: string) => exists(join(project, name));
  const install = has("pnpm-lock.yaml")
    ? "npx pnpm install --frozen-lockfile"
    : has("yarn.lock")
    ? "corepack yarn install"
    : "npm ci";
  const isLocal = has("package.json") &&
    /"errorbar":\s*"(git\+file:|file:(\.\.|\/))/.test(Deno.readTextFileSync(join(project, "package.json")));
  const todo =
    "package.json takes errorbar from a path that CI will not have: commit the tarball and install that one.";
  return {
    home: "./node_modules/errorbar/dist",
    install,
    uses: "./node_modules/errorbar",
    todo: isLocal ? todo : undefined,
  };
}

/** A clone of a repository on GitHub can be used from there, at the very commit. */
async function onGitHub(): Promise<string | undefined> {
  if (!exists(join(HOME, ".git"))) return undefined;
  const origin = await git(HOME, ["remote", "get-url", "origin"]).catch(() => "");
  const name = /github\.com[:/]([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(origin)?.[1];
  return name && `${name}@${await git(HOME, ["rev-parse", "HEAD"])}`;
}

/** A relative path as configuration files write it. */
function configPath(path: string): string {
  return /^\.\.(\/|$)/.test(path) ? path : `./${path}`;
}
