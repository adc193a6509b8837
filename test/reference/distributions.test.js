import { expect, test } from "vitest";
import { chiSquareTail, fTail, normalQuantile, tCritical, tTail } from "../../src/inference/distributions.ts";
import recorded from "./fixtures/distributions.json";

test.each([
  ["t", tTail],
  ["critical", tCritical],
  ["f", fTail],
  ["chiSquare", chiSquareTail],
  ["normal", normalQuantile],
])("%s agrees with R to 10 digits, far into the tail and on up to 1e9 degrees of freedom", (name, ours) => {
  for (const row of recorded[name]) {
    const error = Math.abs(ours(...row.slice(0, -1)) / row.at(-1) - 1);
    expect(error, row.join(" ")).toBeLessThan(1e-10);
  }
});

test("the ends of the range are exact", () => {
  for (const df of [1, 2, 50, 1e9]) {
    expect([tTail(0, df), tTail(Infinity, df), tTail(-Infinity, df), tTail(1e200, df + 1)]).toEqual([
      1, 0, 0, 0,
    ]);
    expect([fTail(0, 3, df), fTail(Infinity, 3, df)]).toEqual([1, 0]);
  }
  expect([chiSquareTail(0, 4), chiSquareTail(Infinity, 4)]).toEqual([1, 0]);
});

test("an undefined statistic or no degrees of freedom gives NaN", () => {
  const answers = [tTail(Number.NaN, 1), tTail(Number.NaN, 5), tTail(1, 0), fTail(1, 0, 5), fTail(1, 5, 0)];
  for (const answer of [...answers, chiSquareTail(1, 0), tCritical(0.95, 0)]) expect(answer).toBeNaN();
});

test("the critical value inverts the tail at any level", () => {
  for (const df of [1, 2, 4, 17, 1e4, 1e12]) {
    for (const level of [1e-300, 1e-9, 0.49, 0.51, 0.8, 0.99999, 1 - 2 ** -53]) {
      const t = tCritical(level, df);
      expect(t).toBeGreaterThan(0);
      expect(tTail(t, df) / (1 - level), `${level} ${df}`).toBeCloseTo(1, 11);
    }
  }
});
