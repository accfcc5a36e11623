// How each tool is set up for the workload. `prepare` writes its files and gives its command; `cache` is the folder
// whose removal makes the next run start cold.
import { join } from "node:path";
import { defineSuite, recordBaseline, writeBaseline } from "../../../lib/mod.ts";
import { exists } from "../../../lib/util/files.ts";
import { denoRun, REPOSITORY } from "../../support/project.ts";
import { ANSWER, CONCURRENCY, inputs, MODEL, NEEDLE, PATTERN, PROMPT, SCHEMA } from "./workload.ts";

const PEERS = Deno.env.get("ERRORBAR_PEERS") ?? join(REPOSITORY, ".errorbar/peers");
const PROMPTFOO = "promptfoo@0.126.0";
const INSPECT = "inspect-ai==0.3.299";

export const deno = (script, ...args) => [Deno.execPath(), ...denoRun(script, ...args)];

/** A command as deno.json's task starts it. */
function task(name, ...args) {
  const [config, launcher, main] = ["deno.json", "bin/start.js", "ci/main.ts"].map((file) => join(REPOSITORY, file));
  const start = [Deno.execPath(), "run", "-A", "--no-code-cache", "--config", config, launcher];
  return [...start, "--config", config, main, name, ...args];
}

/** Installs the peers, which needs the network and so comes before the isolation. */
export function installPeers() {
  const run = (command, ...args) => {
    if (!new Deno.Command(command, { args, stdout: "inherit", stderr: "inherit" }).outputSync().success) Deno.exit(1);
  };
  if (!exists(join(PEERS, "node_modules/promptfoo"))) run("npm", "install", "--prefix", PEERS, PROMPTFOO);
  if (exists(join(PEERS, "venv/bin/inspect"))) return;
  run("python3", "-m", "venv", join(PEERS, "venv"));
  run(join(PEERS, "venv/bin/pip"), "install", "--quiet", INSPECT, "openai");
}

const INSPECT_TASK = `
import json, re, jsonschema
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import generate, prompt_template

validator = jsonschema.Draft7Validator(${JSON.stringify(SCHEMA)})

@scorer(metrics=[accuracy()])
def checks():
    async def score(state, target):
        text = state.output.completion
        passed = validator.is_valid(json.loads(text)) and "${NEEDLE}" in text and re.search(r"${PATTERN}", text)
        return Score(value=CORRECT if passed else INCORRECT)
    return score

@task
def refunds():
    solver = [prompt_template("${PROMPT.replace("{{ input }}", "{prompt}")}"), generate()]
    return Task(dataset=json_dataset("cases.jsonl"), solver=solver, scorer=checks())
`;

const cases = (samples) => inputs(samples).map((input, index) => ({ id: `c${index}`, input }));

export const TOOLS = {
  /** A gate of as many cases as samples, against a baseline of `runs` runs that gave the same answer. */
  async errorbar(files, { url, samples, runs, unset }) {
    const suite = {
      name: "speed",
      system: { model: MODEL, base_url: url, prompt: PROMPT },
      cases: "cases.jsonl",
      checks: [{ json_schema: SCHEMA }, { contains: NEEDLE }, { regex: PATTERN }],
    };
    files.write("cases.jsonl", cases(samples));
    files.write("suite.yaml", suite);
    const usage = { model: MODEL, finish_reason: "stop", input_tokens: 20, output_tokens: 50 };
    const module = () => ({ output: ANSWER, ...usage, latency_ms: 200 + 100 * Math.random() });
    const trusted = defineSuite({ ...suite, system: { model: MODEL, module }, cases: cases(samples) });
    writeBaseline(files.path("baselines/speed.jsonl"), await recordBaseline(trusted, { runs }));
    const width = ["--concurrency", `${CONCURRENCY}`];
    return {
      command: task("gate", "suite.yaml", ...unset ? [] : width),
      cache: ".errorbar",
    };
  },

  promptfoo(files, { url, samples }) {
    files.write("promptfooconfig.json", {
      prompts: [PROMPT],
      providers: [{ id: `openai:chat:${MODEL}`, config: { apiBaseUrl: url } }],
      defaultTest: {
        assert: [{ type: "is-json", value: SCHEMA }, { type: "contains", value: NEEDLE }, {
          type: "regex",
          value: PATTERN,
        }],
      },
      tests: inputs(samples).map((input) => ({ vars: { input } })),
    });
    const off = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"].map((
      name,
    ) => [`PROMPTFOO_DISABLE_${name}`, "1"]);
    const flags = ["-j", `${CONCURRENCY}`, "--no-table", "--no-progress-bar", "--no-share"];
    return {
      command: [join(PEERS, "node_modules/.bin/promptfoo"), "eval", ...flags],
      env: { ...Object.fromEntries(off), PROMPTFOO_FETCH_CONNECTIONS: "128", PROMPTFOO_CONFIG_DIR: files.path("home") },
      cache: "home/cache",
    };
  },

  inspect(files, { url, samples }) {
    files.write("cases.jsonl", cases(samples));
    files.write("task.py", INSPECT_TASK);
    const flags = ["--model", `openai-api/mock/${MODEL}`, "--max-connections", `${CONCURRENCY}`, "--display", "none"];
    return {
      command: [join(PEERS, "venv/bin/inspect"), "eval", "task.py", ...flags],
      env: { MOCK_BASE_URL: url, MOCK_API_KEY: "none", XDG_DATA_HOME: files.path("home") },
      cache: "logs",
    };
  },

  "bare loop": (_, { url, samples }) => ({
    command: deno("tests/bench/speed/bare.ts", url, `${samples}`),
    cache: "none",
  }),
};
