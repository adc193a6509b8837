import { readFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { openFiles } from "../../src/node/files.ts";
import { openSource } from "../../src/read/index.ts";
import { hasReferenceData, referencePath } from "../support/reference-data.js";
import { fixture, inPieces, readAll, readEcho } from "./helpers.js";

const book = await writeExcelFile([
  {
    sheet: "First",
    data: [
      ["x", "g"],
      [1, "a"],
      [null, "b"],
      [3.5, "a"],
    ],
  },
  {
    sheet: "2024",
    data: [
      ["z", "y"],
      [7, 8],
      [9, 10],
    ],
  },
]).toBuffer();
const FIRST = { x: [1, null, 3.5], g: ["a", "b", "a"] };
const SHEET = "xl/worksheets/sheet1.xml";

/** The archive with another unpacked size in the directory entry of its first sheet. */
function claiming(archive, size) {
  const bytes = Buffer.from(archive);
  bytes.writeUInt32LE(size, bytes.lastIndexOf(SHEET) - 46 + 24);
  return bytes;
}

describe.each([
  ["openSource", openSource],
  ["openFiles", openFiles],
])("%s", (_, open) => {
  test("reads the first sheet, from bytes or a stream, packed or not", async () => {
    for (const data of [book, inPieces(book, 100), zipSync(unzipSync(book), { level: 0 })]) {
      expect(await readAll(open(data))).toEqual(FIRST);
    }
  });

  test("refuses a workbook that is cut short, or has one digit changed", async () => {
    await expect(open(book.subarray(0, -30))).rejects.toThrow("xlsx file is cut short");
    const stored = Buffer.from(zipSync(unzipSync(book), { level: 0 }));
    stored.write("4", stored.indexOf("<v>3.5") + 3);
    await expect(open(stored)).rejects.toThrow("xlsx file is cut short or damaged");
  });

  test("refuses a workbook that unpacks too far, whatever it claims", async () => {
    await expect(open(claiming(book, 2 ** 30))).rejects.toMatchObject({ code: "LIMIT" });
    const bomb = zipSync({ ...unzipSync(book), [SHEET]: new Uint8Array(2 ** 24) });
    await expect(open(claiming(bomb, 1000))).rejects.toThrow("damaged");
  });
});

test.each([2, "2", "2024", 2024])("finds the sheet %j", async (sheet) => {
  expect(await readAll(openSource(book, { sheet }))).toEqual({ z: [7, 9], y: [8, 10] });
});

test("names the sheets when one is not found", async () => {
  await expect(openSource(book, { sheet: "Frist" })).rejects.toThrow('Did you mean "First"?');
  await expect(openSource(book, { sheet: 3 })).rejects.toThrow('Choose from "First", "2024".');
});

test("echoes its rows", async () => {
  expect(await readEcho(await openSource(book))).toEqual([
    ["1", "a"],
    ["", "b"],
    ["3.5", "a"],
  ]);
});

test("reads title rows and both spellings of the 1904 calendar, beside a sheet that is too large", async () => {
  const parts = unzipSync(readFileSync(fixture("openpyxl.xlsx")));
  const xml = Buffer.from(parts["xl/workbook.xml"]).toString();
  expect(xml).toContain('date1904="1"');
  const respelt = zipSync({ ...parts, "xl/workbook.xml": strToU8(xml.replace('1904="1"', '1904="true"')) });
  for (const data of [fixture("openpyxl.xlsx"), respelt]) {
    const { when, units } = await readAll(openFiles(data, { sheet: "sales" }));
    expect([when, units]).toEqual([
      [Date.UTC(2020, 2, 4, 13) / 864e5, 18326],
      [3, 4.5],
    ]);
  }
  await expect(openFiles(fixture("openpyxl.xlsx"))).rejects.toThrow("stray cell");
});

test("a zip that is no workbook says so", async () => {
  await expect(openSource(zipSync({ "a.csv": strToU8("x\n1\n") }))).rejects.toThrow("zip archive");
});

test.skipIf(!hasReferenceData)("reads a workbook saved by Excel", async () => {
  const table = await readAll(openFiles(referencePath("real/Real estate valuation data set.xlsx")));
  expect(table["X2 house age"]).toHaveLength(414);
  expect(table["Y house price of unit area"][0]).toBe(37.9);
});

test("a first sheet of notes is not taken for the table unasked", async () => {
  const notes = await writeExcelFile([
    { sheet: "About", data: [["Synthetic data"], ["See the next sheet"]] },
    {
      sheet: "Data",
      data: [
        ["x", "y"],
        [1, 2],
      ],
    },
  ]).toBuffer();
  await expect(openSource(notes)).rejects.toThrow('the option sheet with one of "About", "Data"');
  expect(await readAll(openSource(notes, { sheet: 1, header: true }))).toEqual({
    "Synthetic data": ["See the next sheet"],
  });
});
