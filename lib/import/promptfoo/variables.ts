// A test's variables as promptfoo hands them to a prompt: with files read, and each filled in from the others.
import { compileTemplate, type Render } from "../../suite/template.ts";
import { isDocumentFile, readDocument } from "../../util/document.ts";
import { InputError } from "../../util/errors.ts";
import { readText } from "../../util/files.ts";
import { asText, type Fields, mapValues } from "../../util/values.ts";
import { Unsupported } from "../notes.ts";
import type { ImportContext } from "./context.ts";
import { isFileReference, withFiles } from "./files.ts";
import { toLiquid, withListsJoined } from "./nunjucks.ts";

/** How many variables may lie between a prompt and a value. */
const MAX_NESTING = 3;
const HAS_TAG = /\{[{%#]/;

/** Reads each file, and compiles each template, once for all tests. */
export class Variables {
  #files = new Map<string, unknown>();
  #templates = new Map<string, { render: Render; names: string[] }>();

  /** `templates` is all the text that may use a variable. It shows which are used as data. */
  constructor(readonly templates: string, readonly context: ImportContext) {}

  /** A case's text is never evaluated, so a template in a variable is filled in now. */
  resolve(given: Fields, caseId: string): Fields {
    let vars = mapValues(given, (value, name) => this.#read(value, name, caseId));
    for (let pass = 0; pass < MAX_NESTING; pass++) {
      const known = vars;
      vars = mapValues(known, (value, name) => typeof value === "string" ? this.#filled(value, name, known) : value);
    }
    return vars;
  }

  /** Renders Nunjucks. Throws `Unsupported` where it cannot. */
  render(text: string, vars: Fields): string {
    return HAS_TAG.test(text) ? this.#compile(text).render({ input: vars }) : text;
  }

  #read(value: unknown, name: string, caseId: string): unknown {
    if (typeof value === "string" && !isFileReference(value)) return value.replace(/\n$/, "");
    if (!isFileReference(value)) {
      const { folder, notes } = this.context;
      return notes.attempt(`a file in the variable ${name}`, () => withFiles(value, folder), caseId) ?? value;
    }
    const file = value.slice("file://".length);
    return this.#files.getOrInsertComputed(`${name} ${file}`, () => {
      const word = RegExp.escape(name);
      const isData = new RegExp(String.raw`\{[{%][^}]*(\b${word}[.[]|\bin ${word}\b)`).test(this.templates);
      if (isData && isDocumentFile(file)) return readDocument(file).value;
      return /\.ya?ml$/i.test(file) ? JSON.stringify(readDocument(file).value) : readText(file).trim();
    });
  }

  /** Where the whole text cannot be rendered, only its plain `{{ name }}` are filled. */
  #filled(text: string, own: string, vars: Fields): string {
    if (!HAS_TAG.test(text)) return text;
    const isKnown = (name: string) => name !== own && Object.hasOwn(vars, name);
    try {
      const { render, names } = this.#compile(text);
      if (names.length > 0 && names.every(isKnown)) return render({ input: vars });
    } catch (error) {
      if (!(error instanceof Unsupported || error instanceof InputError)) throw error;
    }
    return text.replace(/\{\{\s*(\w+)\s*\}\}/g, (tag, name: string) => isKnown(name) ? asText(vars[name]) : tag);
  }

  #compile(nunjucks: string): { render: Render; names: string[] } {
    return this.#templates.getOrInsertComputed(nunjucks, () => {
      const names: string[] = [];
      const liquid = toLiquid(nunjucks, (name, parsed) => {
        if (parsed || name === "env") throw new Unsupported(`its value needs ${parsed ? "the load filter" : "env"}`);
        names.push(name);
        return `input.${name}`;
      });
      return { render: compileTemplate(withListsJoined(liquid, () => true), [], {}), names };
    });
  }
}
