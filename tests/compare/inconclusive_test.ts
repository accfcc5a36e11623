import assert from "node:assert/strict";
import { alike, ALWAYS, gate, NEVER, steady } from "./evidence.ts";

Deno.test("too small a suite is inconclusive, and what it says would settle it does", () => {
  const { verdict, findings: [{ rule, next }] } = gate(steady(12));
  assert.deepEqual([verdict, rule], ["inconclusive", "too_small"]);
  const [, more, samples] = next.match(/(\d+) more cases or (\d+) samples a case/).map(Number);
  assert.equal(gate(steady(12 + more)).verdict, "pass");
  assert.equal(gate(steady(11 + more)).verdict, "inconclusive");
  assert.equal(gate(steady(12, { first_samples: samples }), { fixed: true }).verdict, "pass");
  assert.equal(gate(steady(12), { detect: 0.3 }).verdict, "pass");
});

Deno.test("a baseline that passes nothing can show no drop", () => {
  const { rules, suite } = gate(alike(100, NEVER, "F"));
  assert.deepEqual([rules, suite.detectable_drop], [["too_small"], null]);
});

Deno.test("a case that now only fails is inconclusive where it cannot be confirmed", () => {
  const shortRecording = gate([...alike(1, ALWAYS, "F"), ...steady(99)], { recorded: 1 });
  assert.deepEqual(shortRecording.rules, ["unconfirmed"]);
  assert.match(shortRecording.findings[0].next, /10 samples/);
  const shortBaseline = gate([...alike(1, "P", "F"), ...alike(99, "P", "P")]);
  assert.deepEqual([shortBaseline.broken, shortBaseline.rules.at(-1)], [[], "unconfirmed"]);
  assert.match(shortBaseline.findings.at(-1).next, /baseline of 10 runs/);
  assert.equal(gate([...alike(1, "P", "FFFFP"), ...alike(99, "P", "P")]).verdict, "pass");
});

Deno.test("a drop outside the floor but short of proof is inconclusive", () => {
  const moved = [...alike(10, "P", "F"), ...alike(3, "F", "P"), ...alike(287, "P", "P")];
  // McNemar's p is 0.046, and a slice takes a fifth of alpha.
  const { verdict, findings } = gate([...moved, ...alike(5, "P", "P", { tags: ["a"] })], { recorded: 1 });
  assert.equal(verdict, "inconclusive");
  assert.match(findings.find(({ rule }) => rule === "unproven_drop").next, /more cases/);
});

Deno.test("a budget that runs out never leaves a pass, and does not hide what was proven", () => {
  const cases = [...alike(1, ALWAYS, "FP"), ...steady(59)];
  for (let budget = 0; budget < gate(cases).calls; budget++) {
    const { verdict, rules } = gate(cases, { budget });
    assert.deepEqual([verdict, rules[0]], ["inconclusive", "budget"]);
  }
  assert.equal(gate(alike(60, ALWAYS, "F"), { budget: 30 }).verdict, "regression");
});

Deno.test("with no paired case nothing passes", () => {
  assert.deepEqual(gate(alike(60, "", "P")).rules, ["nothing_paired"]);
});
