import { dirname, resolve } from "node:path";
import { definitionOf, hasResults, type Rung } from "../core/tool.ts";
import type { Store } from "../store/store.ts";
import { secretsOf } from "../suite/endpoint.ts";
import { compilePrompt } from "../suite/prompt.ts";
import type { Suite } from "../suite/suite.ts";
import { runsTools } from "../suite/tiers.ts";
import { InputError } from "../util/errors.ts";
import { upToRepositoryRoot } from "../util/folders.ts";
import { digest } from "../util/hash.ts";
import { memoized } from "../util/memo.ts";
import { envFileSecrets } from "../util/secrets.ts";
import { withLoop } from "./agent/loop.ts";
import type { ToolRunner } from "./agent/tool_runner.ts";
import { withNamedFiles } from "./code/named_files.ts";
import { modelSystem } from "./model.ts";
import type { System } from "./system.ts";
import { hasFurtherTurns } from "./user/dialogue.ts";
import { withUser } from "./user/simulated.ts";

/** The system that a suite describes. Each kind is loaded when it is used. Close it afterwards. */
export async function openSystem(suite: Suite, rung: Rung, store?: string | Store): Promise<System> {
  const system = await withNamedFiles(() => openWithTools(suite, rung), suite, store);
  // Each case's request is made once, for the cache's key, the call and the report.
  return { ...system, request: memoized(system.request) };
}

async function openWithTools(suite: Suite, rung: Rung): Promise<System> {
  const secrets = secretsInReach(suite);
  const withSecrets = (system: System) => ({ ...system, secrets: [...system.secrets ?? [], ...secrets] });
  if (suite.system.recorded !== undefined) {
    return withSecrets(await (await import("./recorded.ts")).recordedSystem(suite));
  }
  if (!runsTools(suite)) {
    if (!suite.tools.some(hasResults)) return withSecrets(await openWithUser(suite));
    throw new InputError(
      "tools: mock and run need a system that can call back: a model, a module, or a command with persistent: true",
      suite,
    );
  }
  const toolRunner = await (await import("./agent/tool_runner.ts")).openToolRunner(suite, rung);
  return toolRunner.addTo(withSecrets(await openWithUser(suite, toolRunner)));
}

/**
 * What a system's code could repeat, beyond the environment's secrets: other models' keys, and the app's `.env` files.
 */
function secretsInReach({ folder, judge, user, system: { module, command = [] } }: Suite): string[] {
  const files = [...typeof module === "string" ? [module] : [], ...command].map((name) => resolve(folder, name));
  // Dotenv libraries look in the folders above the code too.
  const folders = new Set([folder, ...files.map(dirname)].flatMap(upToRepositoryRoot));
  return [...secretsOf([...judge?.models ?? [], user ?? {}]), ...folders.values().flatMap(envFileSecrets)];
}

async function openWithUser(suite: Suite, toolRunner?: ToolRunner): Promise<System> {
  // Such a case would be graded on its first reply alone.
  const withGoal = suite.user ? undefined : suite.cases.find((testCase) => testCase.user_goal !== undefined);
  if (withGoal) {
    throw new InputError(
      `case "${withGoal.id}" has a user_goal and no one to pursue it: add user: { model: NAME }`,
      suite,
    );
  }
  const system = await openByKind(suite, toolRunner);
  return suite.user ? withUser(system, suite.user) : system;
}

async function openByKind(suite: Suite, toolRunner?: ToolRunner): Promise<System> {
  const { system: config, prompt, tools, cases } = suite;
  if (config.module !== undefined) return await (await import("./code/function.ts")).functionSystem(suite, toolRunner);
  if (config.command !== undefined) return await (await import("./code/command.ts")).commandSystem(suite, toolRunner);
  if (config.url !== undefined) return await (await import("./code/http.ts")).httpSystem(suite);

  const definitions = tools.map(definitionOf);
  const model = modelSystem({ ...config, model: config.model! }, {
    messages: compilePrompt(prompt, cases),
    version: digest([prompt.map(({ role, content }) => [role, content]), suite.context, definitions]),
    tools: definitions,
    api: config.api,
  });
  if (!toolRunner && !cases.some(hasFurtherTurns)) return model;
  return withLoop(model, { toolRunner, user: suite.user });
}
