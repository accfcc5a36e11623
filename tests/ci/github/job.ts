// Runs action.yml as a runner would: its own steps for real, and those of other actions as far as files go.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { decoded, ownFile, project, REPOSITORY } from "../../support/project.ts";
import { KEY } from "../../support/values.ts";
import { jobEnv, TOKEN } from "./mock.ts";

const action = parse(ownFile("action.yml"));

/** The action's expressions are JavaScript, but for the hyphens in names and for what is unset being empty. */
function evaluate(expression, context) {
  const code = expression.replace(
    /\b(inputs|steps|github)((?:\.[\w-]+)+)/g,
    (_, top, path) => `(${top}${path.replace(/\.([\w-]+)/g, '?.["$1"]')} ?? "")`,
  );
  return new Function(...Object.keys(context), `return ${code}`)(...Object.values(context));
}

/** `artifacts` is a folder that the jobs of a run share. No step may give away the model's key or the job's token. */
export async function runAction(github, workspace, { inputs = {}, event, sha = "", artifacts }) {
  using runner = project({ path: "" });
  const { GITHUB_TOKEN: _, ...env } = jobEnv(github, runner, event);
  const context = { inputs: {}, steps: {}, github: { token: TOKEN }, always: () => true, cancelled: () => false };
  const fill = (text) => String(text).replace(/\$\{\{(.*?)\}\}/g, (_, inner) => evaluate(inner, context));
  const filled = (map = {}) => Object.fromEntries(Object.entries(map).map(([key, value]) => [key, fill(value)]));
  for (const [name, input] of Object.entries(action.inputs)) {
    context.inputs[name] = inputs[name] ?? fill(input.default ?? "");
  }

  const job = { code: 0, log: "", used: [] };
  for (const step of action.runs.steps) {
    const condition = step.if?.replace(/^\$\{\{|\}\}$/g, "") ?? "true";
    if ((job.code !== 0 && !/always|cancelled/.test(condition)) || !evaluate(condition, context)) continue;
    if (step.uses) {
      const { name, path, key } = filled(step.with);
      job.used.push(step.uses.split("@")[0]);
      context.steps[step.id] = { outputs: { "cache-primary-key": key } };
      if (artifacts && /upload/.test(step.uses) && existsSync(path)) {
        cpSync(path, join(artifacts, name), { recursive: true });
      }
      if (/download/.test(step.uses)) cpSync(artifacts, path, { recursive: true });
      continue;
    }
    runner.write("outputs", "");
    const { code, output } = await new Deno.Command("bash", {
      args: ["-c", step.run],
      cwd: workspace,
      env: {
        ...env,
        ...filled(step.env),
        PATH: [runner.read("path").trim(), dirname(Deno.execPath()), Deno.env.get("PATH")].filter(Boolean).join(":"),
        INIT_CWD: workspace,
        NO_COLOR: "1",
        OPENAI_BASE_URL: "http://127.0.0.1:9/v1",
        OPENAI_API_KEY: KEY,
        GITHUB_ACTION_PATH: REPOSITORY,
        GITHUB_PATH: runner.path("path"),
        GITHUB_SHA: sha,
        GITHUB_WORKSPACE: workspace,
        RUNNER_TEMP: runner.folder,
      },
    }).output().then(decoded);
    const shown = JSON.stringify([output, runner.read("outputs"), runner.read("summary"), github]);
    const secrets = [KEY, TOKEN, btoa(`x-access-token:${TOKEN}`)];
    const grep = new Deno.Command("grep", { args: ["-rlF", secrets.join("\n"), workspace, runner.folder] });
    assert.deepEqual([secrets.filter((secret) => shown.includes(secret)), decoded(await grep.output()).output], [
      [],
      "",
    ]);
    job.code ||= code;
    job.log += output;
    context.steps[step.id] = {
      outputs: Object.fromEntries(runner.read("outputs").split("\n").map((line) => line.split("="))),
    };
  }
  const outputs = Object.entries(action.outputs).map(([name, { value }]) => [name, fill(value)]);
  return { ...job, outputs: Object.fromEntries(outputs) };
}
