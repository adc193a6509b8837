// Inner products of a block's columns, in tiles whose sums stay in registers.
import { denseCount, STRIDE } from "./block";
import { accumulate } from "./extended";
import { entry } from "./matrix";

/** The lower triangle of leftᵀ right. */
export function addProducts(gram: usize, gap: usize, left: usize, right: usize, bytes: usize): void {
  // A panel of `right` stays in the second-level cache while all of `left` goes by.
  for (let panel = 0; panel < denseCount; panel += 96) {
    for (let row = panel; row < denseCount; row += 4) {
      const strip = left + usize(row) * STRIDE;
      const height = min(4, denseCount - row);
      const hasTriangle = left === right && row < panel + 96;
      const end = hasTriangle ? row : min(panel + 96, row + height);
      if (height > 2) addStrip(gram, gap, strip, right, bytes, row, panel, end);
      else
        for (let at = 0; at < height; at++)
          addRow(gram, gap, strip + usize(at) * STRIDE, right, bytes, row + at, panel, end);
      if (hasTriangle) addTriangle(gram, gap, strip, bytes, row);
    }
  }
}

/** Tiles of 4 × 2 products. V8 loads all six columns first, so a larger tile would spill a sum to memory. */
function addStrip(
  gram: usize,
  gap: usize,
  left: usize,
  right: usize,
  bytes: usize,
  row: i32,
  from: i32,
  to: i32,
): void {
  for (let column = from; column < to; column += 2) {
    let s00 = f64x2.splat(0);
    let s01 = s00;
    let s10 = s00;
    let s11 = s00;
    let s20 = s00;
    let s21 = s00;
    let s30 = s00;
    let s31 = s00;
    let a = left;
    let b = right + usize(column) * STRIDE;
    const end = left + bytes;
    do {
      const b0 = v128.load(b);
      const b1 = v128.load(b, STRIDE);
      const a0 = v128.load(a);
      const a1 = v128.load(a, STRIDE);
      const a2 = v128.load(a, 2 * STRIDE);
      const a3 = v128.load(a, 3 * STRIDE);
      s00 = f64x2.add(s00, f64x2.mul(a0, b0));
      s01 = f64x2.add(s01, f64x2.mul(a0, b1));
      s10 = f64x2.add(s10, f64x2.mul(a1, b0));
      s11 = f64x2.add(s11, f64x2.mul(a1, b1));
      s20 = f64x2.add(s20, f64x2.mul(a2, b0));
      s21 = f64x2.add(s21, f64x2.mul(a2, b1));
      s30 = f64x2.add(s30, f64x2.mul(a3, b0));
      s31 = f64x2.add(s31, f64x2.mul(a3, b1));
      a += 16;
      b += 16;
    } while (a < end);
    inline.always(addPair(gram, gap, row, column, s00, s01));
    inline.always(addPair(gram, gap, row + 1, column, s10, s11));
    inline.always(addPair(gram, gap, row + 2, column, s20, s21));
    inline.always(addPair(gram, gap, row + 3, column, s30, s31));
  }
}

/** Four rows of four sums, of which those above the diagonal stay zeros. */
const SUMS = memory.data(256, 16);

/** The products of four columns with one another. */
function addTriangle(gram: usize, gap: usize, columns: usize, bytes: usize, row: i32): void {
  let s00 = f64x2.splat(0);
  let s10 = s00;
  let s20 = s00;
  let s30 = s00;
  let s11 = s00;
  let s21 = s00;
  let s31 = s00;
  let s22 = s00;
  let s32 = s00;
  let s33 = s00;
  let a = columns;
  do {
    const a0 = v128.load(a);
    const a1 = v128.load(a, STRIDE);
    const a2 = v128.load(a, 2 * STRIDE);
    const a3 = v128.load(a, 3 * STRIDE);
    s00 = f64x2.add(s00, f64x2.mul(a0, a0));
    s10 = f64x2.add(s10, f64x2.mul(a1, a0));
    s20 = f64x2.add(s20, f64x2.mul(a2, a0));
    s30 = f64x2.add(s30, f64x2.mul(a3, a0));
    s11 = f64x2.add(s11, f64x2.mul(a1, a1));
    s21 = f64x2.add(s21, f64x2.mul(a2, a1));
    s31 = f64x2.add(s31, f64x2.mul(a3, a1));
    s22 = f64x2.add(s22, f64x2.mul(a2, a2));
    s32 = f64x2.add(s32, f64x2.mul(a3, a2));
    s33 = f64x2.add(s33, f64x2.mul(a3, a3));
    a += 16;
  } while (a < columns + bytes);
  // The sums take every register. Only when they are first stored, in this order, does V8 spill none in the loop.
  v128.store(SUMS, s00, 0);
  v128.store(SUMS, s10, 64);
  v128.store(SUMS, s20, 128);
  v128.store(SUMS, s30, 192);
  v128.store(SUMS, s11, 80);
  v128.store(SUMS, s21, 144);
  v128.store(SUMS, s31, 208);
  v128.store(SUMS, s22, 160);
  v128.store(SUMS, s32, 224);
  v128.store(SUMS, s33, 240);
  for (let down = 0; down < 4; down++) {
    for (let across = 0; across <= down; across += 2) {
      const pair = SUMS + usize(4 * down + across) * 16;
      inline.always(addPair(gram, gap, row + down, row + across, v128.load(pair), v128.load(pair, 16)));
    }
  }
}

/** Tiles of 1 × 4 products, for the rows that would leave a strip half empty. */
export function addRow(
  gram: usize,
  gap: usize,
  left: usize,
  right: usize,
  bytes: usize,
  row: i32,
  from: i32,
  to: i32,
): void {
  for (let column = from; column < to; column += 4) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let a = left;
    let b = right + usize(column) * STRIDE;
    do {
      const a0 = v128.load(a);
      s0 = f64x2.add(s0, f64x2.mul(a0, v128.load(b)));
      s1 = f64x2.add(s1, f64x2.mul(a0, v128.load(b, STRIDE)));
      s2 = f64x2.add(s2, f64x2.mul(a0, v128.load(b, 2 * STRIDE)));
      s3 = f64x2.add(s3, f64x2.mul(a0, v128.load(b, 3 * STRIDE)));
      a += 16;
      b += 16;
    } while (a < left + bytes);
    inline.always(addPair(gram, gap, row, column, s0, s1));
    if (column + 2 < to) inline.always(addPair(gram, gap, row, column + 2, s2, s3));
  }
}

/**
 * Adds the sums of two vectors' lanes to two neighbouring entries. What lands above the diagonal is overwritten by
 * `mirror`; what comes of the block's padding is left out.
 */
function addPair(gram: usize, gap: usize, row: i32, column: i32, a: v128, b: v128): void {
  if (row >= denseCount) return;
  const sums = f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
  const real = i64x2(-1, column + 1 < denseCount ? -1 : 0);
  accumulate(entry(gram, gap, row, column), gap, v128.and(sums, real), f64x2.splat(0));
}
