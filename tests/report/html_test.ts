import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { htmlReport, toJson } from "../../lib/mod.ts";
import { browserTest } from "../support/browser.ts";
import { project } from "../support/project.ts";
import { gateOf, HOSTILE } from "./html_scene.ts";

browserTest("the HTML report", async (page, t) => {
  using files = project();
  const secret = "sk-of-this-test-<&>";
  const result = await gateOf({ cases: 140, store: files.path(".errorbar") });
  result.cases[5].samples[0].output = `the key is ${secret}`;
  files.write("result.json", [...toJson([result])].join(""));
  assert.equal((await files.run(["report", "--json", "result.json"], { SOME_API_KEY: secret })).code, 0);
  await page.goto(pathToFileURL(files.path("report.html")).href);

  const opened = (id) => page.waitForSelector(`.case .id:text-is("${id}")`);
  const listed = async (count) => {
    await page.waitForSelector(`.count:text-is("${count} of 140")`);
    return await page.locator(".rows b").allTextContents();
  };
  const marked = (tag) => page.locator(`.case ${tag}`).allTextContents();

  await t.step("it opens on the verdict, the charts and the worst case", async () => {
    await opened("c0");
    assert.equal(await page.title(), `${result.verdict}: orders`);
    assert.ok((await page.textContent("body")).includes(result.reasons[0]));
    const widths = await page.locator("figure img").evaluateAll((images) => images.map((image) => image.naturalWidth));
    assert.ok(widths.length >= 3 && widths.every((width) => width > 0));
  });

  await t.step("the two sides differ by one marked word, and markup in them is text", async () => {
    assert.deepEqual([await marked("del"), await marked("ins")], [["approved"], ["declined"]]);
    assert.ok((await page.textContent(".candidate [data-part=output]")).includes(HOSTILE));
    assert.equal(await page.locator(".explorer img, .explorer script, .case a").count(), 0);
  });

  await t.step("every sample opens in full", async () => {
    const last = result.cases[0].samples.length - 1;
    assert.ok(last > 0);
    await page.click(`[data-sample="${last}"]`);
    const shown = await page.locator(".candidate .sample").nth(last).innerText();
    for (const part of [/look_up\(\{"id":"c0"\}\)\s+→ found/, /declined/, /✗ contains/, /\$0\.001/]) {
      assert.match(shown, part);
    }
    assert.deepEqual(await marked("ins"), ["declined"]);
  });

  await t.step("filters combine", async () => {
    await page.selectOption("[name=outcome]", "got worse");
    assert.deepEqual((await listed(7)).toSorted(), result.broken.toSorted());
    await page.selectOption("[name=slice]", "late");
    assert.deepEqual(await listed(3), ["c80", "c100", "c120"]);
    await page.fill("[name=search]", "C100 IS declined");
    assert.deepEqual(await listed(1), ["c100"]);
    await opened("c100");
  });

  await t.step("no secret and no held-out case is in it", async () => {
    for (const name of ["outcome", "slice"]) await page.selectOption(`[name=${name}]`, "");
    await page.fill("[name=search]", "the key is [secret]");
    await opened("c5");
    await page.fill("[name=search]", "unseen");
    assert.deepEqual(await listed(0), []);
    assert.doesNotMatch(files.read("report.html"), /unseen|sk-of-this/);
  });

  await t.step("the keyboard goes down the whole list, and the address names the case", async () => {
    await page.fill("[name=search]", "");
    assert.equal((await listed(140)).length, 100);
    await page.locator(".rows button").last().focus();
    await page.keyboard.press("ArrowDown");
    const id = (await listed(140))[100];
    await opened(id);
    await page.reload();
    await opened(id);
  });

  await t.step("several suites share a page, the worst first, though one has no cases", async () => {
    const stale = { ...result, suite: "old", verdict: "stale", cases: [] };
    files.write("both.html", await htmlReport([result, stale]));
    await page.goto(pathToFileURL(files.path("both.html")).href);
    await opened("c0");
    assert.deepEqual(await page.locator("nav a").allTextContents(), ["old stale", `orders ${result.verdict}`]);
  });
});

Deno.test("the report command takes the latest gate or a numbered one, and names what is wrong", async () => {
  using files = project({ "other.json": { suites: [{ suite: "x" }] } });
  const refused = async (args, message) => {
    const { code, stderr } = await files.run(["report", ...args]);
    assert.equal(code, 2);
    assert.match(stderr, message);
  };
  await refused([], /there is no store/);
  for (const name of ["first", "second"]) await gateOf({ name, cases: 4, store: files.path(".errorbar") });
  assert.match((await files.run(["report"])).stdout, /Wrote report\.html: second/);
  assert.equal((await files.run(["report", "1", "--out", "pages/one.html"])).code, 0);
  assert.match(files.read("pages/one.html"), /<title>\w+: first/);
  await refused(["7"], /run 7 is no gate\. The latest gates are 1, 2/);
  await refused(["--json", "other.json"], /other\.json:\d+: suites\[0\]\.verdict/);
});
