// What a job on GitHub Actions is told, and how it speaks to the runner.
import { inert, InputError, redactor } from "../../lib/mod.ts";
import { Api } from "./api.ts";

const LONGEST_ANNOTATION = 4000;

/** The pull request that a job is for. */
export interface PullRequest {
  /** As the path of an issue, under which GitHub keeps its comments and labels. */
  path: string;
  head: string;
  isFork: boolean;
  labels: string[];
  /** What has just happened to it, such as `synchronize` for a push, and with which label. */
  action: string;
  label?: string;
}

export function pullRequest(): PullRequest | undefined {
  const file = Deno.env.get("GITHUB_EVENT_PATH");
  const { pull_request: pull, action, label } = file ? JSON.parse(Deno.readTextFileSync(file)) : {} as never;
  if (!pull) return undefined;
  // That event either gates the base in place of the change, or runs a stranger's code with the secrets.
  if (Deno.env.get("GITHUB_EVENT_NAME") === "pull_request_target") {
    throw new InputError("run errorbar on pull_request, never on pull_request_target");
  }
  return {
    path: `${repositoryPath()}/issues/${pull.number}`,
    head: pull.head.sha,
    isFork: pull.head.repo?.full_name !== Deno.env.get("GITHUB_REPOSITORY"),
    labels: pull.labels.map(({ name }: { name: string }) => name.toLowerCase()),
    action,
    label: label?.name.toLowerCase(),
  };
}

export function repositoryPath(): string {
  return `/repos/${Deno.env.get("GITHUB_REPOSITORY")}`;
}

/** None without a token. The address is the runner's own, which differs on GitHub Enterprise. */
export function connect(): Api | undefined {
  const [url, token] = [Deno.env.get("GITHUB_API_URL"), Deno.env.get("GITHUB_TOKEN")];
  return url && token ? new Api(url, token) : undefined;
}

export function runUrl(): string {
  const [server, repository, id] = ["SERVER_URL", "REPOSITORY", "RUN_ID"].map((name) => Deno.env.get(`GITHUB_${name}`));
  return `${server}/${repository}/actions/runs/${id}`;
}

export function annotate(level: "error" | "warning" | "notice", title: string, message: string): void {
  const encoded = (text: string, marks: RegExp) =>
    inert(redactor()(text).slice(0, LONGEST_ANNOTATION)).replace(marks, encodeURIComponent);
  console.log("%s", `::${level} title=${encoded(title, /[%\n:,]/g)}::${encoded(message, /[%\n]/g)}`);
}

/** Values must be errorbar's own words, on one line. */
export function setOutputs(outputs: Record<string, string | boolean>): void {
  append("GITHUB_OUTPUT", Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`).join(""));
}

export function addToSummary(markdown: string): void {
  append("GITHUB_STEP_SUMMARY", markdown);
}

function append(variable: string, text: string): void {
  const file = Deno.env.get(variable);
  if (file) Deno.writeTextFileSync(file, text, { append: true });
}
