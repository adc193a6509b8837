import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openFiles } from "../../src/node/files.ts";
import { openSource } from "../../src/read/index.ts";
import { inPieces, readAll, readColumns } from "./helpers.js";

const CSV = Buffer.from("x,y\n1,2\n3,5\n");
const TABLE = { x: [1, 3], y: [2, 5] };
const LONG = Buffer.from(
  `x,y\n${Array.from({ length: 200_000 }, (_, row) => `${row},${row % 7}\n`).join("")}`,
);
const latin = (text) => Buffer.from(text, "latin1");

describe.each([
  ["openSource", openSource],
  ["openFiles", openFiles],
])("%s", (_, open) => {
  test.each([
    ["bytes", () => CSV],
    ["an ArrayBuffer", () => new Uint8Array(CSV).buffer],
    ["a File", () => new File([CSV], "a.csv")],
    ["a web stream", () => new Blob([CSV]).stream()],
    ["single bytes in a reused buffer", () => inPieces(CSV, 1)],
    ["gzip", () => gzipSync(CSV)],
    ["gzip in single bytes", () => inPieces(gzipSync(CSV), 1)],
    ["gzip with two members", () => Buffer.concat([gzipSync(CSV.subarray(0, 6)), gzipSync(CSV.subarray(6))])],
    ["gzip padded with zeros", () => Buffer.concat([gzipSync(CSV), Buffer.alloc(3_000_000)])],
    ["padded gzip in single bytes", () => inPieces(Buffer.concat([gzipSync(CSV), Buffer.alloc(40)]), 1)],
    ["gzipped UTF-16", () => gzipSync(Buffer.from(`\ufeff${CSV}`, "utf16le"))],
    ["plain text named .gz", () => new File([CSV], "a.csv.gz")],
  ])("reads %s", async (_, make) => {
    expect(await readAll(open(make()))).toEqual(TABLE);
  });

  test.each([
    ["a stream", () => inPieces(LONG, 70_001)],
    ["a gzip stream", () => inPieces(gzipSync(LONG), 70_001)],
    ["gzip", () => gzipSync(LONG)],
  ])("reads %s twice", async (_, make) => {
    const source = await open(make());
    const first = await readColumns(source, { again: true });
    expect([first.x.length, first.x.at(-1)]).toEqual([200_000, 199_999]);
    expect(await readAll(source)).toEqual(first);
  });

  test("refuses a second pass over a stream that was not announced", async () => {
    const source = await open(inPieces(Buffer.concat([LONG, LONG.subarray(4)]), 70_001));
    await readColumns(source);
    await expect(readAll(source)).rejects.toMatchObject({ code: "NEEDS_ROWS" });
  });

  test("refuses gzip that is cut short or altered anywhere", async () => {
    const packed = gzipSync(LONG);
    for (const at of [12, packed.length >> 1, packed.length - 8, packed.length - 1]) {
      await expect(readAll(open(packed.subarray(0, at)))).rejects.toThrow("gzip file is cut short");
    }
    const altered = Buffer.from(packed);
    altered[packed.length - 6] ^= 1;
    await expect(readAll(open(altered))).rejects.toThrow("gzip file is cut short or damaged");
  });

  test("a cancellation ends the wait for a silent stream", async () => {
    const opening = open(new ReadableStream(), { signal: AbortSignal.timeout(10) });
    await expect(opening).rejects.toMatchObject({ code: "ABORTED" });
  });

  test("a stream that fails is an error, not a short file", async () => {
    async function* broken() {
      yield LONG;
      throw new Error("connection lost");
    }
    await expect(readAll(open(broken()))).rejects.toMatchObject({ code: "IO" });
  });

  test("refuses an unknown option, and what is no data", async () => {
    await expect(open(CSV, { encodng: "gbk" })).rejects.toThrow('Did you mean "encoding"?');
    await expect(open(42)).rejects.toMatchObject({ code: "BAD_USAGE" });
    await expect(open([])).rejects.toMatchObject({ code: "BAD_USAGE" });
  });
});

