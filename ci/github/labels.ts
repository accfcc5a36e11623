import { LABELS } from "../../lib/mod.ts";
import type { Api } from "./api.ts";
import type { PullRequest } from "./runner.ts";

interface IssueEvent {
  event: string;
  label?: { name: string };
  actor: { login: string } | null;
}

/**
 * The labels that count in this run. An acceptance is of what the reviewer saw, so a push ends it. A fork's job cannot
 * take the label off, so there it counts only in the run that adding it starts.
 */
export function labelsThatCount({ labels, action, label, isFork }: PullRequest): string[] {
  const stands = isFork ? action === "labeled" && label === LABELS.accept : action !== "synchronize";
  return Object.values(LABELS).filter((name) => labels.includes(name) && (name !== LABELS.accept || stands));
}

export async function withdrawAcceptance(api: Api, pull: PullRequest): Promise<void> {
  await api.send("DELETE", `${pull.path}/labels/${encodeURIComponent(LABELS.accept)}`);
}

/** Who last added each of a pull request's labels. */
export async function labellers(api: Api, pull: PullRequest): Promise<Map<string, string>> {
  const logins = new Map<string, string>();
  for await (const { event, label, actor } of api.list<IssueEvent>(`${pull.path}/events`)) {
    if (event === "labeled" && label && actor) logins.set(label.name.toLowerCase(), actor.login);
  }
  return logins;
}
