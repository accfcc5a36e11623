// Gates on mock systems, each with something that a report must show.
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { failingFirst, okCases } from "../support/project.ts";

/** Gates the system `after` against a baseline of `before`. Further keys go into the suite. */
export async function gateBetween(before, after, { cases = okCases(60), options, ...keys } = {}) {
  const suiteOf = (system) => defineSuite({ name: "s", cases, system, ...keys });
  return await runGate(suiteOf(after), await recordBaseline(suiteOf(before), { tier: options?.tier }), options);
}

export const ok = () => "ok";

export async function gateOfEachVerdict() {
  const suite = defineSuite({ name: "s", cases: okCases(5), system: ok });
  const missingShard = {
    rule: "shards",
    verdict: "infra",
    figures: { cause: "Shard 2/2 is missing", folder: "shards" },
  };
  return {
    pass: await gateBetween(ok, ok),
    inconclusive: await gateBetween(ok, ok, { cases: okCases(4) }),
    review: await gateBetween(ok, failingFirst(1), { cases: okCases(60, () => ({ risk: "high" })) }),
    regression: await gateBetween(ok, failingFirst(20)),
    infra: await gateBetween(ok, ok, { options: { findings: [missingShard] } }),
    stale: await runGate(suite, null),
  };
}

const lookUps = (argumentsOf) =>
  [1, 2, 3, 4].map((n) => ({ name: "look_up", arguments: argumentsOf(n), result: "found" }));

/** In case `c0` the agent first makes a call that fails, and then the baseline's four with their keys in another order. */
export function gateWithExtraCall() {
  const note = "a long note ".repeat(12);
  const before = () => ({ output: "ok", tool_calls: lookUps((page) => ({ page, note })) });
  const extra = { name: "delete_account", arguments: { id: 7 }, error: "permission denied" };
  const after = ({ id }) => ({
    output: "ok",
    tool_calls: [...id === "c0" ? [extra] : [], ...lookUps((page) => ({ note, page }))],
  });
  return gateBetween(before, after, {
    tools: [{ name: "look_up", parameters: { type: "object" } }],
    policy: { tool_calls: 1 },
  });
}

/** The mean of the metric `overlap` falls from about 0.9 to about 0.7, and the pass rate stays. */
export function gateWithFallenMetric() {
  const scoring = (level) => ({ id }, { sample }) => ({
    output: "ok",
    reported_scores: { overlap: level + (Number(id.slice(1)) % 7 + sample) / 100 },
  });
  const cases = okCases(30, (n) => ({ tags: [n % 2 ? "odd" : "even"] }));
  return gateBetween(scoring(0.86), scoring(0.66), { cases, scores: { overlap: { reported: true } } });
}
