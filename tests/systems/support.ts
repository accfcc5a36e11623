// Suites made in place, and their samples drawn as a gate draws them.
import { gradersFor } from "../../lib/scorers/checks/grading.ts";
import { Sampler } from "../../lib/sampling/sampler.ts";
import { buildSuite } from "../../lib/suite/suite.ts";
import { openSystem } from "../../lib/systems/open.ts";

export const suiteOf = (definition, folder = Deno.cwd()) =>
  buildSuite({ name: "test", cases: [{ id: "a", input: "hello" }], ...definition }, folder, () => ({}));

/** Graded samples of every case, with `errors` for those that were lost. */
export async function draw(suite, { rung = "mock", samples = 1, ...options } = {}) {
  const system = await openSystem(suite, rung);
  try {
    const graders = await gradersFor(suite, suite.cases);
    const sampler = new Sampler(system, { purpose: "test", retryMs: 1, ...options });
    const jobs = suite.cases.flatMap((testCase, index) =>
      Array.from({ length: samples }, (_, sample) => ({ testCase, sample, grader: graders[index] }))
    );
    const drawn = await sampler.draw(jobs, "test");
    const all = await Promise.all(
      drawn.map((answer, index) => typeof answer === "string" ? undefined : jobs[index].grader.grade(answer)),
    );
    return { all, first: all[0], errors: sampler.failures.map((failure) => failure.message), sampler };
  } finally {
    await system.close?.();
  }
}

/** What a system says of itself and of its first case, without a call. */
export async function factsOf(suite, rung = "mock") {
  const system = await openSystem(suite, rung);
  await system.close?.();
  return { ...system, request: system.request(suite.cases[0]) };
}
