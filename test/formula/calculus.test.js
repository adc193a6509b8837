import { expect, test } from "vitest";
import { datePart } from "../../src/formula/calendar.ts";
import { derivative } from "../../src/formula/derivative.ts";
import { Evaluator } from "../../src/formula/evaluate.ts";
import { expandFormula } from "../../src/formula/expand.ts";
import { expressionsOf } from "../../src/formula/variables.ts";

const columns = { dot: [], resolve: (name) => name, typeOf: () => "number" };
const expressions = (term) => expressionsOf(expandFormula(`y ~ ${term}`, columns).variables[0]);
const X = [0.3, 1.1, 2.6, 3.4, 7.2];
const valuesOf = (expression, shift = 0) =>
  new Evaluator(X.length, ({ name }) =>
    Float64Array.from(X, (x) => (name === "x" ? x + shift : 1.5)),
  ).numbers(expression);

test.each([
  ...["log", "log1p", "log2", "log10", "exp", "sqrt", "sin", "cos", "asinh", "floor"].map(
    (name) => `${name}(x * z)`,
  ),
  ...[
    "abs(2 - x)",
    "I(-x^3)",
    "I(z^x)",
    "I(x^x)",
    "I((x - 2)^2)",
    "I(z / x + x / z)",
    "I(x / (1 + x))",
    "I(x %% z)",
  ],
  ...["pmin(x, 2)", "pmax(3, x^2)", "ifelse(x > 1, log(x - 1), z * x)", "I((x > 2) * x)"],
  "ns(sqrt(x), knots = c(1.2, 1.7), Boundary.knots = c(1, 2))",
])("the derivative of %s is its slope", (term) => {
  for (const expression of expressions(term)) {
    const [above, below] = [1e-6, -1e-6].map((shift) => valuesOf(expression, shift));
    for (const [row, slope] of valuesOf(derivative(expression, "x")).entries()) {
      expect(Math.abs(slope - (above[row] - below[row]) / 2e-6)).toBeLessThan(
        1e-7 * Math.max(1, Math.abs(slope)),
      );
    }
  }
});

test("an expression without the column has the derivative 0", () => {
  expect(derivative(expressions("log(z)")[0], "x")).toEqual({ kind: "number", value: 0 });
});

test("the parts of dates are those of Date, through four centuries and before the year 0", () => {
  const days = Float64Array.from(
    { length: 150_000 },
    (_, day) => (day < 147_000 ? day - 90_000 : -day * 5) + (day % 24) / 24,
  );
  const parts = {
    year: (date) => date.getUTCFullYear(),
    month: (date) => date.getUTCMonth() + 1,
    day: (date) => date.getUTCDate(),
    weekday: (date) => date.getUTCDay() || 7,
    hour: (date) => date.getUTCHours(),
  };
  for (const [part, of] of Object.entries(parts)) {
    const found = new Float64Array(days.length);
    datePart(part, days, found);
    expect(
      days.findIndex((day, row) => found[row] !== of(new Date(Math.round(day * 864e5)))),
      part,
    ).toBe(-1);
  }
});
