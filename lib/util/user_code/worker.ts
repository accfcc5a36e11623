// The host of users' TypeScript and JavaScript. A worker has its own modules, so each one imports the files as they
// are.
import process from "node:process";
import { pathToFileURL } from "node:url";
import { parentPort } from "node:worker_threads";
import { messageOf, unknownName } from "../errors.ts";
import { isolateGlobals } from "./globals.ts";
import { mapFunctions, resultJson, setAt } from "./plain.ts";
import type { Address, FromHost, HostUpdates, Reply, TimedOutcome, ToHost } from "./protocol.ts";
import { resolveLikeABundler } from "./resolution.ts";

type Request = Extract<ToHost, { type: "load" | "read" | "call" }>;

const send = (message: FromHost) => parentPort!.postMessage(message);
const functions = new Map<number, CallableFunction>();
const calls = new Map<number, AbortController>();
const toolCalls = new Map<number, PromiseWithResolvers<TimedOutcome>>();
const imports: string[] = [];
let environment = { ...process.env };
let toolCount = 0;
let running = 0;

resolveLikeABundler((file) => imports.push(file));
isolateGlobals((text) => send({ type: "log", text }));

process.on("unhandledRejection", (reason) => {
  send({ type: "log", text: `Unhandled rejection: ${messageOf(reason)}` });
  process.exitCode = 1;
  exitIfStuck();
});

/**
 * An unhandled rejection may leave a call that can never end. From then on, the worker exits if calls are running and
 * nothing is left that could end them: no timer, no I/O and no tool's result.
 */
function exitIfStuck(): void {
  if (!process.exitCode) return;
  if (running > 0 && toolCalls.size === 0) parentPort!.unref();
  else parentPort!.ref();
}

parentPort!.on("message", async (message: ToHost) => {
  if (message.type === "abort") return calls.get(message.id)?.abort();
  if (message.type === "outcome") {
    const { resolve, reject } = toolCalls.get(message.tool)!;
    toolCalls.delete(message.tool);
    exitIfStuck();
    return "ended" in message ? reject(new Error(message.ended)) : resolve(message);
  }
  const reply = { type: "reply", id: message.id } as const;
  running++;
  exitIfStuck();
  try {
    send({ ...reply, ...await serve(message), ...updates() });
  } catch (error) {
    const isPlaced = error instanceof Error && error.name === "InputError";
    send({ ...reply, error: messageOf(error), isPlaced, ...updates() });
  }
  running--;
  exitIfStuck();
});

async function serve(request: Request): Promise<Partial<Reply>> {
  if (request.type === "call") {
    const { id, args, inArgs, sample } = request;
    for (const [path, address] of inArgs) setAt(args, path, await importValue(address));
    const queued = { ms: 0, until: 0 };
    const context = sample === undefined ? [] : [contextOf(id, sample, queued)];
    try {
      const started = performance.now();
      const json = await resultJson(await functions.get(request.function)!(...args, ...context));
      return { json, latency_ms: performance.now() - started - queued.ms };
    } finally {
      calls.delete(id);
    }
  }
  const exported = await importValue(request.address);
  if (request.type === "read") {
    const found: Reply["functions"] = [];
    const value = mapFunctions(exported, (one, path) => void found.push({ path, name: one.name, source: String(one) }));
    return { value, functions: found };
  }
  if (typeof exported !== "function") throw new Error("expected it to export a function");
  functions.set(request.id, exported);
  return { source: String(exported) };
}

async function importValue({ file, name, path = [] }: Address): Promise<unknown> {
  const exports = await import(pathToFileURL(file).href);
  const names = Object.keys(exports);
  name ??= names.length === 1 ? names[0]! : "default";
  if (!(name in exports)) throw new Error(unknownName("export", name, names));
  return path.reduce((value, key) => value?.[key], exports[name]);
}

/** `queued` adds up the time that tool calls spend on their way to errorbar and back, which is not the system's. */
function contextOf(id: number, sample: number, queued: { ms: number; until: number }) {
  const controller = new AbortController();
  calls.set(id, controller);
  async function callTool(name: string, args: unknown = {}): Promise<unknown> {
    const json = await resultJson(args) ?? "{}";
    const [tool, result, sent] = [++toolCount, Promise.withResolvers<TimedOutcome>(), performance.now()];
    toolCalls.set(tool, result);
    exitIfStuck();
    send({ type: "tool", id, tool, name, json });
    const { outcome, tool_ms } = await result.promise, now = performance.now();
    // Waits that overlap count once.
    queued.ms += Math.max(0, now - Math.max(sent + tool_ms, queued.until));
    queued.until = now;
    return outcome;
  }
  return { sample, signal: controller.signal, callTool };
}

function updates(): HostUpdates {
  const changed = Object.entries(process.env).filter(([name, value]) => value !== environment[name]);
  if (changed.length > 0) environment = { ...process.env };
  return { imports: imports.splice(0), variables: Object.fromEntries(changed) as Record<string, string> };
}
