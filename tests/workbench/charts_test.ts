import assert from "node:assert/strict";
import * as fc from "fast-check";
import { calibrate, charts, listRuns, runGate, Store } from "../../lib/mod.ts";
import { shortened, widthOf } from "../../lib/report/charts/text.ts";
import { browserTest } from "../support/browser.ts";
import { textsOf } from "../support/markup.ts";
import { project } from "../support/project.ts";
import { world } from "./world.ts";

const HOSTILE = `<script>alert(1)</script> & "$x$" \u0000\ud800 ]]> ${"long ".repeat(40)}`;

function assertShows(chart, ...wanted) {
  for (const text of wanted) {
    assert.ok(textsOf(chart).includes(text), `"${text}" is not in: ${textsOf(chart).join("|")}`);
  }
}

/** 200 outputs, every fourth of them bad, of which the first `labelled` have labels. The judge errs on every tenth. */
function judged(labelled = 200) {
  const items = Array.from({ length: 200 }, (_, index) => ({ item_id: `i${index}`, good: index % 4 > 0, index }));
  const spell = (good) => good ? "pass" : "fail";
  return calibrate({
    labels: items.slice(0, labelled).map(({ item_id, good, index }) => ({
      item_id,
      label: spell(good),
      length: 10 + index,
    })),
    verdicts: items.map(({ item_id, good, index }) => ({ item_id, verdict: spell(good !== (index % 10 === 0)) })),
  }, { random: true });
}

const firstPlaceJudge = () => {
  const ids = Array.from({ length: 20 }, (_, index) => `p${index}`);
  return calibrate({
    labels: ids.map((item_id, index) => ({ item_id, label: index % 2 ? "a" : "b" })),
    verdicts: ids.flatMap((item_id, index) => [
      { item_id, order: "ab", verdict: "a" },
      { item_id, order: "ba", verdict: index < 15 ? "b" : "a" },
    ]),
  });
};

const side = (baseline, candidate) => ({
  cases: 50,
  baseline,
  candidate,
  gain: candidate - baseline,
  gain_interval: [-0.1, 0.3],
});
const look = {
  at: "2027-01-02T00:00:00Z",
  prompt_version: "abcdef123",
  tuned: side(0.7, 0.9),
  held_out: side(0.7, 0.72),
};

/** Every chart. Plot reports a misuse by a warning, which fails the test. */
async function drawAll(options) {
  using home = project();
  const store = new Store(home.folder), { warn } = console;
  console.warn = assert.fail;
  try {
    const { baseline, preview, result } = await world({ ...options, store });
    return await Promise.all([
      ...["floor", "slices", "grid", "transitions", "expense"].map((name) => charts[name](result)),
      ...["floor", "slices", "power"].map((name) => charts[name](preview)),
      ...["grid", "stability", "passK"].map((name) => charts[name](baseline)),
      ...["confusion", "length", "corrected"].map((name) => charts[name](judged(100))),
      charts.agreement({ [options.name?.("judge") ?? "judge"]: judged() }),
      charts.position(firstPlaceJudge()),
      charts.trends(listRuns(store)),
      charts.gains({ ...look, overfitted: true, p_value: 0.01 }),
      charts.holdout([look]),
    ]);
  } finally {
    console.warn = warn;
    store.close();
  }
}

Deno.test("a result's charts show the result's own figures and cases", async () => {
  const { result } = await world();
  const { baseline, candidate, floor } = result.pass_rate;
  const percent = (rate) => `${(rate * 100).toFixed(1)}%`;
  const chart = await charts.floor(result);
  assertShows(
    chart,
    `baseline ${percent(baseline)}`,
    `candidate ${percent(candidate)}`,
    `noise floor ${percent(floor)}`,
  );
  assert.equal(chart.title, `The pass rate fell ${((baseline - candidate) * 100).toFixed(1)} points, beyond chance`);
  assert.equal((await charts.slices(result)).title, "One slice is worse: refunds");
  assertShows(await charts.grid(result), ...result.broken);
  assertShows(await charts.transitions(result), `${result.broken.length} broken, confirmed`, "10 never passed");
});

