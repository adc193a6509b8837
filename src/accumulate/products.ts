import { add, type Extended } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import type { Block } from "../design/block.ts";
import { type Address, type Arena, withKernel } from "../wasm/algebra.ts";
import { inflation } from "../wasm/cholesky.ts";
import {
  buildMatrix,
  type ExtendedMatrix,
  entry,
  extendedEntry,
  gapOf,
  lengthOf,
  submatrix,
  takeMatrix,
} from "../wasm/matrix.ts";

/** The most that rounding in the inner products may be magnified: at worst, 11 digits are left. */
const TOLERATED_INFLATION = 2 ** 16;
/** What a second slice adds to the precision of a product. */
const SECOND_SLICE_GAIN = 2 ** 21;

/**
 * The inner products of a block's features. They are first taken in plain doubles, and taken again with more
 * slices if the block's own conditioning would magnify that rounding. An error that is small in every direction
 * of each batch is small in every direction of their sum, so no batch ever has to be read again.
 */
export function productsOf(arena: Arena, block: Block, weights: Address, precise: boolean): ExtendedMatrix {
  if (precise) return productsWith(arena, block, weights, 3);
  const gram = productsWith(arena, block, weights, 1);
  if (block.size > block.dense) takeConstantFromIndicators(gram, block);
  const growth = inflationOf(gram, block);
  if (growth <= TOLERATED_INFLATION) return gram;
  return productsWith(arena, block, weights, growth <= TOLERATED_INFLATION * SECOND_SLICE_GAIN ? 2 : 3);
}

function productsWith(arena: Arena, { rows, size }: Block, weights: Address, slices: number): ExtendedMatrix {
  return withKernel(() => {
    const gram = arena.zeros(lengthOf(size, size));
    arena.kernel.innerProducts(gram, size, rows, weights, slices, arena.reserve(lengthOf(1, size)));
    return takeMatrix(arena, gram, size, size);
  });
}

/** The first family is a factor's indicators. They sum to the constant, and their products are not rounded. */
function takeConstantFromIndicators(gram: ExtendedMatrix, { dense, offsets, size }: Block): void {
  const gap = gapOf(size);
  for (let feature = 0; feature < dense; feature++) {
    let total: Extended = [0, 0];
    for (let stratum = offsets[0]; stratum < offsets[1]; stratum++)
      total = add(total, extendedEntry(gram, stratum, feature));
    for (const at of [feature, 2 * gap * feature]) [gram.values[at], gram.values[at + gap]] = total;
  }
}

/** Only products of two dense features are rounded, so only they count, once the indicators are projected out. */
function inflationOf(gram: ExtendedMatrix, { dense, size, offsets }: Block): number {
  if (offsets.length === 2) return inflationWithinLevels(gram, dense);
  const indicators = size - dense;
  const order = range(size - 1).map((index) => (index < indicators ? dense + index : index - indicators + 1));
  const ordered = indicators > 0 ? submatrix(gram, order) : gram;
  return inflation(ordered, indicators);
}

/** One factor's indicators are orthogonal, so projecting them out needs no factorisation, however many there are. */
function inflationWithinLevels(gram: ExtendedMatrix, dense: number): number {
  const among = (entryAt: (row: number, column: number) => number) =>
    buildMatrix(dense - 1, dense - 1, (row, column) => [entryAt(row + 1, column + 1), 0]);
  const within = among((row, column) => {
    let product = entry(gram, row, column);
    for (let level = dense; level < gram.width; level++) {
      product -= (entry(gram, level, row) * entry(gram, level, column)) / (entry(gram, level, level) || 1);
    }
    return product;
  });
  const whole = among((row, column) => entry(gram, row, column));
  return inflation(within, 0, whole);
}
