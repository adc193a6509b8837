import type { Moments } from "../accumulate/moments.ts";
import { LeastsqError } from "../core/error.ts";
import { addMultiple, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { type DesignColumns, designColumns } from "../design/contrasts.ts";
import type { Design } from "../design/design.ts";
import { type Cholesky, cholesky, choleskyIfStable } from "../wasm/cholesky.ts";
import {
  congruence,
  type ExtendedMatrix,
  entry,
  extendedEntry,
  substituteTransposed,
} from "../wasm/matrix.ts";
import { type Basis, reduceColumns } from "./basis.ts";
import { ALIAS_TOLERANCE, Noise } from "./noise.ts";

/** Coefficients, however they were found. Sums of squares are in units of the response column's `unit`. */
export interface Estimate {
  /** In the data's units; NaN for an aliased column. */
  readonly coefficients: readonly number[];
  /** The residual as a combination of features, which is what predictions are made from. */
  readonly residual: Sparse;
  readonly rss: number;
}

/** The least-squares fit: the QR factorisation of [X y], with the response as the last column throughout. */
export interface Solution extends Estimate {
  readonly columns: DesignColumns;
  readonly basis: Basis;
  readonly decomposition: Cholesky;
  /** Column k combines the design's columns into the k-th orthogonal one. */
  readonly inverse: ExtendedMatrix;
  /** The predictors that are not aliased. */
  readonly kept: readonly number[];
  /** The length of each one's orthogonal column. */
  readonly keptLengths: readonly number[];
  /** The kept predictors that are nearly aliased. */
  readonly fragile: readonly number[];
  /** Qᵀy: the length of the response along each orthogonal column. */
  readonly effects: readonly number[];
}

/** R's `lm` drops a column at this tolerance. */
const FRAGILE = 1e-7;
const LARGE_MODEL = 200;

export function solveNormalEquation(
  design: Design,
  moments: Moments,
  columns = designColumns(design, moments),
): Solution {
  const { predictors, response } = columns;
  const last = predictors.length;
  const noise = new Noise(design, moments);
  const given = [...predictors, response].map(({ vector }) => vector);

  const orthogonalize = (aliased?: ReadonlySet<number>) => {
    const basis = reduceColumns(given, noise.lengths, aliased);
    const gram = congruence(moments.gram, basis.vectors);
    const lengths = range(last + 1).map((column) => Math.sqrt(Math.max(0, entry(gram, column, column))));
    if (!lengths.every(Number.isFinite)) throw overflow();
    const floors = lengths.map((length, column) =>
      aliased?.has(column) ? Infinity : column === last ? 0 : ALIAS_TOLERANCE * length,
    );
    const inherited = basis.vectors.map((vector) => noise.of(vector));
    // Extended arithmetic is most of a large model's time, and a well-conditioned one gains little from it.
    const quick = last > LARGE_MODEL ? choleskyIfStable(gram, floors, inherited, 1e3) : undefined;
    const decomposition = quick ?? cholesky(gram, floors, inherited);
    return {
      basis,
      decomposition,
      lengths,
      dropped: new Set(range(last).filter((column) => decomposition.pivots[column] === 0)),
    };
  };

  let attempt = orthogonalize();
  // Subtracting an aliased column from a later one would give the aliased one a coefficient after all.
  const { dropped } = attempt;
  if (
    dropped.size > 0 &&
    attempt.basis.multiples.some((taken) => [...taken.keys()].some((k) => dropped.has(k)))
  ) {
    attempt = orthogonalize(dropped);
  }
  const { basis, decomposition, lengths } = attempt;
  const { lower, upper, pivots } = decomposition;
  const kept = range(last).filter((column) => pivots[column] > 0);
  const keptLengths = kept.map((column) => Math.sqrt(pivots[column]));
  const inverse = substituteTransposed(lower, basis.multiples);

  const residual: Sparse = new Map();
  let arithmetic = 0;
  for (const column of [...kept, last]) {
    addMultiple(residual, basis.vectors[column], extendedEntry(lower, last, column));
    arithmetic += Math.abs(entry(lower, last, column)) * noise.ofArithmetic(basis.vectors[column]);
  }
  // Residuals that are only the data's rounding are real, and are kept; only our own rounding is set to zero.
  const rss =
    entry(upper, last, last) > arithmetic ** 2 && kept.length < moments.n ? entry(upper, last, last) : 0;

  const responseLength = noise.gross(response.vector);
  const coefficient = (column: number) => {
    if (pivots[column] === 0) return Number.NaN;
    // An exact zero comes out as the last bit of the extended arithmetic, which would print as if it were a value.
    let reach = 0;
    for (let at = 0; at < kept.length; at++)
      reach += Math.abs(entry(inverse, column, kept[at])) / keptLengths[at];
    const value = -entry(inverse, column, last);
    return Math.abs(value) < 1e-30 * reach * responseLength
      ? 0
      : value * (response.unit / predictors[column].unit);
  };
  const effects = range(last).map((row) => {
    let overlap = entry(upper, row, last);
    for (const [column, multiple] of basis.multiples[last]) {
      if (column >= row) overlap += multiple[0] * entry(upper, row, column);
    }
    return pivots[row] > 0 ? overlap / Math.sqrt(pivots[row]) : 0;
  });
  return {
    columns,
    basis,
    decomposition,
    inverse,
    kept,
    keptLengths,
    fragile: kept.filter((column, at) => keptLengths[at] < FRAGILE * lengths[column]),
    effects,
    coefficients: range(last).map(coefficient),
    residual,
    rss,
  };
}

/** Σ w (combination of features)², for several combinations. */
export function sumsOfSquares(gram: ExtendedMatrix, vectors: readonly Sparse[]): number[] {
  const products = congruence(gram, vectors);
  return vectors.map((_, index) => Math.max(0, entry(products, index, index)));
}

function overflow(): LeastsqError {
  return new LeastsqError("BAD_VALUE", "The model's products are too large for a double.", {
    remedy: "Rescale the weights or the columns, or lower the degree.",
  });
}
