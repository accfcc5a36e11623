// Records the example suites from the models that serve_model.sh serves. It calls only for what the committed files
// lack: delete a baseline or a recording to draw it again.
//
// Usage: deno run -A scripts/record_examples.ts [STEP…]
import { fileURLToPath } from "node:url";
import {
  baselinePath,
  calibrateSuite,
  type GateOptions,
  loadSuite,
  readBaseline,
  recordBaseline,
  runGate,
  saveCalibration,
  storePath,
  type Suite,
  writeBaseline,
} from "../lib/mod.ts";
import { writeWhole } from "../lib/util/files.ts";
import { updateBaseline } from "../lib/gate/baseline/record.ts";
import { unknownName } from "../lib/util/errors.ts";
import { labelsPath } from "../lib/scorers/judge/input.ts";
import { labelFor, labellingQueue } from "../lib/calibrate/queue.ts";
import type { CaseResult } from "../lib/gate/result.ts";
import { toJsonLines } from "../lib/util/rows.ts";

/** The most samples that a gate asks of a case in doubt. */
const SAMPLES_IN_DOUBT = 10;
const SAMPLES_OTHERWISE = 3;

const STEPS: Record<string, () => Promise<void>> = {
  "extraction-baseline": () => baseline("extraction/suite.yaml"),
  "extraction": () => recording("extraction/suite.yaml"),
  "support-baseline": () => baseline("support/suite.yaml"),
  "support": () => recording("support/suite.yaml"),
  "worse": () => recording("support/worse.yaml"),
  "labels": () => labels("support/suite.yaml"),
  "calibration": () => calibration("support/suite.yaml"),
  "release-baseline": () => baseline("support/suite.yaml", "release"),
  "release": () => recording("support/suite.yaml", "release"),
  "tuned": () => recording("support/tuned.yaml"),
  "tuned-release": () => recording("support/tuned.yaml", "release"),
};

function example(name: string): Promise<Suite> {
  return loadSuite(fileURLToPath(new URL(`../suites/${name}`, import.meta.url)));
}

/** The release tier starts from the usual baseline, so that only the held-out cases are sampled anew. */
async function baseline(name: string, tier?: string): Promise<void> {
  const suite = await example(name);
  const file = baselinePath(suite, tier);
  const start = readBaseline(file) ?? readBaseline(baselinePath(suite));
  const options = { tier, mode: "record", store: storePath(suite) } as const;
  writeBaseline(file, await (start ? updateBaseline(suite, start, options) : recordBaseline(suite, options)));
}

/** Records a few samples of every case, more of each that has ever failed, then whatever else the gate asks for. */
async function recording(name: string, tier = "pr"): Promise<void> {
  const suite = await example(name);
  const trusted = readBaseline(baselinePath(suite, tier));
  const record = async (part: Suite, options: GateOptions) => {
    const result = await runGate(part, trusted, { tier, mode: "record", ...options });
    if (result.verdict === "stale" || result.verdict === "infra") throw new Error(result.reasons.join("\n"));
    return result;
  };

  // The judge is slow, and a gate shows it only the first samples.
  const unjudged = { ...suite, tiers: { ...suite.tiers, [tier]: { ...suite.tiers[tier], judges: 0 } } };
  const { cases } = await record(unjudged, { samples: SAMPLES_OTHERWISE });
  const solid = new Set(cases.filter(neverFailed).map(({ id }) => id));
  // A result says nothing of single held-out cases, so they all count as in doubt.
  const inDoubt = suite.cases.filter(({ id }) => !solid.has(id));
  await record({ ...unjudged, cases: inDoubt }, { samples: SAMPLES_IN_DOUBT });
  const { verdict, reasons } = await record(suite, {});
  console.log(`  ${verdict}: ${reasons[0]}`);
}

function neverFailed({ baseline_passed, samples }: CaseResult): boolean {
  return baseline_passed.every(Boolean) && samples.every(({ passed }) => passed);
}

/** Labels the baseline's outputs by the exact checks, leaving out citations, which the judge is not asked about. */
async function labels(name: string): Promise<void> {
  const suite = await example(name);
  const trusted = readBaseline(baselinePath(suite))!;
  const cases = suite.cases.map((one) => ({ ...one, checks: one.checks?.filter((check) => !check.citations) }));
  const regraded = await updateBaseline({ ...suite, cases, judge: undefined }, trusted);
  const rows = labellingQueue(suite, trusted).map((task) => {
    const { samples } = regraded.cases.find(({ id }) => id === task.case_id)!;
    const { passed } = samples.find(({ output }) => output.trim() === task.output)!;
    return labelFor(task, { label: passed ? "pass" : "fail", rater: "checks", source: "reference" });
  });
  writeWhole(labelsPath(suite), toJsonLines(rows));
}

async function calibration(name: string): Promise<void> {
  const suite = await example(name);
  const { record } = await calibrateSuite(suite, { mode: "record", retest: 0 });
  saveCalibration(suite, record);
}

const names = Deno.args.length > 0 ? Deno.args : Object.keys(STEPS);
const unknown = names.find((name) => !Object.hasOwn(STEPS, name));
if (unknown) {
  console.error(unknownName("step", unknown, Object.keys(STEPS)));
  Deno.exit(2);
}
for (const name of names) {
  console.log(name);
  await STEPS[name]!();
}
