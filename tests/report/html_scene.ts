// A gate with cases of every outcome, on a mock system.
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";

export const HOSTILE = `</script></template><img src=x onerror="alert(1)"><script>alert(2)</script>`;

const reply = (id, word) => `Order ${id} is ${word} under the policy. ${"More of the same follows. ".repeat(12)}`;

/** Of every twenty cases the first breaks, the second is fixed and the third always fails. The last is held out. */
export async function gateOf({ cases = 40, name = "orders", ...options } = {}) {
  const suiteWhere = (fails) =>
    defineSuite({
      name,
      system: ({ id, index }) => ({
        output: reply(id, fails(index % 20) ? "declined" : "approved") + (index === 0 ? HOSTILE : ""),
        tool_calls: [{ name: "look_up", arguments: { id }, result: "found" }],
        trace_url: index === 0 ? "javascript:alert(3)" : "https://traces.example/1",
        cost_usd: 0.001,
      }),
      checks: [{ contains: "approved" }],
      cases: Array.from({ length: cases + 1 }, (_, index) => ({
        id: index === cases ? "unseen" : `c${index}`,
        index,
        input: index === 0 ? HOSTILE : `Where is order ${index}?`,
        tags: [index < cases / 2 ? "early" : "late", ...index === 0 ? [HOSTILE] : []],
        holdout: index === cases,
      })),
    });
  const baseline = await recordBaseline(suiteWhere((place) => place === 1 || place === 2), {
    runs: options.runs ?? 10,
  });
  return await runGate(suiteWhere((place) => place === 0 || place === 2), baseline, options);
}
