import { dirname } from "node:path";
import { changesBetween } from "../../suite/overlay.ts";
import { InputError } from "../../util/errors.ts";
import { canonical } from "../../util/hash.ts";
import { mapText } from "../../util/json.ts";
import { groupsOf } from "../../util/lists.ts";
import { type Fields, fieldsOf, textOf } from "../../util/values.ts";
import { distinctNames, type Draft } from "../draft.ts";
import type { Notes } from "../notes.ts";
import { secretFieldValues, secretMasker } from "../secrets.ts";
import { CaseMaker, type ImportedCase, liftSharedChecks, withToolCallsChecked } from "./cases.ts";
import type { ImportContext } from "./context.ts";
import { withReferences } from "./files.ts";
import { idsOf } from "./identity.ts";
import { Metrics } from "./metrics.ts";
import { modelOf } from "./models.ts";
import { promptsOf } from "./prompts.ts";
import { admits, providersOf } from "./providers.ts";
import { Scripts } from "./scripts.ts";
import { type Pairing, pairingsOf } from "./systems.ts";
import { defaultsOf, type Test, testsOf } from "./tests.ts";
import { Variables } from "./variables.ts";

const READ_KEYS = /^(\$schema|description|prompts|providers|targets|tests|defaultTest|scenarios|assertionTemplates)$/;

export function isConfig(value: unknown): boolean {
  return ["prompts", "providers", "targets", "tests", "scenarios"].some((key) => key in fieldsOf(value));
}

/**
 * A promptfoo config as a suite, with each prompt on each provider as a variant. Those that are meant for different
 * tests get different suites. `destination` is the folder that the suites will be in.
 */
export async function configDrafts(
  value: unknown,
  { file, name, destination }: { file: string; name: string; destination: string },
  notes: Notes,
): Promise<{ drafts: Draft[]; modules: Record<string, string>; secrets: string[] }> {
  const config = fieldsOf(withReferences(value, file)), folder = dirname(file);
  const context = { folder, notes, scripts: new Scripts(name, folder, destination) };
  for (const key in config) if (!READ_KEYS.test(key)) notes.add(`Left out the config's ${key}`);
  const providers = providersOf(config.providers ?? config.targets, folder);
  const prompts = promptsOf(config.prompts, folder, notes);
  const defaults = defaultsOf(config, folder, notes);
  const secrets = secretFieldValues([providers, config.env, defaults.options]), mask = secretMasker(secrets);
  const tests = testsOf(config, defaults, file, notes);
  if (tests.length === 0) {
    throw new InputError(`none of its tests can be imported. ${notes.list().join(" ")}`, { file });
  }

  const metrics = new Metrics(providers, context);
  const maker = new CaseMaker(new Variables(JSON.stringify([prompts, providers, tests]), context), metrics, context);
  const made = new Map<string, { test: Test; testCase: ImportedCase }>();
  for (const [index, id] of idsOf(mapText(tests, mask)).entries()) {
    if (made.has(id)) notes.add("Tests with the same variables and assertions are now one case", id);
    else made.set(id, { test: tests[index]!, testCase: await maker.make(id, tests[index]!) });
  }
  const all = [...made.values()].map(({ testCase }) => testCase);
  const judge = all.some((testCase) => testCase.expected_behavior) ? judgeOf(defaults, context) : undefined;
  const isFor = (test: Test, { provider, prompt }: Pairing) =>
    admits(test.providers, provider.id, provider.label) && admits(test.prompts, prompt.label, prompt.id);
  const casesFor = (pairing: Pairing) => all.filter(({ id }) => isFor(made.get(id)!.test, pairing));

  const pairings = pairingsOf({ providers, prompts }, all, context).filter((pairing) => casesFor(pairing).length > 0);
  if (pairings.length === 0) {
    notes.add("Nothing answers the cases yet: in the suite, replace system with a model, a command or a URL");
  }
  const reached = new Set(pairings.length > 0 ? pairings.flatMap(casesFor) : all);
  for (const one of all) if (!reached.has(one)) notes.add("Left out a test with no provider or prompt here", one.id);
  const names = distinctNames("", pairings.map((pairing) => labelsOf(pairing, mask)));
  const named = pairings.map((pairing, index) => ({ ...pairing, name: names[index]! }));
  const groups = groupsOf(named, (pairing) => casesFor(pairing).map(({ id }) => id).join());
  const drafts = (groups.length > 0 ? groups : [[]]).map((group): Draft => {
    const [first] = group;
    const { scores, cases: scored } = metrics.applyTo(first ? casesFor(first) : all);
    const hasTools = group.some(({ tools, system }) => tools.length > 0 || fieldsOf(system.params).tools);
    const { checks, cases } = liftSharedChecks(hasTools ? scored.map(withToolCallsChecked) : scored);
    return {
      name: groups.length > 1 ? `${name}-${first!.name}` : name,
      description: textOf(config.description),
      keys: { ...first && keysOf(first), checks: checks[0] && checks, scores, judge, variants: variantsOf(group) },
      cases,
    };
  });

  const modules = context.scripts.files({ parseOutput: pairings.some(givesObjects) });
  if (Object.keys(modules).length > 0) {
    notes.add(`The suite runs the config's code, through ${Object.keys(modules).join(" and ")}: read it first`);
  }
  return { drafts, modules, secrets };
}

function labelsOf({ provider, prompt, system }: Pairing, mask: (text: string) => string) {
  const called = textOf(provider.label) ?? textOf(system.model) ?? provider.id.replace(/^\w+:\/*/, "");
  return { provider: mask(called), prompt: canonical(prompt), label: prompt.label };
}

function keysOf({ system, tools }: Pairing): Fields {
  return { system, tools: tools.length > 0 ? tools : undefined };
}

/** The first is the suite's own system. Each variant says how it differs from that. */
function variantsOf(group: readonly (Pairing & { name: string })[]): Fields | undefined {
  if (group.length < 2) return undefined;
  return Object.fromEntries(group.map((pairing) => {
    const variant: Fields = {};
    for (const [[key, inner], value] of changesBetween(keysOf(group[0]!), keysOf(pairing))) {
      variant[key!] = inner === undefined ? value : { ...fieldsOf(variant[key!]), [inner]: value };
    }
    return [pairing.name, variant];
  }));
}

/** Whether promptfoo hands this provider's JSON to an assertion as an object. */
function givesObjects({ provider, system }: Pairing): boolean {
  const { response_format, transformResponse, responseParser } = provider.config;
  if (system.url) return (transformResponse ?? responseParser ?? "json") === "json";
  return JSON.stringify([response_format, system.params]).includes('"type":"json_schema"');
}

/** Only a grader that the config names becomes the judge: outputs go to no endpoint that the user did not choose. */
function judgeOf({ options }: Test, context: ImportContext): Fields | undefined {
  const { folder, notes } = context, { text, embedding } = fieldsOf(options.provider);
  const [grader] = providersOf(embedding ? text : text ?? options.provider, folder);
  // A judge is always called through Chat Completions.
  if (grader) grader.id = grader.id.replace(":responses", ":chat");
  const found = grader && notes.attempt(`the grader ${grader.id}`, () => modelOf(grader, context));
  notes.add(
    found
      ? "Model-graded assertions are now expected_behavior, for a judge that decides nothing until it is calibrated"
      : "Model-graded assertions are now expected_behavior. To have it judged, add to the suite " +
        "judge: { models: [{ model: NAME }], rubric: expected_behavior }",
  );
  return found && { models: [found.endpoint], rubric: "expected_behavior" };
}
