import { describe, expect, test } from "vitest";
import { seeded } from "../../support/random.js";
import { randomTable } from "./generate.js";
import { referenceReading } from "./reference.js";
import { GUESSING, rangeOf, readAll, streamOf } from "./support.js";

/** Reads in every way, checks that the batches are the same, and gives one reading. */
async function readEveryWay(text, options) {
  const first = await readAll(rangeOf(text), options);
  for (const [input, threads] of [
    [rangeOf(text), GUESSING],
    [streamOf(text, 1), undefined],
    [streamOf(text, 37), GUESSING],
  ]) {
    const other = await readAll(input, { ...options, threads });
    expect(other.batches).toEqual(first.batches);
    expect(other.warnings).toEqual(first.warnings);
  }
  return first;
}

const everySize = (text) => Array.from({ length: text.length }, (_, index) => index + 1);

describe("against csv-parse", () => {
  test.each([1, 2, 3, 4, 5, 6])("with a boundary at every position, seed %i", async (seed) => {
    const table = randomTable(seeded(seed), 4);
    const { options, expected } = referenceReading(table);
    for (const pieceBytes of everySize(table.text)) {
      const { cells, columns } = await readEveryWay(table.text, { ...options, pieceBytes });
      expect({ cells, columns }).toEqual(expected);
    }
  });

  test.each([11, 12, 13, 14, 15, 16])("over many blocks, seed %i", async (seed) => {
    const table = randomTable(seeded(seed), 3000);
    const { options, expected } = referenceReading(table);
    for (const input of [rangeOf(table.text), streamOf(table.text)]) {
      const { cells, columns } = await readAll(input, { ...options, pieceBytes: 50_000, threads: GUESSING });
      expect({ cells, columns }).toEqual(expected);
    }
  });
});

describe("wherever the boundaries fall", () => {
  test("rows inside a quoted cell are not rows", async () => {
    const text = 'x,note\n1,"a\n2,b\n3,c\n"\n4,d\n';
    for (const pieceBytes of everySize(text)) {
      expect((await readEveryWay(text, { pieceBytes })).columns[0]).toEqual([1, 4]);
    }
  });

  test("rows know their lines", async () => {
    const text = '# top\r\nx,note\r\n1,a\r\n\r\n2,"b\r\nc\nd"\r3,e\n# aside\n,\n4,f';
    for (const pieceBytes of everySize(text)) {
      expect((await readEveryWay(text, { pieceBytes, lines: true })).lines).toEqual([3, 5, 8, 11]);
    }
  });

  test("an error names its line", async () => {
    const text = 'x,note\r\n1,a\r\n2,"b\r\nc"\r\n\r\n3,d\r\n12o3,e\r\n5,f\r\n';
    for (const pieceBytes of everySize(text)) {
      for (const input of [rangeOf(text), streamOf(text, 5)]) {
        await expect(readAll(input, { pieceBytes, threads: GUESSING })).rejects.toMatchObject({
          place: { file: "t.csv", line: 7, column: "x" },
          value: "12o3",
        });
      }
    }
  });

  test("a label alone marks a totals row only at the end", async () => {
    const text = "name,x\na,1\nb,2\nSums,5\nc,3\nTotal,11\n,\n\n";
    for (const pieceBytes of everySize(text)) {
      const { columns, warnings } = await readEveryWay(text, { pieceBytes });
      expect(columns[1]).toEqual([1, 2, 5, 3]);
      expect(warnings).toMatchObject([{ code: "TOTALS_ROW", message: expect.stringContaining("line 6") }]);
    }
  });

  test("a line may be longer than several pieces", async () => {
    const text = `x,note\n1,a\n2,${"b".repeat(40_000)}\n3,c\n`;
    const { columns } = await readEveryWay(text, { pieceBytes: 9000 });
    expect(columns).toEqual([
      [1, 2, 3],
      ["a", "b".repeat(40_000), "c"],
    ]);
  });
});

test("quotes are found at every offset within the 64 bytes read at once", async () => {
  for (let shift = 0; shift < 130; shift++) {
    const pad = "p".repeat(shift + 1);
    const { columns } = await readAll(`x,a,b,c,d\n1,${pad},5'11"",  "u,v" ,"w"",""z"\n2,p,"q" r,s,t\n`);
    expect(columns.slice(2)).toEqual([
      [`5'11""`, '"q" r'],
      ["u,v", "s"],
      ['w","z', "t"],
    ]);
  }
});
