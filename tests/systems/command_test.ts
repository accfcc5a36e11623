// The programs here are shell scripts, which start in a millisecond.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { exists } from "../../lib/util/files.ts";
import { Child } from "../../lib/systems/code/children.ts";
import { isRunning, posixTest, until, withEnv } from "../support/processes.ts";
import { project } from "../support/project.ts";
import { draw, suiteOf } from "./support.ts";

async function run(script, system = {}, { suite, ...options } = {}) {
  using files = project({ "app.sh": script });
  const drawn = await draw(
    suiteOf({ system: { command: ["sh", "app.sh"], ...system }, ...suite }, files.folder),
    options,
  );
  return { ...drawn, pids: exists(files.path("pids")) ? files.read("pids").trim().split(/\s+/) : [] };
}

const printing = (value) => `printf '%s\\n' '${JSON.stringify(value)}'`;
const HANG = "sleep 600 & echo $$ $! >> pids; echo waiting for the index >&2; wait";
/** Runs `body` for each line, with the request's number in `$n`. */
const serving = (body) => `while read -r line; do n=\${line#*:}; n=\${n%%,*}; ${body}; done`;
const answer = (output) => `echo "{\\"request\\": $n, \\"output\\": \\"${output}\\"}"`;

posixTest("a command gets the case without its expectations, and what it prints is the output", async () => {
  const question = { id: "a", tags: ["t"], input: "é $(date) `id` {{ x }}\n", own: 1 };
  const cases = [{ ...question, expected: "x", expected_behavior: "y", checks: ["json"] }];
  assert.deepEqual(JSON.parse((await run("cat", {}, { suite: { cases } })).first.output), question);
  const { all } = await run('echo noise >&2; echo " $ERRORBAR_SAMPLE"', {}, { samples: 2 });
  assert.deepEqual(all.map((sample) => sample.output), [" 0", " 1"]);
});

posixTest("a command that does not read a large case still answers", async () => {
  assert.equal(
    (await run("echo ok", {}, { suite: { cases: [{ id: "a", input: "x".repeat(1e6) }] } })).first.output,
    "ok",
  );
});

posixTest("an answer object is told from a system's own JSON, and never by a guess", async () => {
  const outputOf = async (value, reply) => (await run(printing(value), { reply })).first.output;
  for (const own of [{ status: "ok" }, [{ output: "x" }], "quoted"]) {
    assert.equal(await outputOf(own), JSON.stringify(own));
  }
  assert.equal(await outputOf({ output: "x", retrieved: ["a"], model: "m" }), "x");
  for (
    const doubtful of [{ output: "x" }, { output: "x", reason: "y" }, { output: "x", confidence: 1 }, {
      output: "x",
      usage: {},
      own: 1,
    }]
  ) {
    await assert.rejects(outputOf(doubtful), /reply: answer to grade its "output", or reply: text/);
    assert.equal(await outputOf(doubtful, "answer"), "x");
    assert.equal(await outputOf(doubtful, "text"), JSON.stringify(doubtful));
  }
  assert.match((await run("echo plain", { reply: "answer" })).errors[0], /the reply is not JSON: plain/);
});

posixTest("a crash is retried, never graded, and reported with the end of stderr less its secrets", async () => {
  const secret = `sk-${"s3cr3t".repeat(200)}`;
  const script = 'echo $$ >> pids; echo half; seq 9999 >&2; echo "bad key $APP_TOKEN" >&2; exit 3';
  const { first, errors, pids } = await withEnv({ APP_TOKEN: secret }, () => run(script));
  assert.deepEqual([first, pids.length], [undefined, 5]);
  assert.match(errors[0], /^the command exited with code 3\. It said: ….*9999\nbad key \[secret\]$/s);
  const { sampler } = await run("", { command: ["no-such-program"] });
  assert.equal(sampler.stopped.message, "cannot start no-such-program: there is no such program");
});

posixTest("a command that hangs is killed with its children", async () => {
  for (const persistent of [false, true]) {
    const { errors, pids } = await run(HANG, { timeout: 0.3, persistent });
    assert.match(errors[0], /no answer within 0.3 s\. It said: waiting for the index/);
    await until(() => !pids.some(isRunning));
  }
});

posixTest("what a command leaves running neither holds up its answer nor lives on", async () => {
  const { first, pids } = await run("sleep 600 & echo $! > pids; echo ok");
  assert.equal(first.output, "ok");
  await until(() => !isRunning(pids[0]));
});

posixTest("output without end is cut off", async () => {
  for (const persistent of [false, true]) {
    assert.match((await run("cat /dev/zero", { persistent })).errors[0], /over the limit/);
  }
});

