import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openLabelling } from "../../../lib/mod.ts";
import { readLabels } from "../../../lib/calibrate/labels.ts";
import { exists } from "../../../lib/util/files.ts";
import { assignmentOf } from "../../../lib/workbench/label/assignment.ts";
import { LabellingSession } from "../../../lib/workbench/label/session.ts";
import { until } from "../../support/processes.ts";
import { project, startErrorbar } from "../../support/project.ts";

const items = [0, 1, 2].map((index) => ({ item_id: `i${index}`, input: "q", output: `answer ${index}` }));

async function post(url, move) {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(move) });
  return { status: response.status, text: await response.text() };
}

Deno.test("without the token nothing is shown or saved, and neither is a label of the wrong kind", async () => {
  using files = project();
  await using page = await openLabelling({ items, labels: files.path("labels.jsonl") });
  const move = { action: "label", position: 0, label: "pass" };
  for (const url of [new URL("/", page.url), page.url.slice(0, -1), `${page.url}x`]) {
    const response = await fetch(url);
    assert.equal(response.status, 403);
    assert.doesNotMatch(await response.text(), /answer/);
    assert.equal((await post(url, move)).status, 403);
  }
  for (const wrong of [{ label: "a" }, { label: 3 }, { position: 3 }, { action: "erase" }]) {
    assert.equal((await post(page.url, { ...move, ...wrong })).status, 400);
  }
  assert.ok(!exists(page.file));
});

Deno.test("each rater has their own progress, and the items' file is never written to", async () => {
  using files = project({ "items.jsonl": items });
  const from = { items: files.path("items.jsonl"), labels: files.path("labels.jsonl") };
  await using one = await openLabelling(from, { rater: "one" });
  await using two = await openLabelling(from, { rater: "two" });
  await post(one.url, { action: "label", position: 0, label: "pass" });
  assert.deepEqual([one.progress().labelled, two.progress().labelled], [1, 0]);
  await assert.rejects(openLabelling({ ...from, labels: from.items }), /a file of their own/);
});

Deno.test("after any moves the file says what the page does, and undoing them all leaves no label", () => {
  using files = project();
  const move = fc.tuple(fc.nat(2), fc.constantFrom("pass", "fail", null, "undo", "note"));
  let trial = 0;
  const property = fc.property(fc.array(move, { maxLength: 8 }), (moves) => {
    const labels = files.path(`${trial++}.jsonl`);
    const open = () => new LabellingSession(assignmentOf({ items, labels }, {}));
    const session = open();
    for (const [position, what] of moves) {
      if (what === "undo") session.undo();
      else if (what === "note") session.annotate(position, "a note");
      else session.give(position, what);
    }
    const state = (of) => items.map((_, position) => [of.labelAt(position), of.noteAt(position)]);
    assert.deepEqual(state(open()), state(session));
    while (session.undo() !== undefined);
    assert.deepEqual(readLabels(labels), []);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("the command serves until it is interrupted", async () => {
  using files = project({ "items.jsonl": items });
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const args = ["label", "--items", "items.jsonl", "--labels", "labels.jsonl", "--port", `${probe.addr.port}`];
  const busy = await files.run(args);
  probe.close();
  assert.equal(busy.code, 2);
  assert.match(busy.stderr, /cannot listen on port/);

  const { child, finished } = startErrorbar(args, { cwd: files.folder });
  await until(() => fetch(`http://127.0.0.1:${probe.addr.port}`).then((reply) => reply.text(), () => false));
  child.kill("SIGINT");
  const { code, stdout } = await finished;
  assert.equal(code, 0);
  assert.match(stdout, /0 of 3 labelled[^]*http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}/);
});

Deno.test("a note on an output with no label is saved, and undoing it leaves the label before it alone", () => {
  using files = project();
  const open = () => new LabellingSession(assignmentOf({ items, labels: files.path("labels.jsonl") }, {}));
  const session = open();
  session.give(0, "pass");
  session.annotate(1, "hard to say");
  assert.deepEqual([open().noteAt(1), open().progress.labelled], ["hard to say", 1]);
  assert.equal(session.undo(), 1);
  assert.deepEqual([open().noteAt(1), open().labelAt(0)], ["", "pass"]);
});

Deno.test("opening the same labelling again closes the earlier page, and frees its port", async () => {
  using files = project();
  const from = { items, labels: files.path("labels.jsonl") };
  await using first = await openLabelling(from);
  await using second = await openLabelling(from, { port: Number(new URL(first.url).port) });
  assert.equal((await post(first.url, { action: "skip", position: 0 })).status, 403);
  assert.equal((await post(second.url, { action: "skip", position: 0 })).status, 200);
});
