import { describe, expect, test } from "vitest";
import { analyze, diagnose } from "../../dist/index.js";
import { table } from "../support/engine.js";

test("a small table is sampled whole, with its row numbers", () => {
  const rows = table(50).with(3, { a: null, y: 1 });
  const { sample } = analyze(rows, "y ~ a");
  expect([...sample.row]).toEqual(rows.flatMap((_, row) => (row === 3 ? [] : [row + 1])));
  expect([...sample.columns[0].values]).toEqual(rows.flatMap(({ a }) => a ?? []));
});

describe("the sample of a large table", () => {
  const rows = table(120_000).sort((one, other) => one.a - other.a);
  rows[77_777].y += 40;
  const { sample } = analyze(rows, "y ~ a + g");
  const all = diagnose(rows, "y ~ a + g");

  test("is small, and keeps the extremes", () => {
    expect(sample.row.length).toBeGreaterThan(2300);
    expect(sample.row.length).toBeLessThan(3100);
    expect([...sample.row]).toEqual(expect.arrayContaining([1, 77_778, 120_000]));
  });

  test("carries each row's own figures and values", () => {
    expect([...sample.cooksDistance]).toEqual(Array.from(sample.row, (row) => all[row - 1].cooksDistance));
    expect(sample.columns[1].values).toEqual(Array.from(sample.row, (row) => rows[row - 1].g));
  });

  test("places each residual among all of them", () => {
    const sorted = all.toSorted((one, other) => one.standardized - other.standardized);
    const ranks = new Map(sorted.map(({ row }, rank) => [row, (rank + 0.5) / all.length]));
    const gaps = Array.from(sample.row, (row, at) => Math.abs(sample.quantile[at] - ranks.get(row)));
    expect(Math.max(...gaps)).toBeLessThan(3e-4);
  });
});
