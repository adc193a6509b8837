import { productLow } from "./extended";
import { addMultiple, entry, gapOf } from "./matrix";

/** These rows stay in the cache while all those above them go by. */
const PANEL_ROWS = 16;

/**
 * Orthogonalises columns in order, given their inner products G: finds the unit lower-triangular L for which
 * L G Lᵀ is the diagonal of `pivots`. The upper triangle of G becomes L G, which is the R of the columns' QR
 * decomposition with each row multiplied by its diagonal entry. `lower` must start as zeros.
 *
 * Column j is dependent, and gets the pivot 0, when what is left of it is no longer than floors[j] plus
 * Σ |L[j][k]| × noise[k], the error that it inherits from the columns that it is made of.
 */
export function cholesky(
  gram: usize,
  lower: usize,
  size: i32,
  floors: usize,
  noise: usize,
  pivots: usize,
  extended: bool,
): void {
  const gap = gapOf(size);
  for (let row = 0; row < size; row++) {
    const top = row & -PANEL_ROWS;
    if (row === top) eliminateAbove(gram, lower, gap, pivots, top, min(top + PANEL_ROWS, size), extended);
    store<f64>(entry(lower, gap, row, row), 1);
    for (let earlier = top; earlier < row; earlier++)
      eliminate(gram, lower, gap, pivots, row, earlier, extended);
    let least = load<f64>(floors + (row << 3));
    for (let column = 0; column <= row; column++) {
      least += abs(load<f64>(entry(lower, gap, row, column))) * load<f64>(noise + (column << 3));
    }
    const pivot = load<f64>(entry(gram, gap, row, row));
    store<f64>(pivots + (row << 3), pivot > least * least ? pivot : 0);
  }
}

/** Takes the rows above `top` out of those from `top` to `bottom`. */
function eliminateAbove(
  gram: usize,
  lower: usize,
  gap: usize,
  pivots: usize,
  top: i32,
  bottom: i32,
  extended: bool,
): void {
  for (let earlier = 0; earlier < top; earlier += 4) {
    if (extended) {
      for (let row = top; row < bottom; row++)
        for (let at = earlier; at < earlier + 4; at++) eliminate(gram, lower, gap, pivots, row, at, true);
    } else {
      for (let row = top; row < bottom; row += 2)
        eliminateFour(gram, lower, gap, pivots, row, min(row + 1, bottom - 1), earlier);
    }
  }
}

/** What to add of an earlier row, in plain doubles. */
function multiplier(gram: usize, gap: usize, pivots: usize, row: i32, earlier: i32): f64 {
  const pivot = load<f64>(pivots + (earlier << 3));
  return pivot === 0 ? 0 : -load<f64>(entry(gram, gap, earlier, row)) / pivot;
}

/** The multipliers of four earlier rows for one row, then for another. */
const MULTIPLIERS = memory.data(64, 16);

/** Takes four earlier rows out of an even row and the next. A last row on its own is given as both. */
function eliminateFour(
  gram: usize,
  lower: usize,
  gap: usize,
  pivots: usize,
  row: i32,
  next: i32,
  earlier: i32,
): void {
  let isNeeded = false;
  for (let index = 0; index < 8; index++) {
    const value = multiplier(gram, gap, pivots, index < 4 ? row : next, earlier + (index & 3));
    store<f64>(MULTIPLIERS + (index << 3), value);
    if (value !== 0) isNeeded = true;
  }
  if (!isNeeded) return;
  const apart = 2 * gap * usize(next - row);
  const upperBytes = gap - (usize(row) << 3);
  addFour(entry(gram, gap, row, row), apart, entry(gram, gap, earlier, row), 2 * gap, upperBytes);
  addFour(entry(lower, gap, row, 0), apart, entry(lower, gap, earlier, 0), 2 * gap, gapOf(earlier + 4));
}

