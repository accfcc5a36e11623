// Two ways to put a world through errorbar's gate. A test holds them to the same result.
import { simulateGate } from "../../../lib/gate/decide/mod.ts";
import { DEFAULTS, evidence, outcome } from "../../gate/decide/evidence.ts";

export const evidenceOf = (world) =>
  world.cases.map((testCase, index) => evidence({ ...testCase, baseline: world.baseline[index].map(outcome) }));

/** The plan and the decision alone, without suites, checks or reports around them. */
export function directly(world) {
  return simulateGate(evidenceOf(world), DEFAULTS, (index, drawn) => outcome(world.candidate[index][drawn.length]));
}
