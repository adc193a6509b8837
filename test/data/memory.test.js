import * as arrow from "apache-arrow";
import { describe, expect, test } from "vitest";
import { matrixSource, tableSource, withColumn } from "../../src/data/memory.ts";
import { errorOf, readAll } from "./support.js";

const NUMBER = { field: 0, type: "number", as: "number" };

describe("rows and columns", () => {
  test("rows may differ in keys, order and spelling", () => {
    const rows = [{ x: 1, y: "2" }, { y: 4, x: 2n }, { x: "" }, { x: null, y: NaN, g: "a" }, { x: 5, y: 6 }];
    expect(readAll(tableSource(rows))).toEqual({
      x: [1, 2, NaN, NaN, 5],
      y: [2, 4, NaN, NaN, 6],
      g: [null, null, null, "a", null],
    });
  });

  test("names from Object.prototype are just columns", () => {
    const rows = JSON.parse('[{"__proto__":1,"constructor":"a"},{"x":1},{"__proto__":3}]');
    expect(Object.entries(readAll(tableSource(rows))).slice(0, 2)).toEqual([
      ["__proto__", [1, NaN, 3]],
      ["constructor", ["a", null, null]],
    ]);
  });

  test("large tables read the same, whatever their keys", () => {
    for (const prefix of "abc") {
      const keys = Array.from({ length: 7 }, (_, at) => prefix + at);
      const make = (row) => Object.fromEntries(keys.map((key, at) => [key, row + at]));
      const rows = Array.from({ length: 50_000 }, (_, row) => make(row));
      Object.assign(rows[40_000], { [keys[1]]: null, [keys[2]]: "7" });
      const columns = Object.values(readAll(tableSource(rows), { batchRows: 4096 }));
      expect(columns.map((column) => column[40_000])).toEqual([
        40_000,
        NaN,
        7,
        40_003,
        40_004,
        40_005,
        40_006,
      ]);
      expect(columns.map((column) => column.at(-1))).toEqual(Object.values(rows.at(-1)));
    }
  });

  test("columns may be any kind of array", () => {
    const data = {
      a: new Int8Array([1, 2, 3, 4]),
      b: new BigInt64Array([5n, 6n, 7n, 8n]),
      c: [true, false, null, true],
      d: [null, null, null, new Date(86_400_000)],
    };
    expect(readAll(tableSource(data))).toEqual({
      a: [1, 2, 3, 4],
      b: [5, 6, 7, 8],
      c: [1, 0, NaN, 1],
      d: [NaN, NaN, NaN, 1],
    });
  });

  test("batches are exact in size, and borrow a Float64Array", () => {
    const x = new Float64Array(7);
    const task = { run: ({ index, length, columns }) => [index, length, columns[0].buffer === x.buffer] };
    expect([...tableSource({ x }).run({ columns: [NUMBER], batchRows: 3 }, task)]).toEqual([
      [0, 3, true],
      [1, 3, true],
      [2, 1, true],
    ]);
  });

  test.each([["12o3"], [{}], [[1]], [true], [new Date(0)]])(
    "%j among numbers is an error with its row",
    (cell) => {
      const error = errorOf(() => readAll(tableSource([1, 2, 3, 4, cell, 6].map((x) => ({ x })))));
      expect(error).toMatchObject({ code: "BAD_VALUE", place: { row: 5, column: "x" } });
    },
  );
});

