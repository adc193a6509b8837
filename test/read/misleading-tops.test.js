import { expect, test } from "vitest";
import { openSource } from "../../src/read/index.ts";
import { inPieces, readAll } from "./helpers.js";

const csv = (cells) => Buffer.from(`x,y\n${cells.map((cell) => `${cell},1\n`).join("")}`);
const below = (top, count, cells) => [...Array(count).fill(top), ...cells];
const WRITERS = {
  "a file": csv,
  "a stream": (cells) => inPieces(csv(cells), 4096),
  "a grid": (cells) => Buffer.from(JSON.stringify([["x", "y"], ...cells.map((cell) => [cell, 1])])),
  objects: (cells) => Buffer.from(JSON.stringify(cells.map((x) => ({ x, y: 1 })))),
  "JSON Lines": (cells) => Buffer.from(cells.map((x) => JSON.stringify({ x, y: 1 })).join("\n")),
};

test.each(Object.entries(WRITERS))("the top of %s does not hide a column's type", async (_, write) => {
  const read = (cells) => readAll(openSource(write(cells)), { names: ["x"] });
  await expect(read(below("pending", 20_000, ["1.5", "2.5", "4"]))).rejects.toThrow(
    '"pending" is not a number',
  );
  for (const gap of ["", "NA"]) {
    expect((await read(below(gap, 20_000, ["a", "b"]))).x.slice(-3)).toEqual([null, "a", "b"]);
    expect((await read(below(gap, 20_000, ["5%", "7%"]))).x.slice(-3)).toEqual([null, 5, 7]);
  }
});

test("percentages never mix with bare numbers", async () => {
  const farDown = csv(below("", 1_500_000, ["0.5", "12%"]));
  await expect(readAll(openSource(farDown), { names: ["x"] })).rejects.toThrow('"12%" is not in the unit');
  await expect(readAll(openSource([csv(["12%", "7%"]), csv(["0.5", "0.25"])]))).rejects.toThrow(
    "have no sign",
  );
  await expect(readAll(openSource([csv(["$1", "$2"]), csv(["€3", "€4"])]))).rejects.toThrow("have €");
  expect((await readAll(openSource([csv(["$1", "$2"]), csv(["3", "4"])]))).x).toEqual([1, 2, 3, 4]);
});

test.each(["#", "//", "%"])("%s comments may come first, up to a limit", async (mark) => {
  const top = `${mark} a "note, here\n`.repeat(400_000);
  expect(await readAll(openSource(Buffer.from(`${top}x,y\n1,2\n3,5\n`)))).toEqual({ x: [1, 3], y: [2, 5] });
  await expect(readAll(openSource(Buffer.from(`${top}x,y\n1,2\n3,5\n4,1o\n`)))).rejects.toThrow(
    "line 400004",
  );
  await expect(openSource(Buffer.from(`${top.repeat(3)}x,y\n1,2\n`))).rejects.toThrow(
    "comments above the table",
  );
});

test("a header of wavelengths is not taken for data", async () => {
  const bytes = Buffer.from(`400,450.5,520\n${"0.11,0.25,0.5\n".repeat(5)}`);
  await expect(openSource(bytes)).rejects.toThrow("could be column names or data");
  expect(Object.keys(await readAll(openSource(bytes, { header: true }))).sort()).toEqual([
    "400",
    "450.5",
    "520",
  ]);
});

test("one column of numbers with commas is not cut in two", async () => {
  const bytes = Buffer.from("y\n1,5\n2,5\n4,25\n");
  await expect(openSource(bytes)).rejects.toThrow('"4,25" could be one number or several');
  for (const options of [{ decimal: "," }, { delimiter: ";" }]) {
    expect(await readAll(openSource(bytes, options))).toEqual({ y: [1.5, 2.5, 4.25] });
  }
  expect(await readAll(openSource(bytes, { delimiter: "," }))).toEqual({ x1: [1, 2, 4], y: [5, 5, 25] });
});
