import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { toPng } from "../../../dist/node.js";
import { analyze } from "../../../src/index.ts";
import { scatterPlot } from "../../../src/output/plot/index.ts";

const titled = (title) =>
  scatterPlot(analyze({ x: [1, 2, 3], y: [1, 3, 2] }), { title, width: 300, height: 200 });
const hasChineseFont = Boolean(spawnSync("fc-list", [":lang=zh-cn"]).stdout?.length);

test("a PNG is twice the picture's size unless zoomed", async () => {
  const size = (png) => [png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)];
  expect(size(Buffer.from(await toPng(titled("a"))))).toEqual(["PNG", 600, 400]);
  expect(size(Buffer.from(await toPng(titled("a"), { zoom: 1 })))).toEqual(["PNG", 300, 200]);
});

// Two texts of missing characters would give the same boxes.
const differ = async (one, other) =>
  expect(Buffer.compare(await toPng(titled(one)), await toPng(titled(other)))).not.toBe(0);

test.each([
  ["цена", "дома"],
  ["τιμή", "αξία"],
  ["سعر", "بيت"],
  ["שטח", "בית"],
])("the bundled font draws %s", differ);

test.skipIf(!hasChineseFont)("the system's fonts draw Chinese", () => differ("profit 面积", "profit 价格"));

test("a character that no font has is an error", async () => {
  // Unassigned in Unicode.
  await expect(toPng(titled("price \u{50000}"))).rejects.toThrow(/No font .*"price \u{50000}".*fonts/u);
});

test("a font file that cannot be read is named once it is missed", async () => {
  const options = { fonts: ["absent.ttf"] };
  await expect(toPng(titled("\u{50000}"), options)).rejects.toThrow(/absent\.ttf.*no such file/);
  expect(Buffer.compare(await toPng(titled("a"), options), await toPng(titled("a")))).toBe(0);
});
