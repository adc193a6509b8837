// The functions of Andrew Ng's first machine-learning exercise, as thin calls into the engine.

import { Summary, type SummaryContents } from "../accumulate/summary.ts";
import { planSummary } from "../api/plan.ts";
import { LeastsqError } from "../core/error.ts";
import { dot, range } from "../core/numbers.ts";
import { checkOptions, isList, isWhole } from "../core/options.ts";
import { countOf } from "../core/text.ts";
import { type Matrix, matrixSource } from "../data/memory.ts";
import { designColumns } from "../design/contrasts.ts";
import { CostFunction } from "../estimate/cost.ts";
import { stableDescent } from "../estimate/descent.ts";
import { solveNormalEquation } from "../estimate/normal-equation.ts";
import { Scaling } from "../estimate/scaling.ts";
import { describeMissing } from "../model/warnings.ts";
import { carryOutSync } from "../run/pass.ts";
import { entry } from "../wasm/matrix.ts";

type Vector = ArrayLike<number>;
type Rows = readonly Vector[] | Vector;

/**
 * The n × n identity matrix.
 *
 * @example
 * identity(2); // [[1, 0], [0, 1]]
 */
export function identity(n: number): number[][] {
  checkOptions({ n: n ?? null }, { n: isWhole(0, 5000) });
  return range(n).map((row) => range(n).map((column) => (row === column ? 1 : 0)));
}

/**
 * J(θ) = Σ (xθ − y)² / 2m. X includes the column of ones.
 *
 * @example
 * computeCost([[1, 1], [1, 2]], [1, 3], [0, 1]); // 0.25
 */
export function computeCost(X: Rows, y: Vector, theta: Vector): number {
  return costFunction(X, y).cost(theta);
}

/**
 * Batch gradient descent with simultaneous updates. X includes the column of ones. `costHistory[0]` is the cost
 * before the first step, so it has one more entry than there are steps. A diverging α is an error.
 *
 * @example
 * const { theta, costHistory } = gradientDescent([[1, 1], [1, 2], [1, 3]], [2, 4, 6], [0, 0], 0.1, 1500);
 */
export function gradientDescent(
  X: Rows,
  y: Vector,
  theta: Vector,
  alpha: number,
  iterations: number,
): { theta: number[]; costHistory: number[] } {
  const cost = costFunction(X, y);
  cost.cost(theta);
  const descent = stableDescent(cost, { theta, alpha, iterations });
  return { theta: descent.theta, costHistory: descent.costHistory };
}

/**
 * Each column as (x − μ) / σ, where σ divides by m − 1. A constant column, such as the ones, is left as it is:
 * its μ is given as 0 and its σ as 1, so that the same formula scales a new row.
 *
 * @example
 * featureNormalize([[1], [2], [3]]); // { normalized: [[-1], [0], [1]], mu: [2], sigma: [1] }
 */
export function featureNormalize<Given extends Rows>(
  X: Given,
): { normalized: Given extends readonly Vector[] ? number[][] : number[]; mu: number[]; sigma: number[] } {
  const { design, moments } = summarizeMatrix(X, new Float64Array(X?.length), "y ~ .");
  const columns = designColumns(design, moments);
  const { center, spread } = new Scaling(design, moments, columns, range(columns.predictors.length), "std");
  const [mu, sigma] = [center.slice(1), spread.slice(1)];
  const scale = (value: unknown, column: number) => {
    if (typeof value === "number") return (value - mu[column]) / sigma[column];
    throw notNumbers(`x${column + 1}`);
  };
  const normalized = Array.from(X as ArrayLike<Vector | number>, (row) =>
    isList(row) ? Array.from(row, scale) : scale(row, 0),
  );
  return { normalized: normalized as never, mu, sigma };
}

/**
 * The θ of least cost. X includes the column of ones. Where X is singular it is the shortest such θ, as `pinv`
 * gives it.
 *
 * @example
 * normalEquation([[1, 1], [1, 2], [1, 3]], [3, 5, 7]); // [1, 2]
 */
export function normalEquation(X: Rows, y: Vector): number[] {
  const { design, moments } = summarizeMatrix(X, y, "y ~ 0 + .");
  const { coefficients, columns, inverse, kept } = solveNormalEquation({ design, moments });
  const theta = coefficients.map((value) => (Number.isNaN(value) ? 0 : value + 0));
  const aliased = range(theta.length).filter((column) => !kept.includes(column));
  if (aliased.length === 0) return theta;
  // Each aliased column gives a direction in which θ can move at no cost. The shortest θ has no part along these.
  const directions = columns.predictors.map(({ unit }, row) =>
    aliased.map((column) => entry(inverse, row, column) / unit),
  );
  const along = normalEquation(directions, theta);
  return theta.map((value, row) => value - dot(directions[row], along));
}

function costFunction(X: Rows, y: Vector): CostFunction {
  const { design, moments } = summarizeMatrix(X, y, "y ~ 0 + .");
  const columns = designColumns(design, moments);
  return new CostFunction(
    new Scaling(design, moments, columns, range(columns.predictors.length), "none"),
    "none",
  );
}

/** These functions return bare numbers and could not report a dropped row, so they drop none. */
function summarizeMatrix(X: Matrix, y: Vector, formula: string): SummaryContents {
  const source = matrixSource(X, y ?? []);
  const text = source.fields.find(({ type }) => type === "text" || type === "boolean");
  if (text) throw notNumbers(text.name);
  const contents = Summary.contents(carryOutSync(planSummary(source, formula, {})));
  const { incomplete } = contents.omitted;
  if (incomplete > 0) {
    throw new LeastsqError(
      "BAD_VALUE",
      `Values are missing in ${countOf(incomplete, "row")} (${describeMissing(contents)}).`,
      {
        remedy: "Remove those rows, or use fit, which drops and counts them.",
      },
    );
  }
  if (contents.moments.n === 0)
    throw new LeastsqError("TOO_FEW_ROWS", "X has no rows.", { remedy: "Pass some." });
  return contents;
}

function notNumbers(column: string): LeastsqError {
  return new LeastsqError("BAD_VALUE", "This column does not hold numbers.", {
    place: { column },
    remedy: "Pass numbers, or use fit, which takes text and dates.",
  });
}
