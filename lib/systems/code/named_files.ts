// The files that cached code names are part of the cache's key. Those that git ignores stay out of baselines, since
// they differ by machine and may hold passwords.
//
// A file that the code writes must not change the key, or every run would draw new samples. So when a file changes
// during a run, the store notes it, and its earlier hash stays in the key. That change may have been a person's edit,
// so the note is dropped as soon as a run calls the code and the file stays as it is. A file that git tracks is more
// likely a person's: it is noted only if it has changed by the time of the first answer.
import { statSync } from "node:fs";
import { hasStore, type Store, withStore } from "../../store/store.ts";
import { readWritten, saveWritten, type Written } from "../../store/written.ts";
import type { Suite } from "../../suite/suite.ts";
import { portablePath } from "../../util/files.ts";
import { filesInGit } from "../../util/git.ts";
import { digest } from "../../util/hash.ts";
import { isEnvFile } from "../../util/secrets.ts";
import { fileHash } from "../sources.ts";
import type { System } from "../system.ts";
import { envFileDigest } from "./environment.ts";

/** A larger file, such as a model's weights, counts by its id in git, or else by its size and time. */
const MOST_HASHED_BYTES = 2 ** 25;
/** The modification time of a file that does not exist. */
const ABSENT = 0;

/** Opens a system, adds the files that it names to its digests, and notes in the store those that it writes. */
export async function withNamedFiles(
  open: () => Promise<System>,
  suite: Suite,
  store?: string | Store,
): Promise<System> {
  if (!suite.system.sources) return await open();
  const noted = await notedIn(store);
  // This comes before the code is loaded, since loading may write a file and so hide a person's edit to it.
  const unedited = new Map([...noted].filter(([file, row]) => [ABSENT, row.modified].includes(modified(file))));
  const openedAt = Date.now() + 1, system = await open(), { namedFiles } = system;
  if (!namedFiles) return system;

  const files = namedFiles().sort(), inGit = await filesInGit(suite.root, files);
  const changedInRun = (file: string) => modified(file) > openedAt && modified(file) <= Date.now() + 1;
  const rowOf = (file: string): Written => ({ modified: modified(file), hash: hashOf(file, inGit?.get(file)?.id) });
  const rows = new Map(files.map((file) => {
    const row = unedited.get(file);
    if (changedInRun(file)) return [file, row ?? rowOf(file)];
    return [file, row?.modified === modified(file) ? row : undefined];
  }));
  const hashes = files.map((file) => ({ file, ...rows.get(file) ?? rowOf(file) })).filter(({ hash }) => hash !== null);
  const digestWith = (variables: string | undefined, some: typeof hashes) =>
    some.length === 0
      ? variables
      : digest([variables, some.map(({ file, hash }) => [portablePath(suite.folder, file), hash])]);

  let wasCalled = false, unchangedAtFirstAnswer: Set<string> | undefined;
  function rowAfterRun(file: string): Written | undefined {
    const row = rows.get(file);
    if (!changedInRun(file) || unchangedAtFirstAnswer?.has(file)) {
      return wasCalled && row?.hash !== null ? undefined : row;
    }
    return { ...row ?? (rows.has(file) ? rowOf(file) : { hash: null }), modified: modified(file) };
  }

  return {
    ...system,
    environment: digestWith(system.environment, hashes.filter(({ file }) => inGit?.has(file) ?? true)),
    localEnvironment: digestWith(system.localEnvironment, hashes),
    async answer(testCase, attempt) {
      wasCalled = true;
      const answer = await system.answer(testCase, attempt);
      unchangedAtFirstAnswer ??= new Set(files.filter((file) => inGit?.get(file)?.tracked && !changedInRun(file)));
      return answer;
    },
    async close() {
      await system.close?.();
      const changed = (wasCalled ? namedFiles() : files).filter((file) => changedInRun(file) || noted.has(file));
      if (changed.length === 0) return;
      const after = new Map(changed.map((file) => [file, rowAfterRun(file)]));
      await withStore(typeof store === "object" ? store.folder : store, (store) => store && saveWritten(store, after));
    },
  };
}

/** Makes no store, and leaves it to the run to report one that cannot be read. */
async function notedIn(store?: string | Store): Promise<Map<string, Written>> {
  if (typeof store === "string" && !hasStore(store)) return new Map();
  return await withStore(store, (store) => store && readWritten(store)).catch(() => undefined) ?? new Map();
}

function modified(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? ABSENT;
}

function hashOf(file: string, idInGit?: string): string | null {
  if (isEnvFile(file)) return envFileDigest(file) || null;
  const { size, mtimeMs } = statSync(file);
  return size > MOST_HASHED_BYTES ? idInGit ?? `${size} ${mtimeMs}` : fileHash(file);
}
