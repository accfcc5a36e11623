import type { Dirent } from "node:fs";
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Suite } from "../../suite/suite.ts";
import { isFile } from "../../util/files.ts";
import { entriesIn, upToRepositoryRoot } from "../../util/folders.ts";
import { moduleFile, SCRIPT } from "../../util/module.ts";
import { contentOf, digestOfFiles, filesMatching, isGenerated } from "../sources.ts";

export const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|scala|cs|php|pl|sh|bash|lua|r|jl|exs?|swift|c|cc|cpp|h|jar)$/i;
const TEMPLATE = /\.(prompty?|j2|jinja2?|liquid|mustache|hbs|tmpl)$|(^|[\\/])[^\\/]*prompt[^\\/]*([\\/][^\\/]+)?$/i;
const NOT_THE_USERS = /^(\..*|node_modules|__pycache__|venv|site-packages|vendor|target)$/;
const QUOTED_FILE = /["'`]([\w@./-]{1,200}\.(?!log\b)[a-z]\w{0,7})["'`]/gi;
const QUOTED_PATH = /(?<=["'`}])[\w@./-]{1,200}(?=["'`])/g;
const PYTHON_IMPORT = /^[ \t]*(from [\w.]+ )?import +(\([^)]*\)|.*)/gm;
const IMPORTED = /\b(?:from|import|require)\s*\(?\s*["'](\.[\w@./-]{1,200})["']/g;
/** Past this many entries a folder is no application's own, and nothing is claimed about it. */
const MOST_ENTRIES = 5000;
const ERRORBAR = import.meta.url.startsWith("file:") ? fileURLToPath(new URL("../..", import.meta.url)) : undefined;

/**
 * What can be seen of code: a function, a reference to a module, or a command. Null where that is nothing.
 *
 * It takes in what the code imports, the files that it names, and for a command the code and prompts in its folder.
 * That is enough to notice most edits, and never proof that there was none. With `namedOnly`, for when `sources` lists
 * the rest, it takes in only the code that is named. `imports` are those that the runtime has reported.
 */
export function visibleCode(
  code: CallableFunction | string | readonly string[],
  suite: Suite,
  { namedOnly = false, imports = [] }: { namedOnly?: boolean; imports?: Iterable<string> } = {},
): unknown {
  const { folder } = suite;
  if (typeof code === "function") {
    const home = !namedOnly && suite.file && SCRIPT.test(suite.file) && isFile(suite.file) ? suite.file : null;
    return [code, home && digestOfFiles(reachable([...importsOf(home, contentOf(home)), ...imports], suite), folder)];
  }
  const named = typeof code === "string" ? [moduleFile(code, folder)] : namedIn(code as string[], suite);
  const programs = named.filter((file) => CODE.test(file));
  if (namedOnly) return [code, digestOfFiles(programs, folder)];
  const beside = typeof code === "string" ? [] : filesUnder(new Set(programs.map(dirname)), suite);
  // A data file alone, as in `npm run answer config.json`, shows nothing of the code.
  const showsCode = programs.length > 0 || named.some((file) => /^(\.exe)?$/.test(extname(file)));
  return beside && showsCode
    ? [code, digestOfFiles(reachable([...named, ...beside, ...imports], suite), folder)]
    : null;
}

/**
 * The files that a function imports and `sources` does not list: those that the runtime has reported, and those that
 * their scripts may import later. A suite's own file is left out, since it holds cases, which may change.
 */
export function unlistedImports(
  code: CallableFunction | string,
  suite: Suite,
  { imports, listed }: { imports: readonly string[]; listed: readonly string[] },
): string[] {
  const files = new Set(imports);
  for (const file of files) {
    const inText = SCRIPT.test(file) ? importsOf(file, contentOf(file)) : [];
    for (const imported of inText) if (!isInErrorbar(imported)) files.add(imported);
  }
  const named = typeof code === "string" ? moduleFile(code, suite.folder) : suite.file ?? [];
  return [...files.difference(new Set(listed.concat(named)))];
}

/** The files that a command's words name, also inside `sh -c "…"` and after Python's `-m`. */
function namedIn(command: readonly string[], { folder, root }: Suite): string[] {
  const words = command.flatMap((part) => [part, ...part.split(/[\s='"]+/)].filter((word, at) => !at || word !== part));
  return words.flatMap((word, index) => {
    const isInterpreter = index === 0 && !CODE.test(word) &&
      (!/[\\/]/.test(word) || /venv|node_modules/.test(word) || (isAbsolute(word) && !word.startsWith(root + sep)));
    if (isInterpreter || word.endsWith(".log")) return [];
    const asModule = word.replaceAll(".", "/");
    return words[index - 1] === "-m" ? [`${asModule}.py`, `${asModule}/__main__.py`] : [word];
  }).map((word) => resolve(folder, word)).filter(isFile);
}

function filesUnder(folders: Set<string>, suite: Suite): string[] | null {
  const files: string[] = [];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      const { name } = entry;
      if (++entries > MOST_ENTRIES) return null;
      const path = join(folder, name);
      if (NOT_THE_USERS.test(name)) continue;
      if (entry.isDirectory()) folders.add(path);
      else if (CODE.test(name) || TEMPLATE.test(path.slice(suite.root.length))) files.push(path);
    }
  }
  return files.filter(isFile);
}

/** Some files, and all that their code imports or names in turn. The suite's own file holds cases, which may change. */
function reachable(start: readonly string[], suite: Suite, more?: (file: string, text: string) => string[]): string[] {
  const files = new Set(start);
  const counts = (file: string) => file !== suite.file && !isGenerated(file, suite) && !isInErrorbar(file);
  for (const file of files) {
    if (!CODE.test(file) || !counts(file)) continue;
    const text = contentOf(file);
    const quoted = new Set(Array.from(text.matchAll(QUOTED_FILE), (match) => match[1]!));
    const paths = [...quoted].flatMap((name) => [join(dirname(file), name), join(suite.folder, name)]);
    for (const found of [...importsOf(file, text), ...paths.filter(isFile), ...more?.(file, text) ?? []]) {
      files.add(found);
    }
  }
  return [...files].filter(counts);
}

function isInErrorbar(file: string): boolean {
  return ERRORBAR !== undefined && file.startsWith(ERRORBAR);
}

/** The files that a script imports by a relative path. */
function importsOf(file: string, text: string): string[] {
  return Array.from(text.matchAll(IMPORTED), (match) => {
    const path = resolve(dirname(file), match[1]!);
    return [path, `${path.replace(/\.js$/, "")}.ts`, `${path}.js`, `${path}/index.ts`, `${path}/index.js`].find(isFile);
  }).filter((path) => path !== undefined);
}

/** The files that a system's `module` or `command` names. */
export function entryFiles(suite: Suite): string[] {
  const { module, command = [] } = suite.system;
  return typeof module === "string" ? [moduleFile(module, suite.folder)] : namedIn(command, suite);
}

/** The code among a system's sources, what it imports and what it is called by. */
export function codeFiles(suite: Suite, unlisted: readonly string[]): string[] {
  const { module, sources = [] } = suite.system;
  const own = typeof module === "function" && suite.file ? [suite.file] : entryFiles(suite);
  return [...new Set([...own, ...filesMatching(sources, suite), ...unlisted])]
    .filter((file) => CODE.test(file) && isFile(file));
}

/** The other files that some code names. */
export function filesNamedIn(code: readonly string[], suite: Suite): string[] {
  const listings = new Map<string, Map<string, Dirent>>();
  const entriesOf = (folder: string) =>
    listings.getOrInsertComputed(folder, () => new Map(entriesIn(folder).map((entry) => [entry.name, entry])));

  // Code builds a path from parts, as in `ROOT / "data" / "faq.json"` or Python's `import app.settings`.
  function fromParts(file: string, text: string): string[] {
    const quoted = (text.match(QUOTED_PATH) ?? []).flatMap((path) => path.split("/"));
    const modules = file.endsWith(".py")
      ? text.match(PYTHON_IMPORT)?.concat("__init__").join(" ").match(/\w+/g) ?? []
      : [];
    const parts = new Set([...quoted, ...modules, ...modules.map((name) => `${name}.py`)]);
    const above = upToRepositoryRoot(dirname(file)).filter((folder) => !relative(suite.root, folder).endsWith(".."));
    const folders = new Set([suite.folder, suite.root, dirname(file), ...above]), files = [];
    for (const folder of folders) {
      const entries = entriesOf(folder);
      for (const name of parts.intersection(entries)) {
        if (NOT_THE_USERS.test(name)) continue;
        if (entries.get(name)!.isDirectory()) folders.add(join(folder, name));
        else if (!["", ".log"].includes(extname(name))) files.push(join(folder, name));
      }
    }
    return files.filter(isFile);
  }

  const own = new Set(code);
  return reachable(code.filter(isFile), suite, fromParts).filter((file) => !own.has(file));
}
