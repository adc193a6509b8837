import { expect, test } from "vitest";
import { CombinationTable } from "../../../src/accumulate/levels/combinations.ts";
import { seeded } from "../../support/random.js";

/** Adds rows in batches, and checks the table's totals against a plain count. */
function tabulate(length, combinationAt, weighted) {
  const table = new CombinationTable(3, weighted);
  const expected = new Map();
  const addTo = (totals, key, rows, weight) => {
    const [before = 0, heavier = 0] = totals.get(key) ?? [];
    totals.set(key, [before + rows, heavier + weight]);
  };
  for (let first = 0; first < length; first += 5000) {
    const rows = Array.from({ length: Math.min(5000, length - first) }, (_, at) => combinationAt(first + at));
    const weights = weighted ? Float64Array.from(rows, (_, at) => 1 + (at % 4) / 4) : undefined;
    const codes = [0, 1, 2].map((effect) => Int32Array.from(rows, (row) => row[effect]));
    table.add({ count: rows.length, codes, weights });
    for (const [at, row] of rows.entries()) addTo(expected, row.join(), 1, weights?.[at] ?? 0);
  }
  const { count, codes, rows, weights } = table.finish();
  const found = new Map();
  for (let at = 0; at < count; at++)
    addTo(found, codes.map((levels) => levels[at]).join(), rows?.[at] ?? 1, weights?.[at] ?? 0);
  expect(JSON.stringify([...found]) === JSON.stringify([...expected])).toBe(true);
  return { count, distinct: expected.size };
}

const random = seeded(1);
const draw = (levels) => Math.floor(random.uniform() * levels);

test.each([
  ["never repeat", 50_000, (row) => [row >> 3, draw(900), row % 8], false],
  ["come in runs", 60_000, (row) => [row >> 3, row >> 4, 0], true],
  ["repeat in no order", 90_000, () => [draw(40), draw(30), draw(5)], true],
  ["repeat only after many rows", 150_000, (row) => [(row % 50_000) >> 2, row % 4, 0], false],
  ["turn from runs to single rows", 50_000, (row) => [row < 10_000 ? row >> 2 : row, 0, 1], false],
  ["are few", 300, () => [draw(3), draw(3), 0], true],
])("combinations that %s are each held once", (_, length, combinationAt, weighted) => {
  const { count, distinct } = tabulate(length, combinationAt, weighted);
  expect(count).toBe(distinct);
});

test("a combination's weight keeps what a double would round away", () => {
  const table = new CombinationTable(2, true);
  table.add({
    count: 2,
    codes: [Int32Array.of(0, 0), Int32Array.of(0, 0)],
    weights: Float64Array.of(1, 1e-20),
  });
  const { weights, lows } = table.finish();
  expect([weights[0], lows[0]]).toEqual([1, 1e-20]);
});
