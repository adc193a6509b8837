// One extended number in a vector: the high part in the first lane, and the low part in the second.
import { productLow, sumError } from "../algebra/extended";

export function highOf(value: v128): f64 {
  return f64x2.extract_lane(value, 0);
}

export function lowOf(value: v128): f64 {
  return f64x2.extract_lane(value, 1);
}

function lowFirst(value: v128): v128 {
  return v128.shuffle<f64>(value, value, 1, 1);
}

/** From the first lanes of two vectors. */
function normalized(high: v128, low: v128): v128 {
  const sum = f64x2.add(high, low);
  return v128.shuffle<f64>(sum, f64x2.sub(low, f64x2.sub(sum, high)), 0, 2);
}

export function fromDouble(value: f64): v128 {
  return f64x2.replace_lane(f64x2.splat(0), 0, value);
}

export function loadNumber(at: usize, gap: usize): v128 {
  return v128.load64_lane(at + gap, v128.load64_zero(at), 1);
}

export function storeNumber(at: usize, gap: usize, value: v128): void {
  v128.store64_lane(at, value, 0);
  v128.store64_lane(at + gap, value, 1);
}

export function plus(a: v128, b: v128): v128 {
  const sums = f64x2.add(a, b);
  return normalized(sums, f64x2.add(sumError(a, b, sums), lowFirst(sums)));
}

export function times(a: v128, b: v128): v128 {
  const product = f64x2.mul(a, b);
  return normalized(product, productLow(a, lowFirst(a), b, lowFirst(b), product));
}

export function over(a: v128, b: v128): v128 {
  const first = fromDouble(highOf(a) / highOf(b));
  const rest = plus(a, f64x2.neg(times(b, first)));
  return normalized(first, fromDouble(highOf(rest) / highOf(b)));
}
