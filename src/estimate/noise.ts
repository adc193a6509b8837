import { add, divide, type Extended, multiply, negate, type Sparse } from "../core/extended.ts";
import { range, sum } from "../core/numbers.ts";
import { type ExtendedMatrix, entry, extendedEntry } from "../wasm/matrix.ts";
import type { Problem } from "./problem.ts";

/** A column is aliased when less than this share of its shifted length is independent of those before it. */
export const ALIAS_TOLERANCE = 1e-9;

/** Inner products that nearly cancel are good to about 1e-29, and so lengths to its square root. */
const ARITHMETIC = 4e-15;

export function featureLengths(gram: ExtendedMatrix): number[] {
  return range(gram.width).map((feature) => Math.sqrt(Math.max(0, entry(gram, feature, feature))));
}

/** The lengths of the features, and how much of each could be no more than rounding. */
export class Noise {
  /** Before any effects are absorbed, since that is what the rounding is a share of. */
  readonly lengths: number[];
  readonly #problem: Problem;
  /** For each feature, the length that our own rounding could give it. */
  readonly #arithmetic: number[];
  /** The same, with the rounding of the data to doubles. */
  readonly #total: number[];

  constructor(problem: Problem) {
    const { features } = problem.design;
    const { gram, frame, strata } = problem.moments;
    const lengths = featureLengths(gram);
    // A value is stored to within a rounding of its own size, which is a large share of a spread far from zero.
    const shareOf = (atom: number) => {
      const spread = lengths[features.monomial([atom])] / lengths[0];
      return spread === 0
        ? 0
        : Number.EPSILON * (1 + Math.abs(frame.shift[atom] / frame.scale[atom]) / spread);
    };
    const shares = features.monomials.map(({ atoms }) => sum(atoms.map(shareOf)));
    for (const { set, monomial } of features.families) {
      for (const _ of strata[set]) shares.push(shares[monomial]);
    }
    this.lengths = lengths;
    this.#problem = problem;
    this.#arithmetic = lengths.map((length, feature) =>
      Math.max(length * ARITHMETIC, problem.within?.floors[feature] ?? 0),
    );
    this.#total = lengths.map((length, feature) => length * shares[feature] + this.#arithmetic[feature]);
  }

  /** The length of a combination of features if nothing in it cancelled. */
  gross(vector: Sparse): number {
    return addUp(vector, this.lengths);
  }

  /** The length that it could have from our own rounding alone. */
  ofArithmetic(vector: Sparse): number {
    return addUp(vector, this.#arithmetic);
  }

  /** The same, with the rounding of the data to doubles. */
  of(vector: Sparse): number {
    return addUp(vector, this.#total);
  }

  /**
   * The least real spread that a value has within the levels of a factor, as a share of its spread over all rows. It
   * is tiny where levels lie far apart, and a column can then keep only a tiny share of its length and still be sound.
   */
  finestDetail(): number {
    const { features } = this.#problem.design;
    const { gram, strata } = this.#problem.moments;
    const starts = features.offsets(strata);
    const shares = [1];
    const note = (feature: number, squares: Extended, whole: number) => {
      const length = Math.sqrt(Math.max(0, squares[0]));
      if (length > 100 * this.#total[feature]) shares.push(length / whole);
    };
    /** Σ (f − f̄)² = Σ f² − (Σ f)² / n, with a mean for each of the given indicators. */
    const centred = (feature: number, indicators: readonly number[]) =>
      indicators.reduce(
        (squares, indicator) => {
          const total = extendedEntry(gram, indicator, feature);
          const count = extendedEntry(gram, indicator, indicator);
          return count[0] > 0 ? add(squares, negate(divide(multiply(total, total), count))) : squares;
        },
        extendedEntry(gram, feature, feature),
      );
    features.families.forEach(({ set, monomial }, family) => {
      const indicators = strata[set].map((_, stratum) => starts[features.family(set, 0)] + stratum);
      if (monomial === 0) {
        for (let dense = 1; dense < starts[0]; dense++)
          note(dense, centred(dense, indicators), this.lengths[dense]);
        return;
      }
      indicators.forEach((indicator, stratum) => {
        const feature = starts[family] + stratum;
        note(feature, centred(feature, [indicator]), this.lengths[monomial]);
      });
    });
    return shares.reduce((least, share) => Math.min(least, share));
  }
}

function addUp(vector: Sparse, sizes: readonly number[]): number {
  let total = 0;
  for (const [feature, value] of vector) total += Math.abs(value[0]) * sizes[feature];
  return total;
}
