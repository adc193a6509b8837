import { expect, test } from "vitest";
import { fit, formatNumber } from "../../dist/index.js";
import { estimates, expectError, expectNear, stdErrors, table } from "../support/engine.js";

const rows = table(200);

test.each(["std", "range"])(
  "scaled by %s, the steps are those of the textbook loop over the rows",
  (scale) => {
    const columns = ["a", "b"].map((name) => {
      const values = rows.map((row) => row[name]);
      const mean = values.reduce((a, b) => a + b) / 200;
      const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 199);
      const width = scale === "std" ? deviation : Math.max(...values) - Math.min(...values);
      return values.map((value) => (value - mean) / width);
    });
    const X = rows.map((_, row) => [1, columns[0][row], columns[1][row]]);
    const predict = (theta) => X.map((x) => x.reduce((sum, value, at) => sum + value * theta[at], 0));
    let theta = [1, 1, 1];
    for (let step = 0; step < 25; step++) {
      const misses = predict(theta).map((value, row) => value - rows[row].y);
      theta = theta.map(
        (value, at) => value - (0.3 / 200) * misses.reduce((sum, miss, row) => sum + miss * X[row][at], 0),
      );
    }
    const model = fit(rows, "y ~ a + b", { alpha: 0.3, iterations: 25, theta: [1, 1, 1], scale });
    expectNear(model.descent.theta, theta, 1e-12);
    expectNear(model.predict(rows), predict(theta), 1e-9);
    expect(model.descent.costHistory).toHaveLength(26);
    expectNear([model.cost], [model.descent.costHistory[25]]);
  },
);

test.each([
  ["y ~ a + b + g", {}],
  ["y ~ 0 + a + b", {}],
  ["y ~ a + I(1e9 + b)", { weights: "w", se: "hc1" }],
  ["I(1e9 + y) ~ a + b", {}],
  ["y ~ a + I(2 * a)", {}],
])("with no settings, %s runs to the exact answer and its inference", (formula, options) => {
  const [exact, descended] = ["exact", "descent"].map((method) => fit(rows, formula, { ...options, method }));
  expect(descended.descent.converged).toBe(true);
  expectNear(estimates(descended), estimates(exact), 1e-9);
  expectNear(stdErrors(descended), stdErrors(exact), 1e-6);
});

test("a run stopped early says how far it is, and has no inference", () => {
  const model = fit(rows, "y ~ a + b", { iterations: 2, alpha: 0.1 });
  expect(model.warnings[0].message).toMatch(/stopped after 2 steps.*above its minimum/);
  expect([...stdErrors(model), model.sigma, model.fPValue]).toEqual([null, null, null, null, null]);
  expectError(() => model.predictInterval(rows), "UNSUPPORTED", /stopped short/);
});

test("a descent that cannot finish says why", () => {
  const far = rows.map((row) => ({ ...row, b: row.b + 1e5 }));
  expectError(() => fit(far, "y ~ b", { scale: "none" }), "NOT_CONVERGED", /{ scale: "std" }/);
});

test("the largest stable α is the edge between converging and diverging", () => {
  const cost = fit(rows, "y ~ a + b + g").costFunction();
  const grows = (share) => {
    const { costHistory } = cost.descend({ alpha: share * cost.maxAlpha, iterations: 2000 });
    return costHistory.at(-1) > costHistory[0];
  };
  expect([grows(0.999), grows(1.001)]).toEqual([false, true]);
});

test("a θ of the wrong length is an error that gives both sizes", () => {
  expectError(() => fit(rows, "y ~ a", { theta: [1, 1, 1] }), "BAD_SHAPE", /3 values.*2 coefficients/);
});

test("the α that a message offers is stable as printed, and the next of five digits is not", () => {
  for (let size = 1; size <= 40; size++) {
    const data = { x: [size, 2 * size + 1, 3 * size], y: [1, 2, 4] };
    const cost = fit(data, "y ~ x").costFunction({ scale: size === 1 ? "std" : "none" });
    const diverges = (alpha) => cost.descend({ alpha, iterations: 1 }).diverged;
    const printed = Number(formatNumber(cost.stableAlpha));
    const run = () => fit(data, "y ~ x", { alpha: 9, scale: cost.scale });
    expectError(run, "DIVERGED", `must be under ${formatNumber(printed)}`);
    expect([diverges(printed), diverges(printed * 1.00011)]).toEqual([false, true]);
  }
});

test("a step that would overflow is not taken", () => {
  const cost = fit(rows, "y ~ a").costFunction();
  expect(cost.descend({ alpha: 1e308, iterations: 5, path: true })).toEqual({
    theta: [0, 0],
    costHistory: [cost.cost([0, 0])],
    path: [[0, 0]],
    diverged: true,
  });
});
