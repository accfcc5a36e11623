import * as fc from "fast-check";
import { hypergeometric } from "../../lib/stats/hypergeometric.ts";
import { saddlepointTail } from "../../lib/stats/saddlepoint.ts";
import { sumTail } from "../../lib/stats/sum_tail.ts";
import { assertClose } from "../support/close.ts";

/** The definition, with no shortcut: the chance of each total, and from there each upper tail. */
function literalTails(terms) {
  let totals = [1];
  for (const [{ values, chances }, count] of terms) {
    for (let term = 0; term < count; term++) {
      const next = new Array(totals.length + values.at(-1)).fill(0);
      totals.forEach((chance, total) => values.forEach((value, i) => next[total + value] += chance * chances[i]));
      totals = next;
    }
  }
  for (let total = totals.length - 2; total >= 0; total--) totals[total] += totals[total + 1];
  return totals;
}

const term = fc.tuple(
  fc.integer({ min: 1, max: 10 }),
  fc.integer({ min: 1, max: 6 }),
  fc.nat(16),
  fc.integer({ min: 1, max: 4 }),
)
  .map((
    [before, drawn, marked, count],
  ) => [hypergeometric(before + drawn, marked % (before + drawn + 1), drawn), count]);

Deno.test("the tail of a small sum is exact at every point", () => {
  fc.assert(
    fc.property(fc.array(term, { maxLength: 5 }), (entries) => {
      const terms = new Map(entries);
      [...literalTails(terms), 0].forEach((tail, observed) => assertClose(sumTail(terms, observed), tail));
    }),
    { seed: 1 },
  );
});

Deno.test("the saddlepoint tail is within 1% of the exact one, from the centre down to 1e-12", () => {
  const suites = [
    [[hypergeometric(11, 1, 1), 300], [hypergeometric(11, 2, 1), 20]],
    [[hypergeometric(20, 9, 10), 20], [hypergeometric(20, 1, 10), 30], [hypergeometric(20, 17, 10), 10]],
    [[hypergeometric(55, 1, 5), 200], [hypergeometric(3, 2, 1), 150]],
  ];
  for (const entries of suites) {
    const terms = new Map(entries);
    literalTails(terms).forEach((tail, observed) => {
      if (tail < 0.999 && tail > 1e-12) assertClose(saddlepointTail(terms, observed), tail, 0.01);
    });
  }
});
