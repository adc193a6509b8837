// Each row's features times vectors, in plain doubles. Outputs need room for a whole last set of eight rows.
import {
  BLOCK_ROWS,
  buildBlock,
  denseCount,
  familyAt,
  familyCount,
  familyValues,
  highs,
  paddedBytes,
  plane,
  STRIDE,
} from "./block";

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
    const strata = familyAt(family).strata + (usize(start) << 2);
    const coefficients = vector + (usize(familyAt(family).start) << 3);
    for (let row: usize = 0; row < usize(rows); row++) {
      const coefficient = load<f64>(coefficients + (usize(load<i32>(strata + (row << 2))) << 3));
      const at = products + (row << 3);
      store<f64>(at, load<f64>(at) + coefficient * load<f64>(values + (row << 3)));
    }
  }
}
