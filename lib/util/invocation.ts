// How a command in a message must be written for the user to type it.
import { basename, dirname } from "node:path";
import process from "node:process";

/** An errorbar command in code font, with its words quoted for a shell. */
export function commandLine(...words: string[]): string {
  return `\`errorbar ${words.map(shellWord).join(" ")}\``;
}

function shellWord(text: string): string {
  return /^[\w./+=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Whether this code runs in a notebook's kernel. */
export function inKernel(): boolean {
  try {
    return Deno.jupyter !== undefined;
  } catch {
    return false;
  }
}

/** Where the user types commands. A kernel runs in `notebooks/`, and their terminal is in the project above it. */
export function terminalFolder(): string {
  const here = process.cwd();
  return inKernel() && basename(here) === "notebooks" ? dirname(here) : here;
}

/** A cell's text or HTML, with each command in code font starting as the one that opened the notebook did. */
export function withTypedCommands(text: string): string {
  return text.replace(
    /(?<=`|<code[^<>]{0,400}>)errorbar (?=[a-z])/g,
    () => `${process.env.ERRORBAR_COMMAND || "errorbar"} `,
  );
}
