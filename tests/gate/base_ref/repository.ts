// A git repository with a suite and its baseline on main, in which a test makes a pull request's changes.
import { baselinePath, loadSuite, recordBaseline, writeBaseline } from "../../../lib/mod.ts";
import { withGatePlans } from "../../../lib/gate/base_ref/mod.ts";
import { findSuites } from "../../../lib/suite/find.ts";
import { okCases, project } from "../../support/project.ts";
import { worded } from "../../../lib/report/findings/mod.ts";

export const SUITE = "suites/demo/suite.yaml";
export const BASELINE = "baselines/demo.jsonl";

/** A system that answers "bad" to the cases named in a file beside it, which it reads on each call. */
const APP = `export default ({ id }) =>
  JSON.parse(Deno.readTextFileSync(new URL("broken.json", import.meta.url))).includes(id) ? "bad" : "ok";`;

/** c0 and c1 are critical, c2 is high-risk, and c39 is held out. */
export function definition() {
  const tags = (index) => index < 2 ? ["safety"] : [index % 2 ? "odd" : "even"];
  return {
    name: "demo",
    system: { module: "app.js", sources: ["app.js", "broken.json"] },
    slices: { safety: { critical: true } },
    cases: okCases(40, (index) => ({
      tags: tags(index),
      ...index === 2 && { risk: "high" },
      ...index === 39 && { holdout: true },
    })),
  };
}

export async function repository(change = () => {}, files = {}) {
  const suite = definition();
  change(suite);
  const repo = project({
    [SUITE]: suite,
    "suites/demo/app.js": APP,
    "suites/demo/broken.json": [],
    ".gitignore": ".errorbar/\nnode_modules/\n",
    ...files,
  });
  const tools = {
    ...repo,
    async commit() {
      await tools.git("add", "--all");
      await tools.git("commit", "--quiet", "--allow-empty", "--message", "change");
    },
    async reset() {
      await tools.git("reset", "--quiet", "--hard");
      await tools.git("clean", "--quiet", "--force", "-dx");
    },
    edit(change) {
      const value = JSON.parse(repo.read(SUITE));
      change(value);
      repo.write(SUITE, value);
    },
    breaks: (...ids) => repo.write("suites/demo/broken.json", ids),
    async record({ file = SUITE, ...options } = {}) {
      const loaded = await loadSuite(repo.path(file));
      writeBaseline(baselinePath(loaded, options.tier), await recordBaseline(loaded, { runs: 10, ...options }));
    },
    /** Gates every suite against main, and gives the first result with its findings by name: the edited keys, the edited file, or else the rule. */
    async gate(options = {}) {
      const suites = await Promise.all(findSuites(repo.folder).map(loadSuite));
      const requests = suites.map((suite) => ({ suite, options: { retryMs: 1, ...options } }));
      const result = worded(await withGatePlans(requests, "main", ([plan]) => plan.run(plan.options)));
      return {
        ...result,
        rules: result.findings.flatMap(({ rule, figures }) =>
          figures?.keys ?? (rule === "base_file" ? figures.file : rule)
        ),
      };
    },
  };
  await tools.git("init", "--quiet", "--initial-branch", "main");
  await tools.record();
  await tools.commit();
  await tools.git("switch", "--quiet", "--create", "change");
  return tools;
}

/** Commits the working tree to main as well, as if it had been there before the pull request. */
export async function putOnMain(repo) {
  await repo.commit();
  await repo.git("branch", "--force", "main");
}
