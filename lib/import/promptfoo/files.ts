import { globSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "yaml";
import { isDocumentFile, readDocument } from "../../util/document.ts";
import { InputError } from "../../util/errors.ts";
import { exists, readText } from "../../util/files.ts";
import { LIMITS } from "../../util/limits.ts";
import { isRecord, mapValues } from "../../util/values.ts";
import { Unsupported } from "../notes.ts";

const CODE = /\.([cm]?[jt]s|py|rb|go|sh|bash|exe|bat|ps1)(:[\w.:]+)?$/i;
const NOT_TEXT = /\.(pdf|png|jpe?g|gif|webp|bmp|tiff?|avif|heic|mp[34]|wav|m4a|ogg|webm|mov|xlsx?)(#.*)?$/i;
const MAX_REFERENCED = 5_000_000;

export function isFileReference(value: unknown): value is `file://${string}` {
  return typeof value === "string" && value.startsWith("file://");
}

/** The files that a path, a glob or a `file://` reference names. Code is never run, and nothing is fetched. */
export function filesOf(reference: string, folder: string): string[] {
  const path = reference.replace(/^file:\/\//, "");
  if (CODE.test(path) || /^(exec|python|package):/.test(path)) {
    throw new Unsupported(`${path} is code, which is not run`);
  }
  if (/^\w+:\/\//.test(path)) throw new Unsupported(`${path} is not a local file`);
  if (NOT_TEXT.test(path)) throw new Unsupported(`${path} is not text`);
  if (!/[*?{[]/.test(path) || exists(resolve(folder, path))) return [resolve(folder, path)];
  const found = globSync(path, { cwd: folder }).sort();
  if (found.length === 0) throw new InputError("no file matches this pattern", { file: resolve(folder, path) });
  return found.map((name) => CODE.test(name) ? filesOf(name, folder)[0]! : resolve(folder, name));
}

/** A value with each `file://` reference in it replaced by the file's data, or else its text. */
export function withFiles(value: unknown, folder: string): unknown {
  if (isFileReference(value)) {
    const contents = filesOf(value, folder).map((file) =>
      isDocumentFile(file) ? readDocument(file).value : readText(file).trim()
    );
    return contents.length === 1 ? contents[0] : contents;
  }
  if (Array.isArray(value)) return value.map((item) => withFiles(item, folder));
  if (!isRecord(value)) return value;
  return mapValues(value, (item) => withFiles(item, folder));
}

/** What a text says as YAML, or nothing if it is not that. */
export function fromYaml(text: string): unknown {
  try {
    return parse(text, { logLevel: "error", stringKeys: true });
  } catch {
    return undefined;
  }
}

/** A config with each `$ref` replaced by what it points at. Those inside a JSON Schema are the schema's own. */
export function withReferences(root: unknown, file: string): unknown {
  let visited = 0;
  const follow = (value: unknown, document: unknown, depth: number): unknown => {
    if (depth > LIMITS.nesting || ++visited > MAX_REFERENCED) {
      throw new InputError("its $ref entries go round in a circle, or expand too far", { file });
    }
    if (Array.isArray(value)) return value.map((item) => follow(item, document, depth + 1));
    if (!isRecord(value)) return value;
    const { $ref, ...rest } = value;
    if (typeof $ref !== "string" || /^#(\/(\$defs|definitions)\/|$)|^https?:/.test($ref)) {
      return mapValues(value, (item) => follow(item, document, depth + 1));
    }
    const [name, pointer = ""] = $ref.replace(/^file:\/\//, "").split("#");
    const holder = name ? readDocument(resolve(file, "..", name)).value : document;
    const target = pointer.split("/").slice(1).reduce((part, step) => Object(part)[step], holder);
    if (target === undefined) throw new InputError(`the $ref "${$ref}" points at nothing`, { file });
    const found = follow(target, holder, depth + 1);
    return isRecord(found) ? { ...found, ...rest } : found;
  };
  return follow(root, root, 0);
}
