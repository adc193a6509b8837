import { add, type Extended, multiply } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { type Address, type Arena, withKernel } from "./algebra.ts";
import {
  combineRows,
  type ExtendedMatrix,
  entry,
  extendedEntry,
  lengthOf,
  setEntry,
  sparseRow,
  takeMatrix,
} from "./matrix.ts";

/** Vectors made orthogonal in order, known only by their inner products G. See `cholesky` in the kernel. */
export interface Cholesky {
  /** Row j combines the vectors up to j into the j-th orthogonal one. */
  readonly lower: ExtendedMatrix;
  /** On and above the diagonal, the inner products of the orthogonal vectors with the given ones. */
  readonly upper: ExtendedMatrix;
  /** Squared lengths of the orthogonal vectors; 0 for a dependent one. */
  readonly pivots: Float64Array;
}

/** The same in the kernel's memory. */
type Placed = { readonly [Part in keyof Cholesky]: Address };

function place(
  arena: Arena,
  gram: ExtendedMatrix,
  floors: readonly number[],
  noise: readonly number[],
  extended: boolean,
): Placed {
  const upper = arena.put(gram.values);
  const lower = arena.zeros(gram.values.length);
  const pivots = arena.reserve(gram.width);
  arena.kernel.cholesky(upper, lower, gram.width, arena.put(floors), arena.put(noise), pivots, extended);
  return { lower, upper, pivots };
}

function take(arena: Arena, { lower, upper, pivots }: Placed, size: number): Cholesky {
  return {
    lower: takeMatrix(arena, lower, size, size),
    upper: takeMatrix(arena, upper, size, size),
    pivots: arena.take(pivots, size),
  };
}

/** A vector is dependent if what is left of it is within its floor, plus the noise of the vectors that it is made of. */
export function cholesky(
  gram: ExtendedMatrix,
  floors: readonly number[],
  noise: readonly number[],
  extended = true,
): Cholesky {
  return withKernel((arena) => take(arena, place(arena, gram, floors, noise, extended), gram.width));
}

/** The most that rounding in plain doubles may be magnified: at worst, about 11 digits are left. */
export const TOLERATED_INFLATION = 2 ** 16;

/**
 * `cholesky` in plain doubles, unless rounding could be magnified by more than `most`. The last vector, the response,
 * is then refined in extended precision, so it may be inflated by the square of that.
 */
export function choleskyIfStable(
  gram: ExtendedMatrix,
  floors: readonly number[],
  noise: readonly number[],
  most = TOLERATED_INFLATION,
): Cholesky | undefined {
  const size = gram.width;
  const squares = diagonalOf(gram);
  const decomposition = withKernel((arena) => {
    const placed = place(arena, gram, floors, noise, false);
    const isStable =
      inflationOf(arena, placed, squares, 0, size - 1) < most &&
      inflationOf(arena, placed, squares, size - 1, size) < most * most;
    return isStable ? take(arena, placed, size) : undefined;
  });
  if (decomposition) refineLast(gram, decomposition);
  return decomposition;
}

/**
 * One step of iterative refinement. The last orthogonal vector r should have Xᵀr = 0 with the vectors X before it, so
 * X (XᵀX)⁻¹ Xᵀr is taken out of it, with Xᵀr in extended precision. That squares the error in its coefficients.
 */
function refineLast(gram: ExtendedMatrix, decomposition: Cholesky): void {
  const { lower, upper, pivots } = decomposition;
  const last = gram.width - 1;
  const residual = sparseRow(lower, last);
  const products = combineRows(gram, [residual]);
  const excess = solveCholesky(
    decomposition,
    range(last).map((column) => entry(products, 0, column)),
  );
  let square: Extended = [0, 0];
  for (let column = 0; column <= last; column++) {
    const coefficient = add(extendedEntry(lower, last, column), [-(excess[column] ?? 0), 0]);
    setEntry(lower, last, column, coefficient);
    square = add(square, multiply(coefficient, extendedEntry(products, 0, column)));
  }
  setEntry(upper, last, last, square);
  pivots[last] = square[0];
}

/** `cholesky`, where a vector is dependent if less than `tolerance` of its length is left. */
export function choleskyWithin(gram: ExtendedMatrix, tolerance: number, extended = true): Cholesky {
  return cholesky(gram, floorsOf(diagonalOf(gram), tolerance), new Array(gram.width).fill(0), extended);
}

function floorsOf(squares: readonly number[], tolerance: number): number[] {
  return squares.map((square) => tolerance * Math.sqrt(Math.max(0, square)));
}

function diagonalOf(gram: ExtendedMatrix): number[] {
  return range(gram.width).map((index) => entry(gram, index, index));
}

/** G⁻¹ b, with 0 for each dependent vector. */
export function solveCholesky({ lower, pivots }: Cholesky, b: readonly number[]): Float64Array {
  const solution = new Float64Array(b.length);
  const { values } = lower;
  for (let row = 0; row < b.length; row++) {
    if (pivots[row] === 0) continue;
    const start = lengthOf(row, lower.width);
    let along = 0;
    for (let column = 0; column <= row; column++) along += values[start + column] * b[column];
    along /= pivots[row];
    for (let column = 0; column <= row; column++) solution[column] += values[start + column] * along;
  }
  return solution;
}

/** In plain doubles, a vector counts as dependent when less than this share of its length is left. */
export const DEPENDENT = 1e-6;

function placePlain(arena: Arena, gram: ExtendedMatrix, squares: readonly number[]): Placed {
  return place(arena, gram, floorsOf(squares, DEPENDENT), new Array(gram.width).fill(0), false);
}

/** The largest variance inflation among some vectors, and the same if the last vector were not there. */
export interface Inflation {
  readonly all: number;
  readonly withoutLast: number;
}

/**
 * How much rounding can grow in a solution, over the vectors from `first` on. Only the upper triangle of `gram` is read.
 * If other vectors have been projected out of these, `squares` holds their squared lengths from before.
 */
export function inflation(gram: ExtendedMatrix, first: number, squares = diagonalOf(gram)): Inflation {
  return withKernel((arena) => {
    const placed = placePlain(arena, gram, squares);
    const upTo = (end: number) => inflationOf(arena, placed, squares, first, end);
    return { all: upTo(gram.width), withoutLast: upTo(gram.width - 1) };
  });
}

function inflationOf(
  arena: Arena,
  { lower, pivots }: Placed,
  squares: readonly number[],
  first: number,
  end: number,
): number {
  return arena.kernel.inflation(lower, squares.length, first, end, arena.put(squares), pivots);
}

/** The last vector's residual on the others, as a combination of them all, found in plain doubles. */
export function lastResidual(gram: ExtendedMatrix): Float64Array {
  return withKernel((arena) => {
    const { lower } = placePlain(arena, gram, diagonalOf(gram));
    return arena.take(lower + 8 * lengthOf(gram.width - 1, gram.width), gram.width);
  });
}

/** The rows of the triangular R with RᵀR = G. A dependent vector's row is zeros. */
export function triangle({ upper, pivots }: Cholesky): Float64Array[] {
  return Array.from(pivots, (pivot, row) => {
    const values = new Float64Array(upper.width);
    const length = Math.sqrt(pivot);
    if (pivot === 0) return values;
    for (let column = row; column < upper.width; column++)
      values[column] = entry(upper, row, column) / length;
    return values;
  });
}
