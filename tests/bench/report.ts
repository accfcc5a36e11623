// How long the HTML report takes to write and to open in Chromium: `deno task bench report [CASES]`.
import { pathToFileURL } from "node:url";
import { htmlReport } from "../../lib/mod.ts";
import { gateOf } from "../report/html_scene.ts";
import { withPage } from "../support/browser.ts";
import { project } from "../support/project.ts";

const TARGET_S = 2;

async function timed(name, work) {
  const start = performance.now();
  await work();
  const seconds = (performance.now() - start) / 1000;
  console.log(`${name.padEnd(32)} ${seconds.toFixed(2)} s`);
  return seconds;
}

using files = project();
const result = await gateOf({ cases: Number(Deno.args[1] ?? 10_000), runs: 3 });
await timed("written", async () => files.write("report.html", await htmlReport(result)));
const samples = result.cases.reduce((count, { samples }) => count + samples.length, 0);
const megabytes = Deno.statSync(files.path("report.html")).size / 2 ** 20;
console.log(`  ${result.cases.length} cases, ${samples} samples, ${megabytes.toFixed(1)} MB`);

await withPage(async (page) => {
  const seconds = await timed("open, with the first case shown", async () => {
    await page.goto(pathToFileURL(files.path("report.html")).href);
    await page.waitForSelector(".case .id");
  });
  await timed("first search of all text", async () => {
    await page.fill("[name=search]", "order c21 is");
    await page.waitForSelector('.case .id:text-is("c21")');
  });
  if (seconds >= TARGET_S) {
    console.log(`MISSED: it should open in under ${TARGET_S} s`);
    Deno.exitCode = 1;
  }
});
