// The workbooks here are synthetic, and written by hand so that each holds one thing that some program writes.
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { openSource } from "../../src/read/index.ts";
import { meaningOf } from "../../src/read/xlsx/number-formats.ts";
import { visitXml } from "../../src/read/xlsx/xml.ts";
import { inPieces, readAll, readColumns } from "./helpers.js";

const relationships = (list) =>
  `<Relationships>${list.map(([type, target], id) => `<Relationship Id="r${id}" Type="urn:x/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/** Style i + 1 has `formats[i]`: the id of a built-in format, or a code. No part is in its usual place. */
function workbook(tabs, { formats = [], strings = "" } = {}) {
  const ids = formats.map((format, at) => (typeof format === "number" ? format : 60 + at));
  const codes = formats.map((code, at) =>
    ids[at] === code ? "" : `<numFmt numFmtId="${ids[at]}" formatCode='${code}'/>`,
  );
  const files = {
    "_rels/.rels": relationships([["officeDocument", "/book/main.xml"]]),
    "book/main.xml": `<x:workbook><x:sheets>${tabs.map(({ name = "Data", state = "visible" }, id) => `<x:sheet name="${name}" state="${state}" rel:id="r${id}"/>`).join("")}</x:sheets></x:workbook>`,
    "book/_rels/main.xml.rels": relationships([
      ...tabs.map(({ type = "worksheet" }, id) => [type, `../tab%20${id}.xml`]),
      ["styles", "look.xml"],
      ["sharedStrings", "Words.xml"],
    ]),
    "book/look.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/>${ids.map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    "book/words.xml": `<sst>${strings}</sst>`,
  };
  for (const [id, { rows = [], after = "" }] of tabs.entries()) {
    const data = rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
    files[`tab ${id}.xml`] = `<worksheet><sheetData>${data}</sheetData>${after}</worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}

/** A number, text, null, [number, style], or XML. */
function cell(value) {
  if (value === null) return "<c/>";
  if (typeof value === "string")
    return value[0] === "<" ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const [number, style = 0] = [value].flat();
  return `<c s="${style}"><v>${number}</v></c>`;
}

const column = (cells, options) =>
  workbook([{ rows: [["x", "y"], ...cells.map((value, row) => [value, 10 - row])] }], options);
const readX = async (cells, options) => (await readAll(openSource(column(cells, options)))).x;
const tab = (name, more) => ({
  name,
  rows: [
    ["x", "y"],
    [name.length, 1],
    [7, 9],
  ],
  ...more,
});

test("reads the first visible worksheet, and names it only where there is a choice", async () => {
  const book = workbook([
    tab("Old", { state: "veryHidden" }),
    { name: "Chart", type: "chartsheet" },
    tab("R&amp;D"),
  ]);
  const source = await openSource(book);
  expect((await readColumns(source)).x).toEqual([7, 7]);
  expect(source.warnings()).toMatchObject([
    { code: "SHEET_CHOSEN", message: expect.stringMatching(/"R&D" was read.*"Old"/) },
  ]);
  const asked = await openSource(book, { sheet: "old" });
  expect([(await readColumns(asked)).x, asked.warnings()]).toEqual([[3, 7], []]);
  await expect(openSource(book, { sheet: 2 })).rejects.toThrow('"Chart" holds no cells');
  expect((await openSource(workbook([{ type: "chartsheet" }, tab("A")]))).warnings()).toEqual([]);
});

test.each([
  ["General", ""],
  ["0.00E+00", ""],
  ['0.0" days"', ""],
  ["0.0\\ \\m", ""],
  ["[Red]0.0;[Magenta]-0.0", ""],
  ['0"%"', ""],
  ["[$-409]0.0", ""],
  ["#,##0.00\\ _€", ""],
  ["0.0%", "%"],
  ['_("$"* #,##0_)', "$"],
  ["[$€-407]0.00", "€"],
  ["[$CHF-807] 0", "CHF"],
  ["[$-F800]dddd", "date"],
  ["mmm", "date"],
  ["YYYY-MM-DD HH:MM", "date"],
  ["[h]:mm", "time"],
  ["[m]", "time"],
  ["h:mm AM/PM", "time"],
  ["mm:ss.0", "time"],
])("the format %s means %j", (code, meaning) => expect(meaningOf(code)).toBe(meaning));

test("durations and times of day are seconds, however they are stored", async () => {
  const iso = (text) => `<c t="d" s="2"><v>${text}</v></c>`;
  const cells = [
    [1.5, 1],
    [13 / 24, 2],
    [-0.25, 1],
    iso("09:30:15"),
    iso("PT1H5S"),
    iso("1899-12-31T06:00:00"),
  ];
  expect(await readX(cells, { formats: ["[h]:mm", 20] })).toEqual([
    129_600, 46_800, -21_600, 34_215, 3605, 21_600,
  ]);
});

test("dates are days in UTC, on both sides of the day that 1900 lacked", async () => {
  const cells = [[59, 1], [61, 2], [45_361.5, 1], '<c t="d"><v>2024-03-10T02:30:00</v></c>'];
  const days = ["1900-02-28", "1900-03-01", "2024-03-10T12:00Z", "2024-03-10T02:30Z"].map(
    (text) => Date.parse(text) / 864e5,
  );
  expect(await readX(cells, { formats: [14, "d.m.yy"] })).toEqual(days);
});

test("a column takes its unit from its formats, and may have only one", async () => {
  const formats = [9, '"$"0', "[$€-407]0", 46];
  const percent = await openSource(column([[0.12, 1], 0, [0.5, 1]], { formats }));
  expect([percent.fields[0].unit, (await readColumns(percent)).x]).toEqual(["fraction", [0.12, 0, 0.5]]);
  expect(await readX([[3, 2], 4], { formats })).toEqual([3, 4]);
  for (const mixed of [
    [[0.5, 4], 0.25],
    [[0.12, 1], 13],
    [13, [0.12, 1]],
    [
      [3, 2],
      [4, 3],
    ],
  ]) {
    await expect(readX(mixed, { formats })).rejects.toMatchObject({
      code: "BAD_VALUE",
      place: { column: "x" },
    });
    expect((await readAll(openSource(column(mixed, { formats })), { names: ["y"] })).y).toEqual([10, 9]);
  }
});

test("a merged cell belongs to each of its rows, and makes no row of its own", async () => {
  const rows = [["g", "x", "y"], ["a", 1, 5], [null, 2, 3], ["b", 7, 1], [], ["c", 4, null]];
  const after = ["A2:A3", "A4:A5", "B4:B5", "C4:C5", "B6:C6"]
    .map((range) => `<mergeCell ref="${range}"/>`)
    .join("");
  expect(await readAll(openSource(workbook([{ rows, after }])))).toEqual({
    g: ["a", "a", "b", "c"],
    x: [1, 2, 7, 4],
    y: [5, 3, 1, null],
  });
});

test("a cell without a reference follows the one before it", async () => {
  const rows = [
    ["a", "b", "c"],
    ['<c r="B2"><v>2</v></c>', 3],
    [4, '<c r="C3"><f>1+1</f><v>6</v></c>'],
    [1, '<c t="e"><v>#REF!</v></c>', 0],
  ];
  expect(await readAll(openSource(workbook([{ rows }])))).toEqual({
    a: [null, 4, 1],
    b: [2, null, null],
    c: [3, 6, 0],
  });
});

test("text is joined from its runs, without its phonetic guide", async () => {
  const strings =
    "<si><r><t>a&lt;</t></r><r><t>b</t></r></si><si><t>東京</t><rPh><t>トウ</t></rPh></si><si><t>&#128512;_x005F_x0041_</t></si>";
  const cells = [0, 1, 2].map((index) => `<c t="s"><v>${index}</v></c>`);
  expect(await readX(cells, { strings })).toEqual(["a<b", "東京", "😀_x0041_"]);
  await expect(readX(cells)).rejects.toThrow("damaged");
});

test("XML reads the same wherever its bytes are cut", async () => {
  for (const size of [1, 2, 7]) {
    const texts = [];
    await visitXml(inPieces(Buffer.from('<a b="1>2"><t>é &amp; 12.5</t></a>'), size), {
      close: (_, text) => texts.push(text),
    });
    expect(texts[0]).toBe("é & 12.5");
  }
});

test("an empty row keeps its place when asked", async () => {
  const book = workbook([{ rows: [["x", "y"], [1, 2], [], [3, 7]] }]);
  expect((await readAll(openSource(book), { everyRow: true })).x).toEqual([1, null, 3]);
});
