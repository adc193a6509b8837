// The normal equation: θ = (XᵀX)⁻¹ Xᵀy, the θ at which the cost's gradient is zero.
//
// Every column of X, and y, is a combination of features: [X y] = F B. So XᵀX and Xᵀy are parts of Bᵀ (FᵀF) B, and
// FᵀF is the summary. No inverse is formed. Cholesky's method makes the columns orthogonal one after another, and
// what is left of y, the last, is the residual.
import { LeastsqError } from "../core/error.ts";
import { addMultiple, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { type DesignColumns, designColumns } from "../design/contrasts.ts";
import { type Cholesky, cholesky, choleskyIfStable } from "../wasm/cholesky.ts";
import {
  congruence,
  type ExtendedMatrix,
  entry,
  extendedEntry,
  substituteTransposed,
} from "../wasm/matrix.ts";
import { type Basis, reduceColumns } from "./basis.ts";
import { ALIAS_TOLERANCE, featureLengths, Noise } from "./noise.ts";
import { gramOf, type Problem } from "./problem.ts";

/** Coefficients, however they were found. Sums of squares are in units of the response column's `unit`. */
export interface Estimate {
  /** In the data's units; NaN for an aliased column. */
  readonly coefficients: readonly number[];
  /** The residual y − Xθ as a combination of features, which is what predictions are made from. */
  readonly residual: Sparse;
  readonly rss: number;
}

/** The least-squares fit: the QR decomposition of [X y], with the response as the last column throughout. */
export interface Solution extends Estimate {
  readonly columns: DesignColumns;
  /** The well-conditioned form of the columns that were made orthogonal. */
  readonly basis: Basis;
  /** The same form of the predictors as a row has them. It differs where instruments stood in for some. */
  readonly predictorBasis: readonly Sparse[];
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
  readonly projections: readonly number[];
}

/** A column is nearly aliased when it keeps less than this many times the tolerance. That is where R's `lm` drops it. */
const FRAGILE = 100;
/** Precise products are good to about 1e-29 of their size, so a smaller share than this is only their rounding. */
const LAST_BITS = 1e-28;
/** Past this many columns, extended arithmetic is most of the time, and a well-conditioned model gains little from it. */
const WIDE_MODEL = 200;

/** `aliased` names predictors to leave out, beside those that are found to repeat earlier ones. */
export function solveNormalEquation(
  problem: Problem,
  columns = designColumns(problem.design, problem.moments),
  aliased?: ReadonlySet<number>,
): Solution {
  const { predictors, response } = columns;
  const last = predictors.length;
  const noise = new Noise(problem);
  const { basis, decomposition, fragile } = orthogonalize(problem, columns, noise, aliased);
  const { lower, upper, pivots } = decomposition;
  const kept = range(last).filter((column) => pivots[column] > 0);
  const keptLengths = kept.map((column) => Math.sqrt(pivots[column]));
  const inverse = substituteTransposed(lower, basis.multiples);

  let arithmetic = 0;
  for (const column of [...kept, last]) {
    arithmetic += Math.abs(entry(lower, last, column)) * noise.ofArithmetic(basis.vectors[column]);
  }
  // Residuals that are only the data's rounding are real, and are kept; only our own rounding is set to zero.
  const hasResiduals = kept.length + (problem.within?.rank ?? 0) < problem.moments.n;
  const rss = hasResiduals && entry(upper, last, last) > arithmetic ** 2 ? entry(upper, last, last) : 0;

  const responseLength = noise.gross(response.vector);
  const coefficient = (column: number) => {
    if (pivots[column] === 0) return Number.NaN;
    // An exact zero comes out as the last bit of the extended arithmetic, which would print as if it were a value.
    let reach = 0;
    for (let at = 0; at < kept.length; at++)
      reach += Math.abs(entry(inverse, column, kept[at])) / keptLengths[at];
    const value = -entry(inverse, column, last);
    return Math.abs(value) < LAST_BITS * reach * responseLength
      ? 0
      : value * (response.unit / predictors[column].unit);
  };
  const projections = range(last).map((row) => {
    let overlap = entry(upper, row, last);
    for (const [column, multiple] of basis.multiples[last]) {
      if (column >= row) overlap += multiple[0] * entry(upper, row, column);
    }
    return pivots[row] > 0 ? overlap / Math.sqrt(pivots[row]) : 0;
  });
  return {
    columns,
    basis,
    predictorBasis: basis.vectors,
    decomposition,
    inverse,
    kept,
    keptLengths,
    fragile,
    projections,
    coefficients: range(last).map(coefficient),
    residual: orthogonalColumn(decomposition, basis.vectors, last),
    rss,
  };
}

/** What is left of a column once those before it are taken out, as a combination of features. */
export function orthogonalColumn({ lower }: Cholesky, vectors: readonly Sparse[], column: number): Sparse {
  const combination: Sparse = new Map();
  for (let other = 0; other <= column; other++) {
    addMultiple(combination, vectors[other], extendedEntry(lower, column, other));
  }
  return combination;
}

/** Makes the columns orthogonal in order, and decides which are aliased. */
function orthogonalize(
  problem: Problem,
  columns: DesignColumns,
  noise: Noise,
  aliased?: ReadonlySet<number>,
) {
  const last = columns.predictors.length;
  const given = [...columns.predictors, columns.response].map(({ vector }) => vector);
  const products = gramOf(problem);
  const sizes = problem.within ? featureLengths(products) : noise.lengths;

  const attempt = (tolerance: number, barred?: ReadonlySet<number>) => {
    const basis = reduceColumns(given, sizes, barred);
    const gram = congruence(products, basis.vectors);
    const lengths = featureLengths(gram);
    if (!lengths.every(Number.isFinite)) throw overflow();
    const floors = lengths.map((length, column) =>
      barred?.has(column) ? Infinity : column === last ? 0 : tolerance * length,
    );
    const inherited = basis.vectors.map((vector) => noise.of(vector));
    const quick = last > WIDE_MODEL ? choleskyIfStable(gram, floors, inherited) : undefined;
    const decomposition = quick ?? cholesky(gram, floors, inherited);
    const left = (column: number) => Math.sqrt(decomposition.pivots[column]);
    const weak = range(last).filter((column) => left(column) <= FRAGILE * tolerance * lengths[column]);
    const dropped = weak.filter((column) => left(column) === 0);
    return { basis, decomposition, dropped, fragile: weak.filter((column) => left(column) > 0) };
  };

  let tolerance = ALIAS_TOLERANCE;
  let found = attempt(tolerance, aliased);
  if (found.dropped.length + found.fragile.length === 0) return found;
  // Levels that lie far apart make sound columns look short, so the tolerance then follows the spread within them.
  const finer = ALIAS_TOLERANCE * 1000 * noise.finestDetail();
  if (finer < tolerance) {
    tolerance = finer;
    found = attempt(tolerance, aliased);
  }
  // Subtracting an aliased column from a later one would give the aliased one a coefficient after all.
  const dropped = new Set(found.dropped);
  const isUsed = found.basis.multiples.some((taken) =>
    [...taken.keys()].some((column) => dropped.has(column)),
  );
  return isUsed ? attempt(tolerance, dropped) : found;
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
