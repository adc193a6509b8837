import { expect, test } from "vitest";
import { fit } from "../../src/api/memory.ts";
import { seeded } from "../support/random.js";

/** Synthetic rows in which the stratum g = a, h = u is 1e9 times quieter than the rest. Every cluster has all strata. */
function uneven(length) {
  const { normal, pick } = seeded(2);
  return Array.from({ length }, (_, row) => {
    const [g, h, x] = [pick(["a", "b", "c"]), pick(["u", "v"]), 3 + normal()];
    const noise = normal() * (g === "a" && h === "u" ? 1 : 1e9);
    return { g, h, both: g + h, x, firm: row % 211, year: row % 101, y: 1 + 2 * x + noise };
  });
}

test.each([
  ["y ~ x * both", "firm", 15_000],
  ["y ~ x * both", "firm + year", 60_000],
  ["y ~ x * g * h", "firm", 60_000],
])("a quiet stratum has the errors of its rows alone: %s by %s", (formula, cluster, length) => {
  const rows = uneven(length);
  const options = { cluster, se: "hc0" };
  const whole = fit(rows, formula, options);
  const alone = fit(
    rows.filter(({ both }) => both === "au"),
    "y ~ x",
    options,
  );
  for (const column of [0, 1]) {
    expect(whole.coefficients[column].stdError / alone.coefficients[column].stdError).toBeCloseTo(1, 6);
  }
});

test("whole numbers past 2^53 are clusters of their own", () => {
  const rows = uneven(200);
  const long = rows.map((row) => ({ ...row, firm: 2n ** 60n + BigInt(row.firm) }));
  const [wanted, found] = [rows, long].map((data) => fit(data, "y ~ x", { cluster: "firm" }));
  expect(found.coefficients).toEqual(wanted.coefficients);
});
