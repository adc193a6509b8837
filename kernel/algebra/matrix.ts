// Extended matrices. Each row is its high parts, then its low parts; each half is padded to an even length.
import { accumulate, productLow } from "./extended";

/** Bytes from a row's high parts to its low parts. */
export function gapOf(width: i32): usize {
  return usize((width + 1) & ~1) << 3;
}

export function entry(matrix: usize, gap: usize, row: i32, column: i32): usize {
  return matrix + 2 * gap * usize(row) + (usize(column) << 3);
}

/** target += multiplier × source, over the first `bytes` of the high parts and of the low parts. */
export function addMultiple(
  target: usize,
  source: usize,
  gap: usize,
  bytes: usize,
  high: f64,
  low: f64,
): void {
  if (high === 1 && low === 0) {
    for (let at: usize = 0; at < bytes; at += 16) {
      accumulate(target + at, gap, v128.load(source + at), v128.load(source + at + gap));
    }
    return;
  }
  const multiplierHigh = f64x2.splat(high);
  const multiplierLow = f64x2.splat(low);
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = v128.load(source + at);
    const product = f64x2.mul(multiplierHigh, value);
    const error = productLow(multiplierHigh, multiplierLow, value, v128.load(source + at + gap), product);
    accumulate(target + at, gap, product, error);
  }
}

/** Applies row operations in order. Each is four doubles: target row, source row, and an extended multiplier. */
export function combineRows(target: usize, source: usize, width: i32, operations: usize, count: i32): void {
  const gap = gapOf(width);
  for (let at = operations, end = operations + (usize(count) << 5); at < end; at += 32) {
    const to = entry(target, gap, i32(load<f64>(at)), 0);
    const from = entry(source, gap, i32(load<f64>(at, 8)), 0);
    addMultiple(to, from, gap, gap, load<f64>(at, 16), load<f64>(at, 24));
  }
}

export function copyEntry(to: usize, toGap: usize, from: usize, fromGap: usize): void {
  store<f64>(to, load<f64>(from));
  store<f64>(to + toGap, load<f64>(from + fromGap));
}

export function transpose(target: usize, source: usize, height: i32, width: i32): void {
  const toGap = gapOf(height);
  const fromGap = gapOf(width);
  // Eight rows at a time, so that each cache line written is filled before it is evicted.
  for (let top = 0; top < height; top += 8) {
    const bottom = min(top + 8, height);
    for (let column = 0; column < width; column++) {
      for (let row = top; row < bottom; row++) {
        copyEntry(entry(target, toGap, column, row), toGap, entry(source, fromGap, row, column), fromGap);
      }
    }
  }
}

/** Copies the lower triangle to the upper, in the first `size` rows and columns. */
export function mirror(matrix: usize, gap: usize, size: i32): void {
  // Eight rows at a time, as in `transpose`.
  for (let top = 0; top < size; top += 8) {
    const bottom = min(top + 8, size);
    for (let column = 0; column < bottom; column++) {
      for (let row = max(top, column + 1); row < bottom; row++) {
        copyEntry(entry(matrix, gap, column, row), gap, entry(matrix, gap, row, column), gap);
      }
    }
  }
}
