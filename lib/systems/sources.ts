import { hash } from "node:crypto";
import { globSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../files/errors.ts";
import { digest } from "../files/hash.ts";
import { readBytes } from "../files/text.ts";

const GENERATED = /(^|\/)(__pycache__|\.errorbar|\.git)(\/|$)/;

/** A fingerprint of the files that globs match. A folder stands for all that is in it. */
export function fingerprint(globs: readonly string[], folder: string): string {
  const files = globs.flatMap((glob) => {
    const matched = globSync([glob, `${glob}/**`], { cwd: folder })
      .map((file) => file.replaceAll("\\", "/"))
      .filter((file) => !GENERATED.test(file) && Deno.statSync(resolve(folder, file)).isFile);
    // A glob that matches nothing would let the cache outlive every edit.
    if (matched.length === 0) throw new InputError(`sources: "${glob}" matches no file in ${folder}`);
    return matched;
  });
  return digest([...new Set(files)].sort().map((file) => [file, fileHash(resolve(folder, file))]));
}

/** A file's hash, the same on a checkout with CRLF line endings. */
export function fileHash(file: string): string {
  return hash("sha256", new TextDecoder("latin1").decode(readBytes(file)).replaceAll("\r\n", "\n"), "hex");
}
