import { runInNewContext } from "node:vm";
import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import * as aq from "arquero";
import { describe, expect, test } from "vitest";
import { tableSource } from "../../src/data/memory.ts";
import { readColumns } from "../read/helpers.js";

const read = (data, request) => readColumns(tableSource(data), { batchRows: 2, ...request });
const { TimeUnit } = flechette;

describe.each([
  ["apache-arrow", (bytes) => arrow.tableFromIPC(bytes)],
  ["flechette", (bytes) => flechette.tableFromIPC(bytes)],
  [
    "flechette with its options",
    (bytes) => flechette.tableFromIPC(bytes, { useDate: true, useBigInt: true, useDecimalInt: true }),
  ],
])("a table of %s", (_, decode) => {
  const tableOf = (values, type) => {
    const column = flechette.columnFromArray(values, type, { maxBatchRows: 3 });
    return decode(flechette.tableToIPC(flechette.tableFromColumns({ x: column })));
  };

  test.each([32, 64, 128, 256])("has decimals of %i bits", async (bits) => {
    const values = [1.25, null, -30.5, 0, -0.25];
    const digits = [125n, null, -3050n, 0n, -25n];
    expect((await read(tableOf(digits, flechette.decimal(9, 2, bits)))).x).toEqual(values);
  });

  test.each([
    [[90, null, -5], flechette.duration(TimeUnit.SECOND), [90, null, -5]],
    [[1500, null, -5e9], flechette.duration(TimeUnit.NANOSECOND), [1.5e-6, null, -5]],
    [[1500, null, 0], flechette.timeMillisecond(), [1.5, null, 0]],
    [[null, 3e6, 0], flechette.timeMicrosecond(), [null, 3, 0]],
    [[1.5, null, 2, null], flechette.float64(), [1.5, null, 2, null]],
    [[864e5, null, 1296e5], flechette.timestamp(TimeUnit.MICROSECOND), [1, null, 1.5]],
    [[864e5, null, -864e5], flechette.dateDay(), [1, null, -1]],
    [["a", null, "b", "a"], flechette.dictionary(flechette.utf8()), ["a", null, "b", "a"]],
    [[true, null, false, true], flechette.bool(), [1, null, 0, 1]],
  ])("reads %j", async (values, type, expected) => {
    const table = tableOf(values, type);
    expect((await read(table)).x).toEqual(expected);
    expect((await read({ x: table.getChildAt(0) })).x).toEqual(expected);
  });

  test("gives integer keys as numbers, and as labels past 2^53", async () => {
    expect((await read(tableOf([4n, null, 5n], flechette.int64()), { keys: ["x"] })).x).toEqual([4, null, 5]);
    const long = tableOf([2n ** 53n, 2n ** 53n + 1n], flechette.int64());
    expect((await read(long, { keys: ["x"] })).x).toEqual(["9007199254740992", "9007199254740993"]);
  });

  test("spells dates as levels", async () => {
    const table = tableOf([864e5, null], flechette.dateDay());
    expect((await read(table, { labels: ["x"] })).x).toEqual(["1970-01-02", null]);
  });
});

test.each([64, 128, 256])(
  "a slice of apache-arrow's decimals of %i bits starts at its own row",
  async (bits) => {
    const x = flechette.columnFromArray([1, 2, null, -4, 5], flechette.decimal(9, 1, bits));
    const table = arrow.tableFromIPC(flechette.tableToIPC(flechette.tableFromColumns({ x })));
    expect((await read(table.slice(1, 4))).x).toEqual([2, null, -4]);
  },
);

test("an arquero table gives its own rows, in its own order", async () => {
  const columns = { x: [3, 1, 2, 9], g: ["a", "b", null, "a"] };
  for (const table of [aq.table(columns), aq.fromArrow(flechette.tableFromArrays(columns))]) {
    expect(await read(table)).toEqual(columns);
    expect(await read(table.filter("d.x < 5").orderby("x"))).toEqual({ x: [1, 2, 3], g: ["b", null, "a"] });
  }
});

test("getters are columns, which stay out of the point beside stored properties", async () => {
  class Hidden {
    #x;
    constructor(x) {
      this.#x = x;
    }
    get x() {
      return this.#x;
    }
    method() {}
  }
  class Open extends Hidden {
    y = 7;
  }
  expect(await read([new Hidden(1), new Hidden(2)])).toEqual({ x: [1, 2] });
  expect(await read([new Open(1)])).toEqual({ y: [7], x: [1] });
  const incidental = (rows) => tableSource(rows).fields.map((field) => field.incidental === true);
  expect([incidental([new Hidden(1)]), incidental([new Open(1)])]).toEqual([[false], [false, true]]);
});

test("rows, arrays and Dates may come from another realm", async () => {
  const expected = { t: [1, 2], x: [5, 6] };
  expect(
    await read(runInNewContext("[{ t: new Date(864e5), x: 5 }, { t: new Date(1728e5), x: 6 }]")),
  ).toEqual(expected);
  expect(
    await read(runInNewContext("({ t: [new Date(864e5), new Date(1728e5)], x: Float64Array.of(5, 6) })")),
  ).toEqual(expected);
});

test("numbers such as 20231130 are dates, as they are in a file", async () => {
  const days = [20231130, 20231201];
  for (const data of [
    { x: days },
    { x: Float64Array.from(days) },
    days.map((x) => ({ x })),
    arrow.tableFromArrays({ x: Int32Array.from(days) }),
  ]) {
    expect((await read(data)).x).toEqual([19_691, 19_692]);
  }
});

test("a Float64Array of integer keys is not copied", () => {
  const id = Float64Array.of(4, 5);
  const request = { columns: [{ field: 0, type: "number", as: "key" }], batchRows: 9 };
  const [column] = tableSource({ id }).run(request, { run: (batch) => batch.columns[0] });
  expect(column.buffer).toBe(id.buffer);
});

test("a forgotten await is named, and other iterables are sent to fitRows", () => {
  const pending = Promise.resolve([]);
  for (const data of [pending, [pending], { x: pending }])
    expect(() => tableSource(data)).toThrow("Put await");
  expect(() => tableSource(new Set([{ x: 1 }]))).toThrow("fitRows");
});
