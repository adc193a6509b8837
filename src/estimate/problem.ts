import type { Moments } from "../accumulate/moments.ts";
import type { Sparse } from "../core/extended.ts";
import type { Design } from "../design/design.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";

/** What is left of the features once absorbed effects are taken out of them. */
export interface Within {
  /** Their inner products: XᵀWX − (DᵀWX)ᵀ(DᵀWD)⁺(DᵀWX), where D holds the indicators of the levels. */
  readonly gram: ExtendedMatrix;
  /** For each feature, the length that could be no more than error. */
  readonly floors: readonly number[];
  /** How many levels each effect has. */
  readonly levels: readonly number[];
  /** The degrees of freedom that the effects take: the rank of D. */
  readonly rank: number;
}

/** All that an estimator works from. */
export interface Problem {
  readonly design: Design;
  readonly moments: Moments;
  readonly within?: Within;
}

/** The inner products that the coefficients are solved from. */
export function gramOf({ moments, within }: Problem): ExtendedMatrix {
  return (within ?? moments).gram;
}

/** A combination as it applies to rows. Absorbed effects span the constant, so with them it has no share of its own. */
export function onRows({ within }: Problem, vector: Sparse): Sparse {
  return within ? new Map([...vector].filter(([feature]) => feature > 0)) : vector;
}
