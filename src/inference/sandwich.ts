// Robust and clustered errors. The "meat" is Σ s sᵀ over the scores s = w·e·features of rows or of clusters.

import { productsOf } from "../accumulate/products.ts";
import { LeastsqError } from "../core/error.ts";
import type { Block } from "../design/block.ts";
import type { Rows } from "../design/load-batch.ts";
import type { Arena } from "../wasm/algebra.ts";
import { choleskyWithin, triangle } from "../wasm/cholesky.ts";
import { congruence, type ExtendedMatrix, sparseRow } from "../wasm/matrix.ts";
import { FULL_LEVERAGE } from "./figures.ts";
import type { Fitted } from "./fitted.ts";
import type { StandardErrors } from "./result.ts";

/** The power of 1 − leverage that divides a squared residual. */
export function leveragePower(se: StandardErrors): number {
  return se === "hc2" ? 1 : se === "hc3" ? 2 : 0;
}

/** `scores` holds w·e. */
export function rowMeat(
  arena: Arena,
  block: Block,
  rows: Rows,
  scores: Float64Array,
  leverage: Float64Array | undefined,
  { se, precise }: { se: StandardErrors; precise: boolean },
): ExtendedMatrix {
  const power = leveragePower(se);
  const address = arena.reserve(rows.count);
  const weights = arena.view(address, rows.count);
  for (let row = 0; row < weights.length; row++) {
    weights[row] = scores[row] * scores[row];
    if (!leverage || power === 0) continue;
    if (leverage[row] >= FULL_LEVERAGE) {
      throw new LeastsqError(
        "UNSUPPORTED",
        `This row has a leverage of 1, so ${se.toUpperCase()} errors are undefined.`,
        {
          place: rows.locate(row),
          remedy: "Use hc1, or remove the row or the level that only it has.",
        },
      );
    }
    const free = 1 - leverage[row];
    weights[row] /= power === 1 ? free : free * free;
  }
  return productsOf(arena, block, address, precise);
}

/** The triangular root of the effects' covariance, with the small-sample decomposition of sandwich's vcovHC and vcovCL. */
export function effectRoot(fitted: Fitted, meat: ExtendedMatrix, clusters?: number): number[][] {
  const { solution, moments, dfResidual, state } = fitted;
  const { basis, decomposition, kept, keptLengths } = solution;
  const orthogonal = kept.map((column) => sparseRow(decomposition.lower, column));
  const products = congruence(congruence(meat, basis.vectors), orthogonal);
  const forClusters = clusters === undefined ? 1 : clusters / (clusters - 1);
  const forRank = state.se === "hc1" ? (moments.n - (clusters === undefined ? 0 : 1)) / dfResidual : 1;
  const correction = Math.sqrt(forClusters * forRank);
  // Factored before rounding, or a quiet group's variance would be lost beside a noisy one's.
  const rows = triangle(choleskyWithin(products, 1e-13));
  return rows.map((row) => keptLengths.map((length, column) => (correction * row[column]) / length));
}
