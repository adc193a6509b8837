import { describe, expect, test } from "vitest";
import { sheet } from "../../data/support.js";
import { readColumns } from "../helpers.js";
import { GUESSING, rangeOf, readAll, streamOf } from "./support.js";

const everySize = (text) => Array.from({ length: text.length }, (_, index) => index + 1);

describe("stray quotes", () => {
  test.each([
    ["ditto marks", 'g\tx\ty\na\t1\t2\n"\t2\t3\nb\t3\t5\n"\t4\t4\nc\t5\t7\n', 3],
    ["ditto marks on neighbouring lines", 'x,g,y\n1,a,2\n2,",3\n3,",5\n4,b,4\n', 3],
    ["ditto marks for numbers", 'x,y\n1,2\n2,3\n3,5\n",6\n",7\n4,4\n', 5],
    [
      "an opening quote and an inch mark",
      'x,note\r\n1,a\r\n2,"big\r\n\r\nNA,c\r\n3,d\r\n4,pipe 5"\r\n5,e\r\n',
      3,
    ],
    ["ditto marks among spaces", 'g x y\na 1 2\nb 2 2\nb 3 1\n" 2 3\n" 4 4\nc 5 7\n', 5],
  ])("%s are refused", async (_, text, line) => {
    for (const pieceBytes of everySize(text)) {
      await expect(readAll(text, { pieceBytes, threads: GUESSING })).rejects.toMatchObject({
        code: "BAD_FILE",
        place: { line },
      });
    }
  });

  test.each(["12 High St\nLeeds, UK", "one,\n,two", "a\n\nb", "see\nSource: the survey", "see\nTotal"])(
    "the cell %j is one cell",
    async (cell) => {
      const text = `x,note\n1,a\n2,"${cell}"\n`;
      for (const pieceBytes of everySize(text)) {
        expect((await readAll(text, { pieceBytes })).columns[1]).toEqual(["a", cell]);
      }
    },
  );
});

describe("with everyRow", () => {
  const _ = null;
  const plain = (values) => values.map((value) => (Number.isNaN(value) ? null : value));

  test.each([
    ["rows of empty cells keep their places", "x,z\n,\n1,2\n , \n,\n3,4\n,\n", [_, 1, _, _, 3, _]],
    ["with CRLF", "x,z\r\n1,2\r\n,\r\n3,4", [1, _, 3]],
    ["an empty line is a row of one column", "x\n1\n\n3\n", [1, _, 3]],
    ["a subtotal keeps its place", "x,z\n117,2.51\n45,7.13\n162,9.64\n5,1\n", [117, 45, _, 5]],
    ["a footer has none", "x,z\n1,2\n3,4\nSource: a survey,\n", [1, 3]],
  ])("%s", async (_, text, expected) => {
    for (const pieceBytes of everySize(text)) {
      for (const input of [rangeOf(text), streamOf(text)]) {
        const { columns, cells } = await readAll(input, {
          pieceBytes,
          everyRow: true,
          echo: true,
          threads: GUESSING,
        });
        expect(plain(columns[0])).toEqual(expected);
        expect(cells).toHaveLength(expected.length);
      }
    }
    expect((await readColumns(sheet(text.trim()), { everyRow: true })).x).toEqual(expected);
    expect((await readAll(text)).columns[0]).toEqual(expected.filter((value) => value !== null));
  });

  test("empty lines and comments are no rows, and each row echoes its own cells", async () => {
    const text = 'x,z\n1,"a\n,\nb"\n\n# note\n,\n3,c\n\n';
    const { cells, copies } = await readAll(text, { everyRow: true, echo: true });
    expect(cells).toEqual([
      ["1", "a\n,\nb"],
      ["", ""],
      ["3", "c"],
    ]);
    expect(copies.slice(1)).toEqual([null, "3,c"]);
  });
});

test("a pass does not keep the warnings of the one before", async () => {
  const text = "g,x,y\nmale,117,2.51\nMale,45,7.13\n,162,9.64\nmale,5,1\n";
  for (const source of [(await readAll(text)).source, sheet(text)]) {
    await readColumns(source);
    expect(source.warnings().map(({ code }) => code)).toEqual(["TOTALS_ROW", "SIMILAR_LEVELS"]);
    await readColumns(source, { names: ["g"] });
    expect(source.warnings().map(({ code }) => code)).toEqual(["SIMILAR_LEVELS"]);
    await readColumns(source, { names: [] });
    expect(source.warnings()).toEqual([]);
  }
});
