import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { fitFile } from "../../../dist/node.js";

const folder = mkdtempSync(join(tmpdir(), "leastsq-input-"));
afterAll(() => rmSync(folder, { recursive: true }));

let count = 0;
function fitText(content, formula, options) {
  const path = join(folder, `${count++}.csv`);
  writeFileSync(path, content);
  return fitFile(path, formula, options);
}

// Each is x = 1, 2, 3, 4 and y = 1, 3, 2, 5, shifted or scaled alike, so the slope is 1.1.
const CLEAN = "x,y\n1,1\n2,3\n3,2\n4,5\n";
const dated = (...days) => `day,y\n${days.map((day, row) => `${day},${[1, 3, 2, 5][row]}\n`).join("")}`;

describe("gives the clean file's slope", () => {
  test.for([
    ["no header", CLEAN.slice(4)],
    ["carriage returns", CLEAN.replaceAll("\n", "\r")],
    ["UTF-16 with tabs", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
    ["Windows-1252", Buffer.from("Größe;Preis\n1;1 \x80\n2;3 \x80\n3;2 \x80\n4;5 \x80\n", "latin1")],
    ["a sep line", `sep=|\n${CLEAN.replaceAll(",", "|")}`],
    [
      "Octave's text format",
      "# Created by Octave\n# name: A\n# rows: 4\n# columns: 2\n 1 1\n 2 3\n 3 2\n 4 5\n\n\n",
    ],
    [
      "numpy's commented header",
      "# x y\n1.0e+00 1.0e+00\n2.0e+00 3.0e+00\n3.0e+00 2.0e+00\n4.0e+00 5.0e+00\n",
    ],
    ["R's write.table", '"x" "y"\n"1" 1 1\n"2" 2 3\n"3" 3 2\n"4" 4 5\n'],
    ["pandas' index", ",x,y\n0,1,1\n1,2,3\n2,3,2\n3,4,5\n"],
    ["a title, units and totals", "Trial 7,\n,\nx,y\nkg,cm\n1,1\n2,3\n\n3,2\n4,5\nTotal,11\n,\n"],
    ["decimal commas", "x;y;\n1,5;1;\n2,5;3;\n3,5;2;\n4,5;5;\n;;\n"],
    ["thousands points", "x;y\n1.000,5;1.000\n2.000,5;3.000\n3.000,5;2.000\n4.000,5;5.000\n"],
    ["dollars", 'x,y\n1000,"$1,000.00"\n2000,"$3,000.00"\n3000,"$2,000.00"\n4000,"$5,000.00"\n'],
    ["percents", "x,y\n1%,1\n2%,3\n3%,2\n4%,5\n"],
    ["negatives", "x,y\n−4,(5)\n−3,(3)\n−2,(4)\n−1,(1)\n"],
    ["missing cells", `${CLEAN}NA,7\n8,?\n,9\n#N/A,null\n`],
    ["day-first dates", dated("30/01/2024", "31/01/2024", "01/02/2024", "02/02/2024")],
    ["month-first dates", dated("1/30/24", "1/31/24", "2/1/24", "2/2/24")],
    ["an empty top", `x,y\n${",1.00000000000000000000000\n".repeat(200_000)}${CLEAN.slice(4)}`],
  ])("%s", async ([, content]) => {
    const model = await fitText(content);
    expect(model.n).toBe(4);
    expect(model.coefficients.map(({ estimate }) => estimate).slice(1)).toEqual([expect.closeTo(1.1, 10)]);
  });
});

describe("refuses", () => {
  const long = (row) => `x,y\n${row.repeat(200_000)}`;
  test.for([
    ["a slip", "x,y\n1,1\n12o3,3\n3,2\n", "BAD_VALUE", 3, /"12o3".*factor\(x\)/],
    ["units", "x,y\n1 kg,1\n2 kg,3\n3 kg,2\n", "BAD_VALUE", 2, /"1 kg"/],
    ["1,234 alone", 'x,y\n"1,234",1\n"2,345",3\n"3,456",2\n', "AMBIGUOUS", 2, /decimal/],
    ["1.234 among semicolons", "x;y\n1.234;1\n2.345;3\n3.456;2\n", "AMBIGUOUS", 2, /decimal/],
    ["03/04/2020 alone", dated("03/04/2020", "04/05/2020", "05/06/2020"), "AMBIGUOUS", 2, /dateOrder/],
    ["a late decimal comma", `${long("1.5,2\n")}"2,5",3\n`, "BAD_VALUE", 200_002, /decimal/],
    [
      "a late 1.020 among semicolons",
      `x;y\n${"1;200000000000000000000000\n".repeat(200_000)}1.020;3\n`,
      "AMBIGUOUS",
      200_002,
      /decimal/,
    ],
    ["a late fraction among percents", `${long("5%,2\n")}0.05,3\n`, "BAD_VALUE", 200_002, /one unit/],
    [
      "late text under an empty top",
      `${long(",2.00000000000000000000000\n")}red,3\n`,
      "BAD_VALUE",
      200_002,
      /factor\(x\)/,
    ],
  ])("%s", async ([, content, code, line, message]) => {
    await expect(fitText(content)).rejects.toMatchObject({
      code,
      place: { line },
      message: expect.stringMatching(message),
    });
  });
});

test("an ambiguous or dirty column that is not used does no harm", async () => {
  const model = await fitText('x,d,n,n,y\n1,03/04/2020,"1,234",1,1\n2,,,12o3,3\n3,,,3,2\n4,,,4,5\n', "Y ~ X");
  expect(model.coefficients[1].estimate).toBeCloseTo(1.1, 12);
});

test.each(["°C", "año", "Größe"])("the Windows-1252 name %s is not taken for GBK", async (name) => {
  const { coefficients } = await fitText(Buffer.from(CLEAN.replace("x", name), "latin1"));
  expect(coefficients[1].term).toBe(name);
});

test("a level spelt NA is reported, and keep restores it", async () => {
  const content = "region,y\nEU,1\nEU,3\nAS,2\nAS,4\nNA,7\nNA,9\n";
  const { warnings } = await fitText(content);
  expect(warnings.find(({ code }) => code === "MISSING_SPELLINGS").message).toMatch(/"region", "NA"/);
  const { coefficients } = await fitText(content, undefined, { keep: ["NA"] });
  expect(coefficients.at(-1)).toMatchObject({ term: "regionNA", estimate: expect.closeTo(5, 12) });
});

test("factor() reads a column of numbers and text as levels", async () => {
  const { coefficients } = await fitText("rooms,y\n1,1\n1,3\n2,4\n2,6\n3+,9\n3+,11\n", "y ~ factor(rooms)");
  expect(coefficients.map(({ estimate }) => estimate)).toEqual(
    [2, 3, 8].map((value) => expect.closeTo(value, 12)),
  );
});
