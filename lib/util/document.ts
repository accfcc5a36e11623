import { isMap, isPair, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
import { InputError, messageOf, type Place } from "./errors.ts";
import { isLongInteger, NUMBER_KEYS, parseData } from "./exact_json.ts";
import { readText } from "./files.ts";
import { LIMITS, refuseTooDeep } from "./limits.ts";

export type Path = readonly PropertyKey[];

/** A parsed file that can still say on which line each of its parts is. */
export interface Document {
  value: unknown;
  /** The line of the deepest part of `path` that exists, and how many of the path's steps that took. */
  locate(path: Path): { line: number | undefined; depth: number };
}

/** `parseData`, or `JSON.parse` for what errorbar wrote itself. */
export type ParseJson = (text: string) => unknown;

/** Whether a file is YAML or JSON, by its name. */
export function isDocumentFile(file: string): boolean {
  return /\.(ya?ml|json)$/i.test(file);
}

/** Reads a JSON file, or YAML under any other name. */
export function readDocument(file: string, parse?: ParseJson): Document {
  if (/\.json$/i.test(file)) return jsonDocument(readText(file), file, parse);
  const document = parseYaml(readText(file, LIMITS.yaml_bytes), file);
  refuseTooDeep(document.value, { file });
  return document;
}

/** Parses the JSON of a file, or of one of its lines. A bare `NaN` or `Infinity`, as Python writes them, is null. */
export function parseJson(text: string, place: Place, parse: ParseJson = parseData): unknown {
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    const strict = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g, (word) => word[0] === '"' ? word : "null");
    if (strict !== text) return parseJson(strict, place, parse);
    // V8 gives either a position or the text around the fault, which could be part of a secret.
    const [, cause, position, cut, around] =
      /^(.*?)(?: in JSON)?(?: at position (\d+).*|, (\.{3})?"(.*)"\.* is not valid JSON)?$/s
        .exec(messageOf(error))!;
    const offset = around ? text.indexOf(around) + (cut ? 10 : 0) : Number(position ?? text.trimEnd().length);
    const line = place.line ?? text.slice(0, offset).split("\n").length;
    throw new InputError(`not valid JSON: ${cause}`, { ...place, line });
  }
  refuseTooDeep(value, place);
  return value;
}

function jsonDocument(text: string, file: string, parse?: ParseJson): Document {
  const value = parseJson(text, { file }, parse);
  // JSON is YAML, and only the slower parser knows lines: it runs when there is an error to place.
  let located: Document | undefined;
  const locate = (path: Path) =>
    text.length > LIMITS.yaml_bytes
      ? { line: undefined, depth: 0 }
      : (located ??= parseYaml(text.replaceAll("\t", " "), file)).locate(path);
  return { value, locate };
}

function parseYaml(text: string, file: string): Document {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const tree = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "silent" });
  const [problem] = tree.errors;
  if (problem) {
    // These look like spaces, and set off errors that do not name them.
    const unseen = /^ *\t|^[ -]*([\w-]+:)?\u00a0/m.exec(text);
    const hint = unseen ? `. Line ${lineAt(unseen.index)} has a tab or a no-break space in place of a plain space` : "";
    throw new InputError(`not valid YAML: ${problem.message}${hint}`, { file, line: lineAt(problem.pos[0]) });
  }

  const locate = (path: Path) => {
    let node: unknown = tree.contents;
    let line = lineAt(tree.contents?.range[0]);
    let depth = 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      const start = (isSeq(node) ? node.items[Number(step)] : pair?.key) as Node | undefined;
      if (!start) break;
      line = lineAt(start.range?.[0]);
      node = pair ? pair.value : start;
      depth++;
    }
    return { line, depth };
  };
  try {
    // YAML reads `007` as 7 and `True` as true. Where text is meant, the user's own spelling is the value.
    visit(tree, {
      Scalar(role, scalar, parents) {
        if (role === "key" || !["number", "boolean"].includes(typeof scalar.value)) return;
        const isLong = isLongInteger(scalar.source);
        if (scalar.source === String(scalar.value) && !isLong) return;
        const pair = parents.at(isSeq(parents.at(-1)) ? -2 : -1);
        const isData = parents.some((above) => keyMatches(above, DATA_KEYS)) && !/^0\d/.test(scalar.source!);
        if (isLong ? !keyMatches(pair, NUMBER_KEYS) : keyMatches(pair, TEXT_KEYS) && !isData) {
          scalar.value = scalar.source;
        }
      },
    });
    return { value: tree.toJS({ maxAliasCount: 10_000 }), locate };
  } catch (error) {
    throw new InputError(`not valid YAML: ${messageOf(error)}`, { file });
  }
}

const TEXT_KEYS =
  /^((case_|item_)?id|input|output|expected|group|tags|i?equals|one_of|i?contains(_all|_any)?|retrieved(_only)?|relevant)$/;
/** Under these the same names are a price's or the user's own JSON's, and 2.50 is a number. */
const DATA_KEYS = /^(price|params|expected_json|json_\w+|arguments|result|body)$/;

function keyMatches(node: unknown, names: RegExp): boolean {
  return isPair(node) && isScalar(node.key) && names.test(String(node.key.value));
}
