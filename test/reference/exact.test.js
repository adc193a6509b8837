import { describe, test } from "vitest";
import { fit } from "../../dist/index.js";
import { fitFile } from "../../dist/node.js";
import { exactFit, exactModel } from "./exact.js";
import { exactAnswer, LEVEL_PROBLEMS, levelRows } from "./level-problems.js";
import { PROBLEMS, pose, repeated } from "./problems.js";
import { csvSaver, estimates, expectClose, stdErrors } from "./support.js";

const saveCsv = csvSaver();

test("the exact solver gives a line worked out on paper", () => {
  const { coefficients } = exactFit([[0.5, 1, 1.5, 2]], [1, 3, 2, 5]);
  expectClose(coefficients, [{ estimate: 0 }, { estimate: 2.2, stdError: Math.sqrt(1.08) }], 1e-15);
});

test("the exact solver gives weighted means by level worked out on paper", () => {
  const [first, second, two] = [
    [1, 1, 0, 0],
    [0, 0, 1, 1],
    [2, 2, 2, 2],
  ];
  const { coefficients, robustErrors } = exactModel(
    [[first], [second, two]],
    [0, 4, 1, 3],
    [0.75, 0.25, 2, 2],
  );
  // The residuals are −1, 3, −1 and 1, so σ² = 7 / 2.
  const expected = [
    { estimate: 1, stdError: Math.sqrt(3.5) },
    { estimate: 1, stdError: Math.sqrt(3.5 / 16) },
  ];
  expectClose(coefficients, expected, 1e-15);
  expectClose(robustErrors(), [0.75 * Math.SQRT2, Math.SQRT2 / 4], 1e-15);
});

describe.each(Object.entries(LEVEL_PROBLEMS))(
  "%s, against exact arithmetic",
  (name, [formula, make, weights]) => {
    const count = 800;
    // Products of size 1e18, held to 32 digits, leave errors near 1e-13 in the level whose x is near 1, even in a small coefficient.
    const least = name.includes("x differ by 1e9") ? 1e-10 : 0;
    const rows = levelRows(make, count);
    let exact;
    test.each([
      [1e-14, 1],
      [1e-11, 600],
    ])("within %d with each row %i times", (tolerance, copies) => {
      const table = repeated(rows, copies);
      const model = fit(table, formula, { weights });
      const terms = model.coefficients.map(({ term }) => term);
      exact ??= exactAnswer(rows, terms, weights);
      const shrink = Math.sqrt((count - terms.length) / (count * copies - terms.length));
      expectClose(estimates(model), estimates(exact), Math.max(tolerance, least), { path: "estimate" });
      expectClose(
        stdErrors(model).map((error) => error / shrink),
        stdErrors(exact),
        1e-9,
        { path: "stdError" },
      );
      const robust = stdErrors(fit(table, formula, { weights, se: "hc0" }));
      expectClose(
        robust.map((error) => error * Math.sqrt(copies)),
        exact.robustErrors(),
        1e-11,
        { path: "HC0" },
      );
    });
  },
);

describe.each(Object.entries(PROBLEMS))("%s, against exact arithmetic", (_, make) => {
  test("13 digits on 60 rows", async () => {
    const { rows, formula, exact } = pose(make, 60);
    for (const model of [fit(rows, formula), await fitFile(saveCsv(rows), formula)]) {
      expectClose(estimates(model), estimates(exact), 1e-13, { path: "estimate" });
      expectClose(stdErrors(model), stdErrors(exact), 1e-9, { path: "stdError" });
    }
  });

  // Only a large table is accumulated in plain doubles. Repeating each row gets there without
  // changing the exact estimates, and makes rounding errors add up instead of cancelling.
  test("10 digits on 800,000 rows", () => {
    const [count, copies] = [20_000, 40];
    const { rows, formula, exact } = pose(make, count);
    const model = fit(repeated(rows, copies), formula);
    const size = exact.coefficients.length;
    const shrink = Math.sqrt((count - size) / (count * copies - size));
    expectClose(estimates(model), estimates(exact), 1e-10, { path: "estimate" });
    expectClose(
      stdErrors(model),
      stdErrors(exact).map((error) => error * shrink),
      1e-9,
      { path: "stdError" },
    );
  });
});