describe("matrices", () => {
  test("rows, typed rows and one column", () => {
    const expected = { x1: [1, 3], x2: [2, 4], y: [5, 6] };
    expect(
      readAll(
        matrixSource(
          [
            [1, 2],
            ["3", 4],
          ],
          [5, 6],
        ),
      ),
    ).toEqual(expected);
    expect(
      readAll(matrixSource([Float32Array.of(1, 2), Float32Array.of(3, 4)], Int32Array.of(5, 6))),
    ).toEqual(expected);
    expect(readAll(withColumn(matrixSource([1, 2, 3, 4]), "w", [..."abab"]))).toEqual({
      x1: [1, 2, 3, 4],
      w: [..."abab"],
    });
  });

  test.each([
    [() => matrixSource([1, 2, 3], [1, 2]), /2 values.*3 rows/],
    [() => matrixSource([[1, 2], [3]], [1, 2]), /row 2.*1 value.*2 values/],
    [() => matrixSource([1, 2], [[1], [2]]), /2 × 1/],
    [() => tableSource({ x: [1, 2], y: [1] }), /1 value.*2 rows/],
    [() => tableSource({ x: 1 }), /not an array/],
    [() => tableSource([{ x: 1 }, null]), /row 2/],
    [() => tableSource("data.csv"), /array of objects/],
    [() => withColumn(matrixSource([1, 2]), "weights", [1]), /1 value.*2 rows/],
  ])("wrong shape %#", (action, message) => {
    expect(errorOf(action)).toMatchObject({ code: "BAD_SHAPE", message: expect.stringMatching(message) });
  });
});

describe("Arrow", () => {
  const { vectorFromArray: vector } = arrow;
  const dates = [new Date("1970-01-02"), null, new Date("1969-12-30")];
  const decimal = arrow.makeData({
    type: new arrow.Decimal(2, 10, 128),
    length: 3,
    data: Uint32Array.of(1234, 0, 0, 0, -5, -1, -1, -1, 0, 0, 0, 0),
  });
  const table = new arrow.Table({
    float: vector([1.5, null, 3], new arrow.Float64()),
    half: vector([1.5, null, 3], new arrow.Float16()),
    int: vector([1, null, -3], new arrow.Int32()),
    long: vector([1n, null, -(2n ** 40n)], new arrow.Int64()),
    decimal: arrow.makeVector(decimal),
    day: vector(dates, new arrow.DateDay()),
    instant: vector(dates, new arrow.TimestampNanosecond()),
    flag: vector([true, null, false], new arrow.Bool()),
    text: vector(["a", null, "b"], new arrow.Utf8()),
    coded: vector(["u", null, "v"]),
  });
  const expected = {
    float: [1.5, NaN, 3],
    half: [1.5, NaN, 3],
    int: [1, NaN, -3],
    long: [1, NaN, -(2 ** 40)],
    decimal: [12.34, -0.05, 0],
    day: [1, NaN, -2],
    instant: [1, NaN, -2],
    flag: [1, NaN, 0],
    text: ["a", null, "b"],
    coded: ["u", null, "v"],
  };

  test.each([1, 2, 4, 100])("every type, in sliced chunks, %i rows a batch", (batchRows) => {
    const joined = table.concat(table, table).slice(1, 8);
    const cut = Object.entries(expected).map(([name, cells]) => [
      name,
      [...cells, ...cells, ...cells].slice(1, 8),
    ]);
    expect(readAll(tableSource(joined), { batchRows })).toEqual(Object.fromEntries(cut));
  });

  test("as labels, after a round trip through bytes", () => {
    const source = tableSource(arrow.tableFromIPC(arrow.tableToIPC(table)));
    expect(readAll(source, { as: "label", only: ["long", "day", "coded"] })).toEqual({
      long: ["1", null, "-1099511627776"],
      day: ["1970-01-02", null, "1969-12-30"],
      coded: ["u", null, "v"],
    });
  });
});

test("every kind of source follows the options for cells", () => {
  const [x, y, options] = [["EU", "NA"], [-200, 1], { keep: ["NA"], na: [-200] }];
  const table = new arrow.Table({ x1: arrow.vectorFromArray(x), y: arrow.vectorFromArray(y) });
  const sources = [
    tableSource({ x1: x, y }, options),
    tableSource(table, options),
    matrixSource(x, y, options),
    matrixSource([["EU"], ["NA"]], y, options),
  ];
  for (const source of sources) expect(readAll(source)).toEqual({ x1: x, y: [NaN, 1] });
});
