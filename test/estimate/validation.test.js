import { expect, test } from "vitest";
import { diagnose, fit } from "../../dist/index.js";
import { fitFile } from "../../dist/node.js";
import { dealRows } from "../../src/accumulate/folds.ts";
import { workspace } from "../cli/run.js";
import { expectError, expectNear, table } from "../support/engine.js";
import { seeded } from "../support/random.js";

const rows = table(103);
const formula = "y ~ a + b + g";

test("folds are level in size, cover every row once, and follow the seed", () => {
  const folds = dealRows(103, 0, { folds: 5, seed: 1 });
  expect(folds.map(({ length }) => length).sort()).toEqual([20, 20, 21, 21, 21]);
  expect(new Set(folds.flatMap((fold) => [...fold])).size).toBe(103);
  expect(dealRows(103, 0, { folds: 5, seed: 2 })).not.toEqual(folds);
});

test.each([{}, { weights: "w" }, { lasso: 0.05 }, { ridge: 0.3, weights: "w" }])(
  "the score of %j is that of refitting without each fold",
  (options) => {
    const expected = dealRows(103, 0, { folds: 5, seed: 7 }).map((fold) => {
      const held = rows.filter((_, row) => fold.includes(row));
      const rest = rows.filter((_, row) => !fold.includes(row));
      const predictions = fit(rest, formula, options).predict(held);
      const weigh = (value) =>
        held.reduce((sum, row, at) => sum + (options.weights ? row.w : 1) * value(row, at), 0);
      return weigh((row, at) => (row.y - predictions[at]) ** 2) / weigh(() => 1);
    });
    expectNear(fit(rows, formula, { ...options, cv: 5, seed: 7 }).crossValidation.foldMse, expected);
  },
);

test("leaving one out gives the PRESS statistic", () => {
  const press = diagnose(rows, formula).reduce(
    (sum, row) => sum + (row.residual / (1 - row.leverage)) ** 2,
    0,
  );
  expectNear([fit(rows, formula, { cv: 103 }).crossValidation.mse], [press / 103]);
});

test("the chosen λ has the least error on its path", () => {
  const model = fit(rows, formula, { lasso: "cv" });
  const path = model.penaltyPath();
  expect(path[0].estimates.slice(1).map((value) => Math.abs(value) < 1e-14)).not.toContain(false);
  expect(path.toSorted((a, b) => a.mse - b.mse)[0].lambda).toBe(model.penalty.lambda);
});

test("a lasso with more predictors than rows meets its optimality conditions", () => {
  const { normal } = seeded(3);
  const X = Array.from({ length: 30 }, () => Array.from({ length: 80 }, normal));
  const y = X.map((x) => 3 * x[0] - 2 * x[1] + normal());
  const model = fit(X, y, { lasso: "cv", cv: 5 });
  const residuals = model.predict(X).map((value, row) => y[row] - value);
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  for (const [column, { estimate }] of model.coefficients.slice(1).entries()) {
    const x = X.map((row) => row[column]);
    const deviation = Math.sqrt(mean(x.map((value) => (value - mean(x)) ** 2)));
    const pull = mean(x.map((value, row) => value * residuals[row])) / deviation / model.penalty.lambda;
    if (estimate === 0) expect(Math.abs(pull)).toBeLessThan(1 + 1e-8);
    else expect(pull).toBeCloseTo(Math.sign(estimate), 8);
  }
});

test("more folds than rows is an error", () => {
  expectError(() => fit(rows.slice(0, 8), "y ~ a", { cv: 9 }), "TOO_FEW_ROWS", /8 rows cannot fill 9 folds/);
});

test("a wild held-out value is scored as the wild miss that it is", () => {
  const [x, y] = [
    [1, 2, 3, 4, 5, 6, 7, 1e12],
    [1, 3, 2, 5, 4, 7, 6, 9],
  ];
  const [prediction] = fit(x.slice(0, 7), y.slice(0, 7)).predict([1e12]);
  expectNear([fit(x, y, { cv: 8 }).crossValidation.mse], [(prediction - 9) ** 2 / 8]);
});

test("folds that would not fit in memory are refused", () => {
  const wide = table(200_000).map((row, index) => ({ ...row, g: `g${index % 900}` }));
  expectError(() => fit(wide, "y ~ g", { cv: 100 }), "LIMIT", /100 folds.*or fewer/);
});

test("folds do not depend on where the batches are cut", () => {
  const split = { folds: 7, seed: 3 };
  const pieces = [
    [0, 10],
    [10, 1],
    [11, 92],
  ].map(([first, count]) => dealRows(count, first, split).map((fold) => [...fold].map((row) => row + first)));
  expect(dealRows(103, 0, split).map((fold) => [...fold])).toEqual(
    pieces[0].map((_, fold) => pieces.flatMap((piece) => piece[fold])),
  );
});

test("line ends, unused columns, incomplete rows and the format do not change the folds", async () => {
  const many = table(90_000).map(({ a, b, y }) => ({ a, b, y }));
  const csv = (extra, end) =>
    [`a,b,y${extra}`, ...many.map(({ a, b, y }) => `${a},${b},${y}${extra}`)].join(end);
  const { cwd } = workspace({
    "lf.csv": csv("", "\n"),
    "crlf.csv": csv(",unused", "\r\n").replace("\r\n", "\r\n1,,2,x\r\n"),
  });
  const { foldMse } = fit(many, "y ~ a + b", { cv: 5 }).crossValidation;
  for (const name of ["lf.csv", "crlf.csv"])
    expectNear((await fitFile(`${cwd}/${name}`, "y ~ a + b", { cv: 5 })).crossValidation.foldMse, foldMse);
});

test("1se takes the largest λ within one standard error of the least error", () => {
  const model = fit(rows, formula, { lasso: "1se" });
  const path = model.penaltyPath();
  const [best] = path.toSorted((a, b) => a.mse - b.mse);
  const within = path.filter(({ mse }) => mse <= best.mse + best.mseStdError).map(({ lambda }) => lambda);
  expect(model.penalty).toMatchObject({ lambda: Math.max(...within), lambdaMin: best.lambda });
  expect(model.penalty.lambda).toBeGreaterThan(best.lambda);
});

test.each([1, 0.5])("a penalty of L1 ratio %d on 150 levels meets its optimality conditions", (l1Ratio) => {
  const data = table(3000).map((row, index) => ({
    ...row,
    g: `g${index % 150}`,
    y: row.y + Math.sin(index % 150),
  }));
  const model = fit(data, "y ~ a + g", { lasso: 0.002, l1Ratio });
  const residuals = model.predict(data).map((value, row) => data[row].y - value);
  const deviation = Math.sqrt(149) / 150;
  for (const { term, estimate } of model.coefficients.slice(2)) {
    const covariance =
      residuals.reduce((sum, value, row) => sum + (`g${data[row].g}` === term ? value : 0), 0) / 3000;
    const pull = (covariance / deviation / 0.002 - (1 - l1Ratio) * estimate * deviation) / l1Ratio;
    if (estimate === 0) expect(Math.abs(pull)).toBeLessThan(1 + 1e-7);
    else expect(pull).toBeCloseTo(Math.sign(estimate), 7);
  }
});
