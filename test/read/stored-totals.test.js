import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { fit, fitRows, fitSource, summarize } from "../../src/index.ts";
import { openSource } from "../../src/read/index.ts";
import { openJson } from "../../src/read/json/open.ts";
import { openParquet } from "../../src/read/parquet/open.ts";
import { THIS_THREAD } from "../../src/run/threads.ts";
import { seeded } from "../support/random.js";
import { rangeOf } from "./csv/support.js";
import { readColumns } from "./helpers.js";

// All the tables here are synthetic.
const random = seeded(4);
const whole = (most) => Math.ceil(random.uniform() * most);
const shops = (count) =>
  Array.from({ length: count }, () => ({ name: `shop${whole(7)}`, x: whole(99), y: whole(5000) }));
const sumOf = (rows, key) => rows.reduce((sum, row) => sum + row[key], 0);
const totalOf = (rows, name) => ({ name, x: sumOf(rows, "x"), y: sumOf(rows, "y") });
const linesOf = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const columnsOf = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((key) => [key, rows.map((row) => row[key])]));

const parquetOf = (rows) => {
  const columnData = Object.entries(columnsOf(rows)).map(([name, data]) => ({ name, data }));
  return Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 1500 }));
};

/** Draws every item before it gives an outcome, so that all but the first are read ahead of their turn. */
const EAGER = {
  ...THIS_THREAD,
  async *map(job, items) {
    const outcomes = [];
    for await (const item of items) outcomes.push(await job.work(item));
    yield* outcomes;
  },
};

test.each(["Total", "All", ""])("JSON Lines that is read ahead loses its rows labelled %j", async (name) => {
  const [above, below] = [shops(5000), shops(3000)];
  const rows = [...above, totalOf(above, name), ...below, totalOf([...above, ...below], name)];
  for (const threads of [THIS_THREAD, EAGER]) {
    const source = await openJson(rangeOf(linesOf(rows)), {}, threads);
    expect((await readColumns(source, { batchRows: 700 })).y).toEqual([...above, ...below].map(({ y }) => y));
    expect(source.warnings()[0].message).toContain("line 5001");
  }
});

test.each(["Total", "All", ""])("Parquet that is read ahead loses its rows labelled %j", async (name) => {
  const [above, below] = [shops(5000), shops(2499)];
  const rows = [...above, totalOf(above, name), ...below, totalOf([...above, ...below], name)];
  for (const threads of [THIS_THREAD, EAGER]) {
    const source = await openParquet(rangeOf(parquetOf(rows)), {}, threads);
    expect((await readColumns(source, { batchRows: 700 })).y).toEqual([...above, ...below].map(({ y }) => y));
    expect(source.warnings()[0].message).toContain("row 5001");
  }
});

describe.each([
  [
    "Parquet",
    async (rows, formula, options) => fitSource(await openSource(parquetOf(rows), options), formula),
  ],
  ["objects", (rows, ...rest) => fit(rows, ...rest)],
  ["columns", (rows, ...rest) => fit(columnsOf(rows), ...rest)],
  ["rows one by one", (rows, ...rest) => fitRows(rows.values(), ...rest)],
  [
    "JSON",
    async (rows, formula, options) =>
      fitSource(await openSource(Buffer.from(JSON.stringify(rows)), options), formula),
  ],
  [
    "JSON Lines",
    async (rows, formula, options) =>
      fitSource(await openSource(Buffer.from(linesOf(rows)), options), formula),
  ],
])("in %s", (_, fitted) => {
  const data = shops(30);

  test.each(["Total", "All", ""])("a last total labelled %j is left out", async (name) => {
    const model = await fitted([...data, totalOf(data, name)], "y ~ x");
    expect([model.n, model.warnings[0].code]).toEqual([30, "TOTALS_ROW"]);
  });

  test("it is kept on request, by a cell that the formula does not use", async () => {
    expect((await fitted([...data, totalOf(data, "Total")], "y ~ x", { keep: ["Total"] })).n).toBe(31);
  });

  test("a level named All is data", async () => {
    expect((await fitted([...data, { name: "All", x: 40, y: 2100 }], "y ~ x")).n).toBe(31);
  });
});

test("rows added to a summary lose their total", () => {
  const data = shops(10);
  expect(summarize(data, "y ~ x").add([...data, totalOf(data, "Total")]).n).toBe(20);
});

test("the third of three unlabelled rows is data, though it is the sum of the others", async () => {
  expect((await readColumns(await openSource(Buffer.from("y\n412\n371\n783\n")))).y).toEqual([412, 371, 783]);
});

test("unlabelled sums of pairs of digits are found by their recurrence", async () => {
  const pairs = Array.from({ length: 12 }, () => [whole(9), whole(9)]);
  const text = `y\n${pairs.map(([a, b]) => `${a}\n${b}\n${a + b}\n`).join("")}`;
  expect((await readColumns(await openSource(Buffer.from(text)))).y).toEqual(pairs.flat());
});

test("asking for each row's figures does not move the lags past empty rows", async () => {
  const lines = shops(30).map(({ x, y }, t) => `${t},${x},${y}\n${t % 7 === 3 ? ",,\n" : ""}`);
  const run = async (options) =>
    fitSource(await openSource(Buffer.from(`t,x,y\n${lines.join("")}`)), "y ~ lag(x)", {
      time: "t",
      se: "hc1",
      ...options,
    });
  expect((await run({ onRows() {} })).coefficients).toEqual((await run({})).coefficients);
});
