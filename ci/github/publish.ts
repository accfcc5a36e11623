import { FAILING_VERDICTS, worst } from "../../lib/core/finding.ts";
import { toComment } from "../../lib/report/comment.ts";
import type { WordedResult } from "../../lib/report/findings/mod.ts";
import { readResults } from "../../lib/report/read_results.ts";
import { messageOf } from "../../lib/util/errors.ts";
import { exists } from "../../lib/util/files.ts";
import { forUser } from "../support/output.ts";
import type { Api } from "./api.ts";
import { postComment } from "./comment.ts";
import { labellers, labelsThatCount } from "./labels.ts";
import { type PullRequest, pullRequest } from "./pull_request.ts";
import { addToSummary, annotate, connect, runUrl, setOutputs } from "./runner.ts";

/** Past 1 MiB the runner drops the whole summary. */
const SUMMARY_BYTES = 1_000_000;
/** The runner shows ten of a level for each step. One warning is kept for a comment that cannot be posted. */
const MAX_ANNOTATIONS = { error: 10, warning: 9 };

const NO_VERDICT = "## 🔌 NO VERDICT\n\nThe gate stopped before it had one. The job's log says why.\n";
const FORK_WITHOUT_KEY = "A pull request from a fork is given no secrets. If the model needs a key, a maintainer " +
  "can review the change and push it to a branch of this repository.\n\n";

/**
 * Shows a gate's results wherever GitHub can: outputs, annotations, the step summary and the pull request's comment.
 * No file means that the gate gave no verdict, which must replace whatever an earlier run said.
 */
export async function publish(file: string, commentId: string | undefined): Promise<void> {
  const results: WordedResult[] = exists(file) ? readResults(file) : [];
  const verdict = results.length > 0 ? worst(results.map((result) => result.verdict)) : "none";
  setOutputs({ verdict, accepted: results.some((result) => result.accepted) });
  annotateAll(results);

  const api = connect(), pull = await pullRequest(api);
  const footer = (pull?.isFork && verdict === "infra" ? FORK_WITHOUT_KEY : "") + await footerFor(pull, api);
  const write = (bytes: number) => forUser(`${results.length > 0 ? toComment(results, bytes) : NO_VERDICT}\n${footer}`);
  addToSummary(write(SUMMARY_BYTES));
  if (!pull || pull.queuedOn || commentId === undefined) return;
  try {
    if (!api) throw new Error("there is no token");
    await postComment(api, pull, { id: commentId, write });
  } catch (error) {
    const cause = pull.isFork ? "a fork's token cannot write" : "the job needs `pull-requests: write`";
    const message = `No comment was posted (${messageOf(error)}); ${cause}. The report is in the job's summary.`;
    annotate(pull.isFork ? "notice" : "warning", "errorbar", message);
  }
}

function annotateAll(results: readonly WordedResult[]): void {
  const remaining = { ...MAX_ANNOTATIONS };
  // Each suite's first finding comes before any suite's second.
  const ranked = results.flatMap((result) => result.findings.map((finding, rank) => ({ result, finding, rank })));
  for (const { result, finding } of ranked.sort((a, b) => a.rank - b.rank)) {
    const level = FAILING_VERDICTS.includes(finding.verdict) && !result.accepted ? "error" : "warning";
    if (finding.verdict === "pass" || remaining[level]-- <= 0) continue;
    annotate(
      level,
      `${result.suite}: ${finding.verdict}`,
      `${finding.message} ${finding.next ?? ""}`.trim(),
    );
  }
}

async function footerFor(pull: PullRequest | undefined, api: Api | undefined): Promise<string> {
  const labels = pull ? await labelsThatCount(api, pull) : [];
  const logins = pull && api && labels.length > 0 ? await labellers(api, pull).catch(() => undefined) : undefined;
  const parts = [
    ...pull ? [`commit ${pull.head.slice(0, 7)}`] : [],
    ...labels.map((label) => `\`${label}\`${logins?.has(label) ? ` added by \`${logins.get(label)}\`` : ""}`),
    `[log and files](${runUrl()})`,
  ];
  return `<sub>errorbar · ${parts.join(" · ")}</sub>\n`;
}
