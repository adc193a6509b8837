import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CellReader } from "../../src/data/cells/cell-reader.ts";
import { inferFormats } from "../../src/data/cells/column-format.ts";
import { mergeNotes, noteWarnings } from "../../src/data/cells/notes.ts";
import { findField } from "../../src/data/fields.ts";
import { tableSource } from "../../src/data/memory.ts";
import { codesOf, errorOf, readAll } from "./support.js";

const read = (x, options, others) => readAll(tableSource({ x, ...others }, options), { only: ["x"] }).x;
const days = (iso) => Date.parse(iso) / 86_400_000;

/** Reads a cell that lies below the sample. */
function readLater(sample, cell, options) {
  const [format] = inferFormats(["x"], [sample], options);
  const type = format.type === "empty" ? "number" : format.type;
  return new CellReader(format, { type, as: "number" }, new Map(), () => ({ line: 9 })).number(cell, 0);
}

describe("numbers", () => {
  test.each([
    [
      ["1", " 2.5 ", "3.", ".5", "+1e3", "-2E-2"],
      [1, 2.5, 3, 0.5, 1000, -0.02],
    ],
    [
      ["1,5", "2", "1,234", "1,5E3"],
      [1.5, 2, 1.234, 1500],
    ],
    [
      ["1,234.5", "1,234", "12,34,567"],
      [1234.5, 1234, 1234567],
    ],
    [
      ["1.234,5", "1.234", "1.234.567"],
      [1234.5, 1234, 1234567],
    ],
    [
      ["1\u00a0234,5", "1\u202f000", "1'000"],
      [1234.5, 1000, 1000],
    ],
    [
      ["$1,200.50", "-$3", "$-4", "($5)", "$(6)", "7"],
      [1200.5, -3, -4, -5, -6, 7],
    ],
    [
      ["12,5 €", "3 €"],
      [12.5, 3],
    ],
    [
      ["12%", "0.5 %", "0"],
      [12, 0.5, 0],
    ],
    [
      ["−3", "(4.5)", "6-", "１２．５"],
      [-3, -4.5, -6, 12.5],
    ],
    [
      ["1.234", "2.345"],
      [1.234, 2.345],
    ],
    [
      ["inf", "-Infinity", "1"],
      [Infinity, -Infinity, 1],
    ],
    [
      ["1", "", "NA", "n/a", "NaN", "null", "?", "#N/A"],
      [1, NaN, NaN, NaN, NaN, NaN, NaN, NaN],
    ],
  ])("%j", (cells, expected) => expect(read(cells)).toEqual(expected));

  test("survive every way of grouping digits", () => {
    const marks = fc.constantFrom([",", "."], [".", ","], [" ", ","], ["'", "."], ["", ","]);
    const property = fc.property(
      fc.integer(),
      fc.integer({ min: 10, max: 99 }),
      marks,
      (whole, cents, [group, mark]) => {
        const text = String(whole).replace(/\B(?=(\d{3})+$)/g, group) + mark + cents;
        expect(read([text])).toEqual([Number(`${whole}.${cents}`)]);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  test("1,234 is settled by the option or by another column, and else refused", () => {
    expect(errorOf(() => read(["1,234", "987"]))).toMatchObject({
      code: "AMBIGUOUS",
      remedy: expect.stringContaining("decimal"),
    });
    expect(read(["1,234"], { decimal: "," })).toEqual([1.234]);
    expect(read(["1,234"], {}, { z: ["0.5"] })).toEqual([1234]);
    expect(read(["1,234"], {}, { z: ["0,5"] })).toEqual([1.234]);
    expect(read(["5"], {}, { z: ["1,234"] })).toEqual([5]);
  });

  test("1.234 is in doubt only where commas may be decimal marks", () => {
    expect(errorOf(() => read(["1.234"], { delimiter: ";" })).code).toBe("AMBIGUOUS");
    expect(read(["1.234"], { delimiter: ";" }, { z: ["0,5"] })).toEqual([1234]);
    expect(read(["1.234"], { delimiter: ";" }, { z: ["0.5"] })).toEqual([1.234]);
    expect(read(["1.234"], {}, { z: ["1.000,5"] })).toEqual([1234]);
    for (const delimiter of [",", "\t", undefined]) {
      expect(errorOf(() => read(["1.234"], { delimiter }, { z: ["1,2"] })).code).toBe("AMBIGUOUS");
    }
  });

  test.each([
    [["1.5"], "2,5"],
    [["1,5"], "2.5"],
    [["1"], "2,5"],
    [["1"], "1,234"],
    [["1"], "0x10"],
    [["5%"], "0.05"],
    [["0.05"], "5%"],
    [["$5"], "€5"],
    [["31/01/2020"], "01/31/2020"],
    [["2020-01-31"], "2020-02-30"],
    [["2020-01-31"], "03/04/2020"],
    [["true"], "maybe"],
    [[""], "red"],
  ])("below %j, %j is an error", (sample, cell) => {
    expect(errorOf(() => readLater(sample, cell))).toMatchObject({
      place: { line: 9, column: "x" },
      value: cell,
    });
  });

  test("read Fortran's exponents", () => expect(read(["1.5D+02"])).toEqual([150]));

  test("may come below an empty sample", () => expect(readLater([""], "2.5")).toBe(2.5));
});

describe("types", () => {
  test.each([
    [["1", "12o3", "3"], "12o3"],
    [["5", "12o3"], "12o3"],
    [["12 kg", "13 kg"], "12 kg"],
    [["1.5x", "2.5x"], "1.5x"],
    [["12 apples", "13 apples", "7 apples"], "12 apples"],
    [["unknown", "unknown", "unknown", "1", "2"], "unknown"],
    [["-", "-", "1"], "-"],
    [["<0.5", "<0.5", "4"], "<0.5"],
    [["'1", "'2"], "'1"],
    [["1", "#DIV/0!"], "#DIV/0!"],
  ])("%j never turns categorical unasked", (cells, value) => {
    const error = errorOf(() => read(cells));
    expect(error).toMatchObject({ code: "BAD_VALUE", value, place: { column: "x" } });
    expect(error.remedy).toMatch(/factor\(x\)/);
  });

  test.each([
    [["<1H OCEAN", "INLAND"]],
    [["A1", "2B", "3B"]],
    [["<5", ">5"]],
    [["3G", "4G", "5G"]],
    [["1st", "2nd", "3rd"]],
    [["18-24", "25-34", "65+"]],
    [["18.00.00", "19.00.00"]],
    [["+", "-", "+"]],
    [["audi", "fiat", "bmw", "500"]],
  ])("%j stays text", (cells) => expect(read(cells)).toEqual(cells));

  test("booleans have any case", () => expect(read(["TRUE", "false", "True"])).toEqual([1, 0, 1]));
});

describe("dates", () => {
  test.each([
    "2024-01-31",
    "2024/01/31",
    "31/01/2024",
    "1/31/2024",
    "31.01.2024",
    "31 Jan 2024",
    "31-Jan-24",
    "1/31/24",
    "January 31, 2024",
    "2024年1月31日",
    "2024-01-31T00:00:00.000Z",
    "2024-01-31 05:30+05:30",
    "2024-01-30T19:00:00-0500",
    "1/31/2024 12:00 AM",
    "Wed, 31 Jan 2024 00:00:00 GMT",
  ])("%s", (text) => expect(read([text])).toEqual([days("2024-01-31")]));

  test("keep the time of day", () => expect(read(["1970-01-02 6:00 pm"])).toEqual([1.75]));

  test("03/04/2020 is settled by the option or by other dates, and else refused", () => {
    expect(errorOf(() => read(["03/04/2020"]))).toMatchObject({
      code: "AMBIGUOUS",
      remedy: expect.stringContaining("dateOrder"),
    });
    expect(read(["03/04/2020"], { dateOrder: "mdy" })).toEqual([days("2020-03-04")]);
    expect(read(["03/04/2020", "13/04/2020"])[0]).toBe(days("2020-04-03"));
    expect(read(["03/04/2020"], {}, { z: ["04/13/2020"] })).toEqual([days("2020-03-04")]);
  });

  test("with two-digit years are refused where the year could come first", () => {
    expect(errorOf(() => read(["24-01-30", "24-01-31"])).code).toBe("AMBIGUOUS");
    expect(read(["24-01-31"], { dateOrder: "ymd" })).toEqual([days("2024-01-31")]);
  });
});

describe("labels and missing values", () => {
  test("each value has one label", () => {
    const source = tableSource({
      text: ["é ", "e\u0301", "a\u00a0b"],
      number: ["1.0", 1, "12345678901234567891"],
      flag: [true, "false", null],
      date: ["31/01/2024", new Date("2024-01-31"), "2024-01-31 12:00"],
    });
    expect(readAll(source, { as: "label" })).toEqual({
      text: ["é", "é", "a b"],
      number: ["1", "1", "12345678901234567891"],
      flag: ["TRUE", "FALSE", null],
      date: ["2024-01-31", "2024-01-31", "2024-01-31T12:00:00.000Z"],
    });
  });

  test("a listed number matches however it is written", () => {
    expect(read(["-200", "-200,0", "2,5"], { na: ["-200"] })).toEqual([NaN, NaN, 2.5]);
    expect(read([-200, 3], { na: ["-200"] })).toEqual([NaN, 3]);
  });

  test("a level spelt NA is reported, and can be kept", () => {
    const source = tableSource({ region: ["EU", "NA", "Na"] });
    expect(readAll(source).region).toEqual(["EU", null, "Na"]);
    expect(source.warnings()[0].message).toMatch(/"region", "NA" counted as missing.*option keep/);
    expect(read(["EU", "NA"], { keep: ["NA"] })).toEqual(["EU", "NA"]);
  });

  test("levels that differ in case are reported, also across threads", () => {
    const source = tableSource({ sex: ["male", "female", "male", "Male"] });
    readAll(source);
    expect(codesOf(source)).toEqual(["SIMILAR_LEVELS"]);
    const part = (label) =>
      structuredClone(new Map([["g", { missing: new Set(), labels: new Set([label]) }]]));
    const notes = part("a");
    mergeNotes(notes, part("A"));
    expect(noteWarnings(notes)[0].message).toContain('"A", "a"');
  });
});

test("findField prefers the exact name, then ignores case", () => {
  const fields = ["Area", "t", "T", "dup", "dup", "Größe"].map((name) => ({ name }));
  expect(["area", "T", "gro\u0308ße"].map((name) => findField(fields, name))).toEqual([0, 2, 5]);
  expect(errorOf(() => findField(fields, "dup")).code).toBe("AMBIGUOUS");
  expect(errorOf(() => findField(fields, "aera"))).toMatchObject({
    code: "UNKNOWN_COLUMN",
    remedy: 'Did you mean "Area"?',
  });
});
