import { dot, range, sum } from "../core/numbers.ts";
import { Noise } from "../estimate/noise.ts";
import { sumsOfSquares } from "../estimate/normal-equation.ts";
import { gramOf } from "../estimate/problem.ts";
import { spreadsOf } from "../estimate/scaling.ts";
import type { TwoStage } from "../estimate/two-stage.ts";
import { entry } from "../wasm/matrix.ts";
import { testDf } from "./covariance.ts";
import { tCritical, tTail } from "./distributions.ts";
import { errorVector, loadingsOf } from "./errors.ts";
import { estimated, type Fitted, hasInference, requireInference } from "./fitted.ts";
import { type Coefficient, type Diagnostics, figure } from "./result.ts";

/** `errors` are those of `standardErrors`, and `entangled` the predictors that are not identified by themselves. */
export function coefficientTable(
  fitted: Fitted,
  errors: readonly number[],
  entangled: ReadonlySet<number>,
): Coefficient[] {
  const { solution, estimate, dfResidual, level } = fitted;
  const { predictors, response } = fitted.columns;
  const isTested = hasInference(fitted) && dfResidual > 0;
  const df = testDf(fitted);
  const critical = isTested ? tCritical(level, df) : Number.NaN;
  return predictors.map(({ name, unit }, column) => {
    const value = estimate.coefficients[column];
    const stdError = isTested ? errors[column] * (response.unit / unit) : Number.NaN;
    // What a converged descent has left to go is not evidence, even against an error of 0.
    const statistic = solution.coefficients[column] / stdError;
    const coefficient = { term: name, ...testedFigures(value, stdError, statistic, df, critical) };
    return entangled.has(column) ? { ...coefficient, identified: false } : coefficient;
  });
}

/**
 * The significant digits that the estimates need for the fit to be worked out from them. Where terms cancel, as the
 * powers of a year do, each tenfold by which the largest exceeds the response's spread takes one more.
 */
export function digitsNeeded(fitted: Fitted, responseSquares: number): number {
  const { columns, estimate } = fitted;
  const noise = new Noise(fitted);
  let largest = 0;
  for (const column of estimated(fitted)) {
    const { vector, unit } = columns.predictors[column];
    const size =
      Math.abs(estimate.coefficients[column]) * (unit / columns.response.unit) * noise.gross(vector);
    largest = Math.max(largest, size);
  }
  const excess = largest / Math.sqrt(responseSquares);
  return responseSquares > 0 && excess > 20 ? Math.min(17, 6 + Math.ceil(Math.log10(excess))) : 6;
}

export function covarianceMatrix(fitted: Fitted): { terms: string[]; matrix: number[][] } {
  requireInference(fitted, "covariance matrix");
  const { solution, columns } = fitted;
  const errors = solution.kept.map((column) => {
    const unit = columns.response.unit / columns.predictors[column].unit;
    return errorVector(fitted, loadingsOf(solution, solution.inverse, column)).map((value) => value * unit);
  });
  // A row of a triangular matrix starts with zeros, which add nothing.
  const starts = errors.map((row) =>
    Math.max(
      0,
      row.findIndex((value) => value !== 0),
    ),
  );
  const lower = errors.map((row, index) =>
    range(index + 1).map((other) => dot(row, errors[other], starts[index])),
  );
  return {
    terms: solution.kept.map((column) => columns.predictors[column].name),
    matrix: lower.map((_, row) =>
      lower.map((_, column) => lower[Math.max(row, column)][Math.min(row, column)]),
    ),
  };
}

/**
 * 1 / (1 − R²) of each column on the others. The R² is uncentred without an intercept, and within any effects. An
 * endogenous column is replaced by its fit on the instruments.
 */
export function inflationFactors(fitted: Fitted): Diagnostics["vif"] {
  const { design, moments, solution, within } = fitted;
  const chosen = solution.kept.slice(design.intercept ? 1 : 0);
  const columns = chosen.map((column) => fitted.columns.predictors[column]);
  const squares = within
    ? sumsOfSquares(
        gramOf(fitted),
        columns.map(({ vector }) => vector),
      )
    : spreadsOf(design, moments, columns).map(({ variation }) => variation * entry(moments.gram, 0, 0));
  const { endogenous = [], firstStages = [] } = solution as Partial<TwoStage>;
  return chosen.map((column, index) => {
    const inverse = sum(loadingsOf(solution, solution.inverse, column).map((value) => value * value));
    const unexplained = firstStages[endogenous.indexOf(column)]?.rss ?? 0;
    return { term: columns[index].name, vif: figure((squares[index] - unexplained) * inverse) };
  });
}

/** An estimate with its t test and its interval, which reaches `critical` standard errors to each side. */
export function testedFigures(
  estimate: number,
  stdError: number,
  statistic: number,
  df: number,
  critical: number,
) {
  return {
    estimate: figure(estimate),
    stdError: figure(stdError),
    statistic: figure(statistic),
    pValue: Number.isNaN(statistic) ? null : figure(tTail(statistic, df)),
    confLow: figure(estimate - critical * stdError),
    confHigh: figure(estimate + critical * stdError),
  };
}
