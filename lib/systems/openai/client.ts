import { InputError } from "../../files/errors.ts";
import type { Endpoint } from "../endpoint.ts";
import { noReply } from "../status.ts";
import { CallError } from "../system.ts";
import type { Reply } from "./api.ts";

const OPENAI = "https://api.openai.com/v1";

/** Posts a body and gives the reply, whatever its status. Throws a `CallError` where none came. */
export type Post = (path: string, body: object, signal: AbortSignal) => Promise<Reply>;

/** The URL that an endpoint's calls go to. */
export function baseUrl(endpoint: Endpoint): string {
  const url = endpoint.base_url ?? (Deno.env.get("OPENAI_BASE_URL")?.trim() || OPENAI);
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw new InputError("OPENAI_BASE_URL is not an http(s) URL");
  return url.replace(/\/+$/, "");
}

export function apiKey({ api_key_env = "OPENAI_API_KEY" }: Endpoint): string | undefined {
  return Deno.env.get(api_key_env)?.trim() || undefined;
}

/** Opens the openai package on an endpoint, with its own retries off and nothing of the environment's added. */
export async function connect(endpoint: Endpoint): Promise<Post> {
  const url = baseUrl(endpoint);
  const key = apiKey(endpoint);
  if (!key && (url === OPENAI || endpoint.api_key_env)) {
    throw new CallError(`${endpoint.api_key_env ?? "OPENAI_API_KEY"} is not set`, "fatal");
  }
  const { APIError, OpenAI } = await import("openai");

  // The package keeps only a part of an error's body, and some providers put the cause elsewhere in it.
  class Client extends OpenAI {
    protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers) {
      return new APIError(status, { body: body ?? text }, "", headers);
    }
  }
  // The account's organisation and custom headers are meant for the environment's endpoint, not for any that a suite names.
  const foreign = endpoint.base_url !== undefined && url !== OPENAI;
  const custom = foreign ? Deno.env.get("OPENAI_CUSTOM_HEADERS")?.match(/^[^:\n]+(?=:)/gm) ?? [] : [];
  const client = new Client({
    baseURL: url,
    apiKey: key ?? "none",
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
    ...(foreign && { organization: null, project: null }),
    defaultHeaders: {
      ...Object.fromEntries(custom.map((name) => [name.trim(), null])),
      ...((foreign || !key) && { Authorization: key ? `Bearer ${key}` : null }),
    },
  });

  return async (path, body, signal) => {
    try {
      return { status: 200, body: await client.post(path, { body, signal }) };
    } catch (error) {
      if (error instanceof APIError && error.status !== undefined) {
        return { status: error.status, body: (error.error as { body: unknown }).body, headers: error.headers };
      }
      throw noReply(url, error);
    }
  };
}
