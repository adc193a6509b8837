// Clusters in several ways add and subtract covariances, so the sum can give some direction a negative variance.
// As in fixest, after Cameron, Gelbach and Miller (2011), its negative eigenvalues are then raised to 0.

import { divide, type Sparse } from "../core/extended.ts";
import { dot, range } from "../core/numbers.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { cholesky } from "../wasm/cholesky.ts";
import { buildMatrix, congruence, type ExtendedMatrix, entry, extendedEntry } from "../wasm/matrix.ts";

/** Whether a symmetric matrix has a negative eigenvalue that is more than rounding. */
export function isIndefinite(matrix: ExtendedMatrix): boolean {
  const sizes = range(matrix.width).map((index) => Math.abs(entry(matrix, index, index)));
  const floors = sizes.map((size) => 1e-6 * Math.sqrt(size));
  const { upper } = cholesky(matrix, floors, new Array(sizes.length).fill(0));
  return sizes.some((size, index) => entry(upper, index, index) < -1e-10 * size);
}

/** Repairs a meat of orthogonal columns. The eigenvalues are those of the coefficients' covariance, in the data's units. */
export function repairMeat(
  { kept, inverse, decomposition, columns }: Solution,
  meat: ExtendedMatrix,
): ExtendedMatrix {
  // The covariance is A M Aᵀ, for this triangular A.
  const rows = kept.map((column): Sparse => {
    const { unit } = columns.predictors[column];
    const entries = kept.map((other) =>
      divide(extendedEntry(inverse, column, other), [decomposition.pivots[other] * unit, 0]),
    );
    return new Map(entries.entries());
  });
  const covariance = congruence(meat, rows);
  const { values, vectors } = eigenSystem(
    kept.map((_, row) => kept.map((_, column) => entry(covariance, row, column))),
  );
  const a = rows.map((row) => Array.from(row.values(), ([high]) => high));
  // Each kept eigenvector v adds λ u uᵀ to the meat, where A u = v.
  const parts = vectors.flatMap((vector, index) => {
    if (!(values[index] > 0)) return [];
    const u = vector.map(() => 0);
    for (let row = u.length - 1; row >= 0; row--)
      u[row] = (vector[row] - dot(a[row], u, row + 1)) / a[row][row];
    return [u.map((value) => value * Math.sqrt(values[index]))];
  });
  const identity = buildMatrix(parts.length, parts.length, (row, column) => [Number(row === column), 0]);
  return congruence(
    identity,
    kept.map((_, column): Sparse => new Map(parts.map((part, index) => [index, [part[column], 0]]))),
  );
}

/** Jacobi's method, which keeps the digits of small eigenvalues when the columns differ in their units. */
function eigenSystem(matrix: number[][]): { values: number[]; vectors: number[][] } {
  const vectors = matrix.map((_, row) => matrix.map((_, column) => Number(row === column)));
  for (let sweep = 0, isDiagonal = false; sweep < 100 && !isDiagonal; sweep++) {
    isDiagonal = true;
    for (let p = 0; p < matrix.length; p++) {
      for (let q = 0; q < p; q++) {
        if (Math.abs(matrix[p][q]) <= 1e-15 * Math.sqrt(Math.abs(matrix[p][p] * matrix[q][q]))) continue;
        isDiagonal = false;
        rotateAway(matrix, vectors, p, q);
      }
    }
  }
  return { values: matrix.map((row, index) => row[index]), vectors };
}

/** Rotates in the plane of p and q by the angle that makes their entry 0. */
function rotateAway(matrix: number[][], vectors: number[][], p: number, q: number): void {
  const [pp, pq, qq] = [matrix[p][p], matrix[p][q], matrix[q][q]];
  const ratio = (qq - pp) / (2 * pq);
  const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.hypot(1, ratio));
  const cosine = 1 / Math.hypot(1, tangent);
  const sine = tangent * cosine;
  for (const rows of [matrix, vectors]) {
    const [first, second] = [rows[p], rows[q]];
    for (let at = 0; at < first.length; at++) {
      const value = first[at];
      first[at] = cosine * value - sine * second[at];
      second[at] = sine * value + cosine * second[at];
    }
  }
  [matrix[p][p], matrix[p][q], matrix[q][p], matrix[q][q]] = [pp - tangent * pq, 0, 0, qq + tangent * pq];
  for (let at = 0; at < matrix.length; at++) {
    matrix[at][p] = matrix[p][at];
    matrix[at][q] = matrix[q][at];
  }
}
