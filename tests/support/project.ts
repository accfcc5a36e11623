// A user's project in a temporary folder, and the errorbar command run in it.
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { git } from "../../lib/util/git.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** The text of one of errorbar's own files. */
export const ownFile = (name) => Deno.readTextFileSync(join(REPOSITORY, name));

/** The arguments that make Deno run one of errorbar's own scripts. */
export const denoRun = (
  script,
  ...args
) => ["run", "-A", "--config", join(REPOSITORY, "deno.json"), join(REPOSITORY, script), ...args];

const GIT_SETTINGS = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];

/** Nothing listens on the discard port, so a test that forgets its mock reaches no provider. */
const ENV = {
  NO_COLOR: "1",
  DENO_NO_UPDATE_CHECK: "1",
  OPENAI_BASE_URL: "http://127.0.0.1:9/v1",
  OPENAI_API_KEY: "",
  ERRORBAR_COMMAND: "errorbar",
};

/** What a process left, as text. `output` is both streams. */
export function decoded({ code, ...streams }) {
  const [stdout, stderr] = [streams.stdout, streams.stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code, stdout, stderr, output: stdout + stderr };
}

/** Starts the command. `finished` gives `{ code, stdout, stderr, output }`. */
export function startErrorbar(args, { cwd = REPOSITORY, env = {} } = {}) {
  const child = new Deno.Command(Deno.execPath(), {
    args: denoRun("ci/main.ts", ...args),
    cwd,
    env: { ...ENV, INIT_CWD: cwd, GITHUB_ACTIONS: "", ...env },
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  return { child, finished: child.output().then(decoded) };
}

export const errorbar = (args, options) => startErrorbar(args, options).finished;

/** Writes `files` (text, bytes, rows for `.jsonl`, else JSON, which is YAML too). Use it with `using`. */
export function project(files = {}) {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "errorbar-" }));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    Deno.mkdirSync(dirname(path(name)), { recursive: true });
    if (content instanceof Uint8Array) return Deno.writeFileSync(path(name), content);
    const rows = name.endsWith(".jsonl") && Array.isArray(content);
    const text = rows ? content.map((row) => `${JSON.stringify(row)}\n`).join("") : content;
    Deno.writeTextFileSync(path(name), typeof text === "string" ? text : JSON.stringify(text, null, 2));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    write,
    read: (name) => Deno.readTextFileSync(path(name)),
    run: (args, env) => errorbar(args, { cwd: folder, env }),
    git: (...args) => git(folder, [...GIT_SETTINGS, ...args]),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}

/** Cases c0, c1, … that each expect "ok". */
export const okCases = (count, more = () => ({})) =>
  Array.from(
    { length: count },
    (_, index) => ({ id: `c${index}`, input: `q${index}`, expected: "ok", ...more(index) }),
  );

/** The number of one of `okCases`. */
export const numberOf = ({ id }) => Number(id.slice(1));

/** The number of the one of `okCases` whose input a prompt holds. */
export const numberIn = (text) => Number(/q(\d+)/.exec(text)[1]);

/** A system that fails the first so many of `okCases`. */
export const failingFirst = (count) => (testCase) => numberOf(testCase) < count ? "no" : "ok";
