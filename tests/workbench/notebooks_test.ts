// The notebooks on the real kernel. The first run installs Jupyter in .errorbar/jupyter.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { basename, join } from "node:path";
import { baselinePath, loadSuite, readBaseline, runGate } from "../../lib/mod.ts";
import {
  codeCells,
  joined,
  kernelIn,
  notebookOf,
  SHIPPED,
  shipped,
  shownBy,
  sourcesOf,
  textOf,
  withFirstCell,
  workspace,
} from "../support/notebook.ts";
import { errorbar, ownFile, REPOSITORY } from "../support/project.ts";
import { dataPath, dataTest, figures } from "../support/shared_data.ts";

Deno.test("the notebooks are committed with their outputs, and name files in their first cell alone", () => {
  assert.equal(SHIPPED.length, 8);
  for (const file of SHIPPED) {
    const notebook = shipped(file), [first, ...rest] = codeCells(notebook).filter(({ metadata }) => !metadata.tags);
    assert.match(joined(notebook.cells[0].source), /^# .*\?\n/);
    assert.match(joined(rest.at(-1).source), /advise\./);
    assert.notEqual(textOf(rest.at(-1)), "", file);
    assert.match(joined(first.source), /"\.\.\/suites\//);
    assert.doesNotMatch(rest.map((cell) => joined(cell.source)).join(), /\.\.\//);
    const outputs = rest.flatMap((cell) => cell.outputs);
    assert.ok(outputs.every((output) => output.data?.["text/html"]), `${file} has an output that is not rich`);
    assert.doesNotMatch(
      JSON.stringify(outputs).replace(/base64,[\w+/=]+/g, ""),
      /file:\/|\/(home|Users|tmp|opt|work)\//,
    );
  }
});

Deno.test("the notebooks type-check, run with no key, change no committed file, and agree with the gate", async () => {
  using home = workspace(Object.fromEntries(SHIPPED.map((file) => [basename(file, ".ipynb"), shipped(file)])));
  const committed = globSync(["suites/{support,orders}/**/*.*", "baselines/support*"], { cwd: REPOSITORY });
  for (const file of committed) home.write(file, Deno.readFileSync(join(REPOSITORY, file)));

  const { code, output } = await home.execute("--check", "--html", home.path("pages"));
  assert.equal(code, 0, output);
  for (const file of committed) assert.equal(home.read(file), ownFile(file), file);
  assert.equal(globSync("*.html", { cwd: home.path("pages") }).length, 8);
  assert.match(home.read("pages/2_noise.html"), /<img [^>]*data:image\/svg\+xml/);

  const suite = await loadSuite(home.path("suites/support/worse.yaml"));
  const { verdict, reasons } = await runGate(suite, readBaseline(baselinePath(suite)));
  assert.equal(verdict, "regression");
  const decisionOf = (name) => home.texts(name).at(-1).replace(/\s+/g, " ");
  assert.ok(decisionOf("6_red_gate").startsWith("Do not merge") && decisionOf("6_red_gate").includes(reasons[0]));
  assert.match(decisionOf("7_first_prompt"), /^This version .*errorbar baseline suites\/orders\/draft_2.yaml/);
  assert.match(decisionOf("8_variants"), /^Keep \S+strict.txt No variant is proven best/);
});

dataTest("pointed at public data, the notebooks show its reference figures", async () => {
  const stability = { system: "gpt-4o-json", task: "college_mathematics" };
  const llmbar = ["prompt=Vanilla", "subset=natural"];
  const judge = (labels, verdicts, where, revised) =>
    withFirstCell("judge", {
      JUDGE: { labels: dataPath(labels), verdicts: dataPath(verdicts), where },
      REVISED: revised ? { labels: dataPath(labels), verdicts: dataPath(verdicts), where: revised } : null,
      SAVE: false,
    });
  const notebooks = {
    noise: withFirstCell("noise", {
      SOURCE: {
        outputs: dataPath("llm-stability/samples.jsonl"),
        cases: dataPath("llm-stability/cases.jsonl"),
        where: stability,
      },
      DROP: 0.05,
    }),
    tau: withFirstCell("consistency", {
      SOURCE: { outputs: dataPath("tau-airline/trials.jsonl") },
      GOAL: { k: 4, target: 0.5 },
    }),
    nq301: judge("nq301/items.jsonl", "nq301/verdicts.jsonl", ["judge=gpt-4"]),
    llmbar: judge("llmbar/pairs.jsonl", "llmbar/verdicts.jsonl", ["judge=Falcon", ...llmbar], [
      "judge=GPT-4",
      ...llmbar,
    ]),
  };
  using home = workspace({});
  await using kernel = await kernelIn(home);
  const texts = {};
  for (const name in notebooks) texts[name] = shownBy(await kernel.runAll(sourcesOf(notebooks[name])));

  const assertShows = (name, ...wanted) => {
    const shown = texts[name];
    for (const text of wanted) assert.ok(shown.includes(text), `"${text}" is not in: ${shown}`);
  };
  const reference = (set, metric, of = {}) =>
    figures(set, metric).find((figure) => Object.entries(of).every(([key, value]) => figure.of[key] === value)).value;
  const hundredths = (value, digits) => (value * 100).toFixed(digits);
  const percents = (values) => Object.values(values).map((value) => `${hundredths(value, 1)}%`).join(" ");

  const noise = reference("llm-stability", "noise", stability);
  assertShows(
    "noise",
    `pass rate ${hundredths(noise.mean, 2)}%`,
    `by case ${hundredths(noise.se_clustered, 2)} points`,
    `by sample ${hundredths(noise.se_naive, 2)} points`,
    `between runs ${hundredths(noise.sd_of_run_means, 2)} points`,
    `within a case ${noise.within_case_variance.toFixed(4)}`,
    `flaky cases ${noise.flaky_cases}`,
  );
  assertShows(
    "tau",
    `pass^k ${percents(reference("tau-airline", "pass^k for k = 1, 2, 3, 4"))}`,
    `pass@k ${percents(reference("tau-airline", "pass@k"))}`,
  );
  const { n, tpr, tnr, kappa } = reference("nq301", "judge_vs_human", { judge: "gpt-4" });
  assertShows(
    "nq301",
    n.toLocaleString("en"),
    ...[tpr, tnr, kappa].map((figure) => `${figure.toFixed(3)} [`),
    "Trust this judge",
  );
  const [ab, ba, both, same] = reference("llmbar", "counts [correct_ab, correct_ba, correct_both, same_verdict]", {
    judge: "Falcon",
    prompt: "Vanilla",
    subset: "natural",
  });
  assertShows(
    "llmbar",
    `Right in ${ab} with a shown first, ${ba} with b first and ${both} in both`,
    `both orders: ${same}.`,
  );
  assertShows("llmbar", "NOT TRUSTED: Falcon", "Trusted: revised");
});

Deno.test("any error fails the run and leaves that notebook as it was", async () => {
  using home = workspace({
    thrown: notebookOf(`const runs = 10;`, `throw new RangeError(String(runs));`),
    undisplayable: notebookOf(`({ [Symbol.for("Jupyter.display")]() { throw new Error("cannot show"); } });`),
    dead: notebookOf(`Deno.kill(Deno.pid, "SIGKILL"); await new Promise(() => {});`),
    garbled: "{",
  });
  const before = home.read("notebooks/thrown.ipynb");
  const { code, output } = await home.execute();
  assert.equal(code, 1, output);
  assert.match(output, /thrown.ipynb: cell 2: RangeError: 10/);
  assert.match(output, /undisplayable.ipynb: cell 1: .*cannot show/);
  assert.match(output, /dead.ipynb: cell 1: .*the kernel died/);
  assert.match(output, /garbled.ipynb: cannot read it as a notebook/);
  assert.equal(home.read("notebooks/thrown.ipynb"), before);
  assert.equal((await errorbar(["notebooks", "none.ipynb"])).code, 2);
});

Deno.test("a type error in a cell fails --check", async () => {
  using home = workspace({ mistyped: notebookOf(`const runs = 10;`, `const name: string = runs;`) });
  const { code, output } = await home.execute("--check");
  assert.equal(code, 1);
  assert.match(output, /not assignable[^]*mistyped\.ipynb/);
});
