import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { defineSuite, explore, htmlReport, runSuite } from "../../lib/mod.ts";
import { toJson } from "../../lib/report/json.ts";
import { browserTest } from "../support/browser.ts";
import { project } from "../support/project.ts";
import { PIXEL } from "../support/values.ts";
import { gateOf, HOSTILE } from "./html_scene.ts";
import { gateOfEachVerdict, gateWithExtraCall } from "./scenes.ts";
import { comparisonOf } from "./variants_scene.ts";

browserTest("the HTML report", async (page, t) => {
  using files = project();
  const secret = "sk-of-this-test-<&>";
  const result = await gateOf({ cases: 140, store: files.path(".errorbar") });
  result.cases[5].samples[0].output = `the key is ${secret}`;
  files.write("result.json", [...toJson([result])].join(""));
  assert.equal((await files.run(["report", "--json", "result.json"], { SOME_API_KEY: secret })).code, 0);
  const url = pathToFileURL(files.path("report.html")).href;
  await page.goto(url);

  let pages = 0;
  const show = async (markup) => {
    files.write(`${++pages}.html`, markup);
    await page.goto(pathToFileURL(files.path(`${pages}.html`)).href);
  };
  const opened = (id) => page.waitForSelector(`.case .id:text-is("${id}")`);
  const texts = (selector) => page.locator(selector).allTextContents();
  const listed = async (count, of = 140) => {
    await page.waitForSelector(`.count:text-is("${count} of ${of}")`);
    return await texts(".rows b");
  };
  const address = () => decodeURIComponent(new URL(page.url()).hash);

  await t.step("it opens on the verdict, where it came from, the charts and the worst case", async () => {
    await opened("c0");
    assert.equal(await page.title(), `${result.verdict}: orders`);
    assert.ok((await page.textContent("body")).includes(result.reasons[0]));
    assert.ok((await page.textContent(".origin")).startsWith(`Run 1 · ${result.started_at.slice(0, 10)}`));
    const widths = await page.locator("figure img").evaluateAll((images) => images.map((image) => image.naturalWidth));
    assert.ok(widths.length >= 3 && widths.every((width) => width > 0));
  });

  await t.step("the two sides differ by one marked word, and markup in them is text", async () => {
    assert.deepEqual([await texts(".case del"), await texts(".case ins")], [["approved"], ["declined"]]);
    assert.ok((await page.textContent("[data-side=Candidate] [data-part=reply]")).includes(HOSTILE));
    assert.equal(await page.locator(".explorer img, .explorer script, .case a").count(), 0);
  });

  await t.step("every sample opens in full, the reason first", async () => {
    const last = result.cases[0].samples.length - 1;
    assert.ok(last > 0);
    await page.click(`[data-sample="${last}"]`);
    const shown = await page.locator("[data-side=Candidate] .sample").nth(last).innerText();
    assert.match(shown, /^✗ contains[^]*look_up\(\{"id":"c0"\}\)\s+tool result\s+found[^]*declined[^]*\$0\.001/);
    assert.deepEqual(await texts(".case ins"), ["declined"]);
  });

  await t.step("filters combine, and the address follows them", async () => {
    await page.selectOption("[name=outcome]", "got worse");
    assert.deepEqual((await listed(7)).toSorted(), result.broken.toSorted());
    await page.selectOption("[name=slice]", "late");
    assert.deepEqual(await listed(3), ["c80", "c100", "c120"]);
    await page.fill("[name=search]", "C100 IS declined");
    assert.deepEqual(await listed(1), ["c100"]);
    await opened("c100");
    assert.equal(address(), "#orders/c100");
  });

  await t.step("a link pasted into the tab opens its case past the filters, and Back returns", async () => {
    await page.goto(`${url}#orders%2Fc139`);
    await opened("c139");
    await listed(140);
    await page.click('.rows b:text-is("c20")');
    await opened("c20");
    for (const id of ["c139", "c100", "c0"]) {
      await page.goBack();
      await opened(id);
    }
  });

  await t.step("search finds no label of the page's, no secret and no held-out case", async () => {
    for (const absent of ["Candidate", "tool call", "unseen"]) {
      await page.fill("[name=search]", "the key is [secret]");
      await opened("c5");
      await page.fill("[name=search]", absent);
      assert.deepEqual(await listed(0), []);
    }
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

  await t.step("on a phone the figures and both sides fit, and a chart's text stays legible", async () => {
    await page.setViewportSize({ width: 375, height: 700 });
    for (const selector of ['.overview th:text-is("change")', "[data-side=Candidate]"]) {
      const { x, width } = await page.locator(selector).boundingBox();
      assert.ok(x + width <= 375, selector);
    }
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
    await page.waitForFunction(() => [...document.images].every((image) => image.complete && image.naturalWidth < 820));
    const charts = await page.locator("figure img").evaluateAll((images) =>
      images.map(({ width, naturalWidth }) => ({ width, textSize: 12 * width / naturalWidth }))
    );
    assert.ok(charts[0].textSize >= 11 && charts.every(({ width, textSize }) => width <= 375 && textSize >= 7));
    await page.setViewportSize({ width: 1280, height: 800 });
  });

  await t.step("each verdict has its page, and only a pass says that it can merge", async () => {
    const results = await gateOfEachVerdict();
    await show(await htmlReport(Object.values(results)));
    const verdicts = Object.keys(results).toReversed();
    assert.deepEqual(await texts("nav a"), verdicts.map((verdict) => `s ${verdict}`));
    for (const [index, verdict] of verdicts.entries()) {
      const part = page.locator(`#suite-${index}`), isMeasured = index >= 2;
      if (isMeasured) await part.locator(".case .id").waitFor();
      const text = await part.innerText();
      assert.ok(text.startsWith(`${verdict.toUpperCase()}: s`) && text.includes(results[verdict].reasons[0]), text);
      assert.equal(text.includes("can merge"), verdict === "pass");
      assert.equal(await part.locator("figure").count() > 0, isMeasured);
    }
  });

  await t.step("of five tool calls only the extra one is marked, whatever the order of the others' keys", async () => {
    await show(await htmlReport(await gateWithExtraCall()));
    await opened("c0");
    assert.deepEqual([await texts(".case del"), await texts(".case ins")], [[], [
      'delete_account({"id":7})',
      "permission denied",
    ]]);
  });

  const comparison = await comparisonOf({ full: true });
  await t.step("variants stand side by side, with their Markdown formatted and inert", async () => {
    await show(await htmlReport(comparison));
    await page.waitForSelector(".case .id");
    assert.deepEqual(await texts(".sides h3"), ["v0", "v1", "v2"]);
    assert.deepEqual(await texts("[data-side=v0] .markdown :is(strong, pre)"), ["the form", "send(<b>1</b>);\n"]);
    assert.equal(await page.locator(".case :is(img, a, .markdown b)").count(), 0);
    await page.uncheck("[name=variant][value=v1]");
    await page.check("[name=diff]");
    assert.equal(await page.locator("[data-side]:visible").count(), 2);
    assert.deepEqual(await texts(".case ins"), ["declined", "v2"]);
  });

  await t.step("they can be filtered to where they disagree, and by a score", async () => {
    const casesWhere = (test) =>
      comparison.variants[0].run.cases.map(({ id }) => id).filter((id) =>
        test(comparison.variants.map(({ run }) => run.cases.find((entry) => entry.id === id).samples[0]))
      ).sort();
    const split = casesWhere((samples) => new Set(samples.map(({ passed }) => passed)).size > 1);
    await page.selectOption("[name=outcome]", "variants disagree");
    assert.deepEqual((await listed(split.length, 60)).sort(), split);
    const long = casesWhere((samples) => samples.some(({ reported_scores }) => reported_scores.steps >= 9));
    await page.selectOption("[name=outcome]", "");
    await page.selectOption("[name=score]", "0");
    await page.fill("[name=from]", "9");
    assert.deepEqual((await listed(long.length, 60)).sort(), long);
  });

  await t.step("in a cell's frame it works too, and shows a run's images", async () => {
    files.write("dot.png", Uint8Array.fromBase64(PIXEL));
    const images = [files.path("dot.png"), "https://example.com/never-fetched.png"];
    const cases = [{ id: "plain", input: "Hello" }, { id: "picture", input: "What is this?", images }];
    const suite = defineSuite({ name: "see", cases, system: () => "a dot", checks: [{ contains: "dot" }] }),
      run = await runSuite(suite);
    await show(`<meta charset="utf-8">${(await explore(run, { folder: suite.root })).html}`);
    const frame = page.frameLocator("iframe");
    await frame.locator('.rows b:text-is("picture")').click();
    await frame.locator('.question pre:text("never-fetched.png")').waitFor();
    assert.equal(
      await frame.locator(".question img").evaluate(async (image) => (await image.decode(), image.naturalWidth)),
      1,
    );
  });
});
