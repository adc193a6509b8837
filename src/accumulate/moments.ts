import { describeBlock } from "../design/block.ts";
import type { Design } from "../design/design.ts";
import type { Strata } from "../design/features.ts";
import { chooseFrame, type Extents, type Frame } from "../design/frame.ts";
import { expandedCount, type Rows } from "../design/load-batch.ts";
import { packingOf } from "../design/packing.ts";
import { findStrata, type RowStrata } from "../design/strata.ts";
import { type Arena, withKernel } from "../wasm/algebra.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";
import { packedProductsOf } from "./products.ts";
import { unpack } from "./unpack.ts";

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
  /** Set only while a pass is under way, where `gram` is packed and not square. See `Packing`. */
  readonly packedSet?: number;
}

export function momentsOf(arena: Arena, design: Design, rows: Rows, precise: boolean): Moments {
  return unpackMoments(design, packedMomentsOf(arena, design, rows, precise));
}

/** Moments that are cheap to merge however many levels a factor has. They must be unpacked for any other use. */
export function packedMomentsOf(arena: Arena, design: Design, rows: Rows, precise: boolean): Moments {
  return withKernel(() => {
    const { weights } = rows;
    const { min, max } = rows.extents;
    const extents = { min, max, mean: meansOf(arena, rows) };
    const frame = chooseFrame(extents, weights !== 0);
    const found = findStrata(design, rows);
    const block = describeBlock(arena, design, rows, frame, found);
    const { atom } = design.response;
    const isPrecise =
      precise || hasQuietStratum(arena.view(rows.atoms[atom], rows.count), frame.shift[atom], found);
    const { gram, packedSet } = packedProductsOf(arena, block, weights, isPrecise);
    return {
      n: expandedCount(arena, rows),
      logWeights: logWeightsOf(arena, rows),
      extents,
      frame,
      strata: found.strata,
      gram,
      ...(packedSet !== undefined && { packedSet }),
    };
  });
}

export function unpackMoments({ features }: Design, packed: Moments): Moments {
  if (packed.packedSet === undefined) return packed;
  const { packedSet, ...moments } = packed;
  return { ...moments, gram: unpack(moments.gram, packingOf(features, moments.strata, packedSet)) };
}

/** Subtracting the shift rounds at the size of the result. Past this ratio, under 11 digits of a range would be left. */
const QUIET = 2 ** 16;

/**
 * Whether, in some stratum, the response varies far less than it lies from the shift. The products of all the rows can
 * be well conditioned even so, when other strata are noisy, and yet that stratum's coefficients would lose digits.
 */
function hasQuietStratum(response: Float64Array, shift: number, { strata, indices }: RowStrata): boolean {
  return indices.some((stratumOf, set) => {
    const least = new Float64Array(strata[set].length).fill(Infinity);
    const most = least.map(() => -Infinity);
    for (let row = 0; row < response.length; row++) {
      const stratum = stratumOf[row];
      if (response[row] < least[stratum]) least[stratum] = response[row];
      if (response[row] > most[stratum]) most[stratum] = response[row];
    }
    return least.some((low, at) => most[at] > low && QUIET * (most[at] - low) < Math.abs(low - shift));
  });
}

/** Weighted, unless the weights are so small that the reciprocal of their mean could overflow. */
function meansOf(arena: Arena, { atoms, weights, count, extents }: Rows): readonly number[] {
  const atom = atoms.indexOf(weights);
  if (!weights || !(extents.max[atom] > 1e-290)) return extents.mean;
  return atoms.map((column) =>
    arena.kernel.innerProduct(column, weights, count, 1 / count / extents.mean[atom]),
  );
}

/** Σ f log(w / f), for a row that stands for f rows whose weights add up to w. */
function logWeightsOf(arena: Arena, { weights, frequency, count }: Rows): number {
  if (!weights) return 0;
  const values = arena.view(weights, count);
  if (!frequency) return sumOfLogs(values);
  return arena
    .view(frequency, count)
    .reduce((total, times, row) => total + times * Math.log(values[row] / times), 0);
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
