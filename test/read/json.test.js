import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { openSource } from "../../src/read/index.ts";
import { inPieces, readAll, readColumns, readEcho } from "./helpers.js";

const open = (text, options) => openSource(new File([text], "data.json"), options);
const manyLines = (count) =>
  Array.from({ length: count }, (_, row) => `{"x":${row},"y":${row % 7}}\n`).join("");

test.each([
  ["an array of objects", '[\n {"x": 1, "g": "a"},\n {"g": "b"}\n]'],
  ["an object of columns", '{"x": [1, null], "g": ["a", "b"]}'],
  ["pandas' columns", '{"x": {"0": 1, "1": null}, "g": {"1": "b", "0": "a"}}'],
  ["pandas' rows", '{"0": {"x": 1, "g": "a"}, "1": {"x": null, "g": "b"}}'],
  ["wrapped rows", '{"count": 2, "data": [{"x": 1, "g": "a"}, {"x": null, "g": "b"}]}'],
  ["lines", '{"x": 1, "g": "a"}\n{"g": "b", "x": null}'],
  ["lines with a BOM, CRLF and blank lines", '\ufeff{"x": 1, "g": "a"}\r\n\r\n{"g": "b"}\r\n\r\n'],
  ["Python's NaN", '{"x": 1, "g": "a"}\n{"x": NaN, "g": "b"}\n'],
])("reads %s", async (_, text) => {
  expect(await readAll(openSource(Buffer.from(text)))).toEqual({ x: [1, null], g: ["a", "b"] });
});

test("reads an array of arrays, and a single object", async () => {
  expect(await readAll(open('[["a","b"],[1,2],[3,4]]'))).toEqual({ a: [1, 3], b: [2, 4] });
  expect(await readAll(open('{"a":1,"b":2}\n'))).toEqual({ a: [1], b: [2] });
});

const rows = [
  '{"id":9007199254740993,"__proto__":1,"tags":["NaN"]}',
  '{"id":9007199254740992,"constructor":2}',
  '{"id":3}',
];
test.each([`[${rows}]`, rows.join("\n")])("keeps long identifiers and odd keys in %j", async (text) => {
  const source = await open(text);
  const read = await readColumns(source, { names: ["id", "__proto__", "constructor"], labels: ["id"] });
  expect(Object.values(read)).toEqual([
    ["9007199254740993", "9007199254740992", "3"],
    [1, null, null],
    [null, 2, null],
  ]);
  const written = [
    ["9007199254740993", "1", '["NaN"]', ""],
    ["9007199254740992", "", "", "2"],
    ["3", "", "", ""],
  ];
  expect([await readEcho(source), source.preview]).toEqual([written, written]);
});

test.each([
  ['{"x":1,"y"', /line 80001: The JSON is cut short/],
  ["[1, 2]", /line 80001: The line holds an array/],
  ['{"x":"12o3","y":1}', /line 80001, column "x".*12o3/],
  [Buffer.from('{"x":"\xe9"}', "latin1"), /line 80001.*encoding: /],
])("names the line of the fault %s", async (last, message) => {
  const bytes = Buffer.concat([Buffer.from(manyLines(80_000)), Buffer.from(last)]);
  await expect(readAll(openSource(bytes))).rejects.toThrow(message);
});

test("names the place of a fault in a document", async () => {
  await expect(open('[\n{"x":1},\n{"x":2')).rejects.toThrow("data.json, line 3: The JSON is cut short");
  await expect(readAll(open('[{"x":1},{"x":"a"},{"x":2}]'))).rejects.toThrow('data.json, row 2, column "x"');
  await expect(open("[]")).rejects.toThrow("no rows");
});

test("reads keys, and types, that first appear far down", async () => {
  const top = '{"x":1,"gap":null,"wait":"NA"}\n'.repeat(80_000);
  for (const [line, name, value] of [
    ['{"late":3}', "late", 3],
    ['{"gap":"a"}', "gap", "a"],
    ['{"wait":"b"}', "wait", "b"],
  ]) {
    const bytes = Buffer.from(`${top}${line}\n${top.slice(0, top.length / 10)}`);
    for (const data of [bytes, inPieces(bytes, 65_536)]) {
      const columns = await readAll(openSource(data), { names: [name], batchRows: 30_000 });
      expect(columns[name].slice(79_999, 80_002)).toEqual([null, value, null]);
    }
  }
});

test("batches do not depend on how the bytes arrive", async () => {
  const bytes = Buffer.from(manyLines(80_000));
  for (const data of [bytes, inPieces(bytes, 4099), gzipSync(bytes)]) {
    const source = await openSource(data);
    const batches = [];
    const run = ({ index, length, columns }) => [index, length, columns[0][0]];
    const request = { columns: [{ field: 0, type: "number", as: "number" }], batchRows: 30_000 };
    for await (const batch of source.run(request, { run })) batches.push(batch);
    expect(batches).toEqual([
      [0, 30_000, 0],
      [1, 30_000, 30_000],
      [2, 20_000, 60_000],
    ]);
  }
});

