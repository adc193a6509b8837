import { expect, test } from "vitest";
import { openDelimited } from "../../../src/read/csv/open.ts";
import { seeded } from "../../support/random.js";
import { rangeOf, readAll } from "./support.js";

const csvOf = (cells) => `id,y\n${cells.map((cell, row) => `${cell},${(row * 7) % 5}\n`).join("")}`;

/** The batches of the first column: how each came, its labels, and its faults. */
async function batchesOf(cells, as, { tolerant, guessed, ...options } = {}) {
  const source = await openDelimited(rangeOf(csvOf(cells)), { header: true, ...options });
  const columns = [{ field: 0, type: source.fields[0].type, as, guessed }];
  const run = ({ columns: [column], faults = [] }) => ({
    form: column.utf8 ? "bytes" : column.codes ? "labels" : "numbers",
    labels: column.codes
      ? Array.from(column.codes, (code) => column.labels[code] ?? null)
      : Array.from(column, (value) => (Number.isNaN(value) ? null : String(value))),
    faults: faults.map((fault) => [fault.text, fault.error().place.line]),
  });
  const batches = [];
  for await (const batch of source.run({ columns, batchRows: 1, tolerant }, { run })) batches.push(batch);
  return batches;
}

test.each([
  [
    "numbers",
    ["7", '"8"', "9.0", "NA", "0", "-3", "999999999999999"],
    ["7", "8", "9", null, "0", "-3", "999999999999999"],
  ],
  ["bytes", ["ab", '"ab"', "NA", "", "Nan", "x".repeat(40)], ["ab", "ab", null, null, "Nan", "x".repeat(40)]],
  ["bytes", ["007", "07", "9007199254740993"], ["007", "07", "9007199254740993"]],
  ["labels", ["ab", " ab", '"a""b"', "é"], ["ab", "ab", 'a"b', "é"]],
  ["labels", ["3.1", "3.10", "3"], ["3.1", "3.10", "3"]],
])("keys come as %s: %j", async (form, cells, labels) => {
  expect(await batchesOf(cells, "key")).toEqual([{ form, labels, faults: [] }]);
});

test("a key has the label that a level would, wherever the batches are cut", async () => {
  const random = seeded(5);
  const odd = [
    "01",
    "001",
    "1.0",
    "1.10",
    '"2"',
    '" 2"',
    "+2",
    "NA",
    "n/a",
    "?",
    ".",
    "",
    '""',
    "1e3",
    "A1",
    "-0",
    ".0",
  ];
  const more = ["null", "<NA>", "\\N", "#N/A", "-nan", "12345678901234567", '"a,b"', "a b ", "5'11\""];
  for (const usual of [(n) => String(n), (n) => `id${n}`, (n) => String(n).padStart(6, "0")]) {
    const cells = Array.from({ length: 6000 }, (_, row) =>
      row > 3000 && random.uniform() < 0.1
        ? random.pick([...odd, ...more])
        : usual(Math.floor(random.uniform() * 5000)),
    );
    const levels = (await batchesOf(cells, "label")).flatMap(({ labels }) => labels);
    const keys = (await batchesOf(cells, "key", { pieceBytes: 128 })).flatMap(({ labels }) => labels);
    expect(keys).toEqual(levels);
  }
});

test("a tolerant request finds the line of each cell that cannot be read", async () => {
  const [batch] = await batchesOf(["1", "x", "NA", "2", "x", "3"], "number", { tolerant: true });
  expect(batch.labels).toEqual(["1", null, null, "2", null, "3"]);
  expect(batch.faults).toEqual([
    ["x", 3],
    ["x", 6],
  ]);
});

test("numbers past the look-ahead of a column of text are an error", async () => {
  const cells = [...Array(100_000).fill("pending".padEnd(45, "!")), "1.5", "2.5"];
  await expect(batchesOf(cells, "label", { guessed: true })).rejects.toMatchObject({
    value: "1.5",
    place: { line: 100_002 },
  });
});

test.each([
  ["follow", [...Array(30_000).fill("850"), "1.200"]],
  ["follow small numbers and", [...Array(30_000).fill("5"), "850", "1.234"]],
  ["come before", [...Array(30_000).fill("1.200"), "850"]],
])("points that %s whole numbers far down may group thousands", async (_, cells) => {
  await expect(readAll(csvOf(cells))).rejects.toMatchObject({ code: "AMBIGUOUS" });
});

test("eight-digit identifiers that begin like dates are numbers, or else keep their digits", async () => {
  const ids = Array.from({ length: 20_000 }, (_, row) => 20230101 + Math.floor(row / 100));
  expect((await readAll(csvOf(ids))).columns[0]).toEqual(ids);
  const cells = [...Array.from({ length: 20 }, (_, day) => String(20230101 + day)), "20230140"];
  expect((await batchesOf(cells, "key"))[0].labels).toEqual(cells);
});

test("two currencies are refused although no batch holds both", async () => {
  const bare = Array(30_000).fill("1.5");
  const text = csvOf([...bare, "$2", ...bare, "£3"]);
  await expect(readAll(text, { pieceBytes: 2 ** 16 })).rejects.toMatchObject({ place: { column: "id" } });
});
