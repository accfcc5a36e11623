// The environment of this process, and waiting for others.
import { decoded } from "./project.ts";

/** Runs work with variables set, and puts them back. */
export async function withEnv(variables, work) {
  const set = (name, value) => value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value);
  const before = Object.keys(variables).map((name) => [name, Deno.env.get(name)]);
  for (const name in variables) set(name, variables[name]);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) set(name, value);
  }
}

/** Waits for something that another process brings about. */
export async function until(condition) {
  for (let tries = 0; !await condition(); tries++) {
    if (tries > 1500) throw new Error(`never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** A process that is dead but not yet collected does not count. */
export function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

/** A test that needs a shell. */
export const posixTest = (name, fn) => Deno.test({ name, fn, ignore: Deno.build.os === "windows" });

/** Runs a program under a limit on the size of files, which fails its writes as a full disk does. */
export function withFullDisk(command, cwd) {
  const args = ["-c", 'trap "" XFSZ; ulimit -f 100; exec "$@"', "-", ...command];
  return new Deno.Command("bash", { args, cwd }).output().then(decoded);
}
