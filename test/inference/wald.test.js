import { expect, test } from "vitest";
import { compareModels, fit } from "../../dist/index.js";
import { expectError, expectNear, table } from "../support/engine.js";

const rows = table(90).map((row, index) => ({ ...row, year: 2000 + (index % 15) }));

test.each([{ se: "hc3" }, { cluster: "id" }, { se: "newey-west" }])(
  "with %j, one hypothesis has one p-value",
  (options) => {
    const model = fit(rows, "y ~ a + b", { ...options, anova: true });
    const others = [model.anova[1], model.test("b"), compareModels(fit(rows, "y ~ a", options), model)];
    expectNear(
      others.map(({ pValue }) => pValue),
      Array(3).fill(model.coefficients[2].pValue),
    );
  },
);

test("the powers of a year are tested to full precision", () => {
  const [raw, centred] = ["year", "I(year - 2007)"].map((x) =>
    fit(rows, `y ~ a + poly(${x}, 5)`, { se: "hc1" }).test(`poly(${x}, 5)`),
  );
  expectNear([raw.fStatistic], [centred.fStatistic], 1e-11);
});

test("a repeated restriction counts once, and a contradiction is an error", () => {
  const model = fit(rows, "y ~ a + b");
  expect(model.test("a = 1, 2 * a = 2, b = 0").df).toBe(2);
  expectError(() => model.test("a = 1, a = 2"), "BAD_USAGE", /contradict/);
});

test("more restrictions than the clusters can support give no test", () => {
  expect(fit(rows, "y ~ a + factor(year)", { cluster: "g" }).test("factor(year)").fStatistic).toBeNull();
});

test("a robust comparison is refused where it would have to fall back on the classical test", () => {
  const robust = (formula) => fit(rows, formula, { se: "hc1" });
  expectError(() => compareModels(robust("y ~ a"), fit(rows, "y ~ a + b")), "INCOMPATIBLE", /same kind/);
  expectError(
    () => compareModels(robust("y ~ year"), robust("y ~ factor(year)")),
    "INCOMPATIBLE",
    /x \+ factor\(x\)/,
  );
  expect(compareModels(robust("y ~ year"), robust("y ~ year + factor(year)")).df).toBe(13);
});

test.each([
  ["y ~ a | year", "y ~ a + b + factor(year)", "y ~ a + factor(year)", "y ~ a + b + factor(year)"],
  ["y ~ a | g", "y ~ a | g^late", "y ~ a + g", "y ~ a + g * late"],
  ["y ~ a + b", "y ~ a + ns(b, 3)", "y ~ a + b", "y ~ a + b + ns(b, 3)"],
])("%s is nested in %s", (...formulas) => {
  const data = rows.map((row, index) => ({ ...row, late: index > 44 }));
  const [smaller, larger, ...asTerms] = formulas.map((formula) => fit(data, formula));
  expectNear(Object.values(compareModels(smaller, larger)), Object.values(compareModels(...asTerms)));
});

test.each([
  ["y ~ a | g", "y ~ a + a:g + factor(year)"],
  ["y ~ a | g", "y ~ a | year"],
  ["y ~ 0 + b", "y ~ 0 + ns(b, 3)"],
])("%s is not nested in %s", (...formulas) => {
  const models = formulas.map((formula) =>
    fit(
      rows.map((row) => ({ ...row, y: row.y + row.year })),
      formula,
    ),
  );
  expectError(() => compareModels(...models), "INCOMPATIBLE", /not nested/);
});

test("models that differ by their singletons are told so", () => {
  const data = [...rows, { ...rows[0], id: 99 }];
  expectError(() => compareModels(fit(data, "y ~ a"), fit(data, "y ~ a | id")), "INCOMPATIBLE", /singletons/);
});

test("a restriction that follows from others only to within rounding counts once", () => {
  const model = fit(rows, "y ~ a + b + w");
  const [repeated, plain] = ["a = 0.1, b = 0.7, 0.3 * a + 0.1 * b = 0.1", "a = 0.1, b = 0.7"].map((claim) =>
    model.test(claim),
  );
  expectNear([repeated.df, repeated.fStatistic], [2, plain.fStatistic]);
  // As doubles, 0.3 is not three times 0.1.
  expect(model.test("0.1 * a + 0.3 * b = 0, a + 3 * b = 0").df).toBe(1);
});

test("a level that is also a cluster has no test", () => {
  expect(fit(rows, "y ~ g", { cluster: "g" }).test("gq = 0").fStatistic).toBeNull();
});
