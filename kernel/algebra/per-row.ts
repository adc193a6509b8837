// Figures for each row of a batch. Outputs need room for a whole last set of eight rows.
import {
  BLOCK_ROWS,
  buildBlock,
  denseCount,
  familyCount,
  familyFeature,
  familyOffset,
  familyStrata,
  familyValues,
  highs,
  paddedBytes,
  plane,
  STRIDE,
} from "./block";
import { accumulate, productLow } from "./extended";
import { gapOf } from "./matrix";

/** Each row's features times one extended vector, rounded once at the end, so cancellation costs no digits. */
export function combine(out: usize, vector: usize, size: i32, rows: i32): void {
  const gap = gapOf(size);
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    const bytes = paddedBytes(count);
    buildBlock(start, count, 0, true);
    const sums = highs + 2 * plane;
    memory.fill(sums, 0, 2 * STRIDE);
    for (let feature = 0; feature < denseCount; feature++) {
      addDense(sums, highs + usize(feature) * STRIDE, vector + (usize(feature) << 3), gap, bytes);
    }
    for (let family = 0; family < familyCount; family++) addFamily(sums, family, vector, gap, start, count);
    memory.copy(out + (usize(start) << 3), sums, bytes);
  }
}

function addTerm(sum: usize, value: usize, high: v128, low: v128): void {
  const valueHigh = v128.load(value);
  const product = f64x2.mul(high, valueHigh);
  accumulate(sum, STRIDE, product, productLow(high, low, valueHigh, v128.load(value + plane), product));
}

function addDense(sums: usize, column: usize, coefficient: usize, gap: usize, bytes: usize): void {
  if (load<f64>(coefficient) === 0) return;
  const high = v128.load64_splat(coefficient);
  const low = v128.load64_splat(coefficient + gap);
  for (let at: usize = 0; at < bytes; at += 16) addTerm(sums + at, column + at, high, low);
}

function addFamily(sums: usize, family: i32, vector: usize, gap: usize, start: i32, rows: i32): void {
  const column = familyValues(family);
  for (let row = 0; row < rows; row += 2) {
    const first = vector + (usize(familyFeature(family, start + row)) << 3);
    const second = vector + (usize(familyFeature(family, start + min(row + 1, rows - 1))) << 3);
    const high = f64x2(load<f64>(first), load<f64>(second));
    const low = f64x2(load<f64>(first + gap), load<f64>(second + gap));
    addTerm(sums + (usize(row) << 3), column + (usize(row) << 3), high, low);
  }
}

/**
 * Each row's features times each of `count` vectors of `size` doubles, in plain doubles. With `square`, the result
 * is the sum of the squares of these products; without, there must be one vector.
 */
export function project(out: usize, vectors: usize, count: i32, size: i32, rows: i32, square: bool): void {
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const length = min(BLOCK_ROWS, rows - start);
    const bytes = paddedBytes(length);
    const totals = out + (usize(start) << 3);
    const products = square ? highs + 2 * plane : totals;
    buildBlock(start, length, 0, false);
    memory.fill(totals, 0, bytes);
    for (let vector = 0; vector < count; vector++) {
      multiplyBlock(products, vectors + (usize(vector * size) << 3), start, length);
      for (let at: usize = 0; square && at < bytes; at += 16) {
        const product = v128.load(products + at);
        v128.store(totals + at, f64x2.add(v128.load(totals + at), f64x2.mul(product, product)));
      }
    }
  }
}

function multiplyBlock(products: usize, vector: usize, start: i32, rows: i32): void {
  const bytes = paddedBytes(rows);
  // The vectors of a triangular matrix end in zeros.
  let end = vector + (usize(denseCount) << 3);
  while (end > vector && load<f64>(end - 8) === 0) end -= 8;
  for (let at: usize = 0; at < bytes; at += 64) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let coefficient = vector, from = highs + at; coefficient < end; coefficient += 8, from += STRIDE) {
      const multiplier = v128.load64_splat(coefficient);
      a = f64x2.add(a, f64x2.mul(multiplier, v128.load(from)));
      b = f64x2.add(b, f64x2.mul(multiplier, v128.load(from, 16)));
      c = f64x2.add(c, f64x2.mul(multiplier, v128.load(from, 32)));
      d = f64x2.add(d, f64x2.mul(multiplier, v128.load(from, 48)));
    }
    v128.store(products + at, a);
    v128.store(products + at, b, 16);
    v128.store(products + at, c, 32);
    v128.store(products + at, d, 48);
  }
  for (let family = 0; family < familyCount; family++) {
    const values = familyValues(family);
    const strata = familyStrata(family) + (usize(start) << 2);
    const coefficients = vector + (usize(familyOffset(family)) << 3);
    for (let row: usize = 0; row < usize(rows); row++) {
      const coefficient = load<f64>(coefficients + (usize(load<i32>(strata + (row << 2))) << 3));
      const at = products + (row << 3);
      store<f64>(at, load<f64>(at) + coefficient * load<f64>(values + (row << 3)));
    }
  }
}
