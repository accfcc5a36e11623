import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError, openSql } from "../../../lib/mod.ts";
import { project } from "../../support/project.ts";

Deno.test("SQL over users' files", async (t) => {
  using files = project();
  using db = await openSql();
  const read = async (name, content) => {
    if (content !== undefined) files.write(name, content);
    await db.add("mine", files.path(name));
    return (await db.query("FROM mine")).rows;
  };

  await t.step("a spreadsheet gives the same rows however it was saved", async () => {
    const expected = [
      { case_id: "007", score: 1.5, ok: true, day: new Date("2026-03-01"), note: "a, b" },
      { case_id: "8", score: -2, ok: false, day: null, note: null },
    ];
    const clean = 'case_id,score,ok,day,note\n007,1.5,true,2026-03-01,"a, b"\n8,-2,false,,\n';
    const european =
      "\uFEFFMarch;;;;\r\n\r\nCase ID;Score;OK;Day;Note\r\n007;1,5;TRUE;2026-03-01;a, b\r\n8;-2;FALSE;N/A;";
    assert.deepEqual(await read("clean.csv", clean), expected);
    assert.deepEqual(await read("european.csv", european), expected);
  });

  await t.step("what could be read two ways stays text", async () => {
    assert.deepEqual(await read("unsure.tsv", "day\tamount\tid\n01/02/2026\t1,234\t12345678901234567890\n"), [
      { day: "01/02/2026", amount: "1,234", id: "12345678901234567890" },
    ]);
  });

  await t.step("JSON's lists and objects can be queried", async () => {
    await read("nested.jsonl", [{ usage: { tokens: 3 }, tags: ["a"], odd: 1 }, { tags: ["a", "b"], odd: { x: 1 } }]);
    assert.deepEqual((await db.query("SELECT usage.tokens, len(tags) AS tags, odd FROM mine")).rows, [
      { tokens: 3, tags: 1, odd: "1" },
      { tokens: null, tags: 2, odd: '{"x":1}' },
    ]);
  });

  await t.step("any rows come back as they went in, also by way of Parquet", async () => {
    const maybe = (arbitrary) => fc.option(arbitrary, { freq: 3 });
    const record = (shape) => fc.record(shape, { noNullPrototype: true });
    const text = fc.string({ unit: "binary" }).filter((text) => !text.startsWith("\uFEFF"));
    const row = record({
      text: maybe(text),
      whole: maybe(fc.maxSafeInteger()),
      large: maybe(fc.bigInt(2n ** 54n, 2n ** 62n)),
      real: maybe(fc.integer().map((n) => n + 0.5)),
      flag: maybe(fc.boolean()),
      time: maybe(fc.date({ min: new Date(0), max: new Date("2100-01-01"), noInvalidDate: true })),
      list: maybe(fc.array(maybe(record({ name: maybe(text), sizes: fc.array(fc.nat()) })), { maxLength: 3 })),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 20 }), async (rows) => {
        await db.add("mine", rows);
        const result = await db.query("FROM mine");
        assert.deepEqual(result.rows, rows);
        await result.save(files.path("out.parquet"));
        assert.deepEqual(await read("out.parquet"), rows);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  await t.step("CSV replaces the old file, holds no formula, and reads back", async () => {
    files.write("out.csv", "old");
    await (await db.query`SELECT ${"=1+1"} AS "text", -3 AS n, DATE '2026-01-02' AS day`).save(files.path("out.csv"));
    assert.match(files.read("out.csv"), /'=1\+1/);
    assert.deepEqual(await read("out.csv"), [{ text: "=1+1", n: -3, day: new Date("2026-01-02") }]);
  });

  await t.step("results are plain values", async () => {
    const { rows } = await db.query("SELECT 1 AS a, 2 AS a, sum(3) AS b, INTERVAL 2 DAY AS c, histogram('x') AS d;");
    assert.deepEqual(rows, [{ a: 1, a_1: 2, b: 3, c: "2 days", d: { x: 1 } }]);
    const nested = await db.query("SELECT [1.5, -0.25] AS a, { total: sum(-3) } AS b, [INTERVAL 1 DAY] AS c");
    assert.deepEqual(nested.rows, [{ a: [1.5, -0.25], b: { total: -3 }, c: "[1 day]" }]);
  });

  await t.step("mistakes are named, and nothing is downloaded or written", async () => {
    const refused = (promise, message) =>
      assert.rejects(promise, (error) => error instanceof InputError && message.test(error.message));
    await refused(db.query("SELECT outptu FROM samples"), /outptu[^]*output/);
    await refused(db.query(`COPY mine TO '${files.path("copy.csv")}'`), /cannot name a file/);
    await refused(db.query("FROM 'mine.parquet'"), /db\.add/);
    await refused(db.query("SELECT '{}'->>'a'"), /Extensions are not available/);
    await refused(db.add("samples", [{ a: 1 }]), /errorbar's own/);
    await refused(read("bad.jsonl", '{"a":1}\n{'), /bad\.jsonl:2/);
    await refused(read("bad.parquet", "text"), /cannot read it as Parquet/);
    await refused(read("empty.csv", ""), /empty/);
  });
});
