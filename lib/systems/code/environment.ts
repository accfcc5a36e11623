import { dirname, join } from "node:path";
import process from "node:process";
import type { Suite } from "../../suite/suite.ts";
import { isFile } from "../../util/files.ts";
import { upToRepositoryRoot } from "../../util/folders.ts";
import { digest } from "../../util/hash.ts";
import { inOrderOf } from "../../util/lists.ts";
import { ENV_FILES, mayNameSecret, readEnvFile, withoutCredentials } from "../../util/secrets.ts";
import { contentOf, filesMatching } from "../sources.ts";
import type { System } from "../system.ts";
import { CODE, codeFiles, filesNamedIn } from "./visible.ts";

/** Libraries for settings read `MODEL_NAME` into a field called `model_name`. */
const VARIABLE_NAME = /\b([A-Z][A-Z\d_]{2,}|[a-z]+_[a-z\d_]+)\b/g;
/** These stand for the packages that the code uses. */
const LOCK_FILES = [
  ...["deno", "bun", "yarn", "uv", "poetry", "pdm", "Pipfile", "Gemfile", "Cargo", "composer"].map((tool) =>
    `${tool}.lock`
  ),
  ...["package-lock.json", "pnpm-lock.yaml", "requirements.txt", "go.sum"],
];
/** A shell or a CI system sets these anew for the same commit. In the key, they would give each re-run new samples. */
const VOLATILE = [
  /^(PATH|PWD|OLDPWD|SHLVL|TERM|HOME|USER|SHELL|HOSTNAME|TMPDIR|TRACEPARENT)$/,
  /^GITHUB_(RUN_\w+|OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$|^RUNNER_(NAME|TEMP)$/,
  /^((CI|CIRCLE|BUILDKITE)_)?(JOB|BUILD|PIPELINE|WORKFLOW)_(I?ID|NUM|NUMBER|URL)$/,
];

type Variable = [name: string, value?: string];

/**
 * What may shape the answers of code beside its `sources`: the files and variables that it names, and the `.env` and
 * lock files in its reach. Secrets are left out: a new key changes no answer, and a digest can give a password away.
 */
export function environmentOf(
  suite: Suite,
  unlisted: readonly string[],
): Pick<System, "environment" | "localEnvironment" | "namedFiles"> {
  const code = codeFiles(suite, unlisted), listed = new Set(filesMatching(suite.system.sources!, suite));
  const folders = new Set(
    [...new Set([suite.folder, ...code.map((file) => dirname(file))])].flatMap(upToRepositoryRoot),
  );
  const inReach = (names: readonly string[]) =>
    [...folders].flatMap((folder) => names.map((name) => join(folder, name))).filter(isFile);
  const namedFiles = () => [
    ...new Set([...filesNamedIn(code, suite), ...inReach([...LOCK_FILES, ...ENV_FILES])]).difference(listed),
  ];
  const words = [...code, ...namedFiles().filter((file) => CODE.test(file))]
    .flatMap((file) => contentOf(file).match(VARIABLE_NAME) ?? []);
  const names = new Set(new Set(words).values().map((word) => word.toUpperCase()));
  const isNamed = ([name]: Variable) => names.has(name.toUpperCase());
  const variables = [
    ...Object.entries(process.env).filter(isNamed),
    ...inReach(ENV_FILES).flatMap((file) => Object.entries(readEnvFile(file))),
  ];
  return {
    environment: digestOf(variables.filter(isNamed).filter(isPublic)),
    localEnvironment: digestOf(variables),
    namedFiles,
  };
}

/** A digest of a `.env` file that is safe to commit, or "" if it holds only secrets. */
export function envFileDigest(file: string): string {
  return digestOf(Object.entries(readEnvFile(file)).filter(isPublic));
}

function isPublic([name]: Variable): boolean {
  return !mayNameSecret(name);
}

/** The same whether a variable is exported, in a `.env` file or both. A name's values stay in their order. */
function digestOf(variables: readonly Variable[]): string {
  const lines = variables.toSorted(inOrderOf(([name]) => name)).flatMap(([name, value = ""]) => {
    const shown = VOLATILE.some((form) => form.test(name)) ? undefined : withoutCredentials(name, value);
    return shown === undefined ? [] : `${name}=${shown}`;
  });
  return lines.length > 0 ? digest([...new Set(lines)]) : "";
}
