// promptfoo's HTTP provider, as a `url` system.
import { fromCell } from "../../util/value_schemas.ts";
import { asText, type Fields, fieldsOf, isRecord, mapValues, textOf } from "../../util/values.ts";
import { Unsupported } from "../notes.ts";
import type { ImportContext } from "./context.ts";
import { withFiles } from "./files.ts";
import { headersOf, type Provider, withVariables } from "./providers.ts";
import { pathInto } from "./transforms.ts";

const READ_KEYS = /^(url|method|headers|body|queryParams|transformResponse|responseParser|maxRetries)$/;
const PROMPT = /\{\{\s*prompt\s*\}\}/;

export function isHttpProvider({ id }: Provider): boolean {
  return /^https?($|:\/\/)/.test(id);
}

/** `sent` is the prompt in Liquid, as text or JSON, and `translate` turns any other template into that. */
export function httpSystemOf(
  { id, config }: Provider,
  sent: unknown,
  translate: (template: string) => string,
  context: ImportContext,
): Fields {
  const unread = Object.keys(config).find((key) => !READ_KEYS.test(key));
  if (unread) throw new Unsupported(`a url system has nothing like its ${unread}`);
  const method = textOf(config.method)?.toUpperCase() ?? (config.body === undefined ? "GET" : "POST");
  if (!/^(GET|POST|PUT)$/.test(method)) throw new Unsupported(`a url system cannot send ${method}`);
  const isForm = Object.entries(fieldsOf(config.headers))
    .some(([name, value]) => /^content-type$/i.test(name) && !asText(value).includes("json"));
  const body = method === "GET" ? config.queryParams : fromCell(withFiles(config.body, context.folder));
  if (isForm || typeof body !== "object") throw new Unsupported(`its ${method} has no JSON body or queryParams`);
  const query = method === "GET" ? [] : Object.entries(fieldsOf(config.queryParams));
  const url = [textOf(config.url) ?? id, query.map(([name, value]) => `${name}=${asText(value)}`).join("&")];

  const filled = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(filled);
    if (isRecord(part)) return mapValues(part, (item) => filled(item));
    if (typeof part !== "string") return part;
    const around = part.split(PROMPT);
    if (/\{[{%][^}]*\bprompt\b/.test(around.join())) {
      throw new Unsupported("its body has a filter or a test on the prompt");
    }
    if (typeof sent === "string" || around.length === 1) return around.map(translate).join(asText(sent));
    if (around.join("") !== "") throw new Unsupported("its body has a prompt of JSON inside a text");
    return sent;
  };
  return {
    url: withVariables(url.filter(Boolean).join(url[0]!.includes("?") ? "&" : "?"), "URL"),
    method: method === "POST" ? undefined : method,
    headers: headersOf(config.headers, id, context.notes),
    body: filled(body),
    reply: replyOf(config.transformResponse ?? config.responseParser),
  };
}

/** A `transformResponse` that only picks a part of the reply. */
function replyOf(transform: unknown = "text"): unknown {
  const path = transform === "text" ? "" : pathInto("json", transform);
  if (path === undefined) throw new Unsupported("its transformResponse is code, and not just a path");
  return path === "" ? "text" : { output: path };
}
