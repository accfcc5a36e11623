// The environment of a GitHub Actions job, and the runner's commands and files.
import { sanitize } from "../../lib/util/untrusted_text.ts";
import { forUser } from "../support/output.ts";
import { Api } from "./api.ts";

const LONGEST_ANNOTATION = 4000;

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
    sanitize(forUser(text).slice(0, LONGEST_ANNOTATION)).replace(marks, encodeURIComponent);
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