/** Adds multiples of four rows, `step` bytes apart, to two targets, for one load of each. */
function addFour(target: usize, apart: usize, source: usize, step: usize, bytes: usize): void {
  const m00 = v128.load64_splat(MULTIPLIERS);
  const m01 = v128.load64_splat(MULTIPLIERS, 8);
  const m02 = v128.load64_splat(MULTIPLIERS, 16);
  const m03 = v128.load64_splat(MULTIPLIERS, 24);
  const m10 = v128.load64_splat(MULTIPLIERS, 32);
  const m11 = v128.load64_splat(MULTIPLIERS, 40);
  const m12 = v128.load64_splat(MULTIPLIERS, 48);
  const m13 = v128.load64_splat(MULTIPLIERS, 56);
  const end = target + bytes;
  do {
    const a = v128.load(source);
    const b = v128.load(source + step);
    const c = v128.load(source + 2 * step);
    const d = v128.load(source + 3 * step);
    const upper = plus(plus(plus(plus(v128.load(target), m00, a), m01, b), m02, c), m03, d);
    const under = plus(plus(plus(plus(v128.load(target + apart), m10, a), m11, b), m12, c), m13, d);
    v128.store(target, upper);
    v128.store(target + apart, under);
    target += 16;
    source += 16;
  } while (target < end);
}

function plus(sum: v128, times: v128, value: v128): v128 {
  return f64x2.add(sum, f64x2.mul(times, value));
}

function eliminate(
  gram: usize,
  lower: usize,
  gap: usize,
  pivots: usize,
  row: i32,
  earlier: i32,
  extended: bool,
): void {
  const high = multiplier(gram, gap, pivots, row, earlier);
  if (high === 0) return;
  const overlap = entry(gram, gap, earlier, row);
  const pivot = entry(gram, gap, earlier, earlier);
  const first = row & ~1;
  const upperTo = entry(gram, gap, row, first);
  const upperFrom = entry(gram, gap, earlier, first);
  const upperBytes = gap - (usize(first) << 3);
  const lowerTo = entry(lower, gap, row, 0);
  const lowerFrom = entry(lower, gap, earlier, 0);
  const lowerBytes = gapOf(earlier + 1);
  if (!extended) {
    addRounded(upperTo, upperFrom, upperBytes, high);
    addRounded(lowerTo, lowerFrom, lowerBytes, high);
    return;
  }
  const pivotHigh = v128.load64_splat(pivot);
  const product = f64x2.mul(f64x2.splat(high), pivotHigh);
  const error = productLow(
    f64x2.splat(high),
    f64x2.splat(0),
    pivotHigh,
    v128.load64_splat(pivot + gap),
    product,
  );
  const remainder =
    load<f64>(overlap) +
    f64x2.extract_lane(product, 0) +
    f64x2.extract_lane(error, 0) +
    load<f64>(overlap + gap);
  const low = -remainder / load<f64>(pivot);
  addMultiple(upperTo, upperFrom, gap, upperBytes, high, low);
  addMultiple(lowerTo, lowerFrom, gap, lowerBytes, high, low);
}

function addRounded(target: usize, source: usize, bytes: usize, times: f64): void {
  const both = f64x2.splat(times);
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(target + at, plus(v128.load(target + at), both, v128.load(source + at)));
  }
}

/**
 * How much an error in the inner products of the columns from `first` to `end` can grow in a solution: their largest
 * variance inflation, squares[j] × G⁻¹[j][j], where G stops at `end` too. Columns of zeros have no error and do not
 * count. Takes the results of `cholesky`.
 */
export function inflation(lower: usize, size: i32, first: i32, end: i32, squares: usize, pivots: usize): f64 {
  const gap = gapOf(size);
  let largest: f64 = 0;
  for (let column = first; column < end; column++) {
    const square = load<f64>(squares + (column << 3));
    if (square === 0) continue;
    if (load<f64>(pivots + (column << 3)) === 0) return Infinity;
    let inverse: f64 = 0;
    for (let row = column; row < end; row++) {
      const weight = load<f64>(entry(lower, gap, row, column));
      if (weight !== 0) inverse += (weight * weight) / load<f64>(pivots + (row << 3));
    }
    largest = max(largest, square * inverse);
  }
  return largest;
}
