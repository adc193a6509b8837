import { add, divide, type Extended, multiply, negate, type Sparse } from "../core/extended.ts";

/** Below this share of the largest value that went into it, an entry is what is left of an exact cancellation. */
const CANCELLED = 1e-28;

/** Well-conditioned columns that span, at each step, what the given ones do. */
export interface Basis {
  readonly vectors: readonly Sparse[];
  /** Given column j is vector j plus these multiples of earlier vectors. */
  readonly multiples: readonly Sparse[];
}

/**
 * Gaussian elimination with partial pivoting on columns written as combinations of features. In the usual case
 * it turns x, x², x:z into their shifted forms; it does as well without an intercept or without main effects,
 * where a plain shift would change the model. Barred columns are not subtracted from later ones.
 */
export function reduceColumns(
  columns: readonly Sparse[],
  lengths: readonly number[],
  barred?: ReadonlySet<number>,
): Basis {
  const vectors: Sparse[] = [];
  const multiples: Sparse[] = [];
  const owners = lengths.map(() => columns.length);

  for (const [index, column] of columns.entries()) {
    const vector: Sparse = new Map();
    for (const [feature, value] of column) vector.set(feature, value);
    const taken: Sparse = new Map();
    let peaks: Map<number, number> | undefined;
    for (;;) {
      let pivot = -1;
      for (const feature of vector.keys()) {
        if (owners[feature] < (pivot < 0 ? index : owners[pivot])) pivot = feature;
      }
      if (pivot < 0) break;
      const earlier = vectors[owners[pivot]];
      const multiple = divide(vector.get(pivot) as Extended, earlier.get(pivot) as Extended);
      taken.set(owners[pivot], multiple);
      for (const [feature, value] of earlier) {
        if (feature === pivot) continue;
        const term = multiply(negate(multiple), value);
        const rest = add(vector.get(feature) ?? [0, 0], term);
        peaks ??= new Map();
        const peak = Math.max(peaks.get(feature) ?? 0, Math.abs(term[0]));
        peaks.set(feature, peak);
        if (Math.abs(rest[0]) > CANCELLED * peak) vector.set(feature, rest);
        else vector.delete(feature);
      }
      vector.delete(pivot);
    }
    const pivot = largestFeature(vector, lengths);
    if (pivot >= 0 && !barred?.has(index)) owners[pivot] = index;
    vectors.push(vector);
    multiples.push(taken);
  }
  return { vectors, multiples };
}

function largestFeature(vector: Sparse, lengths: readonly number[]): number {
  let largest = -1;
  let size = 0;
  for (const [feature, value] of vector) {
    const contribution = Math.abs(value[0]) * lengths[feature];
    if (contribution <= size) continue;
    largest = feature;
    size = contribution;
  }
  return largest;
}
