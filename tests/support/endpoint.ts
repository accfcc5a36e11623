// A loopback stand-in for an OpenAI-compatible endpoint.

/** A chat completion that says `content`. */
export function completion(content, { model = "mock-1", finish_reason = "stop", usage, ...message } = {}) {
  return {
    model,
    choices: [{ index: 0, finish_reason, message: { role: "assistant", content, ...message } }],
    usage: usage ?? { prompt_tokens: 20, completion_tokens: 5 },
  };
}

/**
 * Serves `reply(last message's text, body, request)`, which gives the answer's text, a JSON body or a Response.
 * Use it with `await using`; `reply` can be replaced while it runs.
 */
export function mockEndpoint(reply) {
  const server = serve(async (request) => {
    const body = await request.json();
    mock.requests.push(body);
    const answer = await mock.reply(body.messages?.at(-1)?.content, body, request);
    if (answer instanceof Response) return answer;
    return Response.json(typeof answer === "string" ? completion(answer) : answer);
  });
  const mock = { ...server, reply, requests: [], url: `${server.url}/v1` };
  return mock;
}

/** Serves a handler on a free loopback port. Use it with `await using`. */
export function serve(handler) {
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, handler);
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    async [Symbol.asyncDispose]() {
      stop.abort();
      await server.finished;
    },
  };
}
