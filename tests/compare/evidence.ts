// Shorthand for building what the decision works on.
import { plan } from "../../lib/compare/plan.ts";
import { decide } from "../../lib/report/findings/decision.ts";
import { worst } from "../../lib/core/finding.ts";

export const DEFAULTS = {
  alpha: 0.05,
  detect: 0.1,
  pass_rate_drop: 0.05,
  structured_output: 1,
  tool_calls: 0.98,
  fixed: false,
  same_system: false,
};

const PASSED = { passed: true }, FAILED = { passed: false };

export const outcome = (passed) => passed ? PASSED : FAILED;

export const evidence = (fields) => ({
  id: "",
  tags: [],
  critical: false,
  high_risk: false,
  known_failure: false,
  first_samples: 1,
  baseline: [],
  baseline_per_run: 1,
  candidate: [],
  ...fields,
});

/** Pass, fail; valid and invalid structure; valid and invalid tool call. */
const LETTERS = {
  P: PASSED,
  F: FAILED,
  s: { passed: true, valid_structure: true },
  S: { passed: false, valid_structure: false },
  t: { passed: true, valid_tool_calls: true },
  T: { passed: false, valid_tool_calls: false },
};

export const outcomes = (letters) => Array.from(letters, (letter) => LETTERS[letter]);

/** `count` cases with this baseline. The candidate gives the answers in `script`, then its last one for ever. */
export const alike = (count, baseline, script, fields = {}) =>
  Array.from({ length: count }, (_, index) => ({
    baseline: outcomes(baseline),
    script: outcomes(script),
    ...(typeof fields === "function" ? fields(index) : fields),
  }));

/** Runs scripted cases as the runner would, with at most `recorded` samples a case and `budget` calls. */
export function gate(scripted, { recorded = Infinity, budget = Infinity, ...overrides } = {}) {
  const settings = { ...DEFAULTS, ...overrides };
  const cases = scripted.map((fields, index) => evidence({ id: `c${index}`, ...fields, candidate: [] }));
  let calls = 0, rounds = -1;
  for (let moved = true; moved; rounds++) {
    moved = false;
    for (const [index, wanted] of plan(cases, settings).entries()) {
      const current = cases[index], { candidate, script } = current;
      while (!current.closed && candidate.length < wanted) {
        moved = true;
        if (candidate.length === recorded) current.closed = "exhausted";
        else if (calls === budget) current.closed = "budget";
        else candidate.push(script[candidate.length] ?? script.at(-1)), calls++;
      }
    }
  }
  const decision = decide(cases, settings);
  return {
    ...decision,
    verdict: worst(decision.findings.map((finding) => finding.verdict)),
    rules: decision.findings.map((finding) => finding.rule),
    calls,
    rounds,
    cases,
  };
}

export const ALWAYS = "PPPPPPPPPP";
export const NEVER = "FFFFFFFFFF";

/** Cases that pass every time on both sides. */
export const steady = (count, fields) => alike(count, ALWAYS, "P", fields);
