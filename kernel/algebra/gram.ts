// Inner products of a batch's features, accumulated in extended precision.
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
import { accumulate, productLow } from "./extended";
import { addMultiple, entry, gapOf, mirror } from "./matrix";
import { addProducts } from "./products";

/**
 * Adds the inner products of `rows` rows to `gram`, which starts as zeros. `spare` has room for one of its rows.
 *
 * With one slice, products are rounded to 53 bits. With two or three, each column is cut into slices so short
 * that their products sum without error (Ozaki, Ogita, Oishi and Rump's splitting), which gives about 75 or 97
 * bits for three or six times the work. Products with indicators are always extended.
 */
export function innerProducts(
  gram: usize,
  size: i32,
  rows: i32,
  weights: usize,
  slices: i32,
  spare: usize,
): void {
  const gap = gapOf(size);
  memory.fill(spare, 0, 2 * gap);
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    buildBlock(start, count, weights, slices > 1);
    if (familyCount > 0) addIndicatorProducts(gram, gap, start, count, slices > 1, spare);
    addDenseProducts(gram, gap, paddedBytes(count), slices);
  }
  mirror(gram, size);
}

function addDenseProducts(gram: usize, gap: usize, bytes: usize, slices: i32): void {
  if (slices === 1) {
    addProducts(gram, gap, highs, highs, bytes);
    return;
  }
  for (let feature = 0; feature < denseCount; feature++) slice(highs + usize(feature) * STRIDE, bytes);
  const last = highs + plane;
  const first = highs + 2 * plane;
  const second = highs + 3 * plane;
  const rest = highs + 4 * plane;
  addProducts(gram, gap, first, first, bytes);
  if (slices === 2) {
    addProducts(gram, gap, first, rest, bytes);
    addProducts(gram, gap, rest, highs, bytes);
    return;
  }
  addProducts(gram, gap, first, second, bytes);
  addProducts(gram, gap, second, first, bytes);
  addProducts(gram, gap, first, last, bytes);
  addProducts(gram, gap, last, first, bytes);
  addProducts(gram, gap, rest, rest, bytes);
}

/** Cuts a column into first + second + last; rest is second + last, and last replaces the low parts. */
function slice(column: usize, bytes: usize): void {
  let largest = f64x2.splat(0);
  for (let at = column; at < column + bytes; at += 32) {
    largest = f64x2.pmax(largest, f64x2.pmax(f64x2.abs(v128.load(at)), f64x2.abs(v128.load(at, 16))));
  }
  const top = max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));
  const power = reinterpret<f64>(reinterpret<u64>(top) & 0x7ff0000000000000);
  // Adding 1.5 × 2³¹ × power rounds to 22 bits. Two such factors and 256 rows make 52 bits, so sums are exact.
  const coarse = f64x2.splat(power * 3221225472);
  const fine = f64x2.splat(power * 384);
  const gap = plane;
  for (let at = column; at < column + bytes; at += 16) {
    const high = v128.load(at);
    const low = v128.load(at + gap);
    const first = f64x2.sub(f64x2.add(high, coarse), coarse);
    const rest = f64x2.sub(high, first);
    const second = f64x2.sub(f64x2.add(rest, fine), fine);
    v128.store(at + gap, f64x2.add(f64x2.sub(rest, second), low));
    v128.store(at + 2 * gap, first);
    v128.store(at + 3 * gap, second);
    v128.store(at + 4 * gap, f64x2.add(rest, low));
  }
}

/** Adds the first lane to one entry. Working on its aligned pair never strays past the end of the row. */
function addOne(gram: usize, gap: usize, row: i32, column: i32, high: v128, low: v128): void {
  const zero = f64x2.splat(0);
  const at = entry(gram, gap, row, column & ~1);
  if (column & 1)
    accumulate(at, gap, v128.shuffle<f64>(zero, high, 0, 2), v128.shuffle<f64>(zero, low, 0, 2));
  else accumulate(at, gap, v128.shuffle<f64>(high, zero, 0, 2), v128.shuffle<f64>(low, zero, 0, 2));
}

/** A row has one non-zero feature in each family, so the work does not grow with the number of levels. */
function addIndicatorProducts(
  gram: usize,
  gap: usize,
  start: i32,
  rows: i32,
  extended: bool,
  spare: usize,
): void {
  const dense = usize(denseCount) << 3;
  const keepLow = i64x2.splat(extended ? -1 : 0);
  for (let row = 0; row < rows; row++) {
    const offset = usize(row) << 3;
    for (let to: usize = 0, from = highs + offset; to < dense; to += 8, from += STRIDE) {
      store<f64>(spare + to, load<f64>(from));
      if (extended) store<f64>(spare + to + gap, load<f64>(from + plane));
    }
    for (let family = 0; family < familyCount; family++) {
      const feature = familyFeature(family, start + row);
      const value = familyValues(family) + offset;
      const high = v128.load64_zero(value);
      const low = v128.and(v128.load64_zero(value + plane), keepLow);
      addMultiple(
        entry(gram, gap, feature, 0),
        spare,
        gap,
        dense,
        load<f64>(value),
        f64x2.extract_lane(low, 0),
      );
      for (let other = 0; other <= family; other++) {
        const otherValue = familyValues(other) + offset;
        const otherHigh = v128.load64_zero(otherValue);
        const otherLow = v128.and(v128.load64_zero(otherValue + plane), keepLow);
        const product = f64x2.mul(high, otherHigh);
        const error = productLow(high, low, otherHigh, otherLow, product);
        addOne(gram, gap, feature, familyFeature(other, start + row), product, error);
      }
    }
  }
}
