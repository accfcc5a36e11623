// Lets a worker import a module as its own app's bundler would: with tsconfig `paths`, without extensions, JSON without
// an attribute, and from the app's node_modules. What the runtime can find by itself is left to the runtime.
import { readFileSync, statSync } from "node:fs";
import { createRequire, registerHooks } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import enhancedResolve from "enhanced-resolve";
import { nearest } from "../folders.ts";

const ERRORBAR = new URL("../..", import.meta.url).href;
const EXTENSIONS = [".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs", ".json"];
const MODULE_SYNTAX = /(^|[;}])\s*(import\s*["'{*]|import \w|export\s*[{*]|export \w)/m;
const isPackage = (url: string) => url.includes("/node_modules/");
/** Deno keeps a package that an import map or `npm:` names in its cache, under npm/REGISTRY/NAME/VERSION. */
const IN_DENO_CACHE = /\/npm\/[^/]+\/(@[^/]+\/)?[^/]+\/\d+\.\d+\.\d+[^/]*\//;
const isLeftToRuntime = (url: string) =>
  !url.startsWith("file:") || url.startsWith(ERRORBAR) || IN_DENO_CACHE.test(url);

/** Changes how this thread imports, and tells `onImport` of each file of the project that it does import. */
export function resolveLikeABundler(onImport: (file: string) => void): void {
  const findFile = bundlerResolver();
  /** True once the runtime turns out not to read node_modules, as Deno does not when errorbar runs from a checkout. */
  let suppliesPackages = false;

  registerHooks({
    resolve(specifier, context, next) {
      const { parentURL: parent = "", conditions } = context;
      if (isLeftToRuntime(parent)) return next(specifier, context);
      // This package does nothing in Next.js and throws anywhere else, so any harmless module can stand in for it.
      if (specifier === "server-only") return next("node:os", context);
      const own = attempt(() => next(specifier, context));
      const isFound = own && (own.url.startsWith("node:") || isFileUrl(own.url));
      const isRelative = specifier.startsWith(".");
      if (isFound && (isRelative || isPackage(own.url) || own.url.startsWith("node:"))) return own;
      const file = findFile(specifier, fileURLToPath(parent), conditions.includes("require") ? "require" : "import");
      if (!file) return own ?? next(specifier, context);
      const url = pathToFileURL(file).href;
      suppliesPackages ||= !isRelative && isPackage(url);
      return { url, shortCircuit: true };
    },

    load(url, context, next) {
      if (!isFileUrl(url)) return next(url, context);
      const file = fileURLToPath(url);
      if (!isPackage(url) && !isLeftToRuntime(url)) onImport(file);
      const isRequired = context.conditions?.includes("require");
      if (file.endsWith(".json") && !context.importAttributes?.type) {
        const json = readFileSync(file, "utf8");
        return isRequired ? { format: "json", source: json, shortCircuit: true } : asModule(`export default ${json}`);
      }
      const needsWrapper = !isRequired && !isLeftToRuntime(url) && (suppliesPackages || !isPackage(url)) &&
        isCommonJs(file);
      return needsWrapper ? asModule(commonJsWrapper(file)) : next(url, context);
    },
  });
}

/** Makes a function that finds the file that an import means, if there is one. */
function bundlerResolver(): (specifier: string, parent: string, kind: "import" | "require") => string | undefined {
  const resolvers = new Map<string, enhancedResolve.ResolveFunction>();
  return (specifier, parent, kind) => {
    const folder = dirname(parent);
    const tsconfig = /[\\/]node_modules[\\/]/.test(parent)
      ? undefined
      : nearest(folder, ["tsconfig.json", "jsconfig.json"]);
    const key = `${kind} ${tsconfig}`;
    if (!resolvers.has(key)) {
      const resolver = enhancedResolve.create.sync({
        extensions: EXTENSIONS,
        extensionAlias: { ".js": [".js", ".ts", ".tsx"], ".mjs": [".mjs", ".mts"] },
        conditionNames: ["node", kind],
        tsconfig,
      });
      resolvers.set(key, resolver);
    }
    return attempt(() => resolvers.get(key)!(folder, specifier)) || undefined;
  };
}

/** As Node decides it: by the extension, then by the package's `type`, then by the syntax. */
function isCommonJs(file: string): boolean {
  if (!file.endsWith(".js")) return file.endsWith(".cjs");
  const manifest = nearest(dirname(file), ["package.json"]);
  const type = manifest && JSON.parse(readFileSync(manifest, "utf8")).type;
  const source = readFileSync(file, "utf8");
  return type ? type === "commonjs" : /\b(exports|require)\b/.test(source) && !MODULE_SYNTAX.test(source);
}

/** An ES module with the exports of a CommonJS one. */
function commonJsWrapper(file: string): string {
  const names = Object.keys(createRequire(file)(file) ?? {}).filter((name) => name !== "default");
  return [
    `import { createRequire } from "node:module";`,
    `const all = createRequire(import.meta.url)(${JSON.stringify(file)});`,
    `export default all;`,
    ...names.map((name) => JSON.stringify(name))
      .map((name, index) => `const one${index} = all[${name}]; export { one${index} as ${name} };`),
  ].join("\n");
}

function asModule(source: string) {
  return { format: "module", source, shortCircuit: true } as const;
}

/** It does not call `isFile`, whose module would make every worker load the text decoders. */
function isFileUrl(url: string): boolean {
  return url.startsWith("file:") && statSync(fileURLToPath(url), { throwIfNoEntry: false })?.isFile() === true;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
