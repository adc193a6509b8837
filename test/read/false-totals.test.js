import { expect, test } from "vitest";
import { TotalsFinder } from "../../src/read/layout/totals.ts";
import { seeded } from "../support/random.js";

const random = seeded(3);
const WORDING = { width: 3, naming: [0], startsWithText: true, levels: [], keep: [] };
const DRAWS = {
  "0 and 1": () => Number(random.uniform() < 0.5),
  "mostly zeros": () => (random.uniform() < 0.95 ? 0 : Math.ceil(random.uniform() * 5)),
  digits: () => Math.ceil(random.uniform() * 9),
  "small signed integers": () => Math.round(random.normal() * 3),
  "signed decimals": () => Math.round(random.normal() * 100) / 100,
  prices: () => Math.round(Math.exp(7 + random.normal())) / 100,
  "counts with a long tail": () => Math.floor(random.uniform() ** -1.3),
};

/** How many totals are found in a synthetic table of independent numbers, a third of whose rows are called All. */
function countTotals(draw, width, batches, batchRows) {
  const finder = new TotalsFinder(WORDING);
  let count = 0;
  for (let batch = 1; batch <= batches; batch++) {
    const columns = Array.from({ length: width }, () => new Float64Array(batchRows).map(draw));
    count += finder.find(
      columns,
      (row) => [row % 3 ? "a" : "All"],
      () => ({}),
      batch === batches,
    ).length;
  }
  return count;
}

test.each(Object.entries(DRAWS))("no total is seen in two million rows of %s", (_, draw) => {
  expect([1, 2].map((width) => countTotals(draw, width, 32, 32_768))).toEqual([0, 0]);
});

test.each(Object.entries(DRAWS))("no total is seen in 500 small tables of %s", (_, draw) => {
  const counts = Array.from({ length: 500 }, (_, table) => countTotals(draw, 2, 1, 3 + (table % 20)));
  expect(counts.filter(Boolean)).toEqual([]);
});
