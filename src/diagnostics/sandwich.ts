// Robust and clustered errors. The "meat" is Σ s sᵀ over the scores s = w·e·features of rows or of clusters.
import { LeastsqError } from "../core/error.ts";
import type { Block } from "../design/block.ts";
import type { Rows } from "../design/rows.ts";
import type { Fitted } from "../model/fitted.ts";
import type { StandardErrors } from "../model/result.ts";
import { foldBlock } from "../summary/gram.ts";
import type { Arena } from "../wasm/algebra.ts";
import { factorWithin, triangle } from "../wasm/factor.ts";
import { congruence, sparseRow, type WideMatrix } from "../wasm/matrix.ts";
import { FULL_LEVERAGE } from "./figures.ts";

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
  { se, exact }: { se: StandardErrors; exact: boolean },
): WideMatrix {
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
  return foldBlock(arena, block, address, exact);
}

/** The triangular root of the effects' covariance, with the small-sample factors of sandwich's vcovHC and vcovCL. */
export function effectRoot(fitted: Fitted, meat: WideMatrix, clusters?: number): number[][] {
  const { solution, moments, dfResidual, state } = fitted;
  const { basis, factors, kept, keptLengths } = solution;
  const orthogonal = kept.map((column) => sparseRow(factors.lower, column));
  const products = congruence(congruence(meat, basis.vectors), orthogonal);
  const forClusters = clusters === undefined ? 1 : clusters / (clusters - 1);
  const forRank = state.se === "hc1" ? (moments.n - (clusters === undefined ? 0 : 1)) / dfResidual : 1;
  const correction = Math.sqrt(forClusters * forRank);
  // Factored before rounding, or a quiet group's variance would be lost beside a noisy one's.
  const rows = triangle(factorWithin(products, 1e-13));
  return rows.map((row) => keptLengths.map((length, column) => (correction * row[column]) / length));
}
