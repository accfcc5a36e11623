// An endpoint on a virtual clock, where only waiting takes time. It stands in for `fetch`, the timers and
// `performance.now` of the whole process, so nothing else may run beside it.
import { setImmediate as nextTurn } from "node:timers/promises";
import { completion } from "./endpoint.ts";
import { gaussian } from "./simulation.ts";

/** Latencies whose logarithms are normal. */
export const logNormal = (median, sigma, random) => () => median * Math.exp(sigma * gaussian(random));

/**
 * Answers each call with `reply(last message's text, body)` after `latency(body)` milliseconds of work. It works on
 * `slots` calls at once, and queues the others; with `sharing`, it works on all of them, each that much more slowly.
 * Use it with `using`; its keys can be replaced while it runs.
 */
export function virtualEndpoint(settings) {
  const real = { fetch, setTimeout, setInterval, clearTimeout, clearInterval };
  const timers = new Set(), calls = [];
  let now = 0, isRunning = false;

  const addTimer = (repeats) => (run, delay = 0) => {
    const timer = { run, due: now + delay, every: repeats && delay };
    timers.add(timer);
    advance();
    return timer;
  };
  const clear = (timer) => timers.delete(timer) || real.clearTimeout(timer);

  /** Jumps from event to event for as long as anything is awaited, and lets the program react to each. */
  async function advance() {
    if (isRunning) return;
    isRunning = true;
    for (;;) {
      for (let turn = 0; turn < 3; turn++) await nextTurn();
      if (calls.length === 0 && timers.values().every(({ every }) => every)) break;
      const served = endpoint.sharing ? [...calls] : calls.slice(0, endpoint.slots);
      const speed = Math.min(1, endpoint.slots / served.length);
      const step = Math.min(...served.map(({ work }) => work / speed), ...[...timers].map(({ due }) => due - now));
      now += step;
      for (const call of served) if ((call.work -= step * speed) < 1e-6) call.finish();
      for (const timer of [...timers].filter(({ due }) => due <= now + 1e-6)) {
        if (timer.every) timer.due += timer.every;
        else timers.delete(timer);
        timer.run();
      }
    }
    isRunning = false;
  }

  const respond = (_, { method, body: text, signal }) =>
    new Promise((resolve) => {
      if (method !== "POST") return resolve(new Response(null, { status: 405 }));
      const body = JSON.parse(text), answer = endpoint.reply(body.messages.at(-1).content, body);
      const finish = () => {
        calls.splice(calls.indexOf(call), 1);
        resolve(Response.json(completion(answer)));
      };
      const call = { work: endpoint.latency(body), finish };
      // Like a real server, it goes on with a call that was given up.
      signal.addEventListener("abort", () => endpoint.abandoned++);
      endpoint.calls++;
      endpoint.mostAtOnce = Math.max(endpoint.mostAtOnce, calls.push(call));
      advance();
    });

  Object.assign(globalThis, {
    fetch: respond,
    setTimeout: addTimer(false),
    setInterval: addTimer(true),
    clearTimeout: clear,
    clearInterval: clear,
  });
  performance.now = () => now;
  const endpoint = {
    url: "http://127.0.0.1:9/v1",
    slots: Infinity,
    calls: 0,
    mostAtOnce: 0,
    abandoned: 0,
    ...settings,
    [Symbol.dispose]() {
      Object.assign(globalThis, real);
      delete performance.now;
    },
  };
  return endpoint;
}
