import type { Moments } from "../accumulate/moments.ts";
import type { Sparse } from "../core/extended.ts";
import type { Design } from "../design/design.ts";
import { entry } from "../wasm/matrix.ts";

/** A column is aliased when less than this share of its shifted length is independent of those before it. */
export const ALIAS_TOLERANCE = 1e-9;

/** Inner products that nearly cancel are good to about 1e-29, and so lengths to its square root. */
const ARITHMETIC = 4e-15;

/** The lengths of the features, and how much of each could be no more than rounding. */
export class Noise {
  readonly lengths: number[] = [];
  readonly #shares: number[];

  constructor({ features }: Design, { gram, frame, strata }: Moments) {
    for (let feature = 0; feature < gram.width; feature++) {
      this.lengths.push(Math.sqrt(Math.max(0, entry(gram, feature, feature))));
    }
    // A value is stored to within a rounding of its own size, which is a large share of a spread far from zero.
    const shareOf = (atom: number) => {
      const spread = this.lengths[features.monomial([atom])] / this.lengths[0];
      return spread === 0
        ? 0
        : Number.EPSILON * (1 + Math.abs(frame.shift[atom] / frame.scale[atom]) / spread);
    };
    this.#shares = features.monomials.map(({ atoms }) =>
      atoms.reduce((total, atom) => total + shareOf(atom), 0),
    );
    for (const { set, monomial } of features.groups) {
      for (const _ of strata[set]) this.#shares.push(this.#shares[monomial]);
    }
  }

  /** The length of a combination of features if nothing in it cancelled. */
  gross(vector: Sparse): number {
    let total = 0;
    for (const [feature, value] of vector) total += Math.abs(value[0]) * this.lengths[feature];
    return total;
  }

  /** The length that it could have from the rounding of the inner products alone. */
  ofArithmetic(vector: Sparse): number {
    return this.gross(vector) * ARITHMETIC;
  }

  /** The same, with the rounding of the data to doubles. */
  of(vector: Sparse): number {
    let total = 0;
    for (const [feature, value] of vector) {
      total += Math.abs(value[0]) * this.lengths[feature] * (this.#shares[feature] + ARITHMETIC);
    }
    return total;
  }
}
