// Changes values in a user's YAML or JSON file. In YAML, comments and every line of the other keys stay as they are.
import {
  type Document as Yaml,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  parseDocument,
  type YAMLMap,
} from "yaml";
import { InputError } from "./errors.ts";
import { readBytes, readText } from "./files.ts";
import { canonical } from "./hash.ts";
import { type Fields, fieldsOf, isRecord } from "./values.ts";

/** The keys that lead to a value, and its new value. Undefined removes the last key. */
export type Edit = [path: readonly string[], value: unknown];

/** A file's text after some edits, with the line endings that it has. Nothing is written. */
export function editedText(file: string, edits: readonly Edit[]): string {
  let text = readText(file);
  for (const [path, value] of edits) {
    const wanted = withValue(parseDocument(text, { merge: true }).toJS(), path, value);
    const edited = /\.json$/i.test(file) ? `${JSON.stringify(wanted, null, 2)}\n` : editedYaml(text, path, wanted);
    if (edited === undefined) {
      const advice = "write it out, with no anchor or alias";
      throw new InputError(`cannot edit ${path.join(".")} here without changing more: ${advice}`, { file });
    }
    text = edited;
  }
  return readBytes(file).includes("\r".charCodeAt(0)) ? text.replaceAll("\n", "\r\n") : text;
}

function withValue(holder: unknown, [key, ...rest]: readonly string[], value: unknown): Fields {
  const fields = fieldsOf(holder);
  return { ...fields, [key!]: rest.length === 0 ? value : withValue(fields[key!], rest, value) };
}

/** Makes a text parse as `wanted`, which differs from it only at `path`. Undefined where an alias is in the way. */
function editedYaml(text: string, path: readonly string[], wanted: Fields): string | undefined {
  const document = parseDocument(text, { merge: true });
  let map = document.contents as YAMLMap, fields = wanted;
  for (const [depth, key] of path.entries()) {
    const inner = depth < path.length - 1 ? map.get(key) : undefined;
    if (isAlias(inner)) return undefined;
    if (isMap(inner)) {
      [map, fields] = [inner, fieldsOf(fields[key])];
      continue;
    }
    if (fields[key] === undefined) map.delete(key);
    else setKey(document, map, key, fields[key]);
    break;
  }

  const printed = document.toString({ lineWidth: 120, indent: indentOf(text, path[0]!), verifyAliasOrder: false });
  // Only the key's own lines are taken from the new print, or else those of the nearest key above it that fits.
  const spliced = path.flatMap((_, dropped) => {
    const above = path.slice(0, path.length - dropped);
    const [old, fresh] = [rangeOf(text, above), rangeOf(printed, above)];
    return old && fresh ? text.slice(0, old[0]) + printed.slice(...fresh) + text.slice(old[1]) : [];
  });
  // A top-level key that comes or goes has no lines to exchange.
  return (spliced.length > 0 ? spliced : [printed]).find((candidate) => parsesAs(candidate, wanted));
}

/** Changes only what differs, so that the other nodes keep their comments and style. */
function setKey(document: Yaml, map: YAMLMap, key: string, value: unknown): void {
  const node = map.get(key, true);
  if (isNode(node) && canonical(node.toJS(document)) === canonical(value)) return;
  if (isMap(node) && isRecord(value)) {
    for (const old of Object.keys(node.toJS(document))) if (value[old] === undefined) node.delete(old);
    for (const [inner, part] of Object.entries(value)) if (part !== undefined) setKey(document, node, inner, part);
    // A list of long texts on one line cannot be read.
    if (JSON.stringify(value).length > 100) node.flow = false;
  } else if (isScalar(node) && node.value !== null && typeof value === typeof node.value) {
    Object.assign(node, { value, source: undefined });
  } else {
    const comments = isNode(node) ? [node.commentBefore, node.comment].filter(Boolean) : [];
    map.set(key, Object.assign(document.createNode(value), { commentBefore: comments.join("\n") || undefined }));
  }
}

/** From the start of a key to the end of its value, with the comment that ends its last line. */
function rangeOf(text: string, path: readonly string[]): [start: number, end: number] | undefined {
  const document = parseDocument(text);
  const parent = path.length === 1 ? document.contents : document.getIn(path.slice(0, -1));
  const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined;
  if (!isNode(pair?.key) || !isNode(pair.value)) return undefined;
  // A block's own range takes in the comments below it, which are about what follows.
  let last: unknown = pair.value;
  while (isPair(last) || (isCollection(last) && !last.flow)) last = isPair(last) ? last.value : last.items.at(-1);
  const end = text.slice(0, (isNode(last) ? last : pair.value).range![1]).trimEnd().length;
  return [pair.key.range![0], end + /^([ \t]+#.*)?/.exec(text.slice(end))![0].length];
}

/** The indent of the keys under a top-level one. */
function indentOf(text: string, key: string): number {
  return new RegExp(String.raw`^${RegExp.escape(key)}:.*\n(?:\s*(?:#.*)?\n)*( +)`, "m").exec(text)?.[1]?.length ?? 2;
}

function parsesAs(text: string, value: unknown): boolean {
  const document = parseDocument(text, { merge: true });
  try {
    return document.errors.length === 0 && canonical(document.toJS()) === canonical(value);
  } catch {
    // An alias has lost its anchor.
    return false;
  }
}
