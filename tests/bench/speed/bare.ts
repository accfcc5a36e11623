// The least that any tool could do: `bare.ts URL SAMPLES`.
import { CONCURRENCY, inputs, MODEL, NEEDLE, PATTERN } from "./workload.ts";

const [url, samples] = Deno.args;
const queue = inputs(Number(samples)).values();
const pattern = new RegExp(PATTERN);
await Promise.all(Array.from({ length: CONCURRENCY }, async () => {
  for (const content of queue) {
    const body = JSON.stringify({ model: MODEL, messages: [{ role: "user", content }] });
    const output =
      (await (await fetch(`${url}/chat/completions`, { method: "POST", body })).json()).choices[0].message.content;
    if (!JSON.parse(output).status || !output.includes(NEEDLE) || !pattern.test(output)) Deno.exit(1);
  }
}));
