// The config's code is never run here. It is written into modules beside the suite, after a fixed adapter.
import { resolve } from "node:path";
import { exists, portablePath, readText } from "../../util/files.ts";
import { canonical } from "../../util/hash.ts";
import { isRecord } from "../../util/values.ts";
import { Unsupported } from "../notes.ts";

/** The adapters in ./adapters. */
export type Adapter = `${"assertions" | "providers"}.${"mjs" | "py"}`;

/** Collects the definitions that an import adds to each adapter. */
export class Scripts {
  #definitions = new Map<Adapter, Map<string, { name: string; source: string }>>();

  /** `destination` is the folder of the suites, and `configFolder` that of the config. */
  constructor(readonly suiteName: string, readonly configFolder: string, readonly destination: string) {}

  /** Adds a definition under a free name, unless the same one is there. Gives the reference for a suite. */
  add(adapter: Adapter, wanted: string, write: (name: string) => string): string {
    const known = this.#definitions.getOrInsertComputed(adapter, () => new Map());
    const { name } = known.getOrInsertComputed(write(wanted), () => {
      const name = `${wanted}_${known.size + 1}`;
      return { name, source: write(name) };
    });
    return `${this.#fileOf(adapter)}#${name}`;
  }

  /** A path of the config's, as an adapter must write it. */
  pathTo(path: string): string {
    const file = resolve(this.configFolder, path);
    if (!exists(file)) throw new Unsupported(`${path} is not there`);
    return `./${portablePath(this.destination, file)}`.replace(/^\.\/\.\./, "..");
  }

  /** The modules by file name. */
  files({ parseOutput }: { parseOutput: boolean }): Record<string, string> {
    return Object.fromEntries([...this.#definitions].map(([adapter, definitions]) => {
      const isPython = adapter.endsWith(".py");
      const head = readText(resolve(import.meta.dirname!, "adapters", adapter)).trimEnd()
        .replace(/(?<=PARSE_OUTPUT = )\w+/, isPython ? toPython(parseOutput) : `${parseOutput}`);
      const sources = [...definitions.values()].map(({ source }) => source);
      return [this.#fileOf(adapter), `${[head, ...sources].join(isPython ? "\n\n\n" : "\n\n")}\n`];
    }));
  }

  #fileOf(adapter: Adapter): string {
    return `${this.suiteName}_${adapter}`;
  }
}

/** `file://PATH:NAME` as its parts, if it names JavaScript or Python. */
export function scriptReference(text: string): { path: string; name?: string; isPython: boolean } | undefined {
  const [, path, name] = /^(?:file:\/\/|python:)(.+?\.(?:py|[cm]?[jt]s))(?::(\w+))?$/.exec(text) ?? [];
  return path === undefined ? undefined : { path, name, isPython: path.endsWith(".py") };
}

/** A JSON value as a Python literal. */
export function toPython(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(toPython).join(", ")}]`;
  if (!isRecord(value)) return value === null || value === undefined ? "None" : canonical(value);
  return `{${Object.entries(value).map(([key, item]) => `${toPython(key)}: ${toPython(item)}`).join(", ")}}`;
}
