import { describeBlock } from "../design/block.ts";
import type { Design } from "../design/design.ts";
import type { Strata } from "../design/features.ts";
import { chooseFrame, type Extents, type Frame } from "../design/frame.ts";
import type { Rows } from "../design/load-batch.ts";
import { findStrata } from "../design/strata.ts";
import { type Arena, withKernel } from "../wasm/algebra.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";
import { productsOf } from "./products.ts";

/** All that a fit needs of some rows. Plain data, whose size depends on the columns and levels alone. */
export interface Moments {
  readonly n: number;
  /** Σ log w, for the likelihood. */
  readonly logWeights: number;
  readonly extents: Extents;
  readonly frame: Frame;
  readonly strata: Strata;
  /** The weighted inner products of the features. */
  readonly gram: ExtendedMatrix;
}

/** Rows that were read and not used. */
export interface Omitted {
  readonly incomplete: number;
  readonly zeroWeight: number;
  /** Missing cells, by input. */
  readonly missing: readonly number[];
}

export function momentsOf(arena: Arena, design: Design, rows: Rows, precise: boolean): Moments {
  return withKernel(() => {
    const { min, max } = rows.extents;
    const { weights } = rows;
    const extents = {
      min,
      max,
      mean:
        weights && rows.extents.max[rows.atoms.indexOf(weights)] > 1e-290
          ? weightedMeans(arena, rows)
          : rows.extents.mean,
    };
    const frame = chooseFrame(extents, weights !== 0);
    const found = findStrata(design, rows);
    return {
      n: rows.count,
      logWeights: weights && sumOfLogs(arena.view(weights, rows.count)),
      extents,
      frame,
      strata: found.strata,
      gram: productsOf(arena, describeBlock(arena, design, rows, frame, found), weights, precise),
    };
  });
}

function weightedMeans(arena: Arena, { atoms, weights, count, extents }: Rows): number[] {
  const meanWeight = extents.mean[atoms.indexOf(weights)];
  return atoms.map((column) => arena.kernel.innerProduct(column, weights, count, 1 / count / meanWeight));
}

/** Multiplying is far quicker than a logarithm a row, and is safe while the product stays in range. */
function sumOfLogs(values: Float64Array): number {
  let total = 0;
  let product = 1;
  for (let row = 0; row < values.length; row++) {
    const next = product * values[row];
    if (next > 1e-280 && next < 1e280) product = next;
    else [total, product] = [total + Math.log(product), values[row]];
  }
  return total + Math.log(product);
}

export function addOmitted(a: Omitted, b: Omitted): Omitted {
  return {
    incomplete: a.incomplete + b.incomplete,
    zeroWeight: a.zeroWeight + b.zeroWeight,
    missing: a.missing.map((count, input) => count + b.missing[input]),
  };
}
