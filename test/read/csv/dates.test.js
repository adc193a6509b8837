import { expect, test } from "vitest";
import { seeded } from "../../support/random.js";
import { readAll } from "./support.js";

const DAY = 86_400_000;

const read = async (cells, options) =>
  (
    await readAll(`d,y\n2000-01-01,1\n${cells.map((cell) => `${cell},1\n`).join("")}`, options)
  ).columns[0].slice(1);

test("ISO dates equal Date.parse", async () => {
  const random = seeded(3);
  const [first, last] = [Date.parse("0001-01-01"), Date.parse("9999-12-31")];
  const stamps = Array.from({ length: 20_000 }, () =>
    new Date(first + random.uniform() * (last - first)).toJSON(),
  );
  const cells = stamps.map((stamp) => random.pick([stamp, stamp.slice(0, 10), `${stamp.slice(0, 19)}Z`]));
  const expected = cells.map((cell) => Date.parse(cell) / DAY);
  expect(await read(cells)).toEqual(expected);
  expect(await read(cells.map((cell) => `"${cell.replace("T", " ").replace("Z", "")}"`))).toEqual(expected);
});

test("an offset is not ignored", async () => {
  expect(await read(["1970-01-02T06:00:00+06:00"])).toEqual([1]);
});

test.each([
  "1900-02-29",
  "2023-02-29",
  "2024-04-31",
  "2024-13-01",
  "2024-01-00",
  "2024-01-01 12:60:00",
  "2024-01-1x",
])("%s is refused", async (cell) => {
  await expect(read(["2000-02-29", cell])).rejects.toMatchObject({ value: cell, place: { line: 4 } });
});

test("a date can be listed as missing, and a listed number is no date", async () => {
  expect(await read(["1900-01-01"], { na: ["1900-01-01"] })).toEqual([NaN]);
  expect(await read(["1969-12-31"], { na: ["-1"] })).toEqual([-1]);
});
