import assert from "node:assert/strict";
import { parse } from "yaml";
import { decoded, ownFile, project } from "../../support/project.ts";
import { jobEnv, mockGitHub, pullEvent } from "./mock.ts";

const ACCEPT = "errorbar:accept", MODEL_CHANGE = "errorbar:model-change";

/** A clone with three commits that is its own remote, and the action's first step in it. */
async function job(github) {
  const files = project();
  await files.git("init", "--quiet");
  await files.git("remote", "add", "origin", files.folder);
  for (const message of "abc") await files.git("commit", "--allow-empty", "-m", message);
  const commits = (await files.git("log", "--format=%H")).split("\n");
  async function prepare(event) {
    const env = { ...jobEnv(github, files, event), GITHUB_SHA: commits[0] };
    const { code, output } = await files.run(["github", "prepare"], env);
    assert.equal(code, 0, output);
    return Object.fromEntries(files.read("outputs").trim().split("\n").map((line) => line.split("=")));
  }
  return { ...files, commits, prepare };
}

Deno.test("an acceptance is of one commit, even if the next push's run never starts, and in a merge queue", async () => {
  await using github = mockGitHub();
  using clone = await job(github);
  const labels = [ACCEPT, MODEL_CHANGE, "bug"], both = `${ACCEPT},${MODEL_CHANGE}`;
  const labelled = (label, sha) => clone.prepare(pullEvent({ action: "labeled", label, labels, sha }));
  const queued = (sha) => {
    github.pull = pullEvent({ labels, sha }).pull_request;
    const head_ref = "refs/heads/gh-readonly-queue/release/2/pr-7-0123abc";
    return clone.prepare({ action: "checks_requested", merge_group: { head_ref, base_sha: clone.commits[2] } });
  };
  assert.deepEqual(await labelled(ACCEPT, "aaa111"), { base: clone.commits[1], labels: both });
  assert.equal((await labelled("bug", "aaa111")).labels, both);
  assert.deepEqual(await queued("aaa111"), { base: clone.commits[2], labels: both });

  github.comments.unshift({ ...github.comments[0], user: { login: "author", type: "User" } });
  github.comments[0].body += "bbb222";
  assert.equal((await queued("bbb222")).labels, MODEL_CHANGE);
  assert.equal((await labelled("bug", "bbb222")).labels, MODEL_CHANGE);
  assert.deepEqual(github.writes, ["POST /issues/7/comments", `DELETE /issues/7/labels/${ACCEPT}`]);
});

Deno.test("on a fork, an acceptance counts only in the run that adding it starts", async () => {
  await using github = mockGitHub();
  using clone = await job(github);
  const labelled = (label) => clone.prepare(pullEvent({ action: "labeled", label, labels: [ACCEPT], from: "a/fork" }));
  assert.deepEqual([(await labelled(ACCEPT)).labels, (await labelled("bug")).labels, github.writes], [ACCEPT, "", []]);
});

Deno.test("GitLab's job takes the base of either kind of pipeline, and the acceptance of its own commit", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  const { script } = parse(ownFile("templates/gitlab-ci.yml")).errorbar;
  const args = ["-euo", "pipefail", "-c", ["npm() { :; }; git() { :; }; npx() { echo $4 $6; }", ...script].join("\n")];
  const gateWith = async (more) => {
    const env = {
      CI_MERGE_REQUEST_DIFF_BASE_SHA: "old",
      CI_COMMIT_SHA: "bbbbbbbb22",
      CI_MERGE_REQUEST_LABELS: `${ACCEPT},${ACCEPT}:aaaaaaaa,bug`,
      ...more,
    };
    return decoded(await new Deno.Command("bash", { args, env }).output()).stdout.trim().split("\n").at(-1);
  };
  assert.equal(await gateWith({}), `old ${ACCEPT}:aaaaaaaa,bug`);
  const merged = { CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "tip", CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: "aaaaaaaa11" };
  assert.equal(await gateWith(merged), `tip ${ACCEPT},bug`);
});
