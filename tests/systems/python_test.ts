import assert from "node:assert/strict";
import { pythonFor } from "../../lib/util/user_code/channels.ts";
import { isRunning, until } from "../support/processes.ts";
import { okCases, project } from "../support/project.ts";
import { draw, suiteOf } from "./support.ts";

const drawIn = (files, module, { system, ...keys } = {}, options = {}) =>
  draw(suiteOf({ system: { module, ...system }, ...keys }, files.folder), options);

Deno.test("a Python system and score may be sync or async, print, and import their package", async () => {
  using files = project({
    "pyproject.toml": "",
    "shop/__init__.py": "",
    "shop/words.py": 'WORD = "один"',
    "shop/app.py": `import asyncio, os
from .words import WORD
def answer(case, model="default"):
    os.write(1, b"")
    print(end="")
    return f"{WORD} {case['input']} {model}"
async def later(case, context):
    await asyncio.sleep(0)
    return {"output": {"order": 1234567890123456789}, "scores": {"sample": context.sample}}
`,
    "scores.py": "async def grade(output):\n    return len(output)\n",
  });
  const scores = { size: { function: "scores.py#grade" } };
  const { first, sampler } = await drawIn(files, "shop/app.py#answer", { scores, system: { sources: "shop/app.py" } });
  assert.deepEqual([first.output, first.scores.map(({ value }) => value)], ["один hello default", [18]]);
  const { all } = await drawIn(files, "shop/app.py#later", {}, { samples: 2 });
  assert.deepEqual([all[1].output, all[1].reported_scores], ['{"order":1234567890123456789}', { sample: 1 }]);

  files.write("shop/words.py", 'WORD = "nine"');
  const edited = await drawIn(files, "shop/app.py#answer", { system: { sources: "shop/app.py" } });
  assert.equal(edited.first.output, "nine hello default");
  assert.notEqual(edited.sampler.system.version, sampler.system.version);
});

Deno.test("sync Python calls run side by side, and call tools as async ones do", async () => {
  using files = project({
    "app.py": `import threading
both = threading.Barrier(2, timeout=20)
def plain(case, context):
    both.wait()
    return context.call_tool("look", {"id": 1234567890123456789})["result"]
async def awaiting(case, context):
    return (await context.call_tool("look"))["result"]
`,
    "tools.py": "def look(args):\n    return 'live'\n",
  });
  const keys = { cases: okCases(2), tools: [{ name: "look", mock: { result: "ok" }, run: "tools.py" }] };
  const { first } = await drawIn(files, "app.py#plain", keys, { concurrency: 2 });
  assert.deepEqual([first.output, first.tool_calls[0].arguments], ["ok", { id: "1234567890123456789" }]);
  assert.equal((await drawIn(files, "app.py#awaiting", keys, { rung: "live" })).first.output, "live");
});

Deno.test("a Python error names its line, and nothing that a hung call started is left", async () => {
  using files = project({
    "app.py": `import subprocess, time
def fails(case):
    return case["question"]
def hangs(case):
    open("pid", "w").write(str(subprocess.Popen(["sleep", "60"]).pid))
    time.sleep(60)
`,
    "broken.py": "import not_installed_anywhere",
  });
  assert.deepEqual((await drawIn(files, "app.py#fails")).errors, ["KeyError: 'question' (app.py:3)"]);
  await assert.rejects(drawIn(files, "app.py"), /name the function, as in app.py#answer. Its functions: fails, hangs/);
  await assert.rejects(
    drawIn(files, "broken.py#x"),
    /No module named 'not_installed_anywhere' in .*python.*broken.py:1/,
  );
  assert.match((await drawIn(files, "app.py#hangs", { system: { timeout: 0.3 } })).errors[0], /no answer within/);
  await until(() => !isRunning(files.read("pid")));
});

Deno.test("the project's virtual environment is used, and one that cannot start is named", async () => {
  using files = project({ ".venv/bin/python": "", "src/app.py": "" });
  assert.equal(pythonFor(files.path("src/app.py")), files.path(".venv/bin/python"));
  await assert.rejects(drawIn(files, "src/app.py"), /cannot start .*\.venv.bin.python.*set ERRORBAR_PYTHON/);
});
