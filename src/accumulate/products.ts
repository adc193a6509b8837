import { type Block, emptyBins } from "../design/block.ts";
import { type Address, type Arena, withKernel } from "../wasm/algebra.ts";
import { TOLERATED_INFLATION } from "../wasm/cholesky.ts";
import { type ExtendedMatrix, lengthOf, takeMatrix } from "../wasm/matrix.ts";
import { magnificationOf } from "./magnification.ts";
import { throughResidual } from "./through-residual.ts";
import { unpack } from "./unpack.ts";

/** What a second slice adds to the precision of a product. */
const SECOND_SLICE_GAIN = 2 ** 21;

/** The inner products of a block's features. */
export interface Products {
  readonly gram: ExtendedMatrix;
  /** Set where `gram` is packed, and not square. See `Packing`. */
  readonly packedSet?: number;
}

/** `packedProductsOf`, as a square matrix. */
export function productsOf(
  arena: Arena,
  block: Block,
  weights: Address,
  precise: boolean,
  needsLast = true,
): ExtendedMatrix {
  const { gram, packedSet } = packedProductsOf(arena, block, weights, precise, needsLast);
  return packedSet === undefined ? gram : unpack(gram, block);
}

/**
 * The weighted inner products of a block's features. Unless `precise`, they are taken in plain doubles, and taken again
 * only if the block's own conditioning would magnify that rounding. An error that is small in every direction of each
 * batch is small in every direction of their sum, so no batch ever has to be read again.
 *
 * The last dense feature is usually the response. Without `needsLast`, the accuracy of its products is not judged.
 */
export function packedProductsOf(
  arena: Arena,
  block: Block,
  weights: Address,
  precise: boolean,
  needsLast = true,
): Products {
  const packedSet = block.set < 0 ? undefined : block.set;
  const inSlices = (slices: number) => ({ gram: productsWith(arena, block, weights, slices), packedSet });
  if (precise || !isWorthDecomposing(block, block.width)) return inSlices(3);
  const plain = inSlices(1);
  const { all, withoutLast } = magnificationOf(plain.gram, block);
  const growth = needsLast ? all : withoutLast;
  if (growth <= TOLERATED_INFLATION) return plain;
  if (withoutLast <= TOLERATED_INFLATION && isWorthDecomposing(block, block.size))
    return { gram: throughResidual(arena, block, weights, plain.gram) };
  return inSlices(growth <= TOLERATED_INFLATION * SECOND_SLICE_GAIN ? 2 : 3);
}

/** Whether a Cholesky decomposition of this size is much less work than precise products would be. */
function isWorthDecomposing({ rows, dense }: Block, size: number): boolean {
  return size ** 3 <= 4 * rows * dense ** 2;
}

function productsWith(arena: Arena, block: Block, weights: Address, slices: number): ExtendedMatrix {
  const { rows, size, width, bins } = block;
  return withKernel(() => {
    const gram = arena.zeros(lengthOf(size, width));
    arena.kernel.innerProducts(gram, width, rows, weights, slices, emptyBins(arena, block), bins);
    return takeMatrix(arena, gram, size, width);
  });
}
