// The job's clone and its remote. The token goes to git through the environment, and is left in no file.
import { join } from "node:path";
import { EVAL_FOLDERS } from "../../lib/gate/base_ref/lfs.ts";
import { temporaryFolder } from "../../lib/util/files.ts";
import { git } from "../../lib/util/git.ts";
import type { Api } from "./api.ts";
import { repositoryPath } from "./runner.ts";

const BOT = { name: "github-actions[bot]", email: "41898282+github-actions[bot]@users.noreply.github.com" };

function remote(args: string[]): Promise<string> {
  const token = Deno.env.get("GITHUB_TOKEN");
  const key = `http.${Deno.env.get("GITHUB_SERVER_URL")}/.extraheader`;
  // An empty value clears the header that the checkout may have left, since GitHub refuses two.
  const env = {
    GIT_CONFIG_COUNT: token ? "2" : "0",
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
  };
  return git(".", args, env);
}

/** Fetches a branch or commit, and gives its commit. A full clone stays one. */
export async function fetchRef(ref: string, depth = 1): Promise<string> {
  const isShallow = await git(".", ["rev-parse", "--is-shallow-repository"]) === "true";
  await remote(["fetch", "--quiet", "--no-tags", ...isShallow ? [`--depth=${depth}`] : [], "origin", ref]);
  return await git(".", ["rev-parse", "FETCH_HEAD"]);
}

export async function hasBranch(branch: string): Promise<boolean> {
  return await remote(["ls-remote", "origin", `refs/heads/${branch}`]) !== "";
}

/** The commit of the base branch that GitHub merged a pull request into for this run, which a re-run keeps. */
export async function mergeParent(): Promise<string> {
  const merge = Deno.env.get("GITHUB_SHA")!;
  const parent = () => git(".", ["rev-parse", "--verify", "--quiet", `${merge}^1^{commit}`]);
  return await parent().catch(() => fetchRef(merge, 2).then(parent));
}

/** Fetches what a commit's suites and baselines keep in Git LFS, since the gate's step has no token to do so. */
export async function fetchLfsFiles(commit: string): Promise<void> {
  const patterns = EVAL_FOLDERS.map((folder) => `**/${folder}/**`);
  if (await git(".", ["ls-files", "--", ...patterns.map((glob) => `:(top,glob,attr:filter=lfs)${glob}`)]) === "") {
    return;
  }
  await remote(["lfs", "fetch", `--include=${patterns.join()}`, "origin", commit]);
}

export async function defaultBranch(api: Api): Promise<string> {
  return (await api.send<{ default_branch: string }>("GET", repositoryPath())).default_branch;
}

export interface Proposal {
  /** Only those that the job has changed or added are proposed. */
  files: string[];
  branch: string;
  title: string;
  body: string;
}

/**
 * Opens a pull request with some files, or rewrites the one that is open. Gives its address, if there was any change.
 */
export async function propose(api: Api, { files, branch, title, body }: Proposal): Promise<string | undefined> {
  const changed = await git(".", ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", ...files]);
  if (changed === "") return undefined;
  const base = await defaultBranch(api);
  const parent = await fetchRef(`refs/heads/${base}`);
  using folder = temporaryFolder("errorbar-index-");
  const env = {
    GIT_INDEX_FILE: join(folder.path, "index"),
    GIT_AUTHOR_NAME: BOT.name,
    GIT_AUTHOR_EMAIL: BOT.email,
    GIT_COMMITTER_NAME: BOT.name,
    GIT_COMMITTER_EMAIL: BOT.email,
  };
  await git(".", ["read-tree", parent], env);
  await git(".", ["update-index", "--add", "--", ...changed.split("\0").filter(Boolean)], env);
  const tree = await git(".", ["write-tree"], env);
  if (tree === await git(".", ["rev-parse", `${parent}^{tree}`])) return undefined;
  const commit = await git(".", ["commit-tree", tree, "-p", parent, "-m", title], env);
  await remote(["push", "--quiet", "--force", "origin", `${commit}:refs/heads/${branch}`]);

  const pulls = `${repositoryPath()}/pulls`;
  const head = `${Deno.env.get("GITHUB_REPOSITORY")!.split("/")[0]}:${branch}`;
  const [open] = await api.send<{ number: number }[]>("GET", `${pulls}?head=${encodeURIComponent(head)}`);
  const sent = open
    ? api.send<{ html_url: string }>("PATCH", `${pulls}/${open.number}`, { title, body })
    : api.send<{ html_url: string }>("POST", pulls, { title, body, base, head: branch });
  return (await sent).html_url;
}
