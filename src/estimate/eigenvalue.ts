import { dot, range, sum } from "../core/numbers.ts";
import { cholesky, solveCholesky } from "../wasm/cholesky.ts";
import { buildMatrix, type ExtendedMatrix, entry, lengthOf } from "../wasm/matrix.ts";

/**
 * The largest eigenvalue of the first `size` rows and columns of G. σI − G has a Cholesky decomposition just when σ is
 * above every eigenvalue, which gives upper bounds. Inverse iteration with that decomposition gives close lower ones.
 */
export function largestEigenvalue(gram: ExtendedMatrix, size: number): number {
  const indices = range(size);
  const zeros = indices.map(() => 0);
  const shifted = buildMatrix(size, size, (row, column) => [-entry(gram, row, column), 0]);
  let below = Math.max(0, ...indices.map((index) => entry(gram, index, index)));
  let above = Math.max(
    0,
    ...indices.map((row) => sum(indices.map((column) => Math.abs(entry(gram, row, column))))),
  );
  let vector = indices.map((index) => Math.sin(index + 1));
  let trial = (above + below) / 2;
  while (above - below > 1e-14 * above) {
    for (const index of indices)
      shifted.values[lengthOf(index, size) + index] = trial - entry(gram, index, index);
    const decomposition = cholesky(shifted, zeros, zeros, false);
    if (decomposition.pivots.includes(0)) {
      below = trial;
      trial = (above + below) / 2;
      continue;
    }
    above = trial;
    for (let step = 0; step < 10; step++) {
      const next = Array.from(solveCholesky(decomposition, vector));
      below = Math.max(below, trial - dot(vector, vector) / dot(vector, next));
      const length = Math.hypot(...next);
      vector = next.map((value) => value / length);
    }
    trial = below + (above - below) / 50;
  }
  return above;
}
