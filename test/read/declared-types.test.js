import { readFileSync } from "node:fs";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { openSource } from "../../src/read/index.ts";
import { fixture, readAll, readColumns } from "./helpers.js";

const open = (name) => openSource(readFileSync(fixture(name)), { preview: false });
const json = (text) => openSource(Buffer.from(text));

test.each(["times.parquet", "times-polars.parquet"])(
  "durations and times in %s are seconds",
  async (name) => {
    const columns = Object.entries(await readAll(open(name)));
    expect(columns).toHaveLength(8);
    for (const [column, values] of columns) {
      expect(values, column).toEqual([90, null, column.startsWith("wait") ? -172_800 : 82_800]);
    }
  },
);

test("pandas' categoricals stay categorical, its index is set aside, and 20231130 is a date", async () => {
  const source = await open("pandas.parquet");
  expect(source.fields.filter((field) => field.incidental).map((field) => field.name)).toEqual(["id"]);
  expect(await readColumns(source)).toMatchObject({
    zip: ["01234", "10115", "01234"],
    grade: ["3", "1", "2"],
    day: [19_691, 19_692, 19_693],
  });
  expect(source.warnings().map(({ code }) => code)).toEqual(["COMPACT_DATES"]);
});

test("Parquet's integer keys are numbers, unless doubles would merge them", async () => {
  const keys = ["long", "unsigned"];
  expect(await readAll(open("snappy.parquet"), { names: keys, keys })).toEqual({
    long: ["-5", "9007199254740993", null, "9007199254740992"],
    unsigned: [0, 1, 2 ** 32 - 1, 7],
  });
});

test("a tolerant pass counts the cells of a nested column as faults", async () => {
  const source = await open("snappy.parquet");
  const request = { columns: [{ field: 1, type: "text", as: "label" }], batchRows: 10, tolerant: true };
  const counts = [];
  for await (const count of source.run(request, { run: (batch) => batch.faults.length })) counts.push(count);
  expect(counts).toEqual([4]);
});

test.each([
  ["JSON", (rows) => `[${rows}]`],
  ["regular JSON Lines", (rows) => rows.join("\n")],
  ["irregular JSON Lines", (rows) => rows.join("\n\n")],
])("keys and levels in %s", async (_, write) => {
  const rows = ['{"n":4,"id":9007199254740993,"v":3.10}', '{"n":5,"id":9007199254740992,"v":3.1}'];
  expect(await readAll(json(write(rows)), { keys: ["n", "id"], labels: ["v"] })).toEqual({
    n: [4, 5],
    id: ["9007199254740993", "9007199254740992"],
    v: ["3.1", "3.1"],
  });
});

test("an empty record keeps its place", async () => {
  for (const text of ['[{"x":1},{},{"x":3}]', '{"x":1}\n{}\n{"x":3}\n']) {
    expect(await readAll(json(text), { everyRow: true })).toEqual({ x: [1, null, 3] });
  }
});

test("reads pandas' split JSON, with its columns in order", async () => {
  const source = await json('{"columns":["y",2020],"index":[5,6],"data":[[1,2],[null,4]]}');
  expect(source.fields.map(({ name }) => name)).toEqual(["y", "2020"]);
  expect(await readAll(source)).toEqual({ y: [1, null], 2020: [2, 4] });
  await expect(json('{"columns":["x","y"],"data":[[1,2],[3]]}')).rejects.toMatchObject({ place: { row: 2 } });
});

test.each([
  [
    "Parquet",
    () =>
      openSource(
        parquetWriteBuffer({
          columnData: [
            { name: "a", data: ["NA", "EU"] },
            { name: "b", data: [1, 2] },
          ],
        }),
      ),
    "a",
    "b",
  ],
  ["JSON Lines", () => json('{"a":"NA","b":1}\n{"a":"EU","b":2}\n'), "a", "b"],
])("%s forgets the notes of an earlier pass", async (_, opening, gappy, full) => {
  const source = await opening();
  await readColumns(source, { names: [gappy] });
  expect(source.warnings()).toHaveLength(1);
  await readColumns(source, { names: [full] });
  expect(source.warnings()).toEqual([]);
});
