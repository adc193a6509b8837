import type { Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { congruence, type ExtendedMatrix, entry } from "../wasm/matrix.ts";

/**
 * A symmetric matrix C = S − m mᵀ, with S kept by its non-zero entries. Two levels of a factor never share a row, so
 * their covariance is only −m₁m₂, and a product with C takes time that grows with the levels, not with their square.
 */
export interface PredictorCovariance {
  /** Each row of S. */
  readonly rows: readonly { readonly columns: Int32Array; readonly values: Float64Array }[];
  readonly means: Float64Array;
  /** The diagonal of C. */
  readonly variances: Float64Array;
}

/** The weighted mean products of some columns with one another, and with `response`. */
export function predictorCovariance(
  gram: ExtendedMatrix,
  weight: number,
  predictors: readonly Sparse[],
  response: Sparse,
): { covariance: PredictorCovariance; pull: Float64Array } {
  const size = predictors.length;
  const means = new Float64Array(size);
  // A column whose mean is small beside its spread loses no digits by being left uncentred.
  const uncentred = predictors.map((vector, index) => {
    let mean = 0;
    for (const [feature, value] of vector)
      if (feature > 0) mean += (value[0] * entry(gram, 0, feature)) / weight;
    const isCentred = Math.abs(mean + (vector.get(0)?.[0] ?? 0)) < 1e-15 * Math.abs(mean);
    if (!isCentred || Math.abs(mean) > 1) return vector;
    means[index] = mean;
    return new Map([...vector].filter(([feature]) => feature > 0));
  });
  const products = congruence(gram, [...uncentred, response]);
  const meanProduct = (row: number, column: number) => entry(products, row, column) / weight;
  const rows = range(size).map((row) => {
    const columns = Int32Array.from(range(size).filter((column) => meanProduct(row, column) !== 0));
    return { columns, values: Float64Array.from(columns, (column) => meanProduct(row, column)) };
  });
  const variances = means.map((mean, index) => meanProduct(index, index) - mean * mean);
  return { covariance: { rows, means, variances }, pull: means.map((_, index) => meanProduct(size, index)) };
}

/** target += multiplier × a row of S. */
export function addRow(
  target: Float64Array,
  { rows }: PredictorCovariance,
  row: number,
  multiplier: number,
): void {
  const { columns, values } = rows[row];
  for (let at = 0; at < columns.length; at++) target[columns[at]] += multiplier * values[at];
}

/** The entries of C x at `among`, for an x that is zero elsewhere. */
export function multiplyAmong(
  covariance: PredictorCovariance,
  among: readonly number[],
  x: Float64Array,
): Float64Array {
  const { means } = covariance;
  const product = new Float64Array(means.length);
  let along = 0;
  for (let at = 0; at < among.length; at++) {
    if (x[at] === 0) continue;
    addRow(product, covariance, among[at], x[at]);
    along += means[among[at]] * x[at];
  }
  const picked = new Float64Array(among.length);
  for (let at = 0; at < among.length; at++) picked[at] = product[among[at]] - along * means[among[at]];
  return picked;
}
