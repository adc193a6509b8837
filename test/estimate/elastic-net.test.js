import { expect, test } from "vitest";
import { fit } from "../../dist/index.js";
import { seeded } from "../support/random.js";

const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

/** The lasso is optimal where each standardised predictor's covariance with the residual is λ·sign(θ), or within ±λ at θ = 0. */
function expectOptimal(columns, y, lambda) {
  const data = { ...Object.fromEntries(columns.map((values, index) => [`x${index}`, values])), y };
  const model = fit(data, "y ~ .", { lasso: lambda });
  const residuals = model.predict(data).map((value, row) => y[row] - value);
  columns.forEach((values, index) => {
    const centre = mean(values);
    const centred = values.map((value) => value - centre);
    const pull =
      mean(centred.map((x, row) => x * residuals[row])) / Math.sqrt(mean(centred.map((x) => x * x)));
    const { estimate } = model.coefficients[index + 1];
    const miss = estimate === 0 ? Math.abs(pull) - lambda : Math.abs(pull - lambda * Math.sign(estimate));
    expect(miss).toBeLessThan(1e-3 * lambda + 1e-8);
  });
}

function draw(seed, length) {
  const { normal } = seeded(seed);
  return { normal, column: () => Array.from({ length }, () => normal()) };
}

test.each([1, 2, 3, 4])("the lasso is optimal on columns that repeat others exactly (seed %i)", (seed) => {
  const { normal, column } = draw(seed, 50);
  const [a, b, c] = [column(), column(), column()];
  const y = a.map((value, row) => 2 * value + b[row] - c[row] + normal());
  const sum = a.map((value, row) => value + 1e-3 * b[row]);
  const inches = a.map((value) => Number((value / 2.54).toFixed(8)));
  for (const lambda of [0.1, 1e-3, 1e-6])
    expectOptimal([a, inches, b, sum, c, c.map((x) => 3 * x + 1)], y, lambda);
});

test.each([1, 2])("the lasso is optimal with more columns than rows (seed %i)", (seed) => {
  const { column } = draw(seed, 20);
  const shared = column();
  const columns = Array.from({ length: 60 }, () => column().map((value, row) => shared[row] + 0.1 * value));
  for (const lambda of [1e-2, 1e-5]) expectOptimal(columns, column(), lambda);
});

test.each([1, 2, 3])("the lasso is optimal where huge coefficients cancel (seed %i)", (seed) => {
  const { normal, column } = draw(seed, 50);
  const [a, gap, other] = [column(), column(), column()];
  const near = [gap, other].map((values) => a.map((value, row) => value + 1e-5 * values[row]));
  expectOptimal(
    [a, ...near],
    gap.map((value, row) => value - 3 * other[row] + 0.1 * normal()),
    1e-8,
  );
});

test("the lasso is optimal on hundreds of indicators that add up to the constant", () => {
  const { normal } = draw(1, 0);
  const levels = Array.from({ length: 900 }, (_, row) => row % 300);
  const indicators = Array.from({ length: 300 }, (_, level) => levels.map((own) => Number(own === level)));
  const y = levels.map((level) => Math.exp(Math.sin(level) * 2) + 0.1 * normal());
  for (const lambda of [1e-3, 1e-6]) expectOptimal(indicators, y, lambda);
});

test("a slope that is only rounding is not followed along columns that repeat others", () => {
  const { column } = draw(3, 30);
  const [a, b, noise, y] = [column(), column(), column(), column()];
  const copy = a.map((value, row) => value * 2.54 + 1e-12 * noise[row]);
  const columns = [a, b, copy, a.map((value, row) => value - b[row]), b.map((value) => 3 * value)];
  expectOptimal(
    columns,
    y.map((value, row) => value + a[row] + b[row]),
    1e-15,
  );
});

test("with next to no penalty, a factor within another has the cost of the exact fit", () => {
  const { normal } = seeded(1);
  const rows = Array.from({ length: 900 }, (_, row) => ({
    g: `g${row % 300}`,
    h: `h${row % 100}`,
    y: 3 * Math.sin(row % 100) + normal(),
  }));
  expect(fit(rows, "y ~ g + h", { lasso: 1e-7 }).cost).toBeCloseTo(fit(rows, "y ~ g").cost, 7);
});
