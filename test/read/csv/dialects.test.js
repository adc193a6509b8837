import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hasReferenceData, referencePath } from "../../support/reference-data.js";
import { readAll } from "./support.js";

const CLEAN = [
  [1.5, 2, -3.25],
  [10, 20.5, 30],
];

describe("files as people save them", () => {
  test.each([
    ["semicolons", "a;b\n1.5;10\n2;20.5\n-3.25;30\n"],
    ["decimal commas", "a;b\n1,5;10\n2;20,5\n-3,25;30\n"],
    ["quoted decimal commas", 'a,b\n"1,5",10\n2,"20,5"\n"-3,25",30\n'],
    ["tabs", "a\tb\n1.5\t10\n2\t20.5\n-3.25\t30"],
    ["pipes with spaces", "a | b\n1.5 | 10\n2 | 20.5\n-3.25 | 30\n"],
    ["commas with spaces", "a, b\n1.5, 10\n2, 20.5\n-3.25, 30\n"],
    ["aligned columns", "    a     b\n  1.5    10  \n    2 \t20.5\n-3.25    30\n   \n"],
    ["spaces with decimal commas", "a b\n1,5 10\n2 20,5\n-3,25 30\n"],
    ["a byte order mark and sep=", "\ufeffsep=;\r\na;b\r\n1.5;10\r\n2;20.5\r\n-3.25;30\r\n"],
    ["a byte order mark before a quote", '\ufeff"a","b"\r1.5,10\r2,20.5\r-3.25,30\r'],
    ["a title", "Sales, by year\n\na;b\n1,5;10\n2;20,5\n-3,25;30\n"],
    ["comments", '# he said,"so\n#\na,b\n1.5,10\n# one, two\n2,20.5\n# three\n-3.25,30\n'],
    ["empty rows and columns", "a,b,,\n1.5,10,,\n,,,\n\n2,20.5\n , ,\n-3.25,30,,\n,,,\n"],
  ])("%s", async (_, text) => {
    expect(await readAll(text)).toMatchObject({ names: ["a", "b"], columns: CLEAN, warnings: [] });
  });

  test.each([
    ["commas", "1.5,10\n2,20.5\n-3.25,30\n"],
    ["decimal commas", "1,5;10\n2;20,5\n-3,25;30\n"],
    ["Octave", "# Created by Octave\n# name: m\n# rows: 3\n 1.5 10\n 2 20.5\n -3.25 30\n\n\n"],
    ["exponents", "   1.50000000e+00   1.00000000e+01\n   2.0e+00   2.05e+01\n  -3.25e+00   3.0e+01\n"],
  ])("without a header: %s", async (_, text) => {
    expect(await readAll(text)).toMatchObject({ names: ["x1", "y"], columns: CLEAN });
  });

  test.each([
    ["lists in a cell", "id,tags\n1,1;2\n2,3;4\n", ["id", "tags"]],
    ["words in a tabbed cell", "Mazda 3\t5\nAudi 80\t7\n", ["x1", "y"]],
    ["one column of words", "home town\nNew York\nSan Jose\n", ["home town"]],
    ["one column of numbers", "area\n1650\n2000\n", ["area"]],
    ["a header alone", "a,b", ["a", "b"]],
  ])("delimiter of %s", async (_, text, names) => {
    expect((await readAll(text)).names).toEqual(names);
  });

  test("one column with decimal commas, when told", async () => {
    expect((await readAll("x\n1,5\n2,25\n", { decimal: "," })).columns).toEqual([[1.5, 2.25]]);
  });

  test("cells that start with a hash are data", async () => {
    const { columns } = await readAll("x,color\n1,a\n#N/A,#ff0000\n3,b\n");
    expect(columns).toEqual([
      [1, NaN, 3],
      ["a", "#ff0000", "b"],
    ]);
  });

  test("a line that may not be a comment is reported", async () => {
    const { columns, warnings } = await readAll("name,x,y\na,1,2\n#1 seller,3\nb,4,5\n");
    expect(columns[1]).toEqual([1, 4]);
    expect(warnings).toMatchObject([{ code: "ROWS_SKIPPED" }]);
  });

  test("missing cells, dates, booleans and money", async () => {
    const text =
      'x,day,ok,cost,kind\nNA,1970-01-02,TRUE,"$1,200.50", a\n-200.0,,false,$3,"a"\n7,1969-12-31,,,\n';
    const { columns } = await readAll(text, { na: ["-200"] });
    expect(columns).toEqual([
      [NaN, NaN, 7],
      [1, NaN, -1],
      [1, 0, NaN],
      [1200.5, 3, NaN],
      ["a", "a", null],
    ]);
  });

  test("a total above a footnote is reported, however far down", async () => {
    const { warnings } = await readAll(`name,x\n${"a,1\n".repeat(30_000)}Total,30000\nSource: survey,\n`);
    expect(warnings).toMatchObject([{ code: "TOTALS_ROW", message: expect.stringContaining("line 30002") }]);
  });

  test("many distinct labels", async () => {
    const labels = Array.from({ length: 30_000 }, (_, row) => `${"level ".repeat(row % 7)}n${row % 9001}x`);
    const { columns } = await readAll(`x,g\n${labels.map((label) => `1,${label}`).join("\n")}`);
    expect(columns[1]).toEqual(labels);
  });
});

