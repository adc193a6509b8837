import { LeastsqError } from "../core/error.ts";
import { dot, range, sum } from "../core/numbers.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { spreadsOf } from "../estimate/scaling.ts";
import { choleskyWithin } from "../wasm/cholesky.ts";
import { buildMatrix, type ExtendedMatrix, entry } from "../wasm/matrix.ts";
import { fTail, tCritical, tTail } from "./distributions.ts";
import type { Fitted } from "./fitted.ts";
import { type Coefficient, type Diagnostics, figure } from "./result.ts";

export function requireInference({ hasInference, state }: Fitted, wanted: string): void {
  if (hasInference) return;
  const [cause, remedy] = state.penalty
    ? ["A penalised fit is biased on purpose", "Fit without a penalty."]
    : ["This descent stopped short of the optimum", "Run more iterations, or use the exact method."];
  throw new LeastsqError("UNSUPPORTED", `${cause}, so it has no ${wanted}.`, { remedy });
}

/** A row of combinations of orthogonal columns, as a combination of the kept ones at unit length, times `scale`. */
export function whitenedRow(
  { kept, keptLengths }: Solution,
  matrix: ExtendedMatrix,
  row: number,
  scale = 1,
): number[] {
  const values = keptLengths.slice();
  for (let at = 0; at < values.length; at++) values[at] = (entry(matrix, row, kept[at]) / values[at]) * scale;
  return values;
}

/** A vector whose inner products with others of its kind are the covariances of what they stand for. */
export function errorVector(
  { solution, sigma, state: { effectRoot } }: Fitted,
  matrix: ExtendedMatrix,
  row: number,
): number[] {
  if (!effectRoot) return whitenedRow(solution, matrix, row, sigma);
  const whitened = whitenedRow(solution, matrix, row);
  return effectRoot.map((root, index) => dot(root, whitened, index));
}

/**
 * Columns whose robust error is only rounding. Residuals sum to zero within each level of a factor, so clustering by
 * that factor leaves its coefficients no scores at all.
 */
export function untestable(fitted: Fitted): number[] {
  const { solution, sigma, state } = fitted;
  if (!state.effectRoot) return [];
  return solution.kept.filter((column) => {
    const classical = sigma * lengthOf(whitenedRow(solution, solution.inverse, column));
    return lengthOf(errorVector(fitted, solution.inverse, column)) < 1e-11 * classical;
  });
}

/** `unknown`, here and below, is `untestable(fitted)`, whose cost grows with the cube of the columns. */
export function coefficientTable(fitted: Fitted, unknown: readonly number[]): Coefficient[] {
  const { solution, estimate, hasInference, dfResidual, dfTest, state } = fitted;
  const { predictors, response } = solution.columns;
  const tested = hasInference && dfResidual > 0;
  const critical = tested ? tCritical(state.level, dfTest) : Number.NaN;
  return predictors.map(({ name, unit }, column) => {
    const value = estimate.coefficients[column];
    const errors =
      tested && !Number.isNaN(value) && !unknown.includes(column)
        ? errorVector(fitted, solution.inverse, column)
        : [Number.NaN];
    const stdError = lengthOf(errors) * (response.unit / unit);
    // What a converged descent has left to go is not evidence, even against an error of 0.
    const statistic = solution.coefficients[column] / stdError;
    return {
      term: name,
      estimate: figure(value),
      stdError: figure(stdError),
      statistic: figure(statistic),
      pValue: Number.isNaN(statistic) ? null : figure(tTail(statistic, dfTest)),
      confLow: figure(value - critical * stdError),
      confHigh: figure(value + critical * stdError),
    };
  });
}

function lengthOf(vector: readonly number[]): number {
  const squares = dot(vector, vector);
  return squares > 1e-280 && squares < 1e280 ? Math.sqrt(squares) : Math.hypot(...vector);
}

