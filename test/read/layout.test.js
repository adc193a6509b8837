import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codesOf, errorOf, readAll, sheet } from "../data/support.js";

const BODY = "1.5,4\n2.5,7\n3.5,6";
const XY = { x: [1.5, 2.5, 3.5], y: [4, 7, 6] };
const UNNAMED = { x1: XY.x, y: XY.y };
const SPACES = { delimiter: " " };

describe("the header", () => {
  test.each([
    ["plain", `x,y\n${BODY}`, XY],
    ["none", BODY, UNNAMED],
    ["spaces round names", ` x ,y\u00a0\n${BODY}`, XY],
    ["comments", `# one, two, three\n#\n# n,3\nx,y\n${BODY}`, XY],
    ["comments and none", `# Exported: today, late\n${BODY}`, UNNAMED],
    ["a title", `Report\n\nx,y\n${BODY}`, XY],
    ["a padded title", `Report,\n,\nx,y\n${BODY}`, XY],
    ["a title and none", `Report,\n${BODY}`, UNNAMED],
    ["commented names", `# x,y\n${BODY}`, XY],
    ["empty trailing columns", "x,y,,\n1.5,4,,\n2.5,7,,\n3.5,6,,\n,,,", XY],
    ["an empty first column", ",,\n,x,y\n,1.5,4\n,2.5,7\n,3.5,6", XY],
    ["an empty first column and none", ",1.5,4\n,2.5,7\n,3.5,6", UNNAMED],
    ["a group row", "Details,Values,\ng,x,y\na,1.5,4\nb,2.5,7\na,3.5,6", { g: ["a", "b", "a"], ...XY }],
    ["a name like a missing value", `NA,y\n${BODY}`, { NA: XY.x, y: XY.y }],
    ["a first name of #", "#,x\n1,5\n2,3", { "#": [1, 2], x: [5, 3] }],
    ["a first name of # of", "# of rooms,x\n1,5\n2,3", { "# of rooms": [1, 2], x: [5, 3] }],
    ["cells that start with #", "c,y\n#f00,1\n#0f0,2", { c: ["#f00", "#0f0"], y: [1, 2] }],
    ["only text", "a,b\nu,v\nw,z", { a: ["u", "w"], b: ["v", "z"] }],
    ["no rows", "x,y", { x: [], y: [] }],
    ["one column", "y\n1\n5", { y: [1, 5] }],
    ["a first row with gaps", "x,y\nNA,\n1,2", { x: [NaN, 1], y: [NaN, 2] }],
    [
      "a first row with gaps and none",
      "a,b,\nc,d,2\ne,f,3",
      { x1: ["a", "c", "e"], x2: ["b", "d", "f"], y: [NaN, 2, 3] },
    ],
    ["a first row with only a level", "g,x,y\na,,\nb,1,2", { g: ["a", "b"], x: [NaN, 1], y: [NaN, 2] }],
    ["years as data", "2019,5\n2020,7\n2021,6", { x1: [2019, 2020, 2021], y: [5, 7, 6] }],
  ])("%s", (_, text, expected) => {
    const source = sheet(text);
    expect(codesOf(source)).toEqual([]);
    expect(readAll(source)).toEqual(expected);
  });

  test.each([
    ["units", `x,y\nkg,m/s\n${BODY}`, XY, "ROWS_SKIPPED"],
    ["rare units", `x,y\nfurlongs,stone\n${BODY}`, XY, "ROWS_SKIPPED"],
    ["dashes for units", `x,y\n-,-\n${BODY}`, XY, "ROWS_SKIPPED"],
    ["metadata with numbers", `Samples,3\n\nx,y\n${BODY}`, XY, "ROWS_SKIPPED"],
    ["repeated group names", `size,size\nx,y\n${BODY}`, XY, "ROWS_SKIPPED"],
    [
      "years",
      "land,2019,2020\na,1.5,4\nb,2.5,7",
      { land: ["a", "b"], 2019: [1.5, 2.5], 2020: [4, 7] },
      "HEADER_GUESSED",
    ],
    ["a year beside a name", `x,2020\n${BODY}`, { x: XY.x, 2020: XY.y }, "HEADER_GUESSED"],
    ["pandas' numbered columns", ",0,1\n0,1.5,4\n1,2.5,7\n2,3.5,6", { 0: XY.x, 1: XY.y }, "HEADER_GUESSED"],
    ["a totals row", `x,y\n${BODY}\nTotal,17\n,`, XY, "TOTALS_ROW"],
  ])("%s, with a warning", (_, text, expected, code) => {
    const source = sheet(text);
    expect(codesOf(source)).toEqual([code]);
    expect(readAll(source)).toEqual(expected);
  });

  test("is found below a title that spaces cut into cells", () => {
    for (const title of ["Yearly report", "The yearly report", "Report", "# name: A\n# rows: 3"]) {
      expect(readAll(sheet(`${title}\nx y\n${BODY.replaceAll(",", " ")}`, SPACES))).toEqual(XY);
    }
    expect(readAll(sheet(`# x y\n${BODY.replaceAll(",", " ")}`, SPACES))).toEqual(XY);
    expect(readAll(sheet(`# columns: 2\n${BODY.replaceAll(",", " ")}`, SPACES))).toEqual(UNNAMED);
  });

  test("of years is found below metadata", () => {
    const source = sheet("Source,Census\nUpdated,2024-01-05\n\nland,code,2019,2020\na,A,1.5,4\nb,B,2.5,7");
    expect(readAll(source)).toEqual({ land: ["a", "b"], code: ["A", "B"], 2019: [1.5, 2.5], 2020: [4, 7] });
  });

  test.each(["2019,2020\n1.5,4\n2.5,7", "dose,10\n1.5,4\n2.5,7", "0,1,2\n1.5,4.1,.2\n2.5,7.1,.3"])(
    "is asked for in %j",
    (text) => {
      expect(errorOf(() => sheet(text))).toMatchObject({ code: "AMBIGUOUS", place: { line: 1 } });
      expect(sheet(text, { header: true }).estimatedRows).toBe(2);
      expect(sheet(text, { header: false }).estimatedRows).toBe(3);
    },
  );

  test.each([
    [`12o3,4\n${BODY}`, 1, "12o3"],
    [`x,y\n12o3,4\n${BODY}`, 2, "12o3"],
    [`x,y\n1o,2o\n${BODY}`, 2, "1o"],
    ["g,y\na,none\nb,1\nc,2", 2, "none"],
    ["g,y\na,-\nb,1\nc,2", 2, "-"],
    [`x,y\n${BODY}\nx,y\n${BODY}`, 5, "x"],
  ])("never swallows a bad row in %j", (text, line, value) => {
    expect(errorOf(() => readAll(sheet(text), { batchRows: 9 }))).toMatchObject({
      code: "BAD_VALUE",
      place: { line },
      value,
    });
  });

  test("gives way to names", () => {
    expect(readAll(sheet(`a,b\n${BODY}`, { names: ["x", "y"] }))).toEqual(XY);
    expect(readAll(sheet(BODY, { names: ["x", "y"] }))).toEqual(XY);
    expect(errorOf(() => sheet(BODY, { names: ["x"] })).message).toContain("2 columns, but got 1 name");
  });

  test("is missed in an empty file", () => {
    expect(errorOf(() => sheet("\n# nothing\n")).code).toBe("BAD_FILE");
  });
});

