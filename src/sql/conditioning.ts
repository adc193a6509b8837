import { addMultiple, negate, ONE, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { cholesky, choleskyWithin } from "../wasm/cholesky.ts";
import { type ExtendedMatrix, entry, submatrix } from "../wasm/matrix.ts";

/** Below these shares of its length, what is left of a column is lost in the error of its products. */
const EXACT_FLOOR = 1e-11;
const ROUNDED_FLOOR = 1e-5;
/** The most that a combination may cancel. It is computed in doubles, so 12 digits are left on each row. */
const CANCELLATION = 1e4;
/** A share of a column that changes no row. */
const NEGLIGIBLE = 1e-18;

export function lengthIn(gram: ExtendedMatrix, feature: number): number {
  return Math.sqrt(Math.max(0, entry(gram, feature, feature)));
}

/** For each rounded feature, its variance inflation factor: how much an error in its products can grow. */
export function inflations(gram: ExtendedMatrix, rounded: readonly number[]): number[] {
  const order = [...range(gram.width).filter((feature) => !rounded.includes(feature)), ...rounded];
  const first = order.length - rounded.length;
  const lengths = order.map((feature) => lengthIn(gram, feature));
  const floors = lengths.map((length, index) => length * (index < first ? EXACT_FLOOR : ROUNDED_FLOOR));
  const { lower, pivots } = cholesky(submatrix(gram, order), floors, Array(order.length).fill(0));
  return rounded.map((_, index) => {
    const column = first + index;
    let inflation = 0;
    for (let row = column; row < order.length; row++) {
      const share = entry(lower, row, column) * lengths[column];
      if (share !== 0) inflation += share ** 2 / (pivots[row] || floors[row] ** 2);
    }
    return inflation;
  });
}

/** A change of features, and the change back. */
export interface Preconditioner {
  /** The coefficients are doubles, so that a query can apply exactly these. */
  readonly forward: readonly Sparse[];
  readonly back: readonly Sparse[];
}

/** Makes the rounded features orthogonal to the constant and each other, unless they are too nearly dependent. */
export function findPreconditioner(
  gram: ExtendedMatrix,
  rounded: readonly number[],
): Preconditioner | undefined {
  const order = [0, ...rounded];
  const lengths = order.map((feature) => lengthIn(gram, feature));
  const { lower, pivots } = choleskyWithin(submatrix(gram, order), ROUNDED_FLOOR);
  const [forward, back] = [0, 1].map(() =>
    range(gram.width).map((feature): Sparse => new Map([[feature, ONE]])),
  );
  for (const [row, feature] of order.entries()) {
    let size = lengths[row];
    for (let column = 0; column < row; column++) {
      const coefficient = entry(lower, row, column);
      const share = Math.abs(coefficient) * lengths[column];
      if (share <= NEGLIGIBLE * lengths[row]) continue;
      size += share;
      forward[feature].set(order[column], [coefficient, 0]);
      addMultiple(back[feature], back[order[column]], negate([coefficient, 0]));
    }
    if (size > CANCELLATION * Math.sqrt(pivots[row])) return undefined;
  }
  return { forward, back };
}

/** Whether plain sums will do for some columns, given their products. A column of zeros or of noise fails. */
export function isWellConditioned(
  gram: ExtendedMatrix,
  rounded: readonly number[],
  tolerated: (feature: number) => number,
): boolean {
  if (rounded.length === 0) return true;
  if (rounded.some((feature) => lengthIn(gram, feature) === 0)) return false;
  return inflations(gram, rounded).every((inflation, at) => inflation <= tolerated(rounded[at]));
}
