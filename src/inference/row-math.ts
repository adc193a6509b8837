import type { Sparse } from "../core/extended.ts";
import type { Block } from "../design/block.ts";
import type { Arena } from "../wasm/algebra.ts";
import { buildMatrix, type ExtendedMatrix, expandTransposed } from "../wasm/matrix.ts";
import type { Fitted } from "./fitted.ts";

/** Vectors with an entry for each feature, end to end. */
export type Projection = Float64Array;

export function denseVector(vector: Sparse, size: number): ExtendedMatrix {
  return buildMatrix(1, size, (_, feature) => vector.get(feature) ?? [0, 0]);
}

/** `rowOf` turns a feature's share in each orthogonal column into that feature's row. */
export function projection(
  fitted: Fitted,
  rowOf: (shares: ExtendedMatrix, feature: number) => number[],
): Projection {
  const { decomposition, basis, kept } = fitted.solution;
  const size = fitted.moments.gram.width;
  const shares = expandTransposed(decomposition.lower, basis.vectors, size);
  const values = new Float64Array(size * kept.length);
  for (let feature = 0; feature < size; feature++) {
    for (const [vector, value] of rowOf(shares, feature).entries()) values[vector * size + feature] = value;
  }
  return values;
}

/** Each row's features times a vector. Plain doubles are several times as fast, where little cancels. */
export function combineFeatures(
  arena: Arena,
  { rows, size }: Block,
  vector: ExtendedMatrix,
  extended = true,
): Float64Array {
  const out = arena.reserve(rows);
  if (extended) arena.kernel.combine(out, arena.put(vector.values), size, rows);
  else arena.kernel.project(out, arena.put(vector.values), 1, size, rows, false);
  return arena.take(out, rows);
}

/** The sum of the squares of each row's features times each vector. */
export function projectFeatures(arena: Arena, { rows, size }: Block, vectors: Projection): Float64Array {
  const out = arena.reserve(rows);
  arena.kernel.project(out, arena.put(vectors), vectors.length / size, size, rows, true);
  return arena.take(out, rows);
}
