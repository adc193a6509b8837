import { expect, test } from "vitest";
import { diagnose, fit, loadModel, summarize } from "../../dist/index.js";
import { estimates, expectError, expectNear } from "../support/engine.js";
import { seeded } from "../support/random.js";

const { normal } = seeded(5);
/** Synthetic rows in which the instruments move p and q only together. */
const rows = Array.from({ length: 400 }, (_, row) => {
  const [z1, z2, x, shock, noise] = [normal(), normal(), normal(), normal(), normal()];
  const [p, q] = [z1 + z2 + shock, z1 + z2 + normal()];
  return { z1, z2, x, p, q, noise, twin: 2 * x, unit: row % 20, y: 1 + p + x + shock + normal() };
});
const codes = ({ warnings }) => warnings.map(({ code }) => code);

test("two terms that the instruments cannot tell apart have strong first stages and a weak conditional F", () => {
  const model = fit(rows, "y ~ x | p + q ~ z1 + z2");
  for (const { fStatistic, conditionalF } of model.firstStage) {
    expect(fStatistic).toBeGreaterThan(100);
    expect(conditionalF).toBeLessThan(10);
  }
  expect(codes(model)).toContain("WEAK_INSTRUMENTS");
  expect(codes(fit(rows, "y ~ x | p ~ z1"))).toEqual([]);
  expect(codes(fit(rows, "y ~ x | p ~ noise"))).toEqual(["WEAK_INSTRUMENTS"]);
});

test("an instrument that another term spans does not count", () => {
  expectError(() => fit(rows, "y ~ x | p ~ twin"), "UNSUPPORTED", /only 0 usable instruments/);
  const doubled = rows.map((row) => ({ ...row, q: row.p + row.x }));
  expect(fit(doubled, "y ~ x | p + q ~ z1 + z2").aliased).toEqual(["x"]);
});

test("residuals, predictions and intervals use the endogenous term itself, and need no instrument", () => {
  const formula = "y ~ x | p ~ z1 + z2";
  const model = loadModel(JSON.stringify(fit(rows, formula, { se: "hc1" })));
  const [constant, onP, onX] = estimates(model);
  expectNear(
    diagnose(rows, formula).map(({ fitted }) => fitted),
    rows.map(({ p, x }) => constant + onP * p + onX * x),
    1e-9,
  );
  const [at, origin] = model.predictInterval([
    { p: 3, x: -2 },
    { p: 0, x: 0 },
  ]);
  const { stdError } = model.test("(Intercept) + 3 * p - 2 * x");
  const critical = (origin.upper - origin.fit) / model.coefficients[0].stdError;
  expectNear([at.fit, at.upper - at.fit], [constant + 3 * onP - 2 * onX, critical * stdError]);
});

test("shards with effects and instruments merge to the fit of all their rows", () => {
  const formula = "y ~ x | unit | p ~ z1 + z2";
  const merged = fit(summarize(rows.slice(0, 150), formula).merge(summarize(rows.slice(150), formula)));
  expectNear(estimates(merged), estimates(fit(rows, formula)));
});

test.each([
  ["y ~ x | p ~ z1", { lasso: 0.1 }, /instruments cannot be fitted with a penalty/],
  ["y ~ x | p ~ z1", { anova: true }, /anova does not go with instruments/],
  ["y ~ x | p ~ z1", { se: "hc3" }, /leverage/],
  ["y ~ x | unit", { method: "descent" }, /absorbed effects cannot be fitted with gradient descent/],
  ["y ~ x | unit", { cv: 5 }, /cv does not go with absorbed effects/],
  ["y ~ x", { lags: 2 }, /lag\(x\)/],
  ["y ~ x", { se: "newey-west", cluster: "unit" }, /cluster does not go with Newey/],
  ["y ~ x", { se: "classical", cluster: "unit" }, /cluster does not go with classical/],
])("%s with %j is refused with the reason", (formula, options, reason) => {
  expectError(() => fit(rows, formula, options), "BAD_OPTION", reason);
});