test("refuses a line without end", async () => {
  async function* endless() {
    yield manyLines(2);
    for (;;) yield " ".repeat(2 ** 20);
  }
  await expect(readAll(openSource(endless()))).rejects.toMatchObject({ code: "LIMIT", place: { line: 3 } });
});

test("refuses rows that share no keys before they fill memory", async () => {
  const lonely = Array.from({ length: 20_000 }, (_, row) => `{"k${row}":1}`);
  for (const text of [`[${lonely}]`, lonely.join("\n")]) {
    await expect(open(text)).rejects.toMatchObject({ code: "LIMIT" });
  }
});

test.each(["lines", "document"])("a key that the first rows leave out keeps its place: %s", async (kind) => {
  const rows = ['{"b":1,"y":1}', '{"b":2,"c":2,"y":2}', '{"a":3,"b":3,"y":3,"z":3}'];
  const source = await open(kind === "lines" ? rows.join("\n") : `[${rows}]`);
  expect(source.fields.map(({ name }) => name)).toEqual(["a", "b", "c", "y", "z"]);
});

test.each([
  ["01/02/2020", "03/04/2020", "25/03/2020", [18293, 18355, 18346]],
  ["1,234", "2,345", "1,5", [1.234, 2.345, 1.5]],
])(
  "a sparse key that starts with %s and %s is read as %s shows, far below",
  async (first, second, last, expected) => {
    const cells = { 0: first, 1: second, 6500: last };
    const lines = Array.from({ length: 7000 }, (_, row) => JSON.stringify({ meta: { row }, d: cells[row] }));
    const { d } = await readAll(open(lines.join("\n")), { names: ["d"] });
    expect(d.filter((value) => value !== null)).toEqual(expected);
  },
);

test("a first line of over a megabyte is still JSON Lines", async () => {
  const text = `{"note":"${"x".repeat(1_500_000)}","y":1}\n{"y":2}\n`;
  expect(await readAll(open(text), { names: ["y"] })).toEqual({ y: [1, 2] });
});

test("escapes in a level are read as JSON has them", async () => {
  const lines = ["Z\\u00fcrich", "Zürich", "a\\\\", "b\\tc", "\\u0022d\\u0022"].map(
    (city) => `{"city": "${city}"}\n`,
  );
  expect(await readAll(open(lines.join("")))).toEqual({ city: ["Zürich", "Zürich", "a\\", "b\tc", '"d"'] });
});

test("regular lines skip JSON.parse, and give what it gives", async () => {
  const maybe = (arbitrary) => fc.option(arbitrary, { freq: 3 });
  const row = fc.tuple(
    maybe(fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer())),
    maybe(
      fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('"', "\\", "},"), fc.integer(), fc.boolean()),
    ),
    maybe(fc.string({ unit: fc.constantFrom(..."ab ,:{}#é中"), maxLength: 4 })),
    maybe(fc.boolean()),
    maybe(fc.constantFrom("2020-03-04", "1999-12-31T12:00:00Z", "NA")),
    maybe(fc.integer({ min: -3, max: 3 })),
  );
  const keys = ["x (m²)", "unused", 'a"b', "[flag]", "day", "level"];
  const request = { names: keys.toSpliced(1, 1), labels: ["level"] };
  const first = [1, 1, "a", true, "2020-01-01", 1];
  const parse = vi.spyOn(JSON, "parse");
  let unparsed = 0;
  const layouts = [fc.constantFrom("", " "), fc.constantFrom("\n", "\r\n"), fc.boolean()];
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1 }), ...layouts, async (rows, space, end, ended) => {
      const read = async (gap) => {
        const pairs = (cells) =>
          cells.map((cell, at) => `${JSON.stringify(keys[at])}:${gap}${JSON.stringify(cell)}`);
        const lines = [first, ...rows].map((cells) => `{${pairs(cells).join(`,${gap}`)}}`);
        const source = await open(lines.join(end) + (ended ? end : ""), { na: ["2"] });
        parse.mockClear();
        return [await readAll(source, request), source.warnings(), parse.mock.calls.length];
      };
      const [columns, warnings, calls] = await read("  ");
      expect(calls).toBe(rows.length + 1);
      const regular = await read(space);
      expect(regular.slice(0, 2)).toEqual([columns, warnings]);
      if (regular[2] === 0) unparsed++;
    }),
    { seed: 5, numRuns: 150, endOnFailure: true },
  );
  // The others have a row that could be a total, whose text is then needed.
  expect(unparsed).toBeGreaterThan(75);
  parse.mockRestore();
});

test("reads lines of as many keys as the fast path takes, and of more", async () => {
  for (const width of [500, 501]) {
    const line = JSON.stringify(Object.fromEntries(Array.from({ length: width }, (_, at) => [`k${at}`, at])));
    expect(await readAll(open(`${line}\n${line}`), { names: ["k499"] })).toEqual({ k499: [499, 499] });
  }
});
