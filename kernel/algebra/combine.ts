// Each row's features times one extended vector, rounded once at the end, so that cancellation costs no digits.
import {
  BLOCK_ROWS,
  buildBlock,
  denseCount,
  familyCount,
  familyFeature,
  familyValues,
  highs,
  paddedBytes,
  plane,
  STRIDE,
} from "./block";
import { productLow, productRemainder, sumError, upperHalf } from "./extended";
import { gapOf } from "./matrix";

/** `out` needs room for a whole last set of eight rows. */
export function combine(out: usize, vector: usize, size: i32, rows: i32): void {
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    buildBlock(start, count, 0, true);
    combineBlock(out + (usize(start) << 3), vector, size, start, count);
  }
}

/** The same for the block, which must have been built with its low parts. `out` may be one of its columns. */
export function combineBlock(out: usize, vector: usize, size: i32, start: i32, rows: i32): void {
  const gap = gapOf(size);
  const bytes = paddedBytes(rows);
  const sums = highs + 2 * plane;
  memory.fill(sums, 0, 2 * STRIDE);
  for (let feature = 0; feature < denseCount; feature++) {
    addDense(sums, highs + usize(feature) * STRIDE, vector + (usize(feature) << 3), gap, bytes);
  }
  for (let family = 0; family < familyCount; family++) addFamily(sums, family, vector, gap, start, rows);
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(out + at, f64x2.add(v128.load(sums + at), v128.load(sums + at, STRIDE)));
  }
}

/** Adds high + low to a sum, whose rounding errors are gathered one column further on. */
function addTerm(sum: usize, high: v128, low: v128): void {
  const old = v128.load(sum);
  const total = f64x2.add(old, high);
  v128.store(sum, total);
  v128.store(sum, f64x2.add(v128.load(sum, STRIDE), f64x2.add(sumError(old, high, total), low)), STRIDE);
}

function addDense(sums: usize, column: usize, coefficient: usize, gap: usize, bytes: usize): void {
  if (load<f64>(coefficient) === 0) return;
  const high = v128.load64_splat(coefficient);
  const upper = upperHalf(high);
  const lower = f64x2.sub(high, upper);
  const low = v128.load64_splat(coefficient + gap);
  const lows = column + plane;
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = v128.load(column + at);
    const product = f64x2.mul(value, high);
    const error = inline.always(productRemainder(value, upper, lower, product));
    const cross = f64x2.add(f64x2.mul(value, low), f64x2.mul(v128.load(lows + at), high));
    inline.always(addTerm(sums + at, product, f64x2.add(error, cross)));
  }
}

function addFamily(sums: usize, family: i32, vector: usize, gap: usize, start: i32, rows: i32): void {
  const column = familyValues(family);
  for (let row = 0; row < rows; row += 2) {
    const first = vector + (usize(familyFeature(family, start + row)) << 3);
    const second = vector + (usize(familyFeature(family, start + min(row + 1, rows - 1))) << 3);
    const high = f64x2(load<f64>(first), load<f64>(second));
    const low = f64x2(load<f64>(first + gap), load<f64>(second + gap));
    const at = usize(row) << 3;
    const value = v128.load(column + at);
    const product = f64x2.mul(high, value);
    inline.always(
      addTerm(sums + at, product, productLow(high, low, value, v128.load(column + at + plane), product)),
    );
  }
}
