// Double-double ("extended") arithmetic on two lanes: a number is the unevaluated sum high + low.

/** a + b − sum, exactly, where sum is the rounded a + b (Knuth). */
export function sumError(a: v128, b: v128, sum: v128): v128 {
  const part = f64x2.sub(sum, a);
  return f64x2.add(f64x2.sub(a, f64x2.sub(sum, part)), f64x2.sub(b, part));
}

/** The upper 26 bits (Veltkamp), so that products of halves are exact without a fused multiply-add. */
export function upperHalf(a: v128): v128 {
  const spread = f64x2.mul(a, f64x2.splat(134217729));
  return f64x2.sub(spread, f64x2.sub(spread, a));
}

/** The upper 26 bits by a mask. The rest has 27, so its products are exact only with the halves of `upperHalf`. */
function truncated(a: v128): v128 {
  return v128.and(a, i64x2.splat(-1 << 27));
}

/** a × (upper + lower) − near, for the halves of a number and a `near` that is close to their product with a. */
export function productRemainder(a: v128, upper: v128, lower: v128, near: v128): v128 {
  const aUpper = truncated(a);
  const aLower = f64x2.sub(a, aUpper);
  const most = f64x2.add(f64x2.sub(f64x2.mul(aUpper, upper), near), f64x2.mul(aLower, upper));
  return f64x2.add(f64x2.add(most, f64x2.mul(aUpper, lower)), f64x2.mul(aLower, lower));
}

/** a × b − product, exactly, where product is the rounded a × b (Dekker). In a loop, `a` should be what stays. */
export function productError(a: v128, b: v128, product: v128): v128 {
  const upper = upperHalf(a);
  return inline.always(productRemainder(b, upper, f64x2.sub(a, upper), product));
}

/** The low part of an extended product whose high part is `product`. */
export function productLow(aHigh: v128, aLow: v128, bHigh: v128, bLow: v128, product: v128): v128 {
  const cross = f64x2.add(f64x2.mul(aHigh, bLow), f64x2.mul(aLow, bHigh));
  return f64x2.add(productError(aHigh, bHigh, product), cross);
}

/** Adds two extended numbers to the two stored at `at`, whose low parts are `gap` bytes on. */
export function accumulate(at: usize, gap: usize, high: v128, low: v128): void {
  const old = v128.load(at);
  const sum = f64x2.add(old, high);
  const error = f64x2.add(sumError(old, high, sum), f64x2.add(v128.load(at + gap), low));
  const total = f64x2.add(sum, error);
  v128.store(at, total);
  v128.store(at + gap, f64x2.sub(error, f64x2.sub(total, sum)));
}

export function laneSum(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}
