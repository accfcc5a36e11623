// The endpoint, in a process of its own. /DELAY/v1 answers after that many milliseconds; /limit-RATE/v1 after 50, and
// only RATE times a second. GET /count gives the answers since it was last asked.
import { completion } from "../../support/endpoint.ts";
import { tokenBucket } from "../../support/rate_limits.ts";
import { ANSWER, MODEL } from "./workload.ts";

const usage = { prompt_tokens: 20, completion_tokens: 50, total_tokens: 70 };
const body = JSON.stringify({
  id: "c",
  object: "chat.completion",
  created: 1,
  ...completion(ANSWER, { model: MODEL, usage }),
});
const headers = { "content-type": "application/json" };
const buckets = new Map();
let count = 0;

Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.log(port) }, async (request) => {
  const [, , , route] = request.url.split("/");
  if (route === "count") {
    const answered = count;
    count = 0;
    return Response.json(answered);
  }
  await request.arrayBuffer();
  const rate = Number(route.split("limit-")[1]);
  if (rate && buckets.getOrInsertComputed(route, () => tokenBucket(rate, rate / 10))(performance.now()) > 0) {
    return Response.json({ error: { code: "rate_limit_exceeded" } }, { status: 429, headers: { "retry-after": "1" } });
  }
  const delay = rate ? 50 : Number(route);
  if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
  count++;
  return new Response(body, { headers });
});
