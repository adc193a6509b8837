import { expect, test } from "vitest";
import { computeCost, featureNormalize } from "../../dist/course.js";
import { analyze, diagnose, fit, summarize } from "../../dist/index.js";
import { renderReport } from "../../dist/report.js";
import { estimates, expectError, expectNear, stdErrors, table } from "../support/engine.js";
import { seeded } from "../support/random.js";

const { normal } = seeded(5);
const count = (length, make) => Array.from({ length }, (_, row) => make(row));
const codes = (model) => model.warnings.map(({ code }) => code);

test.each([3, 5])("a lasso settles on raw powers of years, to degree %i", (degree) => {
  const rows = count(60, (row) => ({ x: 1960 + row, y: Math.sin(row / 12) + 0.1 * normal() }));
  const formula = `y ~ poly(x, ${degree})`;
  expect(fit(rows, formula, { lasso: "cv" }).rSquared).toBeGreaterThan(0.5);
  expectNear(estimates(fit(rows, formula, { ridge: 0 })), estimates(fit(rows, formula)), 1e-6);
});

test("a far row of next to no weight changes nothing", () => {
  const weights = [1, 1, 1, 1, 1e-60];
  expectNear([estimates(fit([1, 2, 3, 4, 1e12], [1, 3, 2, 5, 0], { weights }))[1]], [1.1]);
  expectNear([stdErrors(fit([1, 2, 3, 4, 5], [1, 3, 2, 5, 1e17], { weights }))[1]], [Math.sqrt(2.7 / 3 / 5)]);
});

test("weights of 1 / x² over thirteen orders of size give the fit of y / x on 1 / x, also from parts", () => {
  const rows = count(40, (row) => 10 ** (row / 3)).map((x) => ({
    x,
    w: x ** -2,
    y: 5 + x * (2 + 0.1 * normal()),
  }));
  const expected = estimates(fit(rows, "I(y / x) ~ I(1 / x)")).reverse();
  const [early, late] = [rows.slice(0, 20), rows.slice(20)].map((part) =>
    summarize(part, "y ~ x", { weights: "w" }),
  );
  expectNear(estimates(fit(rows, "y ~ x", { weights: "w" })), expected);
  expectNear(estimates(fit(late.merge(early))), expected);
});

test("clustering by the model's own factor gives no errors, and says why", () => {
  const model = fit(table(30), "y ~ g", { cluster: "g" });
  expect([...stdErrors(model), model.fPValue, ...codes(model)]).toEqual([
    null,
    null,
    null,
    null,
    "NO_SCORES",
  ]);
  expectError(() => model.predictInterval([{ g: "p" }]), "UNSUPPORTED", /unknown/);
});

test("a quiet group keeps its robust error beside a noisy one", () => {
  const rows = count(20, (row) => ({ g: row < 10 ? "a" : "b", y: normal() * (row < 10 ? 1 : 1e8) }));
  const alone = fit(rows.slice(0, 10), "y ~ 1", { se: "hc0" });
  expectNear([stdErrors(fit(rows, "y ~ g", { se: "hc0" }))[0]], stdErrors(alone), 1e-6);
});

test("residuals that are all of one size have no Breusch–Pagan test", () => {
  const rows = count(40, (row) => ({
    g: row % 2 ? "a" : "b",
    y: (row % 2) * 7.3 + (row % 4 < 2 ? 0.1 : 0.3),
  }));
  expect(analyze(rows, "y ~ g").model.diagnostics.breuschPagan.pValue).toBeNull();
});

test("with nested factors, only what the data can tell is predicted or read out", () => {
  const means = { a: 0, b: 1, c: 2, d: 10, e: 20, f: 30 };
  const rows = count(12, (row) => "abcdef"[row % 6]).map((c, row) => ({
    c,
    r: c < "d" ? "north" : "south",
    y: means[c] + (row < 6 ? 0.5 : -0.5),
  }));
  const model = fit(rows, "y ~ r + c");
  expectNear(model.predict(rows.slice(1, 6)), [1, 2, 10, 20, 30]);
  expectError(
    () => model.predict([rows[0], { r: "south", c: "a" }]),
    "BAD_VALUE",
    /row 2.*"cf", which is aliased/,
  );
  expect(renderReport(model)).not.toMatch(/Where c is d|Where r is/);
});

test("what a converged descent has left to go is not tested as an effect", () => {
  const y = [1, 2, 3, 4, 5, 7];
  const data = { x: y.map((value) => 3 * value), z: [1, 0, 0, 1, 1, 0], y };
  const { model } = analyze(data, "y ~ x + z", { method: "descent" });
  expect([model.coefficients[2].pValue, model.diagnostics.durbinWatson]).toEqual([null, null]);
});

test.each([1e200, 1e-200])("costs in units of %d are refused, not overflowed", (unit) => {
  const rows = table(30).map((row) => ({ ...row, y: row.y * unit }));
  for (const options of [{ method: "descent" }, { lasso: "cv" }]) {
    expectError(() => fit(rows, "y ~ a", options), "BAD_VALUE", /column "y".*Change its units/);
  }
  expectError(() => computeCost([unit, 2 * unit], [1, 2], [1 / unit]), "BAD_VALUE", /Change its units/);
});

test("featureNormalize takes only numbers", () => {
  for (const X of [
    [["1"], ["2"]],
    [[new Date(0)], [new Date(1e9)]],
    [[1n], [2n]],
  ]) {
    expectError(() => featureNormalize(X), "BAD_VALUE", /does not hold numbers/);
  }
});

test("a penalised fit has residuals, but no least-squares influence", () => {
  const [row] = diagnose(table(30), "y ~ a", { ridge: 1 });
  expect(row.observed - row.fitted).toBeCloseTo(row.residual, 12);
  expect([row.leverage, row.studentized, row.cooksDistance]).toEqual([Number.NaN, Number.NaN, Number.NaN]);
});

test("the summary of a clustered fit merges with plain ones", () => {
  const [first, second] = [table(40, 1), table(40, 2)];
  const merged = fit(first, "y ~ a", { cluster: "id" }).summary.merge(summarize(second, "y ~ a"));
  expectNear(estimates(fit(merged)), estimates(fit([...first, ...second], "y ~ a")));
});
