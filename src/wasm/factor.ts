import { range } from "../core/numbers.ts";
import { type Address, type Arena, withKernel } from "./algebra.ts";
import { entry, lengthOf, takeMatrix, type WideMatrix } from "./matrix.ts";

/** Vectors made orthogonal in order, known only by their inner products G. See `factor` in the kernel. */
export interface Factorization {
  /** Row j combines the vectors up to j into the j-th orthogonal one. */
  readonly lower: WideMatrix;
  /** On and above the diagonal, the inner products of the orthogonal vectors with the given ones. */
  readonly upper: WideMatrix;
  /** Squared lengths of the orthogonal vectors; 0 for a dependent one. */
  readonly pivots: Float64Array;
}

/** The same in the kernel's memory. */
type Placed = { readonly [Part in keyof Factorization]: Address };

function place(
  arena: Arena,
  gram: WideMatrix,
  floors: readonly number[],
  noise: readonly number[],
  wide: boolean,
): Placed {
  const upper = arena.put(gram.values);
  const lower = arena.zeros(gram.values.length);
  const pivots = arena.reserve(gram.width);
  arena.kernel.factor(upper, lower, gram.width, arena.put(floors), arena.put(noise), pivots, wide);
  return { lower, upper, pivots };
}

function take(arena: Arena, { lower, upper, pivots }: Placed, size: number): Factorization {
  return {
    lower: takeMatrix(arena, lower, size, size),
    upper: takeMatrix(arena, upper, size, size),
    pivots: arena.take(pivots, size),
  };
}

export function factor(
  gram: WideMatrix,
  floors: readonly number[],
  noise: readonly number[],
  wide = true,
): Factorization {
  return withKernel((arena) => take(arena, place(arena, gram, floors, noise, wide), gram.width));
}

/** `factor` in plain doubles, unless rounding could grow in a solution by more than `most`. */
export function factorIfStable(
  gram: WideMatrix,
  floors: readonly number[],
  noise: readonly number[],
  most: number,
): Factorization | undefined {
  return withKernel((arena) => {
    const placed = place(arena, gram, floors, noise, false);
    return inflationOf(arena, placed, gram, 0) < most ? take(arena, placed, gram.width) : undefined;
  });
}

/** `factor`, where a vector is dependent if less than `tolerance` of its length is left. */
export function factorWithin(gram: WideMatrix, tolerance: number, wide = true): Factorization {
  return factor(gram, floorsOf(gram, tolerance), new Array(gram.width).fill(0), wide);
}

function floorsOf(gram: WideMatrix, tolerance: number): number[] {
  return diagonalOf(gram).map((square) => tolerance * Math.sqrt(Math.max(0, square)));
}

function diagonalOf(gram: WideMatrix): number[] {
  return range(gram.width).map((index) => entry(gram, index, index));
}

/** G⁻¹ b, with 0 for each dependent vector. */
export function solveFactored({ lower, pivots }: Factorization, b: readonly number[]): Float64Array {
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

/**
 * How much rounding can grow in a solution, over the vectors from `first` on. `rounded` holds the inner products that
 * were rounded, if `gram` is only what is left of them. See the kernel's `inflation`.
 */
export function inflation(gram: WideMatrix, first: number, rounded = gram): number {
  return withKernel((arena) => {
    const placed = place(arena, gram, floorsOf(gram, 1e-6), new Array(gram.width).fill(0), false);
    return inflationOf(arena, placed, rounded, first);
  });
}

function inflationOf(arena: Arena, { lower, pivots }: Placed, rounded: WideMatrix, first: number): number {
  return arena.kernel.inflation(lower, rounded.width, first, arena.put(diagonalOf(rounded)), pivots);
}

/** The rows of the triangular R with RᵀR = G. A dependent vector's row is zeros. */
export function triangle({ upper, pivots }: Factorization): Float64Array[] {
  return Array.from(pivots, (pivot, row) => {
    const values = new Float64Array(upper.width);
    const length = Math.sqrt(pivot);
    if (pivot === 0) return values;
    for (let column = row; column < upper.width; column++)
      values[column] = entry(upper, row, column) / length;
    return values;
  });
}
