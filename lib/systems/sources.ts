import { hash } from "node:crypto";
import { globSync, lstatSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { TextDecoder } from "@exodus/bytes/encoding-lite.js";
import type { Suite } from "../suite/suite.ts";
import { InputError } from "../util/errors.ts";
import { exists, isFile, portablePath, readBytes } from "../util/files.ts";
import { digest } from "../util/hash.ts";

const GENERATED = /(^|[\\/])(__pycache__|\.errorbar|\.git)([\\/]|$)|\.traces\.jsonl$/;

/** Whether errorbar or an interpreter writes this file. In a fingerprint it would change with every run. */
export function isGenerated(file: string, { root, folder, recording }: Suite): boolean {
  const path = relative(root, file);
  return GENERATED.test(path) || /^baselines[\\/][^\\/]*\.jsonl$/.test(path) ||
    (recording !== undefined && file === resolve(folder, recording));
}

/** A fingerprint of the files that globs match. A folder stands for all that is in it. */
export function fingerprint(globs: readonly string[], suite: Suite): string {
  return digestOfFiles(filesMatching(globs, suite), suite.folder);
}

export function filesMatching(globs: readonly string[], suite: Suite): string[] {
  const { folder } = suite;
  return globs.flatMap((glob) => {
    const matched = throughLinks([glob, `${glob}/**`], folder).filter((file) =>
      !isGenerated(file, suite) && isFile(file)
    );
    // A glob that matches nothing would let the cache outlive every edit.
    if (matched.length === 0) throw new InputError(`sources: "${glob}" matches no file in ${folder}`, suite);
    return matched;
  });
}

/** `**` stops at a link to a folder, and edits behind it would go unseen. `above` keeps a link back up from looping. */
function throughLinks(globs: string[], folder: string, above: readonly string[] = []): string[] {
  const found = (glob: string) => globSync(glob, { cwd: folder }).map((name) => resolve(folder, name));
  const behind = (link: string, glob: string) => {
    const real = realpathSync(link);
    return above.includes(real) ? [] : throughLinks([glob], link, [...above, real]);
  };
  const matched = new Set(globs.flatMap(found));
  const passedBy = globs.flatMap((glob) => {
    const [, head, tail] = /^(.*?)(\*\*\/.*)$/s.exec(glob) ?? [];
    if (tail === undefined || tail === "**/*") return [];
    // A package manager's links lead back to the same packages by very many routes.
    return found(`${head}**/*`).filter((path) => !matched.has(path) && !relative(folder, path).includes("node_modules"))
      .filter(isLinkToFolder).flatMap((link) => behind(link, tail));
  });
  return [...matched].flatMap((path) => isLinkToFolder(path) ? behind(path, "**/*") : [path]).concat(passedBy);
}

function isLinkToFolder(path: string): boolean {
  return lstatSync(path).isSymbolicLink() && !isFile(path) && exists(path);
}

/** The same wherever the project is checked out, and with either line ending. */
export function digestOfFiles(files: Iterable<string>, folder: string): string {
  const names = Array.from(new Set(files), (file) => portablePath(folder, file)).sort();
  return digest(names.map((name) => [name, fileHash(resolve(folder, name))]));
}

export function fileHash(file: string): string {
  return hash("sha256", contentOf(file), "hex");
}

/** A file's bytes as text, whatever its encoding. */
export function contentOf(file: string): string {
  // Node 22's own decoder reads some bytes differently from the standard, which would change the digest.
  return new TextDecoder("latin1").decode(readBytes(file)).replaceAll("\r\n", "\n");
}
