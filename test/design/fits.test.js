import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.ts";
import { recorded, table } from "./support.js";

const cases = [...recorded.lm, ...recorded.fixest].map((item) => [
  `${item.formula} ${item.subset ?? ""}`,
  item,
]);

test.each(cases)("%s has R's estimates, and predicts alike once saved", (_, item) => {
  const { formula, n, names, checks, dropped, estimates, fitted, ...options } = item;
  const model = fit(table, formula, options);
  const expected = names.flatMap((term, index) =>
    estimates[index] === null ? [] : [[term, expect.closeTo(estimates[index], 8)]],
  );
  const found = model.coefficients
    .filter(({ estimate }) => estimate !== null)
    .map(({ term, estimate }) => [term, estimate]);
  expect([model.n, found]).toEqual([n, expected]);
  if ("subset" in options || "frequency" in options) return;

  const predictions = [...model.predict(table)];
  expect([...loadModel(JSON.stringify(model)).predict(table)]).toEqual(predictions);
  expect(predictions.filter(Number.isFinite)).toHaveLength(n);
  if (fitted === undefined) return;
  // One row alone has another mean and other quantiles, so this fails unless the fit's own are used.
  const row = predictions.findIndex(Number.isFinite);
  const alone = Object.fromEntries(Object.entries(table).map(([name, values]) => [name, [values[row]]]));
  expect(model.predict(alone)[0]).toBeCloseTo(fitted, 9);
});

test.each(["g", "I(z > 0)"])("a prediction does not need the instrument %s", (instrument) => {
  const model = fit(table, `y ~ u | x ~ ${instrument}`);
  const [intercept, x, u] = model.coefficients.map(({ estimate }) => estimate);
  const predictions = model.predict({ x: [2, 2], u: [3, null] });
  expect([...predictions]).toEqual([expect.closeTo(intercept + 2 * x + 3 * u, 10), Number.NaN]);
});

test("months are pointed out only where they became levels unasked", () => {
  const codes = (term) => fit(table, `y ~ ${term}`).warnings.map(({ code }) => code);
  const pointed = ["period", "factor(period)", "as.Date(period)"].map((term) =>
    codes(term).includes("MONTH_LEVELS"),
  );
  expect(pointed).toEqual([true, false, false]);
});