Deno.test("the transitions count every case once on each side", async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 40 }), fc.nat(5), fc.nat(1000), async (size, broken, seed) => {
      const chart = await charts.transitions((await world({ size, broken, seed, runs: 4 })).result);
      const total = (pattern) =>
        textsOf(chart).filter((text) => pattern.test(text)).reduce((sum, text) => sum + parseInt(text), 0);
      assert.equal(total(/^\d+ (always|flaky|never)/), size);
      assert.equal(total(/^\d+ (still|.*confirmed$)/), size);
    }),
    { numRuns: 8, seed: 1 },
  );
});

Deno.test("a judge's charts show its errors and its biases", async () => {
  const confusion = await charts.confusion(judged());
  assert.equal(confusion.title, "The judge lets 10 of 50 bad outputs through, and fails 10 of 150 good ones");
  assertShows(confusion, "140", "93.3% agreed (TPR)", "40", "80.0% agreed (TNR)");
  const position = await charts.position(firstPlaceJudge());
  assert.equal(position.title, "The judge favours the output that it is shown first");
  assertShows(position, "15 (75%)", "5 (25%)");
});

Deno.test("a chart without its data says why, and draws nothing", async () => {
  const { suite, baseline } = await world({ size: 5, runs: 1 });
  const stale = await runGate(suite, null);
  const empty = await Promise.all([
    ...["floor", "slices", "grid", "transitions", "expense"].map((name) => charts[name](stale)),
    ...["grid", "stability", "passK"].map((name) => charts[name](baseline)),
    charts.position(judged()),
    charts.corrected(judged()),
    charts.trends([]),
    charts.holdout([]),
  ]);
  for (const chart of empty) assert.deepEqual([chart.empty, chart.svg, chart.title.endsWith(".")], [true, "", true]);
});

Deno.test("a chart refuses the wrong kind of value, and says which it takes", async () => {
  const { suite, baseline } = await world({ size: 5, runs: 2 });
  await assert.rejects(
    charts.floor(baseline),
    /charts.floor takes a result from runGate or a preview from previewGate/,
  );
  await assert.rejects(charts.grid(runGate(suite, null)), /await it first/);
  await assert.rejects(charts.agreement(judged()), /calibrations by name/);
  await assert.rejects(charts.passK(null), /takes a baseline/);
});

Deno.test("a long name keeps both its ends and fits its margin", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 200 }), (middle) => {
      const name = shortened(`a${middle}z`, 120);
      assert.ok(widthOf(name) <= 120 && name.startsWith("a") && name.endsWith("z") && name.isWellFormed());
    }),
    { seed: 1 },
  );
});

const WORLDS = {
  "one case": { size: 1, broken: 0, runs: 2 },
  "hostile names": { size: 40, name: (text) => `${text} ${HOSTILE} ${text}` },
  "5,000 cases": { size: 5000, broken: 60, runs: 4 },
};

for (const [name, options] of Object.entries(WORLDS)) {
  browserTest(`every chart is a small, sound SVG whose text neither overlaps nor runs off: ${name}`, async (page) => {
    for (const { title, svg } of (await drawAll(options)).filter((chart) => !chart.empty)) {
      assert.ok(svg.length < 80_000, title);
      assert.doesNotMatch(svg, /NaN|undefined|Infinity|<script/, title);
      assert.deepEqual(await page.evaluate(faultsIn, svg), [], title);
    }
  });
}

/** Runs in the browser. */
function faultsIn(svg) {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  if (parsed.querySelector("parsererror")) return ["it is not well-formed"];
  document.body.replaceChildren(parsed.documentElement);
  const frame = document.querySelector("svg").getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].filter((text) => text.textContent)
    .map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }));
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return texts.flatMap(({ text, box }, index) => [
    ...box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom ? [`${text} runs off`] : [],
    ...texts.slice(index + 1).filter((other) => overlap(box, other.box)).map((other) => `${text} covers ${other.text}`),
  ]);
}