describe("what the first rows leave open is settled further down", () => {
  const below = (top, last) => `${top}${top.slice(top.indexOf("\n") + 1).repeat(20_000)}${last}`;

  test.each([
    ["the order of dates", below("d,y\n01/02/1970,1\n", "13/02/1970,2\n"), [31, 43]],
    ["the type of an empty column", below("g,y\n,1\n", "late,2\n"), [null, "late"]],
    ["the decimal mark", below("x;y\n950;1\n", "1.020;1\n2,5;2\n"), [1020, 2.5]],
  ])("%s", async (_, text, last) => {
    expect((await readAll(text)).columns[0].slice(-2)).toEqual(last);
  });
});

describe("echo", () => {
  test("gives cells as written, and lines where they are safe to copy", async () => {
    const rows = ['1.50,"a,b"', "NA,c", "-1e3,=1+1", "-2,-2+3", '+4,"@x"', "-.5,d"];
    const { cells, copies } = await readAll(`x,t,\r\n${rows.join(",\r\n")}`, { echo: true });
    expect(cells.slice(0, 3)).toEqual([
      ["1.50", "a,b"],
      ["NA", "c"],
      ["-1e3", "=1+1"],
    ]);
    expect(copies).toEqual([rows[0], rows[1], null, null, null, rows[5]]);
  });

  test("does not offer a line with a stray quote", async () => {
    expect(await readAll('x,t\n1,5" nail\n', { echo: true })).toMatchObject({
      copies: [null],
      cells: [["1", '5" nail']],
    });
  });
});

describe.skipIf(!hasReferenceData)("real files", () => {
  test.each([
    ["Advertising.csv", 200, 5, "Sales", 13.4],
    ["winequality-red.csv", 1599, 12, "alcohol", 11],
    ["penguins.csv", 344, 8, "body_mass_g", 3775],
    ["housing.csv", 20_640, 10, "median_income", 2.3886],
    ["co2_mm_mlo.csv", 798, 8, "month", 8],
    ["auto-mpg.data", 398, 9, "x5", 2720],
    ["AirQualityUCI.csv", 9357, 15, "AH", 0.5028],
  ])("%s", async (file, rows, width, name, last) => {
    const { names, columns } = await readAll(readFileSync(referencePath(`real/${file}`)));
    expect([columns[0].length, names.length]).toEqual([rows, width]);
    expect(columns[names.indexOf(name)].at(-1)).toBe(last);
  });
});
