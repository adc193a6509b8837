import { laneSum } from "./extended";
import { gapOf } from "./matrix";

/**
 * Returns ‖Rθ − z‖² and writes Rᵀ(Rθ − z) / n to `gradient`. Each row of the triangular R has `size` doubles, padded
 * with a zero to an even length, and so has θ.
 */
export function evaluate(rows: usize, z: usize, size: i32, n: f64, theta: usize, gradient: usize): f64 {
  const bytes = gapOf(size);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(gradient + at, f64x2.splat(0));
  let squares: f64 = 0;
  for (let index = 0, row = rows; index < size; index++, row += bytes) {
    const first = usize(index & ~1) << 3;
    let fitted = f64x2.splat(0);
    for (let at = first; at < bytes; at += 16) {
      fitted = f64x2.add(fitted, f64x2.mul(v128.load(row + at), v128.load(theta + at)));
    }
    const miss = laneSum(fitted) - load<f64>(z + (usize(index) << 3));
    squares += miss * miss;
    const share = f64x2.splat(miss / n);
    for (let at = first; at < bytes; at += 16) {
      v128.store(gradient + at, f64x2.add(v128.load(gradient + at), f64x2.mul(v128.load(row + at), share)));
    }
  }
  return squares;
}
