import { type Extended, ONE, type Sparse } from "../core/extended.ts";
import { type Address, type Arena, withKernel } from "./algebra.ts";

/** An extended matrix as the kernel lays it out: each row is its high parts, then its low parts. */
export interface ExtendedMatrix {
  readonly height: number;
  readonly width: number;
  readonly values: Float64Array;
}

/** Doubles from a row's high parts to its low parts. */
export function gapOf(width: number): number {
  return (width + 1) & ~1;
}

export function lengthOf(height: number, width: number): number {
  return 2 * height * gapOf(width);
}

/** An entry, rounded to a double. */
export function entry({ width, values }: ExtendedMatrix, row: number, column: number): number {
  return values[2 * row * gapOf(width) + column];
}

export function extendedEntry({ width, values }: ExtendedMatrix, row: number, column: number): Extended {
  const at = 2 * row * gapOf(width) + column;
  return [values[at], values[at + gapOf(width)]];
}

export function setEntry(
  { width, values }: ExtendedMatrix,
  row: number,
  column: number,
  value: Extended,
): void {
  const at = 2 * row * gapOf(width) + column;
  values[at] = value[0];
  values[at + gapOf(width)] = value[1];
}

export function buildMatrix(
  height: number,
  width: number,
  entryAt: (row: number, column: number) => Extended,
): ExtendedMatrix {
  const matrix = { height, width, values: new Float64Array(lengthOf(height, width)) };
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) setEntry(matrix, row, column, entryAt(row, column));
  }
  return matrix;
}

/** The non-zero entries of a row. */
export function sparseRow(matrix: ExtendedMatrix, row: number): Sparse {
  const entries: Sparse = new Map();
  for (let column = 0; column < matrix.width; column++) {
    if (entry(matrix, row, column) !== 0) entries.set(column, extendedEntry(matrix, row, column));
  }
  return entries;
}

export function takeMatrix(arena: Arena, address: Address, height: number, width: number): ExtendedMatrix {
  return { height, width, values: arena.take(address, lengthOf(height, width)) };
}

/** Row operations as the kernel takes them: add multiplier × source row to target row. */
type Operations = number[];

function operationsOf(rows: readonly Sparse[]): Operations {
  const operations: Operations = [];
  for (let target = 0; target < rows.length; target++) {
    for (const [source, multiplier] of rows[target])
      operations.push(target, source, multiplier[0], multiplier[1]);
  }
  return operations;
}

function operate(
  arena: Arena,
  target: Address,
  source: Address,
  width: number,
  operations: Operations,
): Address {
  arena.kernel.combineRows(target, source, width, arena.put(operations), operations.length / 4);
  return target;
}

function transposed(arena: Arena, source: Address, height: number, width: number): Address {
  const target = arena.zeros(lengthOf(width, height));
  arena.kernel.transpose(target, source, height, width);
  return target;
}

export function addMatrices(a: ExtendedMatrix, b: ExtendedMatrix): ExtendedMatrix {
  return withKernel((arena) => {
    const operations: Operations = [];
    for (let row = 0; row < a.height; row++) operations.push(row, row, 1, 0);
    const total = operate(arena, arena.put(a.values), arena.put(b.values), a.width, operations);
    return takeMatrix(arena, total, a.height, a.width);
  });
}

/** B M, for the sparse rows of B. */
export function combineRows({ values, width }: ExtendedMatrix, rows: readonly Sparse[]): ExtendedMatrix {
  return withKernel((arena) => {
    const target = arena.zeros(lengthOf(rows.length, width));
    operate(arena, target, arena.put(values), width, operationsOf(rows));
    return takeMatrix(arena, target, rows.length, width);
  });
}

/**
 * The inner products of linear combinations of vectors, from those of the vectors: B G Bᵀ. Where G is packed, its
 * columns have combinations C of their own, and the result is B G Cᵀ.
 */
export function congruence(gram: ExtendedMatrix, rows: readonly Sparse[], columns = rows): ExtendedMatrix {
  const [height, width] = [rows.length, columns.length];
  const rowOperations = operationsOf(rows);
  return withKernel((arena) => {
    const combine = (source: Address, count: number, length: number, operations: Operations) =>
      operate(arena, arena.zeros(lengthOf(count, length)), source, length, operations);
    const half = combine(arena.put(gram.values), height, gram.width, rowOperations);
    const turned = transposed(arena, half, height, gram.width);
    const whole = combine(turned, width, height, columns === rows ? rowOperations : operationsOf(columns));
    return takeMatrix(
      arena,
      columns === rows ? whole : transposed(arena, whole, width, height),
      height,
      width,
    );
  });
}

/** The inner products of some of the vectors. */
export function submatrix(gram: ExtendedMatrix, indices: readonly number[]): ExtendedMatrix {
  return congruence(
    gram,
    indices.map((index) => new Map([[index, ONE]])),
  );
}

/** Bᵀ Mᵀ, for the sparse rows of B, which have `height` entries. */
export function expandTransposed(
  matrix: ExtendedMatrix,
  rows: readonly Sparse[],
  height: number,
): ExtendedMatrix {
  const operations: Operations = [];
  rows.forEach((row, source) => {
    for (const [target, multiplier] of row) operations.push(target, source, multiplier[0], multiplier[1]);
  });
  return withKernel((arena) => {
    const turned = transposed(arena, arena.put(matrix.values), matrix.height, matrix.width);
    const product = operate(
      arena,
      arena.zeros(lengthOf(height, matrix.height)),
      turned,
      matrix.height,
      operations,
    );
    return takeMatrix(arena, product, height, matrix.height);
  });
}

/** V⁻¹ Mᵀ by back substitution, for the unit upper-triangular V whose columns hold `above` over the diagonal. */
export function substituteTransposed(matrix: ExtendedMatrix, above: readonly Sparse[]): ExtendedMatrix {
  const operations: Operations = [];
  for (let source = above.length - 1; source > 0; source--) {
    for (const [target, multiplier] of above[source])
      operations.push(target, source, -multiplier[0], -multiplier[1]);
  }
  return withKernel((arena) => {
    const turned = transposed(arena, arena.put(matrix.values), matrix.height, matrix.width);
    return takeMatrix(
      arena,
      operate(arena, turned, turned, matrix.height, operations),
      matrix.width,
      matrix.height,
    );
  });
}
