import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/core/limits.ts";
import { rangeOf, readAll, streamOf } from "./support.js";

const ROWS = "1,2,a\n".repeat(30_000);
const TOP = `x,y,g\n${ROWS}`;
const NEXT_LINE = 30_002;
const TOO_LONG = "w".repeat(LIMITS.lineBytes + 1);
const latin1 = (text) => Buffer.from(text, "latin1");

describe.each([
  ["a file", rangeOf],
  ["a stream", streamOf],
])("in %s", (_, inputOf) => {
  test.each([
    ["nothing", "", "BAD_FILE", undefined, "empty"],
    ["only blank lines", "\n \r\n", "BAD_FILE", undefined, "empty"],
    ["binary data", new Uint8Array([127, 69, 76, 70, 2, 0, 0, 10]), "BAD_FILE", undefined, "binary"],
    ["a zero byte far down", `${TOP}1,2\0,a\n`, "BAD_FILE", NEXT_LINE, "binary"],
    ["a short row", "x,y\n1,2\n3\n4,5\n", "BAD_SHAPE", 3, '"3" has 1 cell, but the table has 2 columns'],
    ["a long row", `${TOP}1,2,a,b\n`, "BAD_SHAPE", NEXT_LINE, "has 4 cells"],
    ["a cut-off last row", `${TOP}1,2`, "BAD_SHAPE", NEXT_LINE, "has 2 cells"],
    ["an open quote in the header", 'x,"y\n1,2\n', "BAD_FILE", 1, "not closed"],
    ["an open quote in the first row", 'x,y\n1,"2\n3,4\n', "BAD_FILE", 2, "not closed"],
    ["an open quote far down", `${TOP}1,2,"b\n${ROWS}`, "BAD_FILE", NEXT_LINE, "not closed"],
    [
      "an open quote in a huge file",
      `${TOP}1,2,"b\n${ROWS.repeat(110)}`,
      "BAD_FILE",
      NEXT_LINE,
      "within 16 MB",
    ],
    ["two open quotes", `${TOP}1,2,"b\n3,4,c\n5,6,"d\n`, "BAD_FILE", NEXT_LINE, "later line"],
    ["rows swallowed by a comment", `${TOP}# a,"b\n3,4,c"\n`, "BAD_SHAPE", NEXT_LINE, "has 2 cells"],
    ["text among numbers", `${TOP}1,12o3,a\n`, "BAD_VALUE", NEXT_LINE, 'column "y": The cell "12o3"'],
    ["another encoding far down", latin1(`${TOP}1,2,é\n`), "BAD_FILE", NEXT_LINE, "encoding: "],
    ["too many columns", "1,".repeat(200_000), "LIMIT", 1, "200,001 cells"],
    ["a long first line", TOO_LONG, "LIMIT", 1, "longer than"],
    ["a long line far down", `${TOP}1,2,${TOO_LONG}\n${ROWS}`, "LIMIT", NEXT_LINE, "longer than"],
    ["an endless line", `${TOP}${TOO_LONG.repeat(5)}`, "LIMIT", NEXT_LINE, "longer than"],
  ])("%s is refused", async (_, text, code, line, words) => {
    const error = await readAll(inputOf(text)).then(
      () => undefined,
      (thrown) => thrown,
    );
    expect([error?.code, error?.place.file, error?.place.line]).toEqual([code, "t.csv", line]);
    expect(error.message).toContain(words);
  });
});

test.each(["", "::", '"', "5", "§"])("the delimiter %j is refused", async (delimiter) => {
  await expect(readAll("a,b\n1,2\n", { delimiter })).rejects.toMatchObject({ code: "BAD_OPTION" });
});

test("a file that shrinks is refused", async () => {
  await expect(readAll({ ...rangeOf(TOP), size: TOP.length + 10 })).rejects.toMatchObject({
    code: "SOURCE_CHANGED",
  });
});

test("an abort stops the pass at the next batch", async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = (bytes) => {
    seen.push(bytes);
    controller.abort();
  };
  const input = { ...rangeOf(TOP), signal: controller.signal, onProgress };
  await expect(readAll(input, { pieceBytes: 1000 })).rejects.toMatchObject({ code: "ABORTED" });
  expect(seen).toEqual([1006]);
});