test.each([9, 5_000_000])("gzip with a hole of %i bytes between its members is an error", async (size) => {
  const holed = Buffer.concat([gzipSync(CSV), Buffer.alloc(size), gzipSync("7,8\n")]);
  for (const open of [openFiles, openSource]) {
    await expect(readAll(open(holed))).rejects.toThrow("gzip file is cut short or damaged");
  }
});

describe("encodings", () => {
  const body = "\n1.5,2\n3,5\n";
  const gbk = (hex, before = "") =>
    Buffer.concat([Buffer.from(before), Buffer.from(hex, "hex"), Buffer.from(body)]);

  test.each([
    ["UTF-16LE", Buffer.from(`\ufeff面积,y${body}`, "utf16le"), ["面积", "y"]],
    ["UTF-16BE", Buffer.from(`\ufeffé,y${body}`, "utf16le").swap16(), ["é", "y"]],
    ["UTF-16 without a mark", Buffer.from(`x,y${body}`, "utf16le"), ["x", "y"]],
    ["Windows-1252", latin(`Gr\xf6\xdfe,\x93Preis\x94 \x80${body}`), ["Größe", "“Preis” €"]],
    ["Windows-1252 with one letter", latin(`\xd6l,y${body}`), ["Öl", "y"]],
    ["GBK", gbk("c3e6bbfd2cbcdbb8f1"), ["面积", "价格"]],
    ["GBK beside English", gbk("b3c7cad0", "the area and the price,"), ["the area and the price", "城市"]],
  ])("finds %s", async (_, bytes, names) => {
    expect(await readAll(openSource(bytes))).toEqual({ [names[0]]: [1.5, 3], [names[1]]: [2, 5] });
  });

  test("the option overrides the guess", async () => {
    const bytes = latin(`\xf6\xe5\xed\xe0,y${body}`);
    expect(await readAll(openSource(bytes, { encoding: "windows-1251" }))).toHaveProperty("цена");
    await expect(openSource(bytes, { encoding: "klingon" })).rejects.toMatchObject({ code: "BAD_OPTION" });
  });

  const ASCII = `g,y\n${"plain,1\n".repeat(200_000)}`;

  test.each([
    ["Windows-1252", "caf\xe9,2\n", "caf\xe8 \x80,3\n", ["café", "cafè €"]],
    // The second is also valid UTF-8.
    [
      "GBK",
      "\xb1\xb1\xbe\xa9\xca\xd0,2\n\xc9\xcf\xba\xa3\xca\xd0,2\n",
      "\xc5\xae,3\n",
      ["北京市", "上海市", "女"],
    ],
  ])("finds %s that first shows far down", async (_, first, second, levels) => {
    const bytes = latin(`${ASCII}${first}${ASCII.slice(4)}${second}`);
    for (const data of [bytes, inPieces(bytes, 65_536)]) {
      const { g } = await readAll(openSource(data));
      expect(g.filter((level) => level !== "plain")).toEqual(levels);
    }
  });

  test.each([
    ["the top", `g,y\ncaf\xc3\xa9,1\n${ASCII.slice(4)}`, 200_003],
    ["a level far down", `${ASCII}caf\xc3\xa9,1\n${ASCII.slice(4)}`, 400_003],
  ])("other bytes are refused once %s has shown UTF-8", async (_, top, line) => {
    await expect(readAll(openSource(latin(`${top}caf\xe9,2\n`)))).rejects.toThrow(
      new RegExp(`line ${line}.*encoding: `),
    );
  });
});

describe("other kinds of file", () => {
  test.each([
    ["\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\xff", "binary"],
    ["\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "old .xls"],
    ["\x28\xb5\x2f\xfd\x04", "zstd"],
    ['// export\r\n[\n {"x": 1}]', "JSON below a comment"],
    ["<!DOCTYPE html>\n<title>Sign in</title>", "web page"],
  ])("%j is refused as %s", async (bytes, what) => {
    await expect(openSource(latin(bytes))).rejects.toThrow(what);
  });

  test.each(["PAR1", "[m]", "PK"])("a column named %s is no signature", async (name) => {
    expect(await readAll(openSource(Buffer.from(`${name},y\n1,2\n3,5\n`)))).toEqual({
      [name]: [1, 3],
      y: [2, 5],
    });
  });
});
