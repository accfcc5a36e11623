import assert from "node:assert/strict";
import { defineSuite, recordBaseline, runGate } from "../../lib/mod.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { loadRun, saveRun } from "../../lib/store/history.ts";
import { Store } from "../../lib/store/store.ts";
import { okCases, project } from "../support/project.ts";
import { plain } from "../support/values.ts";

Deno.test("two hundred gates with the same outputs add only their figures to the store", async () => {
  using files = project();
  const suite = defineSuite({
    name: "s",
    cases: okCases(50),
    system: ({ id }) => id === "c0" ? "no".repeat(50_000) : "ok",
  });
  const gate = await runGate(suite, await recordBaseline(suite, { runs: 3 }));
  const random = seededRandom(1);
  const timedAgain = () => ({
    ...gate,
    latency: { ...gate.latency, candidate: random() },
    cases: gate.cases.map((entry) => ({
      ...entry,
      samples: entry.samples.map((sample) => ({ ...sample, latency_ms: Math.round(9000 * random()) / 10 })),
    })),
  });
  const sizeAfter = (count) => {
    const store = new Store(files.folder);
    const saved = Array.from({ length: count }, () => saveRun(store, timedAgain())).at(-1);
    assert.deepEqual(loadRun(store, saved.run_id), plain(saved));
    store.close();
    return Deno.statSync(store.file).size;
  };
  const [first, last] = [sizeAfter(1), sizeAfter(200)];
  assert(first > 100_000 && (last - first) / 200 < 5000, `${first} bytes, then ${last}`);
});
