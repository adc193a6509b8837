import { describe, expect, test } from "vitest";
import { openSource } from "../../../src/read/index.ts";
import { readAll as readSheet, sheet } from "../../data/support.js";
import { seeded } from "../../support/random.js";
import { readColumns } from "../helpers.js";
import { GUESSING, rangeOf, readAll, streamOf } from "./support.js";

// All the tables here are synthetic.
const random = seeded(12);
const whole = (most) => Math.ceil(random.uniform() * most);
const shops = (count) =>
  Array.from({ length: count }, (_, row) => [`shop${row % 7}`, whole(99), whole(50_000) / 100]);
const sumsOf = (rows, label) => [
  label,
  ...[1, 2].map((column) => Number(rows.reduce((sum, row) => sum + row[column], 0).toFixed(2))),
];
const textOf = (rows) => `name,x,y\n${rows.map((row) => `${row.join(",")}\n`).join("")}`;

/** Checks that exactly `data` is read from `rows`: from a file, from a stream, ahead of turn and from a sheet. */
async function expectOnly(rows, data, options = {}) {
  const text = textOf(rows);
  const expected = data.map((row) => row[2]);
  const first = rows.findIndex((row, index) => row !== data[index]);
  const warned = first < 0 ? [] : [{ message: expect.stringContaining(`line ${first + 2}:`) }];
  const pieceBytes = Math.ceil(text.length / 7);
  for (const [input, settings] of [
    [rangeOf(text), {}],
    [rangeOf(text), { pieceBytes, threads: GUESSING }],
    [streamOf(text), { pieceBytes }],
  ]) {
    const { columns, warnings } = await readAll(input, { ...options, ...settings });
    expect(columns[2].join()).toBe(expected.join());
    expect(warnings.slice(0, 1)).toMatchObject(warned);
  }
  const source = sheet(text, options);
  expect(readSheet(source, { batchRows: 4096 }).y.join()).toBe(expected.join());
  expect(source.warnings().slice(0, 1)).toMatchObject(warned);
}

describe.each(["Total", "All", "", "Yhteensä"])("rows labelled %j are left out", (label) => {
  const withTotal = (rows) => [...rows, sumsOf(rows, label)];

  test.each([4, 8000])("below %i rows", async (count) => {
    const data = shops(count);
    await expectOnly(withTotal(data), data);
  });

  test.each([3, 1500])("as subtotals of %i rows, totals of those, and a grand total", async (count) => {
    const regions = [0, 1].map(() => [0, 1, 2].map(() => shops(count)));
    const rows = regions.flatMap((towns) => [...towns.flatMap(withTotal), sumsOf(towns.flat(), label)]);
    const data = regions.flat(2);
    await expectOnly([...rows, sumsOf(data, label)], data);
  });

  test("as the one subtotal, of a few rows far down", async () => {
    const [above, group, below] = [shops(4000), shops(12), shops(3000)];
    await expectOnly([...above, ...withTotal(group), ...below], [...above, ...group, ...below]);
  });

  test("as subtotals of small whole numbers", async () => {
    const groups = Array.from({ length: 30 }, () => shops(5).map(([name]) => [name, whole(9), whole(9)]));
    const { columns } = await readAll(textOf(groups.flatMap(withTotal)));
    expect(columns[2]).toEqual(groups.flat().map((row) => row[2]));
  });
});

describe("a total is left out", () => {
  const data = shops(40);
  const [, units, sales] = sumsOf(data);

  test.each([
    ["whose cells were rounded after it was taken", ["", units + 1, sales + 0.02]],
    ["with an average in one column", ["", units / 40, sales]],
    ["with a gap", ["", "", sales]],
    ["that is labelled as a mean", ["Average", units / 40, (sales / 40).toFixed(2)]],
    ["on its label alone, at the end", ["Total (weighted)", 51, 260]],
  ])("%s", (_, total) => expectOnly([...data, total], data));

  test("above notes", () => expectOnly([...data, sumsOf(data, ""), [], ["Source: a survey"]], data));

  test("at the top", () => expectOnly([sumsOf(data, "Total"), ...data], data));

  test("that counts the subtotals too", () => {
    const rows = [data.slice(0, 20), data.slice(20)].flatMap((half) => [...half, sumsOf(half, "")]);
    return expectOnly([...rows, sumsOf(rows, "")], data);
  });

  test("where only its averages are used", async () => {
    const rows = [data.slice(0, 20), data.slice(20)].flatMap((half) => [
      ...half,
      sumsOf(half, "Subtotal").with(1, 50),
    ]);
    const columns = [{ field: 1, type: "number", as: "number" }];
    expect((await readAll(textOf(rows), { columns })).columns).toEqual([data.map((row) => row[1])]);
  });

  test("from JSON", async () => {
    const records = [...data, sumsOf(data, "All")].map(([name, x, y]) => ({ name, x, y }));
    const source = await openSource(Buffer.from(JSON.stringify(records)));
    expect((await readColumns(source, { batchRows: 16 })).y).toEqual(data.map((row) => row[2]));
    expect(source.warnings()).toMatchObject([{ code: "TOTALS_ROW" }]);
  });

  test("unless it is to be kept", async () => {
    for (const label of ["Total", "Yhteensä"]) {
      const rows = [...data, sumsOf(data, label)];
      await expectOnly(rows, rows, { keep: [label] });
    }
  });
});

describe("every row is data", () => {
  const fibonacci = (a, b, count) => (count > 0 ? [a, ...fibonacci(b, a + b, count - 1)] : []);
  const series = (count, at) => Array.from({ length: count }, (_, row) => at(row));
  const doubling = series(60, (row) => 2 ** row);

  test.each([
    ["doses that double", doubling, doubling.map((dose) => 3 * dose + 1)],
    ["doses that double after a repeat", [12.5, ...doubling.map((dose) => 12.5 * dose)].slice(0, 30)],
    [
      "doses in rounds",
      series(90, (row) => [250, 500, 750][row % 3]),
      series(90, (row) => [1.7, 2.4, 4.1][row % 3] + row),
    ],
    ["Fibonacci's and Lucas's numbers", fibonacci(10_946, 17_711, 30), fibonacci(15_127, 24_476, 30)],
    ["cumulative counts", series(300, (row) => (row * (row + 1)) / 2), series(300, (row) => row + 1)],
    [
      "growth",
      series(200, (row) => Math.round(1.62 ** (row / 3))),
      series(200, (row) => Math.round(1.3 ** (row / 2))),
    ],
    ["an exact line", [1, 2, 3], [1234.56, 2469.12, 3703.68]],
    ["thirds", [1 / 3, 2 / 3, 1]],
    ["small numbers that add up", [2, 5, 7, 3], [3, 1, 4, 9]],
    ["a refund", [5, 7, -5, 7], [100.25, 512.17, -100.25, 512.17]],
    ["zeros", series(50, () => 0)],
  ])("in %s", (_, x, y = x) => {
    const rows = x.map((value, row) => [["low", "mid", "All"][row % 3], value, y[row]]);
    return expectOnly(rows, rows);
  });

  test("where Average is a grade", () => {
    const rows = [
      ["Average", 12, 150],
      ["Good", 47, 311],
      ["Poor", 31, 139],
      ["Average", 30, 200],
    ];
    return expectOnly(rows, rows);
  });

  test("where Total is a level", async () => {
    const rows = shops(300).map((row, index) => (index % 3 === 2 ? row.with(0, "Total") : row));
    const { columns, warnings } = await readAll(textOf(rows));
    expect(columns[2]).toHaveLength(300);
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/line 4: .* was read as data/) }]);
  });
});
