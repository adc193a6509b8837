import { expect, test } from "vitest";
import { SortedSpool } from "../../src/run/spool.ts";
import { seeded } from "../support/random.js";
import { countingStores } from "../support/stores.js";

function through(records, createStore, mostHeld) {
  const spool = new SortedSpool(3, createStore, mostHeld);
  for (let from = 0; from < records.length; from += 37)
    spool.add(Float64Array.from(records.slice(from, from + 37).flat()));
  const read = () => {
    const values = [];
    for (const block of spool.blocks()) values.push(...block);
    return values;
  };
  const first = read();
  expect(read()).toEqual(first);
  spool.close();
  return first;
}

const { uniform, normal } = seeded(3);
const KEYS = {
  "small whole numbers with ties": () => [Math.floor(uniform() * 9), Math.floor(uniform() * 9)],
  "fractions of both signs": () => [Math.floor(uniform() * 3), normal() * 10 ** Math.round(normal() * 5)],
  "large whole numbers": () => [Math.floor(uniform() * 2 ** 32), Math.floor(uniform() * 2 ** 45)],
  "keys in order": (row) => [row >> 3, row],
  "keys in order but for one": (row) => [0, row === 700 ? -1 : row],
  "keys in reverse": (row) => [0, -row - 1],
};

test.each(Object.keys(KEYS))("%s come back sorted, with ties as they came", (kind) => {
  const records = Array.from({ length: 1500 }, (_, row) => [...KEYS[kind](row), row]);
  const sorted = records.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]).flat();
  const { counts, createStore } = countingStores();
  expect(through(records, createStore)).toEqual(sorted);
  expect(counts.bytes).toBe(0);
  expect(through(records, undefined, 300)).toEqual(sorted);
  expect(through(records, createStore, 300)).toEqual(sorted);
  expect(counts.bytes).toBeGreaterThan(8 * (sorted.length - 500));
  expect(counts.open).toBe(0);
});

test("no records give no blocks", () => {
  expect(through([])).toEqual([]);
});
