// Inner products with a residual, which src/accumulate/through-residual.ts explains.
import { BLOCK_ROWS, buildBlock, denseCount, highs, paddedBytes, plane, STRIDE } from "./block";
import { combineBlock } from "./combine";
import { productRemainder, upperHalf } from "./extended";
import { addFamilyProducts, closeBins, openBins } from "./families";
import { gapOf, mirror } from "./matrix";
import { addRow } from "./products";

/**
 * `innerProducts` in one slice, with the residual Σ vector[j] × feature j in place of the last dense feature. `gram`
 * holds the products of the other dense features already, and zeros in its rows from the last dense one on. `linear`
 * is 0, or the same residual as `combineColumns` takes it.
 */
export function residualProducts(
  gram: usize,
  width: i32,
  rows: i32,
  weights: usize,
  vector: usize,
  size: i32,
  linear: usize,
  bins: usize,
  binCount: i32,
): void {
  const gap = gapOf(width);
  const last = denseCount - 1;
  const residual = highs + usize(last) * STRIDE;
  openBins(gram, gap, bins, binCount);
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    buildBlock(start, count, weights, linear === 0);
    if (linear === 0) combineBlock(residual, vector, size, start, count);
    else combineColumns(residual, linear, start, count);
    addFamilyProducts(start, count, false);
    addRow(gram, gap, residual, highs, paddedBytes(count), last, 0, denseCount);
  }
  mirror(gram, gap, denseCount);
  closeBins();
}

/**
 * √weight × (constant + Σ coefficient × (column − shift) × gain), as precisely as `combineBlock` in under half the work.
 * `terms` holds the constant's high and low parts and a bound, then those four numbers for each feature after the
 * constant. Subtracting each shift must be exact, and the bound must be at least twice the terms' sizes added up.
 */
function combineColumns(out: usize, terms: usize, start: i32, rows: i32): void {
  const bytes = paddedBytes(rows);
  const sums = highs + 2 * plane;
  const bound = v128.load64_splat(terms, 16);
  for (let at = sums; at < sums + bytes; at += 16) {
    v128.store(at, bound);
    v128.store(at, v128.load64_splat(terms, 8), STRIDE);
  }
  for (let feature = 1; feature < denseCount; feature++)
    addColumn(sums, terms + usize(32 * feature - 8), start, bytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const high = f64x2.add(f64x2.sub(v128.load(sums + at), bound), v128.load64_splat(terms));
    v128.store(out + at, f64x2.mul(f64x2.add(high, v128.load(sums + at, STRIDE)), v128.load(highs + at)));
  }
  memory.fill(out + (usize(rows) << 3), 0, bytes - (usize(rows) << 3));
}

/** The sums start at the bound and so outweigh every term, which makes new sum − old sum exactly what was added. */
function addColumn(sums: usize, term: usize, start: i32, bytes: usize): void {
  const coefficient = v128.load64_splat(term);
  const shift = v128.load64_splat(term, 16);
  const gain = v128.load64_splat(term, 24);
  const upper = upperHalf(coefficient);
  const lower = f64x2.sub(coefficient, upper);
  let from = usize(load<f64>(term, 8)) + (usize(start) << 3);
  const end = sums + bytes;
  do {
    const value = f64x2.mul(f64x2.sub(v128.load(from), shift), gain);
    const old = v128.load(sums);
    const sum = f64x2.add(old, f64x2.mul(value, coefficient));
    const rest = inline.always(productRemainder(value, upper, lower, f64x2.sub(sum, old)));
    v128.store(sums, sum);
    v128.store(sums, f64x2.add(v128.load(sums, STRIDE), rest), STRIDE);
    from += 16;
    sums += 16;
  } while (sums < end);
}
