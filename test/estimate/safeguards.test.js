// Each test here fails if one guard against rounding, overflow or underflow is taken away. The data is synthetic.
import { expect, test } from "vitest";
import { fit, summarize } from "../../dist/index.js";
import { range } from "../../src/core/numbers.ts";
import { exactModel } from "../reference/exact.js";
import { estimates, expectClose, thrownBy } from "../reference/support.js";
import { seeded } from "../support/random.js";

function columns(count) {
  const { normal, uniform } = seeded(count);
  const column = (make) => range(count).map(make);
  return { a: column(normal), b: column(normal), c: column(normal), u: column(uniform), column };
}

test.each([50, 51, 52, 53])(
  "an exact fit of %i rows has residuals of 0, and 0 for an idle column",
  (count) => {
    const { a, b, u } = columns(count);
    const y = a.map(Math.fround);
    const model = fit({ b, a: y.map((value) => 7 * value), w: u, y }, "y ~ b + a", { weights: "w" });
    expect([model.sigma, ...estimates(model)]).toEqual([0, 0, 0, 1 / 7]);
  },
);

test("a column is aliased when under 1e-9 of it is new", () => {
  const { a, b, c } = columns(50);
  const aliasedAt = (gap) =>
    fit({ a, near: a.map((value, row) => value + gap * b[row]), y: c }, "y ~ .").aliased;
  expect([aliasedAt(1e-8), aliasedAt(1e-10)]).toEqual([[], ["near"]]);
});

test("a column is aliased when only its rounding far from zero is new", () => {
  const { a, b } = columns(50);
  expect(fit({ a, far: a.map((value) => value + 1e10), y: b }, "y ~ .").aliased).toEqual(["far"]);
});

test("a value that is constant within levels does not loosen the test for aliasing", () => {
  const { a, b, c, u, column } = columns(60);
  const table = {
    a,
    near: a.map((value, row) => value + 1e-11 * b[row]),
    g: column((row) => "pqr"[row % 3]),
    byLevel: column((row) => [0.1, 0.7, 1.3][row % 3] * (1 + (row % 2) * 20 * Number.EPSILON)),
    w: u,
    y: c,
  };
  expect(fit(table, "y ~ a + near + byLevel + g", { weights: "w" }).aliased).toEqual(["near", "gr"]);
});

test("an aliased column gives no share to those after it", () => {
  const { a, b, c } = columns(50);
  const table = {
    a: a.map((value) => value + 5),
    twice: a.map((value) => 2 * (value + 5)),
    b: b.map((value) => value + 3),
    y: c,
  };
  const model = fit(table, "y ~ a + b + twice + twice:b");
  const kept = exactModel([[], [table.a], [table.b], [table.twice, table.b]], c);
  expectClose(estimates(model).toSpliced(3, 1), estimates(kept), 1e-12);
});

test("columns far from zero keep their digits without an intercept or main effects", () => {
  const { a, b, c } = columns(50);
  const [x, z] = [a.map((value) => 1e12 + value), b.map((value) => 3e12 + value)];
  const model = fit({ x, z, y: c }, "y ~ 0 + x + z + x:z + I(x^2)");
  expectClose(estimates(model), estimates(exactModel([[x], [z], [x, x], [x, z]], c)), 1e-12);
});

test("a column that is the sum of others by its formula is aliased", () => {
  const { a, b, c, u, column } = columns(60);
  const [x, z] = [a.map((value) => 1000 + value), b.map((value) => 700 + value)];
  const table = { x, z, g: column((row) => "pqr"[row % 3]), w: u, y: c };
  const model = fit(table, "y ~ 0 + I(x^2):z:g + x:z:g + I(x^2 * z) + I(x * z) + x", { weights: "w" });
  expect(model.aliased).toEqual(["I(x^2):z:gr", "z:gr:x"]);
});

test("a far row of next to no weight does not pull the shift away from the others", () => {
  const { a, b } = columns(50);
  const [x, w] = [a.map((value) => 1e11 + value).with(0, 1e15), a.map(() => 1).with(0, 1e-60)];
  const rest = exactModel([[], [x.slice(1)]], b.slice(1));
  expectClose(estimates(fit({ x, w, y: b }, "y ~ x", { weights: "w" })), estimates(rest), 1e-12);
});

test("products too large for a double are refused", () => {
  const { a, b, u } = columns(60);
  const table = { x: a.map((value) => 1e15 + value), w: u.map((value) => 1e99 * value), y: b };
  expect(thrownBy(() => fit(table, "y ~ 0 + I(x^12)", { weights: "w" })).code).toBe("BAD_VALUE");
});

test("a part in which a column is constant merges with one of another size altogether", () => {
  const { a, b } = columns(40);
  const x = a.map((value, row) => (row < 20 ? 0 : 1e-290 * value));
  const part = (start) =>
    summarize({ x: x.slice(start, start + 20), y: b.slice(start, start + 20) }, "y ~ poly(x, 2)");
  expectClose(fit(part(0).merge(part(20))).rSquared, fit({ x, y: b }, "y ~ poly(x, 2)").rSquared, 1e-12);
});

test("the likelihood takes weights whose product is out of range", () => {
  const { a, b, u } = columns(2000);
  const logLik = (unit) =>
    fit({ a, w: u.map((value) => unit * value), y: b }, "y ~ a", { weights: "w" }).logLik;
  expectClose(logLik(1e50), logLik(1), 1e-10);
  expect(Number.isFinite(logLik(1))).toBe(true);
});

test("a part whose weights are next to nothing merges as nothing", () => {
  const { a, b } = columns(40);
  const part = (weight) => summarize({ a, w: a.map(() => weight), y: b }, "y ~ a", { weights: "w" });
  expectClose(estimates(fit(part(1).merge(part(1e-320)))), estimates(fit(part(1))), 1e-12);
});

test("the square roots of the weights are not rounded", () => {
  expect(estimates(fit({ y: [3, -2], w: [2, 3] }, "y ~ 1", { weights: "w" }))).toEqual([0]);
});
