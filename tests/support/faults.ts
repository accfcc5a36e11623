// An endpoint on a bare socket, so that it can fail in ways that an HTTP server would not let it.
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";
import { completion } from "./endpoint.ts";

const json = (response, status, body, headers) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

export const FAULTS = {
  "429": (response) => json(response, 429, { error: { message: "slow down" } }),
  "429 with Retry-After": (response) =>
    json(response, 429, { error: { message: "slow down" } }, { "retry-after": "0.002" }),
  "500": (response) => json(response, 500, { error: { message: "ok" } }),
  "503 in HTML": (response) => response.writeHead(503, { "content-type": "text/html" }).end("<h1>ok</h1>"),
  "error in a 200": (response) => json(response, 200, { error: { code: 502, message: "upstream" } }),
  "200 in HTML": (response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>ok</h1>"),
  "empty 200": (response) => json(response, 200, { choices: [] }),
  "cut-off body": (response) => {
    response.writeHead(200, { "content-type": "application/json", "content-length": 500 });
    response.write(JSON.stringify(completion("ok")).slice(0, 90), () => response.destroy());
  },
  "stall": () => {},
  "reset": (response) => response.destroy(),
};

/** `decide(last message's text)` gives the answer's text, or one of FAULTS. Use it with `await using`. */
export async function faultyEndpoint(decide) {
  const server = createServer(async (request, response) => {
    const text = await readAll(request).catch(() => undefined);
    if (text === undefined) return;
    const reply = await decide(text && JSON.parse(text).messages.at(-1).content);
    if (typeof reply === "string") json(response, 200, completion(reply));
    else reply(response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    [Symbol.asyncDispose]: () => new Promise((resolve) => (server.close(resolve), server.closeAllConnections())),
  };
}
