import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parquetMetadata } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { openFiles } from "../../src/node/files.ts";
import { openSource } from "../../src/read/index.ts";
import { fixture, inPieces, readAll, readColumns, readEcho } from "./helpers.js";

describe.each(["snappy", "gzip-v2", "int96", "brotli", "lz4", "checksums", "polars-zstd"])(
  "%s.parquet",
  (name) => {
    const expected = {
      double: [1.5, null, -2.25, 1e300],
      long: [-5, 2 ** 53, null, 2 ** 53],
      unsigned: [0, 1, 2 ** 32 - 1, 7],
      price: [0.3, -12.34, null, 5],
      day: [1, -1, null, 18325],
      moment: [1.5, null, 18325.25, null],
      flag: [1, 0, null, 1],
      city: ["Zürich", null, "Lyon", "Zürich"],
      digits: [1, 2.5, null, 4],
    };
    const open = () => openFiles(fixture(`${name}.parquet`));

    test("gives every type as numbers", async () => {
      expect(await readAll(open(), { names: Object.keys(expected), batchRows: 3 })).toEqual(expected);
    });

    test("gives levels", async () => {
      const names = ["long", "day", "flag"];
      expect(await readAll(open(), { names, labels: names })).toEqual({
        long: ["-5", "9007199254740993", null, "9007199254740992"],
        day: ["1970-01-02", "1969-12-31", null, "2020-03-04"],
        flag: ["TRUE", "FALSE", null, "TRUE"],
      });
    });

    test("sets aside row names, refuses a nested column, and echoes rows", async () => {
      const source = await open();
      expect(source.fields.filter((field) => field.incidental)).toMatchObject([
        { name: "__index_level_0__" },
      ]);
      expect(await readEcho(source)).toEqual(source.preview);
      expect(source.preview[1].slice(0, 6)).toEqual([
        "",
        "",
        "9007199254740993",
        "1",
        "-12.34",
        "1969-12-31",
      ]);
      await expect(readAll(source)).rejects.toMatchObject({
        code: "UNSUPPORTED",
        place: { column: "nested" },
      });
    });
  },
);

describe("many pages and row groups", () => {
  const count = 5000;
  const table = {
    x: Array.from({ length: count }, (_, row) => (row % 11 === 0 ? null : row / 8)),
    n: Array.from({ length: count }, (_, row) => (row - 2500) * 2 ** 31 + row),
    g: Array.from({ length: count }, (_, row) => `level ${row % 5}`),
  };
  const columnData = [
    { name: "x", data: table.x, type: "DOUBLE" },
    { name: "n", data: table.n.map(BigInt), type: "INT64" },
    { name: "g", data: table.g, type: "STRING" },
  ];
  const buffer = parquetWriteBuffer({ columnData, rowGroupSize: 1900, pageSize: 700 });
  const bytes = Buffer.from(buffer);

  test.each([1, 7, 333, 10_000])("in batches of %i", async (batchRows) => {
    expect(await readAll(openSource(bytes), { batchRows })).toEqual(table);
  });

  test("from a stream, and gzipped", async () => {
    expect(await readAll(openFiles(inPieces(bytes, 999)))).toEqual(table);
    expect(await readAll(openSource(gzipSync(bytes)))).toEqual(table);
  });

  test("takes the options na and names", async () => {
    const { a } = await readAll(openSource(bytes, { na: ["0.25"], names: ["a", "b", "c"] }));
    expect(a.slice(0, 4)).toEqual([null, 0.125, null, 0.375]);
  });

  test("reads only the columns asked for, and reports damage in one that is", async () => {
    const broken = Buffer.from(bytes);
    const start = Number(parquetMetadata(buffer).row_groups[0].columns[1].meta_data.data_page_offset);
    broken.fill(0, start, start + 40);
    const source = await openSource(broken, { preview: false });
    expect(await readColumns(source, { names: ["x"] })).toEqual({ x: table.x });
    await expect(readAll(source)).rejects.toThrow("Parquet file is cut short or damaged");
  });
});

test("a file cut anywhere is an error", async () => {
  const bytes = readFileSync(fixture("snappy.parquet"));
  for (let length = 5; length < bytes.length; length += 37) {
    await expect(openSource(bytes.subarray(0, length))).rejects.toThrow("Parquet file is cut short");
  }
});

test("a changed value fails its page's checksum", async () => {
  const bytes = readFileSync(fixture("checksums.parquet"));
  bytes[bytes.indexOf(Buffer.from(Float64Array.of(-2.25).buffer))] ^= 1;
  await expect(openSource(bytes)).rejects.toMatchObject({
    code: "BAD_FILE",
    cause: { message: "A page fails its checksum." },
  });
});

test("a null that damage turns into a value is an error", async () => {
  const bytes = readFileSync(fixture("plain.parquet"));
  // One packed run of levels, for 1.5, null, -2.25 and 1e300.
  const levels = bytes.indexOf(Buffer.from([2, 0, 0, 0, 3, 0b1101]));
  await expect(openSource(bytes.with(levels + 5, 0b1111))).rejects.toMatchObject({
    code: "BAD_FILE",
    cause: { message: "A page has too few values." },
  });
});

test("a page header that lacks a length is an error, not an endless loop", async () => {
  const bytes = readFileSync(fixture("gzip-v2.parquet"));
  const start = Number(parquetMetadata(bytes).row_groups[0].columns[0].meta_data.data_page_offset);
  // Ends the header's inner structure early, at each place in turn.
  for (let at = start + 9; at < start + 19; at += 2) {
    await expect(openSource(bytes.with(at, 0))).rejects.toThrow("Parquet file is cut short or damaged");
  }
});

test("a run longer than its page is an error", async () => {
  const data = Array.from({ length: 400 }, (_, row) => (row % 3 ? "a" : "b"));
  const buffer = parquetWriteBuffer({
    columnData: [{ name: "g", data, type: "STRING" }],
    codec: "UNCOMPRESSED",
  });
  const { dictionary_page_offset: start, total_compressed_size: size } =
    parquetMetadata(buffer).row_groups[0].columns[0].meta_data;
  // The chunk ends with the bit width, one header byte and 50 bytes of indices.
  const header = Number(start + size) - 51;
  const bytes = Buffer.from(buffer);
  expect([...bytes.subarray(header - 1, header + 1)]).toEqual([1, 2 * 50 + 1]);
  bytes.set([0xfe, 0xff, 0xff, 0xff, 0x07, 1], header);
  await expect(readAll(openSource(bytes))).rejects.toMatchObject({
    code: "BAD_FILE",
    cause: { message: "A run does not fit its page." },
  });
});
