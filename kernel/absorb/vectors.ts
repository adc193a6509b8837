// Vectors with four doubles for each level, one for each column of a bundle.

/** Writes the four inner products of `a` and `b`. */
export function dot(out: usize, a: usize, b: usize, levels: i32): void {
  let first = f64x2.splat(0);
  let second = first;
  for (let at: usize = 0; at < usize(levels) << 5; at += 32) {
    first = f64x2.add(first, f64x2.mul(v128.load(a + at), v128.load(b + at)));
    second = f64x2.add(second, f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  v128.store(out, first);
  v128.store(out, second, 16);
}

/** out = a + multipliers × b, with a multiplier for each column. */
export function addScaled(out: usize, a: usize, b: usize, multipliers: usize, levels: i32): void {
  const first = v128.load(multipliers);
  const second = v128.load(multipliers, 16);
  for (let at: usize = 0; at < usize(levels) << 5; at += 32) {
    v128.store(out + at, f64x2.add(v128.load(a + at), f64x2.mul(first, v128.load(b + at))));
    v128.store(out + at, f64x2.add(v128.load(a + at, 16), f64x2.mul(second, v128.load(b + at, 16))), 16);
  }
}

/**
 * Replaces x by (L P Lᵀ)⁺ x, for a unit lower-triangular L. Step i eliminates level `order[i]`, whose pivot is
 * 1 / `inverses[i]`; its column of −L has `shares` at `neighbours`, from `starts[i]` to `starts[i + 1]`.
 */
export function precondition(
  x: usize,
  steps: i32,
  order: usize,
  inverses: usize,
  starts: usize,
  neighbours: usize,
  shares: usize,
): void {
  for (let step: usize = 0; step < usize(steps); step++) {
    const own = x + (load<usize>(order + (step << 2)) << 5);
    const a = v128.load(own);
    const b = v128.load(own, 16);
    const end = load<usize>(starts + (step << 2), 4);
    for (let entry = load<usize>(starts + (step << 2)); entry < end; entry++) {
      const at = x + (load<usize>(neighbours + (entry << 2)) << 5);
      const share = v128.load64_splat(shares + (entry << 3));
      v128.store(at, f64x2.add(v128.load(at), f64x2.mul(share, a)));
      v128.store(at, f64x2.add(v128.load(at, 16), f64x2.mul(share, b)), 16);
    }
  }
  for (let left = steps; left > 0; left--) {
    const step = usize(left - 1);
    const own = x + (load<usize>(order + (step << 2)) << 5);
    const inverse = v128.load64_splat(inverses + (step << 3));
    let a = f64x2.mul(inverse, v128.load(own));
    let b = f64x2.mul(inverse, v128.load(own, 16));
    const end = load<usize>(starts + (step << 2), 4);
    for (let entry = load<usize>(starts + (step << 2)); entry < end; entry++) {
      const at = x + (load<usize>(neighbours + (entry << 2)) << 5);
      const share = v128.load64_splat(shares + (entry << 3));
      a = f64x2.add(a, f64x2.mul(share, v128.load(at)));
      b = f64x2.add(b, f64x2.mul(share, v128.load(at, 16)));
    }
    v128.store(own, a);
    v128.store(own, b, 16);
  }
}
