import { expect, test } from "vitest";
import { compareModels, fit, loadModel } from "../../dist/index.js";
import { estimates, expectError, expectNear, stdErrors, table } from "../support/engine.js";

const rows = table(60);
const changed = (row, cells) => rows.with(row, { ...rows[row], ...cells });

test.each([
  [{ alhpa: 1 }, /Did you mean "alpha"/],
  [{ level: 95 }, /between 0 and 1/],
  [{ iterations: 1e9 }, /whole number/],
  [{ method: "exact", alpha: 0.1 }, /alpha does not go with/],
  [{ ridge: 1, lasso: 1 }, /L1 ratio/],
  [{ lasso: 1, se: "hc1" }, /no errors or tests/],
  [{ cluster: "id", se: "hc3" }, /hc1 or hc0/],
  [{ l1Ratio: 0.5 }, /Give lasso/],
  [{ seed: 2 }, /give cv/],
])("the options %j are refused", (options, message) => {
  expectError(() => fit(rows, "y ~ a", options), "BAD_OPTION", message);
});

test.each([
  ["an infinity", changed(4, { a: Infinity }), "y ~ a", {}, /row 5, column "a".*Infinity/],
  [
    "the log of 0",
    changed(6, { w: 0 }),
    "y ~ log(w)",
    {},
    /row 7, column "w".*log\(w\) is undefined at w = 0/,
  ],
  ["the log of 0, made finite again", changed(6, { w: 0 }), "y ~ exp(log(w))", {}, /row 7/],
  ["a negative weight", changed(8, { w: -1 }), "y ~ a", { weights: "w" }, /row 9, column "w"/],
  ["a response of text", rows, "g ~ a", {}, /column "g".*text/],
])("%s is refused by place", (_, data, formula, options, message) => {
  expectError(() => fit(data, formula, options), "BAD_VALUE", message);
});

test("too few rows is an error that names what emptied the table", () => {
  const holed = rows.map((row, index) => ({ ...row, b: index < 2 ? row.b : null }));
  expectError(() => fit(holed, "y ~ a + b"), "TOO_FEW_ROWS", /3 coefficients and only 2 rows.*58 in "b"/);
  expectError(() => fit([{ x: 1, y: 2 }]), "TOO_FEW_ROWS", /only 1 row/);
});

test("an identifier is refused by name, in a small table and in a large one", () => {
  const named = (count) => table(count).map((row, index) => ({ ...row, name: `n${index}` }));
  expectError(() => fit(named(50), "y ~ a + name"), "TOO_FEW_ROWS", /"name" has 50 levels/);
  expectError(() => fit(named(5000), "y ~ a + name"), "LIMIT", /column "name".*y ~ \. - name/);
});

test("a model past the limit on width is refused", () => {
  const wide = table(3000).map((row, index) => ({
    ...row,
    p: `p${index % 60}`,
    q: `q${Math.floor(index / 60)}`,
  }));
  expectError(() => fit(wide, "y ~ p * q"), "LIMIT", /2,000 columns/);
});

test("levels that were never together cannot be predicted through their interaction", () => {
  const data = rows.map((row, index) => ({ ...row, h: row.g !== "r" && index % 2 ? "v" : "u" }));
  expectError(
    () => fit(data, "y ~ g * h").predict([{ g: "r", h: "v" }]),
    "UNKNOWN_LEVEL",
    /row 1.*never together/,
  );
});

test("a matrix of another width cannot be predicted", () => {
  const model = fit(
    rows.map(({ a, b }) => [a, b]),
    rows.map(({ y }) => y),
  );
  expectError(() => model.predict([[1, 0.5, 50]]), "BAD_SHAPE", /3 columns.*fitted on 2/);
});

test("HC3 errors are refused at a leverage of 1", () => {
  expectError(() => fit(changed(9, { g: "alone" }), "y ~ g", { se: "hc3" }), "UNSUPPORTED", /row 10/);
});

test("only nested models of the same rows are compared", () => {
  const compare = (small, large, data = rows) => compareModels(fit(data, small), fit(rows, large));
  expect(compare("y ~ I(a + b / 2)", "y ~ a + b").df).toBe(1);
  expect(compare("y ~ id", "y ~ factor(id)").df).toBe(15);
  expectError(() => compare("y ~ log(b)", "y ~ poly(b, 2)"), "INCOMPATIBLE", /not nested/);
  expectError(() => compare("y ~ a", "y ~ a + b", table(60, 9)), "INCOMPATIBLE", /differ/);
});

test("clusters give the same errors as text, as close whole numbers and as scattered ones", () => {
  const errors = (label) => stdErrors(fit(rows, "y ~ a", { cluster: rows.map(({ id }) => label(id)) }));
  for (const label of [(id) => id - 5, (id) => id * 1e9, (id) => id / 3]) {
    expectNear(
      errors(label),
      errors((id) => `c${id}`),
      1e-14,
    );
  }
});

test("a coefficient that is exactly zero is 0, and a model cannot be changed", () => {
  const model = fit({ x: [1, 2, 3, 4], z: [1, 0, 0, 2], y: [1, 3, 2, 5] }, "y ~ x + z");
  expect(estimates(model)[0]).toBe(0);
  expect(() => {
    model.coefficients[1].estimate = 2;
  }).toThrow(TypeError);
});

test("a model reads new rows by the missing values and the levels that it was fitted with", () => {
  const data = {
    x: [1, 2, 3, -200, 5, 6],
    g: ["NA", "EU", "NA", "EU", "EU", "NA"],
    y: [2, 14, 6, 0, 20, 12],
  };
  const model = loadModel(JSON.stringify(fit(data, "y ~ x + g", { na: [-200], keep: ["NA"] })));
  expect(model.n).toBe(5);
  expect(model.predict({ x: [4, "-200", "NA"], g: ["NA", "EU", "EU"] })).toEqual([8, Number.NaN, Number.NaN]);
  expect(model.summary.add({ x: [-200, 7], g: ["EU", "NA"], y: [1, 14] }).n).toBe(6);
});
