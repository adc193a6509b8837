import { describe, expect, test } from "vitest";
import { readAll as readSheet, sheet } from "../../data/support.js";
import { readAll } from "./support.js";

const BODY = "1.5,4,9\n2.5,7,8\n3.5,6,1\n";
const CLEAN = { x: [1.5, 2.5, 3.5], y: [4, 7, 6], z: [9, 8, 1] };

/** Reads the text as a file and as a sheet, which must agree. */
async function read(text, options) {
  const { names, columns } = await readAll(text, options);
  const table = Object.fromEntries(names.map((name, at) => [name, columns[at]]));
  expect(readSheet(sheet(text, options))).toEqual(table);
  return table;
}

describe("reads as the clean file does", () => {
  test.each([
    ["a title with as many commas as the table", `Town, Rain, May\nx,y,z\n${BODY}`],
    ["such a title without spaces, above a shorter line", `Town,Rain,May\nUnits: mm\nx,y,z\n${BODY}`],
    ["a title with more commas", `Town,Rain,May,June\nx,y,z\n${BODY}`],
    ["three rows of headings", `x,y,z\nHow far?,How long?,How old?\nid_a,id_b,id_c\n${BODY}`],
    ["headings and units", `x,y,z\nlength,mass,age\nm,kg,days\n${BODY}`],
    ["pandas' two levels, names first", `Price,y,z\nTicker,A,A\nx,,\n${BODY}`],
    ["pandas' two levels, names last", `,size,size\n,y,z\nx,,\n${BODY}`],
    ["notes below", `x,y,z\n${BODY},,\nData from: a database,,\nLast updated: 01/15/2024,,\n`],
    ["notes of other widths", `x,y,z\n${BODY}\nSource: ONS, 2020\n* Figures are provisional\n`],
    ["a code fence", "```csv\nx,y,z\n".concat(BODY, "```\n")],
    ["a total in a column of numbers, and a note", `x,y,z\n${BODY}Total,17,18\nSee the annex,,\n`],
  ])("%s", async (_, text) => {
    expect(await read(text)).toEqual(CLEAN);
  });
});

test.each([
  [",a,a,b\n,mean,std,mean\nk,,,\n", ["k", "a_mean", "std", "b_mean"]],
  [",a,b,c\n,mean,mean,mean\nk,,,\n", ["k", "a", "b", "c"]],
])("the headings %j tell repeated names apart", async (top, names) => {
  expect(Object.keys(await read(top + BODY.replaceAll("\n", ",2\n")))).toEqual(names);
});

test("two levels of repeated names are joined", async () => {
  const text = "Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDay,,,,\n1,2,3,4,5\n2,7,1,8,2\n";
  expect(Object.keys(await read(text))).toEqual(["Day", "Close_A", "Close_B", "Open_A", "Open_B"]);
});

test("a last row with only a name is no note", async () => {
  expect((await read("town,x\nLeeds,1\nYork,2\nNew York,\n")).x).toEqual([1, 2, NaN]);
});

describe("skip", () => {
  test("passes over lines of any kind", async () => {
    expect(await read(`7,8,9\n\na;"b;c\n1,2,3\nx,y,z\n${BODY}`, { skip: 4 })).toEqual(CLEAN);
  });

  test("may pass more than the first bytes read, and lines keep their numbers", async () => {
    const text = `${"1;2\r\n".repeat(50_000)}x,y,z\n${BODY}`;
    expect((await readAll(text, { skip: 50_000, lines: true })).lines).toEqual([50_002, 50_003, 50_004]);
  });

  test("past the end is an error that names it", async () => {
    await expect(readAll(BODY, { skip: 9 })).rejects.toMatchObject({ options: [{ name: "skip" }] });
  });
});

describe("a code for missing values", () => {
  const table = (code) => `x,y\n1,${code}\n2,5\n3,7\n`;

  test.each([
    ["Missing: -99", "-99.0"],
    ["# Missing values are coded as -999.9", "-999.9"],
    ["Rain (9999 = no data)", "9999"],
    ["NODATA_value -9999", "-9999"],
  ])("is taken from %j", async (title, code) => {
    for (const skip of [0, 1])
      expect((await read(`${title}\n${table(code)}`, { skip })).y).toEqual([NaN, 5, 7]);
  });

  test("is not taken from a count, or against keep", async () => {
    expect((await read(`Missing: 12\n${table(12)}`)).y).toEqual([12, 5, 7]);
    expect((await read(`Missing: -99\n${table(-99)}`, { keep: ["-99"] })).y).toEqual([-99, 5, 7]);
  });
});
