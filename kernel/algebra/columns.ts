import { laneSum } from "./extended";

/** Writes a column's minimum, maximum and sum. The sum is not finite if any value is not. */
export function measure(column: usize, rows: i32, out: usize): void {
  let least = f64x2.splat(Infinity);
  let most = f64x2.splat(-Infinity);
  let sum = f64x2.splat(0);
  let at = column;
  for (const end = column + (usize(rows & ~7) << 3); at < end; at += 64) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    least = f64x2.pmin(least, f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d)));
    most = f64x2.pmax(most, f64x2.pmax(f64x2.pmax(a, b), f64x2.pmax(c, d)));
    sum = f64x2.add(sum, f64x2.add(f64x2.add(a, b), f64x2.add(c, d)));
  }
  for (const end = column + (usize(rows) << 3); at < end; at += 8) {
    least = f64x2.pmin(least, v128.load64_splat(at));
    most = f64x2.pmax(most, v128.load64_splat(at));
    sum = f64x2.add(sum, v128.load64_zero(at));
  }
  store<f64>(out, min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1)));
  store<f64>(out, max(f64x2.extract_lane(most, 0), f64x2.extract_lane(most, 1)), 8);
  store<f64>(out, laneSum(sum), 16);
}

/** Σ value × (weight × multiplier). The multiplier comes first, to keep the products in range. */
export function innerProduct(column: usize, weights: usize, rows: i32, multiplier: f64): f64 {
  const multipliers = f64x2.splat(multiplier);
  let sum = f64x2.splat(0);
  let at: usize = 0;
  for (const end = usize(rows & ~1) << 3; at < end; at += 16) {
    sum = f64x2.add(sum, f64x2.mul(v128.load(column + at), f64x2.mul(v128.load(weights + at), multipliers)));
  }
  return laneSum(sum) + (rows & 1 ? load<f64>(column + at) * (load<f64>(weights + at) * multiplier) : 0);
}

/** Sets the byte in `marks` of each row that is NaN, and returns how many are. */
export function markMissing(column: usize, rows: i32, marks: usize): i32 {
  let count = 0;
  for (let row = 0; row < rows; row++) {
    const value = load<f64>(column + (usize(row) << 3));
    if (isNaN<f64>(value)) {
      store<u8>(marks + row, 1);
      count++;
    }
  }
  return count;
}

/** target[i] = source[picks[i]]. The two may be one column when the picks ascend. */
export function gather(target: usize, source: usize, picks: usize, rows: i32): void {
  for (let row: usize = 0; row < usize(rows); row++) {
    store<f64>(target + (row << 3), load<f64>(source + (usize(load<i32>(picks + (row << 2))) << 3)));
  }
}
