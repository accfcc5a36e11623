import { isCredentialHeader } from "../../suite/endpoint.ts";
import { isDocumentFile } from "../../util/document.ts";
import { asText, type Fields, fieldsOf, isRecord, listOf } from "../../util/values.ts";
import { type Notes, Unsupported } from "../notes.ts";
import { isFileReference, withFiles } from "./files.ts";

export interface Provider extends Fields {
  id: string;
  config: Fields;
}

/** A config's providers, in any of their spellings: an id, an object with one, a map from one, or a file of these. */
export function providersOf(given: unknown, folder: string): Provider[] {
  return listOf(given).flatMap((entry) =>
    isFileReference(entry) && isDocumentFile(entry) ? listOf(withFiles(entry, folder)).flat() : [entry]
  ).map((entry) => {
    const [key, inner] = Object.entries(fieldsOf(entry))[0] ?? [];
    const fields = !isRecord(entry) ? { id: entry } : "id" in entry ? entry : { ...fieldsOf(inner), id: key };
    return { ...fields, id: asText(fields.id), config: fieldsOf((fields as Fields).config) };
  });
}

/** Whether a test's or provider's list of names admits one of these. With no list, all are admitted. */
export function admits(list: unknown, ...names: unknown[]): boolean {
  const matches = (wanted: string, name: string) =>
    name === wanted || name.startsWith(wanted.endsWith("*") ? wanted.slice(0, -1) : `${wanted}:`);
  return !Array.isArray(list) || list.some((wanted) => names.some((name) => matches(asText(wanted), asText(name))));
}

/** A provider's headers. A credential that is written out becomes a variable of the environment. */
export function headersOf(given: unknown, id: string, notes: Notes): Fields | undefined {
  const headers = Object.entries(fieldsOf(given)).filter(([name]) => !/^content-type$/i.test(name));
  return headers.length === 0 ? undefined : Object.fromEntries(headers.map(([name, value]) => {
    const text = withVariables(asText(value), `header ${name}`);
    if (!isCredentialHeader(name) || text.includes("${")) return [name, text];
    const variable = `HEADER_${name.toUpperCase().replace(/\W/g, "_")}`;
    notes.add(`Left out the header ${name} of ${id}: put its value in the variable ${variable}`);
    return [name, `\${${variable}}`];
  }));
}

/** A text with `{{ env.NAME }}` as `${NAME}`. It is the same for every case, so it may hold no other template. */
export function withVariables(text: string, what: string): string {
  const converted = text.replace(/\{\{\s*env\.(\w+)\s*\}\}/g, "$${$1}");
  if (/\{[{%]/.test(converted)) throw new Unsupported(`a template builds its ${what}`);
  return converted;
}
