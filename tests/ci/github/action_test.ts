import assert from "node:assert/strict";
import { BASELINE, putOnMain, repository } from "../../gate/base_ref/repository.ts";
import { posixTest } from "../../support/processes.ts";
import { project } from "../../support/project.ts";
import { runAction } from "./job.ts";
import { mockGitHub, pullEvent } from "./mock.ts";

/** A clone of one commit, as a job has it. */
async function checkOut(origin, branch) {
  const clone = project();
  await clone.git("clone", "--quiet", "--depth=1", "--branch", branch, `file://${origin.folder}`, ".");
  return clone;
}

posixTest(
  "a pull request that re-records its break is red, keeps its store, and loses an earlier acceptance",
  async () => {
    await using github = mockGitHub();
    using origin = await repository(), artifacts = project();
    origin.breaks("c0");
    await origin.record();
    await origin.commit();
    await origin.git("switch", "--quiet", "--create", "merge", "main");
    await origin.git("merge", "--quiet", "--no-ff", "--no-edit", "change");
    using clone = await checkOut(origin, "merge");

    const job = await runAction(github, clone.folder, {
      event: pullEvent({ action: "synchronize", labels: ["errorbar:accept"] }),
      sha: await origin.git("rev-parse", "HEAD"),
      artifacts: artifacts.folder,
    });
    assert.deepEqual([job.code, job.outputs.verdict, job.outputs["exit-code"]], [1, "regression", "1"], job.log);
    assert.ok(job.used.includes("actions/cache/save"));
    assert.deepEqual(github.writes, ["DELETE /issues/7/labels/errorbar:accept", "POST /issues/7/comments"]);
    assert.match(github.comments[0].body, /REGRESSION[^]*not the baseline in this change/);
    assert.match(artifacts.read("errorbar-pr/junit.xml"), /<failure/);
    assert.match(artifacts.read("errorbar-pr/report.html"), /c0/);
  },
);

posixTest("after a merge that changed the system, a new baseline is proposed with what moved", async () => {
  await using github = mockGitHub();
  using origin = await repository();
  origin.breaks("c10");
  await putOnMain(origin);
  using clone = await checkOut(origin, "main");
  github.server = "https://enterprise.example";
  const job = await runAction(github, clone.folder, { event: {}, inputs: { tier: "main", propose: "true" } });
  assert.ok(!job.used.includes("actions/upload-artifact"), "Enterprise Server cannot run it");
  assert.equal(job.code, 0, job.log);
  const [{ head, base, body }] = github.pulls;
  assert.deepEqual([head, base], ["errorbar/baselines-main", "main"]);
  assert.match(body, /recorded anew[^]*c10.*10\/10 → 0\/10/);
  assert.equal(await origin.git("diff", "--name-only", "main", head), BASELINE);
});

posixTest("a sharded release counts the look that the last one has only proposed", async () => {
  await using github = mockGitHub();
  using origin = await repository(), artifacts = project();
  await origin.record({ tier: "release" });
  await putOnMain(origin);
  await origin.git("switch", "--quiet", "--create", "errorbar/looks");
  origin.breaks("c39");
  await origin.gate({ tier: "release", store: origin.path(".errorbar") });
  origin.breaks();
  await origin.commit();
  await origin.git("switch", "--quiet", "change");
  github.pulls.push({ number: 1 });

  using clone = await checkOut(origin, "main");
  for (const inputs of [{ shard: "1/1" }, { merge: "true", propose: "true" }]) {
    const options = { event: {}, inputs: { tier: "release", ...inputs }, artifacts: artifacts.folder };
    const job = await runAction(github, clone.folder, options);
    assert.equal(job.code, 0, job.log);
  }
  assert.deepEqual(github.writes, ["PATCH /pulls/1"]);
  assert.equal((await origin.git("show", "errorbar/looks:baselines/demo.looks.jsonl")).split("\n").length, 2);
});
