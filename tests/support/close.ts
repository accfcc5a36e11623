import assert from "node:assert/strict";

/** Numbers, or lists of them, equal to within a relative error, so that a tiny p-value is held to its own scale. */
export function assertClose(actual, expected, tolerance = 1e-9) {
  if (Array.isArray(expected)) return expected.forEach((value, index) => assertClose(actual[index], value, tolerance));
  const slack = Math.abs(expected) < 1e-15 && actual === 0 ? 1e-15 : tolerance * Math.abs(expected);
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not ${expected}`);
}

/** Asserts that numbers, or lists or objects of them, match a reference. Only the reference's keys are compared. */
export function near(actual, expected, tolerance = 1e-6) {
  if (typeof expected === "object") {
    return Object.keys(expected).forEach((key) => near(actual[key], expected[key], tolerance));
  }
  assert.ok(typeof actual === "number" && Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}
