import type { Sparse } from "../core/extended.ts";
import type { Block } from "../design/block.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { onRows, type Problem } from "../estimate/problem.ts";
import type { Arena } from "../wasm/algebra.ts";
import { buildMatrix, type ExtendedMatrix, expandTransposed } from "../wasm/matrix.ts";
import { loadingsOf } from "./errors.ts";

/** Vectors with an entry for each feature, end to end. */
export type Projection = Float64Array;

export function denseVector(vector: Sparse, size: number): ExtendedMatrix {
  return buildMatrix(1, size, (_, feature) => vector.get(feature) ?? [0, 0]);
}

/** What turns a row's features into the loadings of its prediction, or into some linear function of them. */
export function featureLoadings(
  problem: Problem,
  solution: Solution,
  transform = (loadings: number[]) => loadings,
): Projection {
  const size = problem.moments.gram.width;
  const vectors = solution.predictorBasis.map((vector) => onRows(problem, vector));
  const shares = expandTransposed(solution.decomposition.lower, vectors, size);
  const values = new Float64Array(size * solution.kept.length);
  for (let feature = 0; feature < size; feature++) {
    const row = transform(loadingsOf(solution, shares, feature));
    for (let vector = 0; vector < row.length; vector++) values[vector * size + feature] = row[vector];
  }
  return values;
}

/** Each row's features times a vector, in extended precision, since the terms of a residual cancel. */
export function combineFeatures(arena: Arena, { rows, size }: Block, vector: ExtendedMatrix): Float64Array {
  const out = arena.reserve(rows);
  arena.kernel.combine(out, arena.put(vector.values), size, rows);
  return arena.take(out, rows);
}

/** The sum of the squares of each row's features times each vector. */
export function projectFeatures(arena: Arena, { rows, size }: Block, vectors: Projection): Float64Array {
  const out = arena.reserve(rows);
  arena.kernel.project(out, arena.put(vectors), vectors.length / size, size, rows, true);
  return arena.take(out, rows);
}