/** Sums of squares about the mean, or about zero without an intercept. */
export function explainedSquares({ design, solution }: Fitted): number {
  return dot(solution.effects, solution.effects, design.intercept ? 1 : 0);
}

export function fitStatistics(fitted: Fitted, unknown: readonly number[]) {
  const { design, moments, solution, estimate, hasInference, dfResidual, dfTest, sigma } = fitted;
  const { n, logWeights } = moments;
  const { unit } = solution.columns.response;
  const rank = solution.kept.length;
  const constant = design.intercept ? 1 : 0;
  const explained = explainedSquares(fitted);
  const total = explained + solution.rss;
  const ifTested = (value: number) => (hasInference ? figure(value) : null);
  const isTestable = hasInference && rank > constant && dfResidual > 0 && unknown.length === 0;
  const f = isTestable ? waldStatistic(fitted, constant) : Number.NaN;
  const logSquares = Math.log(solution.rss / n) + 2 * Math.log(unit);
  const logLik = (logWeights - n * (Math.log(2 * Math.PI) + 1 + logSquares)) / 2;
  return {
    cost: figure(((estimate.rss * unit) / (2 * n)) * unit),
    rSquared: figure(hasInference ? explained / total : 1 - estimate.rss / total),
    adjRSquared: ifTested(1 - (solution.rss / total) * ((n - constant) / dfResidual)),
    sigma: ifTested(sigma * unit),
    fStatistic: figure(f),
    fPValue: Number.isNaN(f) ? null : figure(fTail(f, rank - constant, dfTest)),
    logLik: ifTested(logLik),
    aic: ifTested(2 * (rank + 1) - 2 * logLik),
    bic: ifTested(Math.log(n) * (rank + 1) - 2 * logLik),
  };
}

/** The F statistic of every coefficient from `first` on being zero, which holds just when their effects are. */
function waldStatistic(fitted: Fitted, first: number): number {
  const { solution, sigma, state } = fitted;
  const count = solution.kept.length - first;
  const root = state.effectRoot;
  if (!root) return explainedSquares(fitted) / count / (sigma * sigma);
  const columns = range(count).map((column) => root.map((row) => row[column + first]));
  const effects = solution.kept.slice(first).map((column) => solution.effects[column]);
  const bordered = buildMatrix(count + 1, count + 1, (row, column) => [
    Math.max(row, column) < count
      ? dot(columns[row], columns[column])
      : (effects[Math.min(row, column)] ?? 0),
    0,
  ]);
  const { upper, pivots } = choleskyWithin(bordered, 1e-7);
  // With fewer clusters than coefficients the covariance is singular, and there is no test.
  return pivots.subarray(0, count).includes(0) ? Number.NaN : -entry(upper, count, count) / count;
}

export function covarianceMatrix(fitted: Fitted): { terms: string[]; matrix: number[][] } {
  requireInference(fitted, "covariance matrix");
  const { kept, inverse, columns } = fitted.solution;
  const errors = kept.map((column) => {
    const unit = columns.response.unit / columns.predictors[column].unit;
    return errorVector(fitted, inverse, column).map((value) => value * unit);
  });
  return {
    terms: kept.map((column) => columns.predictors[column].name),
    matrix: errors.map((row) => errors.map((column) => dot(row, column))),
  };
}

/** 1 / (1 − R²) of each column on the others; the R² is uncentred without an intercept. */
export function inflationFactors({ design, moments, solution }: Fitted): Diagnostics["vif"] {
  const chosen = solution.kept.slice(design.intercept ? 1 : 0);
  const columns = chosen.map((column) => solution.columns.predictors[column]);
  const spreads = spreadsOf(design, moments, columns);
  return range(chosen.length).map((index) => {
    const squares = entry(moments.gram, 0, 0) * spreads[index].variation;
    const inverse = sum(whitenedRow(solution, solution.inverse, chosen[index]).map((value) => value * value));
    return { term: columns[index].name, vif: figure(squares * inverse) };
  });
}
