// Inner products of a batch's features. They are summed in extended precision, however they are taken.
import { BLOCK_ROWS, buildBlock, denseCount, highs, paddedBytes, plane, STRIDE } from "./block";
import { addFamilyProducts, closeBins, openBins } from "./families";
import { gapOf, mirror } from "./matrix";
import { addProducts } from "./products";

/**
 * Adds the inner products of `rows` rows to `gram`, which is packed to `width` columns and starts as zeros. See
 * `openBins` for the bins.
 *
 * With one slice, products are rounded to 53 bits. With two or three, each column is cut into slices so short
 * that their products sum without error (Ozaki, Ogita, Oishi and Rump's splitting), which gives about 75 or 97
 * bits for three or six times the work, and the families' products are extended.
 */
export function innerProducts(
  gram: usize,
  width: i32,
  rows: i32,
  weights: usize,
  slices: i32,
  bins: usize,
  binCount: i32,
): void {
  const gap = gapOf(width);
  openBins(gram, gap, bins, binCount);
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    buildBlock(start, count, weights, slices > 1);
    addFamilyProducts(start, count, slices > 1);
    addDenseProducts(gram, gap, paddedBytes(count), slices);
  }
  mirror(gram, gap, denseCount);
  closeBins();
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
  // Adding 1.5 × 2³¹ × power rounds to 22 bits. Two such values and 256 rows make 52 bits, so sums are exact.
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
