// With X = QR, the coefficients are θ = R⁻¹ Qᵀy. Anything linear in θ is therefore aᵀ(Qᵀy) for some vector a, here
// called its loadings. If SᵀS is the covariance of Qᵀy, then its variance is ‖Sa‖², and its covariance with another,
// of loadings b, is (Sa)·(Sb).
import { dot } from "../core/numbers.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { type ExtendedMatrix, entry } from "../wasm/matrix.ts";
import type { Equation } from "./equation.ts";

/** The loadings of a row that combines the orthogonal columns: each entry is divided by that column's length. */
export function loadingsOf({ kept, keptLengths }: Solution, matrix: ExtendedMatrix, row: number): number[] {
  const values = keptLengths.slice();
  for (let at = 0; at < values.length; at++) values[at] = entry(matrix, row, kept[at]) / values[at];
  return values;
}

/** Sa, for the loadings a. Its length is the standard error. */
export function errorVector({ sigma, covariance }: Equation, loadings: readonly number[]): number[] {
  if (covariance.kind === "classical") return loadings.map((value) => value * sigma);
  return covariance.root.map((row, index) => dot(row, loadings, index));
}

export function lengthOf(vector: readonly number[]): number {
  const squares = dot(vector, vector);
  return squares > 1e-280 && squares < 1e280 ? Math.sqrt(squares) : Math.hypot(...vector);
}

/**
 * Whether a robust error is only rounding. Residuals sum to zero within each level of a factor, so clustering by that
 * factor leaves its coefficients no scores at all.
 */
export function isOnlyRounding({ sigma }: Equation, loadings: readonly number[], error: number): boolean {
  return error < 1e-11 * sigma * lengthOf(loadings);
}

/** Each predictor's standard error, in units of the response's `unit` over its own. NaN where it has none. */
export function standardErrors(equation: Equation): number[] {
  const { solution } = equation;
  const errors = solution.coefficients.map(() => Number.NaN);
  for (const column of solution.kept) {
    const loadings = loadingsOf(solution, solution.inverse, column);
    const error = lengthOf(errorVector(equation, loadings));
    const isKnown = equation.covariance.kind === "classical" || !isOnlyRounding(equation, loadings, error);
    if (isKnown) errors[column] = error;
  }
  return errors;
}
