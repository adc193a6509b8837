// Inner products for a block whose last dense feature y is nearly a combination Xb of the others, as with a high R².
//
// The residual r = y − Xb is taken row by row in extended precision. It is far from any combination of X, so plain
// doubles are enough for its products, and y = r + Xb then gives y's: Xᵀy = Xᵀr + XᵀXb. The rounding of XᵀX is in
// Xᵀy too, and so it cancels when the fit is solved. Any b that leaves a small residual will do.
import { add, type Extended, multiply, ONE, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { type Block, emptyBins, type LinearFeature } from "../design/block.ts";
import { type Address, type Arena, withKernel } from "../wasm/algebra.ts";
import { lastResidual } from "../wasm/cholesky.ts";
import {
  combineRows,
  type ExtendedMatrix,
  extendedEntry,
  lengthOf,
  setEntry,
  submatrix,
  takeMatrix,
} from "../wasm/matrix.ts";
import { unpack } from "./unpack.ts";

/** `plain` holds the block's packed products in plain doubles. The result is square. */
export function throughResidual(
  arena: Arena,
  block: Block,
  weights: Address,
  plain: ExtendedMatrix,
): ExtendedMatrix {
  const { rows, dense, size, width, bins } = block;
  const last = dense - 1;
  const residual = residualOf(unpack(plain, block), dense);
  const packed = withKernel(() => {
    const vector = arena.zeros(lengthOf(1, size));
    arena.view(vector, size).set(residual);
    const linear = block.linear ? arena.put(linearTerms(block.linear, residual)) : 0;
    const gram = arena.zeros(lengthOf(size, width));
    arena.doubles.set(plain.values.subarray(0, lengthOf(last, width)), gram / 8);
    arena.kernel.residualProducts(
      gram,
      width,
      rows,
      weights,
      vector,
      size,
      linear,
      emptyBins(arena, block),
      bins,
    );
    return takeMatrix(arena, gram, size, width);
  });
  return restoreResponse(unpack(packed, block), residual, last);
}

/** r as a combination of the features: 1 for y, and −b for the others. */
function residualOf(gram: ExtendedMatrix, dense: number): number[] {
  const size = gram.width;
  // The families go first, so that y comes last.
  const rotated =
    size === dense
      ? gram
      : submatrix(
          gram,
          range(size).map((index) => (index + dense) % size),
        );
  const residual = lastResidual(rotated);
  return range(size).map((feature) => residual[(feature + size - dense) % size]);
}

/** The residual in terms of the columns themselves, as the kernel's `combineColumns` takes it. */
function linearTerms(features: readonly LinearFeature[], residual: readonly number[]): number[] {
  const terms = [0, 0, 0];
  let constant: Extended = [residual[0], 0];
  let sizes = 0;
  features.forEach(({ column, shift, gain, min, max }, index) => {
    const coefficient = residual[index + 1];
    // A difference of numbers within a factor of two is exact. Any other shift is small, and can join the constant.
    const isExact = [min, max].every((value) => value / shift >= 0.5 && value / shift <= 2);
    const exactShift = isExact ? shift : 0;
    constant = add(constant, multiply([coefficient, 0], [(exactShift - shift) * gain, 0]));
    sizes += Math.abs(coefficient) * (gain * Math.max(max - exactShift, exactShift - min));
    terms.push(coefficient, column, exactShift, gain);
  });
  [terms[0], terms[1], terms[2]] = [...constant, 4 * sizes];
  return terms;
}

/** Turns the products of r, the feature `last`, into those of y. */
function restoreResponse(gram: ExtendedMatrix, residual: readonly number[], last: number): ExtendedMatrix {
  const response: Sparse = new Map();
  for (let feature = 0; feature < residual.length; feature++)
    response.set(feature, feature === last ? ONE : [-residual[feature], 0]);
  const products = combineRows(gram, [response]);
  let square: Extended = [0, 0];
  for (const [feature, multiplier] of response) {
    const product = extendedEntry(products, 0, feature);
    setEntry(gram, last, feature, product);
    setEntry(gram, feature, last, product);
    square = add(square, multiply(multiplier, product));
  }
  setEntry(gram, last, last, square);
  return gram;
}
