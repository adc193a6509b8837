import { accumulate, productLow } from "../algebra/extended";

/**
 * out[i][j] += Σ sums[i] × effects[j] over some levels, for two bundles of four columns, in extended arithmetic. `sums`
 * points at a bundle in the first level's record. Each row of `out` is four high parts, then four low parts.
 * `effectLows` may be 0.
 */
export function addProducts(
  out: usize,
  sums: usize,
  recordBytes: usize,
  effects: usize,
  effectLows: usize,
  levels: i32,
): void {
  for (let level: usize = 0; level < usize(levels); level++) {
    const at = level << 5;
    addLevel(out, sums + level * recordBytes, effects + at, effectLows === 0 ? ZEROS : effectLows + at);
  }
}

const ZEROS = memory.data(32, 16);

function addLevel(out: usize, sums: usize, effects: usize, effectLows: usize): void {
  const a = v128.load(effects);
  const b = v128.load(effects, 16);
  inline.always(addRow(out, sums, a, b, effectLows));
  inline.always(addRow(out + 64, sums + 8, a, b, effectLows));
  inline.always(addRow(out + 128, sums + 32, a, b, effectLows));
  inline.always(addRow(out + 192, sums + 40, a, b, effectLows));
}

function addRow(out: usize, sum: usize, a: v128, b: v128, lows: usize): void {
  const high = v128.load64_splat(sum);
  const low = v128.load64_splat(sum, 16);
  const first = f64x2.mul(high, a);
  const second = f64x2.mul(high, b);
  const firstLow = inline.always(productLow(high, low, a, v128.load(lows), first));
  const secondLow = inline.always(productLow(high, low, b, v128.load(lows, 16), second));
  inline.always(accumulate(out, 32, first, firstLow));
  inline.always(accumulate(out + 16, 32, second, secondLow));
}

/** out[i][j] += Σ left[i] × right[j] over some levels, for two vectors whose products need no more than doubles. */
export function addSmallProducts(out: usize, left: usize, right: usize, levels: i32): void {
  for (let row: usize = 0; row < 4; row++) {
    let first = f64x2.splat(0);
    let second = first;
    for (let at: usize = 0; at < usize(levels) << 5; at += 32) {
      const value = v128.load64_splat(left + at + (row << 3));
      first = f64x2.add(first, f64x2.mul(value, v128.load(right + at)));
      second = f64x2.add(second, f64x2.mul(value, v128.load(right + at, 16)));
    }
    accumulate(out + (row << 6), 32, first, f64x2.splat(0));
    accumulate(out + (row << 6) + 16, 32, second, f64x2.splat(0));
  }
}
