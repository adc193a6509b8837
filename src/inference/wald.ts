// The Wald test of q restrictions d = Rθ − r = 0: F = dᵀ V⁻¹ d / q, where V is the covariance of d.
import { LeastsqError } from "../core/error.ts";
import type { Sparse } from "../core/extended.ts";
import { dot, range, sum } from "../core/numbers.ts";
import { choleskyWithin } from "../wasm/cholesky.ts";
import { buildMatrix, combineRows, congruence, entry, sparseRow } from "../wasm/matrix.ts";
import { testDf } from "./covariance.ts";
import { fTail } from "./distributions.ts";
import type { Equation } from "./equation.ts";
import { errorVector, isOnlyRounding, lengthOf, loadingsOf } from "./errors.ts";
import { figure, type Test } from "./result.ts";

/** The statistic is NaN where the covariance is singular, as it is with fewer clusters than restrictions. */
export function fTest(statistic: number, df: number, dfResidual: number): Test {
  const pValue = Number.isNaN(statistic) ? null : figure(fTail(statistic, df, dfResidual));
  return { statistic: figure(statistic), df, pValue };
}

/** Tests that some kept predictors add nothing to those before them, which holds when their projections are 0. */
export function testProjections(equation: Equation, columns: readonly number[]): Test {
  const { solution, sigma, covariance } = equation;
  const values = columns.map((column) => solution.projections[column]);
  const statistic =
    covariance.kind === "classical"
      ? sum(values.map((value) => value * value)) / values.length / (sigma * sigma)
      : waldStatistic(
          equation,
          columns.map((column) => solution.kept.map((other) => Number(other === column))),
          values,
        );
  return fTest(statistic, columns.length, testDf(equation));
}

/**
 * Tests that each combination of columns of [X y], with θ and −1 as their coefficients, is 0. So the weight on y is
 * the value that the combination of θ should have. Weights are in each column's `unit`. Restrictions that follow from
 * the others are left out.
 */
export function testRestrictions(equation: Equation, restrictions: readonly Sparse[]): Test {
  const { solution } = equation;
  const { inverse, kept, decomposition } = solution;
  const last = inverse.width - 1;
  const combined = combineRows(inverse, restrictions);
  // The powers of a year have nearly the same loadings, so these are made orthogonal before they are rounded.
  const metric = buildMatrix(last + 1, last + 1, (row, column) => [
    row === column && kept.includes(row) ? 1 / decomposition.pivots[row] : 0,
    0,
  ]);
  const rows = restrictions.map((_, row) => sparseRow(combined, row));
  const { lower, pivots } = choleskyWithin(congruence(metric, rows), 1e-14);
  const independent = range(rows.length).filter((row) => pivots[row] > 0);
  const orthogonal = combineRows(
    combined,
    rows.map((_, row) => sparseRow(lower, row)),
  );
  for (const row of range(rows.length).filter((other) => pivots[other] === 0)) {
    const gross = sum(
      rows.map((_, other) => Math.abs(entry(lower, row, other) * entry(combined, other, last))),
    );
    if (Math.abs(entry(orthogonal, row, last)) <= 1e-9 * gross) continue;
    throw new LeastsqError("BAD_USAGE", "The restrictions contradict one another.", {
      remedy: "Test them separately.",
    });
  }
  const statistic = waldStatistic(
    equation,
    independent.map((row) => loadingsOf(solution, orthogonal, row)),
    independent.map((row) => entry(orthogonal, row, last)),
  );
  return fTest(statistic, independent.length, testDf(equation));
}

/** Gram–Schmidt on the error vectors turns d into uncorrelated parts, and never squares V's condition number. */
function waldStatistic(equation: Equation, loadings: readonly number[][], values: readonly number[]): number {
  const directions: number[][] = [];
  const parts: number[] = [];
  for (const [index, own] of loadings.entries()) {
    const errors = errorVector(equation, own);
    let value = values[index];
    directions.forEach((direction, earlier) => {
      const overlap = dot(direction, errors);
      for (let at = 0; at < errors.length; at++) errors[at] -= overlap * direction[at];
      value -= overlap * parts[earlier];
    });
    const left = lengthOf(errors);
    if (isOnlyRounding(equation, own, left)) return Number.NaN;
    directions.push(errors.map((error) => error / left));
    parts.push(value / left);
  }
  return dot(parts, parts) / parts.length;
}
