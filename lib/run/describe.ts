// The parts of a Run that do not come from its samples.
import { isAbsolute } from "node:path";
import { type Case, expectationOf } from "../core/case.ts";
import type { Identity, Run, RunCase } from "../core/run.ts";
import { judgeIdentity } from "../suite/judge.ts";
import { storedRevision } from "../suite/revision.ts";
import { isCritical, riskOf, type Suite } from "../suite/suite.ts";
import { runsTools, type Tier } from "../suite/tiers.ts";
import { userIdentity } from "../suite/user.ts";
import type { System } from "../systems/system.ts";
import { portablePath } from "../util/files.ts";
import { currentCommit } from "../util/git.ts";

/** A suite's identity as far as it is known before any call. */
export function identityOf(suite: Suite, system: System, tier: Tier): Identity {
  return {
    model: system.model ?? null,
    answered: [],
    params: system.params ?? {},
    rung: runsTools(suite) ? tier.rung : null,
    judge: suite.judge ? judgeIdentity(suite.judge) : null,
    judge_answered: [],
    ...suite.user && { user: userIdentity(suite.user) },
  };
}

/** What a run keeps of a case, besides its samples. */
export function describeCase(
  suite: Suite,
  system: System,
  testCase: Case,
  revision: string = storedRevision(suite, testCase),
): Omit<RunCase, "samples" | "first_samples"> {
  return {
    id: testCase.id,
    revision,
    tags: testCase.tags ?? [],
    group: testCase.group,
    risk: riskOf(suite, testCase),
    critical: isCritical(suite, testCase),
    known_failure: Object.hasOwn(suite.known_failures, testCase.id) ? suite.known_failures[testCase.id] : undefined,
    input: testCase.input,
    images: testCase.images?.map((image) => isAbsolute(image) ? portablePath(suite.root, image) : image),
    user_goal: testCase.user_goal,
    context: testCase.context === suite.context ? undefined : testCase.context,
    expected: expectationOf(testCase),
    messages: system.request(testCase).messages,
  };
}

/** A run that is not stored yet, without its cases. */
export async function describeRun(
  suite: Suite,
  system: System,
  { kind, started, identity }: { kind: Run["kind"]; started: Date; identity: Identity },
): Promise<Omit<Run, "cases">> {
  return {
    run_id: null,
    suite: suite.name,
    kind,
    started_at: started.toISOString(),
    commit: await currentCommit(suite.folder),
    system: system.label,
    prompt_version: system.version,
    identity,
  };
}