describe("unnamed columns", () => {
  test.each([
    [",x,y\n1,1.5,4\n2,2.5,7", [true, false, false]],
    ["Unnamed: 0,x,y\n0,1.5,4\n1,2.5,7", [true, false, false]],
    ["x,y\n1,1.5,4\n2,2.5,7", [true, false, false]],
    ["x,y\n3,1.5,4\n8,2.5,7\n9,1,1", [true, false, false]],
    ["x,y\nMazda,1.5,4\nFiat,2.5,7", [true, false, false]],
    [",x,y\n0.5,1.5,4\n0.7,2.5,7", [false, false, false]],
    ["x,y,\n1,4,\n2,7,check\n3,6,", [false, false, true]],
  ])("in %j", (text, incidental) => {
    expect(sheet(text).fields.map((field) => Boolean(field.incidental))).toEqual(incidental);
  });
});

test("a margin left of a sheet's table is no column", () => {
  expect(sheet(",,\n,x,y\n,1,4").fields.map(({ name }) => name)).toEqual(["x", "y"]);
});

test("no row of plain numbers is ever lost without a word", () => {
  const cell = fc.constantFrom(
    "",
    "1",
    "2",
    "0",
    "2.5",
    "2019",
    "2020",
    "x",
    "y",
    "kg",
    "NA",
    "-",
    "12o3",
    "# a",
    "Total",
  );
  const rows = fc.array(fc.array(cell, { maxLength: 4 }), { maxLength: 7 });
  const property = fc.property(rows, (grid) => {
    let source;
    try {
      source = sheet(grid.map((row) => row.join(",")).join("\n"));
    } catch (error) {
      return ["AMBIGUOUS", "BAD_FILE"].includes(error.code);
    }
    const numeric = grid.filter((row) => row.length > 0 && row.every((text) => /^[\d.]+$/.test(text)));
    const kept = source.preview.filter((row) => row.every((text) => /^[\d.]*$/.test(text)));
    return source.warnings().length > 0 || kept.length >= numeric.length;
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
