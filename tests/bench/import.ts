// Times `import` and `add` at a usual size and at ten times that. The inputs are generated.
import { addCase, importFiles, loadSuite } from "../../lib/mod.ts";
import { evalArchive, log, result, results, sample } from "../import/support.ts";
import { okCases, project } from "../support/project.ts";
import { times } from "../support/simulation.ts";

const ANSWER = "The refund of order 4158672671 was checked against the policy on 2024-01-05. ".repeat(4);

async function time(label, count, files, work) {
  using home = project(files);
  const [started, before] = [performance.now(), process.cpuUsage()];
  await work(home);
  const { user, system } = process.cpuUsage(before);
  const seconds = [(performance.now() - started) / 1e3, (user + system) / 1e6].map((value) => value.toFixed(2));
  console.log(`${label}, ${count}: ${seconds[0]} s, ${seconds[1]} s of CPU`);
}

const importing = (...names) => (home) => importFiles(names.map(home.path), { out: home.folder });

for (const count of [1000, 10_000]) {
  const table = times(count, (index) => `question ${index},"contains-any: a${index},{{q}}"`).join("\n");
  const config = { prompts: ["{{q}}"], providers: ["openai:m"], tests: "file://t.csv" };
  await time(
    "a config's CSV tests",
    count,
    { "c.json": config, "t.csv": `q,__expected\n${table}` },
    importing("c.json"),
  );

  const run = results(times(count, (index) => result(`q${index}`, index % 9 > 0, { response: { output: ANSWER } })));
  await time("two promptfoo results", count, { "a.json": run }, importing("a.json", "a.json"));

  const archive = evalArchive(log(times(count, (id) => sample(id, "C", { events: times(20, () => ANSWER) }))));
  await time("an Inspect archive", count, { "a.eval": archive }, importing("a.eval"));

  const suite = { name: "s", system: { model: "m" }, cases: "c.jsonl" };
  const from = [{ role: "user", content: `${ANSWER.repeat(count / 10)} ann@corp.example, 415-867-2672` }];
  await time("adding to a suite", count, { "suite.json": suite, "c.jsonl": okCases(count) }, async (home) => {
    await addCase(await loadSuite(home.folder), { from });
  });
}