posixTest("no child that has its case outlives errorbar, however soon that is interrupted or killed", async () => {
  await Promise.all(["INT", "KILL"].flatMap((signal) =>
    [false, true].map(async (persistent) => {
      const suite = { name: "s", system: { command: ["sh", "app.sh"], persistent }, cases: [{ id: "a", input: "q" }] };
      const script = `read -r line; sleep 600 & echo $$ $! > pids; kill -s ${signal} $PPID; wait`;
      using files = project({ "app.sh": script, "suite.json": suite });
      const { code } = await files.run(["baseline", "suite.json", "--runs", "1"]);
      const pids = files.read("pids").trim().split(" ");
      assert.deepEqual([code, pids.length], [signal === "INT" ? 130 : 137, 2]);
      await until(() => !pids.some(isRunning));
    })
  ));
});

posixTest("a child is given nothing while its input is held, and then all of it in order", async () => {
  const child = new Child(spawn("cat", { detached: true }));
  const { promise, resolve } = Promise.withResolvers();
  child.holdInput(promise);
  const steps = [child.write("a"), child.write("b"), child.closeInput()];
  const printed = text(child.stdout);
  assert.equal(await Promise.race([...steps, printed, delay(100, "held")]), "held");
  resolve();
  assert.deepEqual([await printed, (await child.ended).code], ["ab", 0]);
});

posixTest("one persistent process answers every sample, and its logs are not taken for answers", async () => {
  const script = `echo $$ >> pids; ${
    serving(`echo loading; echo '{"level": "info"}'; ${answer("$n")}`)
  }; echo bye >> pids`;
  const { all, pids } = await run(script, { persistent: true }, { samples: 20 });
  assert.deepEqual(all.map((sample) => Number(sample.output)), Array.from({ length: 20 }, (_, index) => index + 1));
  assert.deepEqual(pids.slice(1), ["bye"]);
});

posixTest("waiting in line does not count towards the time limit", async () => {
  const { errors, pids } = await run(`echo $$ >> pids; ${serving(`sleep 0.04; ${answer("ok")}`)}`, {
    persistent: true,
    timeout: 1,
  }, {
    samples: 30,
    concurrency: 30,
  });
  assert.deepEqual([errors, pids.length], [[], 1]);
});

posixTest("a process that asks for more at once may answer in any order", async () => {
  const script = `echo '{"ready": true, "concurrency": 2}'; read a; read b; n=2; ${answer("second")}; n=1; ${
    answer("first")
  }`;
  const { all } = await run(script, { persistent: true }, { samples: 2 });
  assert.deepEqual(all.map((sample) => sample.output), ["first", "second"]);
});

posixTest("a persistent process that dies is started again, and one that errs is asked again", async () => {
  const script = `echo $$ >> pids; ${
    serving(
      `[ $n = 2 ] && exit 1; if [ $n = 3 ]; then echo '{"request": 3, "error": "busy"}'; else ${answer("ok")}; fi`,
    )
  }`;
  const { all, pids } = await run(script, { persistent: true }, { samples: 3 });
  assert.deepEqual([all.map((sample) => sample.output), pids.length], [["ok", "ok", "ok"], 2]);
  const { errors } = await run("echo no module named x >&2; exit 1", { persistent: true });
  assert.match(errors[0], /exited with code 1 before it had answered\. It said: no module named x/);
  await assert.rejects(
    run(serving(printing({ output: "x" })), { persistent: true }),
    /must repeat the "request" number/,
  );
});

posixTest("a persistent process calls tools on the ladder, and is stopped at the step limit", async () => {
  const ask = `echo "{\\"request\\": $n, \\"tool\\": \\"look\\", \\"arguments\\": {\\"id\\": 7}}"; read -r got`;
  const suite = {
    tools: [{ name: "look", mock: [{ error: "429" }, { result: 5 }] }],
    checks: [{ not: { equals: "x" } }],
  };
  const twice = serving(`${ask}; ${ask}; echo "{\\"request\\": $n, \\"output\\": $got}"`);
  const { first } = await run(twice, { persistent: true }, { suite });
  assert.deepEqual(JSON.parse(first.output), { request: 1, result: 5 });
  assert.deepEqual(first.tool_calls.map((call) => call.error ?? call.result), ["429", 5]);
  const { all } = await run(serving(`while :; do ${ask}; done`), { persistent: true, max_steps: 3 }, {
    suite,
    samples: 2,
  });
  assert.deepEqual(all.map((sample) => [sample.finish_reason, sample.passed]), [["step_limit", false], [
    "step_limit",
    false,
  ]]);
  await assert.rejects(run("cat", {}, { suite }), /need a system that can call back/);
});
