import assert from "node:assert/strict";
import { readText, writeWhole } from "../../lib/util/files.ts";
import { posixTest, withFullDisk } from "../support/processes.ts";
import { project, REPOSITORY } from "../support/project.ts";

Deno.test("a write that fails half way leaves the old file and nothing else", () => {
  using files = project({ "a.txt": "old" });
  const pieces = function* () {
    yield "x".repeat(2 ** 21);
    throw new Error("No space left on device");
  };
  assert.throws(() => writeWhole(files.path("a.txt"), pieces()), /a\.txt: cannot write it: No space left/);
  assert.equal(readText(files.path("a.txt")), "old");
  assert.equal([...Deno.readDirSync(files.folder)].length, 1);
});

Deno.test("a link is written through, and stays a link", () => {
  using files = project({ "real.txt": "old" });
  Deno.symlinkSync(files.path("real.txt"), files.path("link.txt"));
  writeWhole(files.path("link.txt"), "new");
  assert.equal(files.read("real.txt"), "new");
});

posixTest("a line that the disk has no room for is infra, and leaves no part of itself", async () => {
  const module = import.meta.resolve("../../lib/util/files.ts");
  using files = project({
    "log.jsonl": "{}\n",
    "add.ts": `import { appendLine } from "${module}";
      try { appendLine("log.jsonl", "x".repeat(2 ** 21)); } catch ({ name }) { console.log(name); }`,
  });
  const deno = [Deno.execPath(), "run", "-A", "--no-code-cache", "--config", `${REPOSITORY}deno.json`, "add.ts"];
  const { stdout } = await withFullDisk(deno, files.folder);
  assert.deepEqual([stdout, files.read("log.jsonl")], ["InfraError\n", "{}\n"]);
});
