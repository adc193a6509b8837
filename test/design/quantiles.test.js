import { afterEach, expect, test, vi } from "vitest";
import { QuantileSearch } from "../../src/design/quantiles.ts";
import { sift } from "../../src/design/sift.ts";
import { seeded } from "../support/random.js";

const SHARES = [0, 0.1, 0.25, 1 / 3, 0.5, 0.999, 1];
const ROWS = 60_001;

function find(values, { capacity, rows = Infinity, counts }) {
  const search = new QuantileSearch(SHARES, { capacity, rows });
  let passes = 0;
  for (; !search.done; passes++) {
    for (let at = 0; at < values.length; at += 4096) {
      search.add(sift(values.subarray(at, at + 4096), search.windows, counts?.subarray(at, at + 4096)));
    }
    search.endPass();
  }
  return { quantiles: search.quantiles(), passes };
}

function bySorting(values) {
  const sorted = values.filter(Number.isFinite).sort();
  return SHARES.map((share) => {
    const at = 1 + (sorted.length - 1) * share;
    const [lower, upper] = [sorted[Math.floor(at) - 1], sorted[Math.ceil(at) - 1]];
    return lower === upper ? lower + 0 : (1 - (at % 1)) * lower + (at % 1) * upper;
  });
}

const { uniform, normal, pick } = seeded(1);
const SHAPES = {
  normal: () => normal(),
  ascending: (row) => 1.7e12 + row,
  descending: (row) => -row,
  periodic: (row) => row % 64,
  "heavy-tailed": () => Math.exp(200 * normal()) * pick([-1, 1]),
  "mostly zero": () => (uniform() < 0.9 ? 0 : normal()),
  constant: () => 7,
  "partly missing": () => pick([Number.NaN, Infinity, -Infinity, normal(), normal()]),
};
const column = (make) => Float64Array.from({ length: ROWS }, (_, row) => make(row));

afterEach(() => vi.restoreAllMocks());

test.each(Object.keys(SHAPES))("%s values: one pass if they fit, and two if not", (shape) => {
  vi.spyOn(Math, "random").mockImplementation(seeded(2).uniform);
  const values = column(SHAPES[shape]);
  const quantiles = bySorting(values);
  expect(find(values, { capacity: ROWS })).toEqual({ quantiles, passes: 1 });
  for (const rows of [ROWS, Infinity])
    expect(find(values, { capacity: 10_000, rows })).toEqual({ quantiles, passes: 2 });
});

test.each([-1e6, 1e6])("a misleading sample costs passes, and not the answer", (lure) => {
  vi.spyOn(Math, "random").mockReturnValue(0);
  const values = column((row) => normal() + (row % 16 === 0 ? lure : 0));
  const { quantiles, passes } = find(values, { capacity: 8192, rows: 16 * 4096 });
  expect(quantiles).toEqual(bySorting(values));
  expect(passes).toBeGreaterThan(2);
});

test.each([ROWS, 10_000])("counts equal the expanded rows, holding %i values", (capacity) => {
  const values = column(normal);
  const counts = column((row) => (row === 5 ? 50_000 : pick([0, 1, 1, 4])));
  const expanded = Float64Array.from([...values].flatMap((value, row) => Array(counts[row]).fill(value)));
  expect(find(values, { capacity, counts }).quantiles).toEqual(bySorting(expanded));
});

test("few values, and none", () => {
  expect(find(Float64Array.of(4, 1, 2), { capacity: 10 }).quantiles.slice(2, 5)).toEqual([
    1.5,
    expect.closeTo(5 / 3, 14),
    2,
  ]);
  expect(find(Float64Array.of(3), { capacity: 10, rows: 1e9 }).quantiles).toEqual(SHARES.map(() => 3));
  expect(find(Float64Array.of(Number.NaN), { capacity: 10 }).quantiles).toEqual(SHARES.map(() => Number.NaN));
});
