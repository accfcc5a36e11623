import { digest } from "../files/hash.ts";
import type { Suite } from "../suite/suite.ts";
import { functionSystem } from "./function.ts";
import { modelSystem } from "./model.ts";
import { compilePrompt } from "./prompt.ts";
import { recordedSystem } from "./recorded.ts";
import type { System } from "./system.ts";
import type { Rung } from "./tools.ts";

/** The system that a suite describes. Close it after use. */
export async function openSystem(suite: Suite, _rung: Rung): Promise<System> {
  const { system: config, folder, prompt, tools } = suite;
  if (config.module !== undefined) return await functionSystem(config.module, config, folder);
  if (config.recorded !== undefined) return await recordedSystem(config.recorded, config, folder);
  return modelSystem({ ...config, model: config.model! }, {
    messages: compilePrompt(prompt, suite.cases),
    version: digest([prompt.map(({ role, content }) => [role, content]), suite.context, tools]),
    tools,
  });
}

/** Whether the suite's tools are run, so that the rung shapes its samples. */
export function runsTools(_suite: Suite): boolean {
  return false;
}
