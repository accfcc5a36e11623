// Reading and writing files, with failures as messages that name the file.
import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import process from "node:process";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InfraError, InputError, messageOf, placed } from "./errors.ts";
import { LIMITS } from "./limits.ts";

const LINE_ENDING = /\r\n?/g;
const BLOCK_BYTES = 2 ** 16;
const BATCH_CHARACTERS = 2 ** 20;
const DISK_FAULT = /no space|not enough space|quota exceeded|file too large|i(nput)?\/o(utput)? error/i;

/** Reads a file of at most `limit` bytes. */
export function readBytes(file: string, limit?: number): Uint8Array {
  const { buffer, byteOffset, length } = openChecked(file, () => readFileSync(file), limit);
  return new Uint8Array(buffer, byteOffset, length);
}

/** Runs `open` on a file that is within the limit, and reports any failure as an `InputError`. */
function openChecked<T>(file: string, open: () => T, limit: number = LIMITS.file_bytes): T {
  try {
    const { size } = statSync(file);
    if (isFolder(file)) throw new Error("it is a folder");
    if (size > limit) throw new Error(`it has ${Math.ceil(size / 2 ** 20)} MB, and the limit is ${limit / 2 ** 20} MB`);
    return open();
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new InputError(`cannot read it: ${cause}`, { file });
  }
}

/**
 * Reads UTF-8 text, or UTF-16 with a byte-order mark. Lines end in LF whatever the checkout has, so that hashes agree
 * across machines.
 */
export function readText(file: string, limit?: number): string {
  const bytes = readBytes(file, limit);
  return decoder(bytes, file)(bytes, false).replace(LINE_ENDING, "\n");
}

/** The same text line by line, without ever holding all of it. */
export function* readLines(file: string): Generator<string> {
  const descriptor = openChecked(file, () => openSync(file, "r"));
  using _closing = { [Symbol.dispose]: () => closeSync(descriptor) };
  const block = new Uint8Array(BLOCK_BYTES);
  let decode: Decode | undefined;
  let unfinished = "";
  let afterReturn = false;
  for (let size; (size = readSync(descriptor, block));) {
    decode ??= decoder(block, file);
    const text = decode(block.subarray(0, size), true);
    const [first, ...rest] = text.slice(afterReturn && text.startsWith("\n") ? 1 : 0).split(/\r\n?|\n/);
    afterReturn = text.endsWith("\r");
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop()!;
    yield* lines;
  }
  yield unfinished + (decode?.(new Uint8Array(), false) ?? "");
}

type Decode = (bytes: Uint8Array, moreFollows: boolean) => string;

/** A decoder for the file that starts with these bytes. */
function decoder(start: Uint8Array, file: string): Decode {
  const textDecoder = new TextDecoder(getBOMEncoding(start) ?? "utf-8", { fatal: true });
  return (bytes, stream) => {
    try {
      return textDecoder.decode(bytes, { stream });
    } catch {
      throw new InputError(
        `its encoding is not UTF-8 (Windows-1252, perhaps). Save it as UTF-8; in Excel, as "CSV UTF-8"`,
        { file },
      );
    }
  };
}

/** Whether anything is at this path. */
export function exists(path: string): boolean {
  return statsOf(path) !== undefined;
}

export function isFile(path: string): boolean {
  return statsOf(path)?.isFile() === true;
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() === true;
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether a path is written to and never replaced. Standard output is, even where the shell has sent it to a file. */
export function isDevice(path: string): boolean {
  return /^\/dev\/(std|fd\/)/.test(path) || (exists(path) && !isFile(path));
}

/** Writes a file piece by piece and swaps it in at the end: a crash or a full disk leaves the old file whole. */
export function writeWhole(path: string, content: string | Uint8Array | Iterable<string>): void {
  const inPlace = isDevice(path);
  const file = isFile(path) && !inPlace ? realpathSync(path) : path;
  const target = inPlace ? file : `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(target, "", { flag: inPlace ? "a" : "w" });
    const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : inBatches(content);
    for (const piece of pieces) appendFileSync(target, piece);
    if (!inPlace) renameSync(target, file);
  } catch (error) {
    if (!inPlace && exists(target)) rmSync(target);
    throw writeError(error, path);
  }
}

function writeError(error: unknown, file: string): Error {
  const message = placed(`cannot write it: ${messageOf(error)}`, { file });
  return DISK_FAULT.test(messageOf(error)) ? new InfraError(message) : new InputError(message);
}

/** Joins small pieces, so that a file takes few writes. */
function* inBatches(pieces: Iterable<string>): Generator<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_CHARACTERS) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

/** Makes an empty folder, which is removed with all that it holds on disposal. */
export function temporaryFolder(prefix: string): Disposable & { path: string } {
  const path = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}

/** The path from a folder to a file, with forward slashes on every system. */
export function portablePath(folder: string, file: string): string {
  return relative(folder, file).replaceAll("\\", "/");
}

/** Adds a line to a file, and has it on disk before returning. A full disk leaves the file as it was. */
export function appendLine(file: string, line: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const descriptor = openSync(file, "a+");
    using _closing = { [Symbol.dispose]: () => closeSync(descriptor) };
    const { size } = fstatSync(descriptor);
    try {
      appendFileSync(descriptor, `${endsInsideLine(descriptor, size) ? "\n" : ""}${line}\n`);
      fdatasyncSync(descriptor);
    } catch (error) {
      truncateSync(file, size);
      throw error;
    }
  } catch (error) {
    throw writeError(error, file);
  }
}

function endsInsideLine(descriptor: number, size: number): boolean {
  if (size === 0) return false;
  const last = new Uint8Array(1);
  readSync(descriptor, last, { position: size - 1 });
  return last[0] !== "\n".charCodeAt(0);
}
