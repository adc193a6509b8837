// The sum and the largest absolute value of a strip of numbers. src/wasm/sums.ts drives it.

const STRIP_LENGTH = 2048;
/** The caller writes the numbers here. There is room to pad them to a multiple of four. */
export const strip: usize = memory.data((STRIP_LENGTH + 4) * 8, 16);
export let peak: f64 = 0;

/** NaN, the one number that differs from itself, becomes 0. */
function present(at: usize): v128 {
  const pair = v128.load(at);
  return v128.and(pair, f64x2.eq(pair, pair));
}

/** Gives the sum of the first `count` numbers, and sets `peak`. */
export function addStrip(count: u32): f64 {
  const end = strip + (count << 3);
  memory.fill(end, 0, 32);
  let sums = f64x2.splat(0);
  let peaks = sums;
  for (let at = strip; at < end; at += 32) {
    const first = present(at);
    const second = present(at + 16);
    sums = f64x2.add(sums, f64x2.add(first, second));
    peaks = f64x2.pmax(peaks, f64x2.pmax(f64x2.abs(first), f64x2.abs(second)));
  }
  peak = max(f64x2.extract_lane(peaks, 0), f64x2.extract_lane(peaks, 1));
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}
