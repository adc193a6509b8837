// The sweep that gives the major's effects and the true residual, in extended arithmetic.
import { accumulate, productError, productLow, sumError } from "../algebra/extended";
import { copySums, lows, others, starts, weights, width } from "./graph";

/** Stores (high + low) / the record's weight, as an extended number. */
function storeMean(record: usize, high: v128, low: v128, highOut: usize, lowOut: usize): void {
  const weight = v128.load64_splat(record, 8);
  const mean = f64x2.div(f64x2.add(high, low), weight);
  const product = f64x2.mul(mean, weight);
  const error = f64x2.add(
    inline.always(productError(mean, weight, product)),
    f64x2.mul(mean, v128.load64_splat(record, 24)),
  );
  const remainder = f64x2.add(f64x2.sub(high, product), f64x2.sub(low, error));
  v128.store(highOut, mean);
  v128.store(lowOut, f64x2.div(remainder, weight));
}

/** The effects of levels that stand alone: their means. `bundle` is the byte of the bundle's sums in a record. */
export function settleAlone(
  records: usize,
  recordBytes: usize,
  bundle: usize,
  levels: i32,
  means: usize,
  meanLows: usize,
): void {
  for (let half: usize = 0; half < usize(levels) << 1; half++) {
    const record = records + (half >> 1) * recordBytes;
    const sums = record + bundle + ((half & 1) << 5);
    storeMean(record, v128.load(sums), v128.load(sums, 16), means + (half << 4), meanLows + (half << 4));
  }
}

/**
 * Given the other effects `x`, finds the major's effects (`means`) and the others' residual DᵀW(X − Dα), both in
 * extended arithmetic. The other levels' records follow the major's.
 */
export function settle(
  records: usize,
  recordBytes: usize,
  bundle: usize,
  majors: i32,
  rest: i32,
  x: usize,
  means: usize,
  meanLows: usize,
  residual: usize,
  residualLows: usize,
): void {
  copySums(records + usize(majors) * recordBytes + bundle, recordBytes, rest, residual, residualLows);
  const gap = residualLows - residual;
  for (let major: usize = 0; major < usize(majors); major++) {
    const record = records + major * recordBytes;
    for (let half: usize = 0; half < 32; half += 16) {
      const at = (major << 5) + half;
      settleLevel(
        major,
        record,
        record + bundle + 2 * half,
        x + half,
        means + at,
        meanLows + at,
        residual + half,
        gap,
      );
    }
  }
}

function settleLevel(
  major: usize,
  record: usize,
  sums: usize,
  x: usize,
  mean: usize,
  meanLow: usize,
  residual: usize,
  gap: usize,
): void {
  const from = load<usize>(starts + (major << 2));
  const to = load<usize>(starts + (major << 2), 4);
  // The major's sum loses w × (the other effects), and gives the mean. The others' sums lose w × (all the effects).
  inline.always(takeFitted(from, to, x, false, sums, 0, record, mean, meanLow));
  inline.always(takeFitted(from, to, x, true, residual, gap, record, mean, meanLow));
}

function takeFitted(
  from: usize,
  to: usize,
  x: usize,
  withMean: bool,
  sums: usize,
  gap: usize,
  record: usize,
  mean: usize,
  meanLow: usize,
): void {
  const step = usize(width) << 2;
  const zero = f64x2.splat(0);
  const base = withMean ? v128.load(mean) : zero;
  const baseLow = withMean ? v128.load(meanLow) : zero;
  let total = withMean ? zero : v128.load(sums);
  let totalLow = withMean ? zero : v128.load(sums, 16);
  for (let combination = from; combination < to; combination++) {
    const levels = others + combination * step;
    let high = withMean ? base : v128.load(x + load<usize>(levels));
    let low = baseLow;
    for (let level = withMean ? levels : levels + 4; level < levels + step; level += 4) {
      const value = v128.load(x + load<usize>(level));
      const sum = f64x2.add(high, value);
      low = f64x2.add(low, inline.always(sumError(high, value, sum)));
      high = sum;
    }
    if (weights !== 0) {
      const weight = v128.load64_splat(weights + (combination << 3));
      const weightLow = lows === 0 ? zero : v128.load64_splat(lows + (combination << 3));
      const product = f64x2.mul(high, weight);
      low = inline.always(productLow(high, low, weight, weightLow, product));
      high = product;
    }
    high = f64x2.neg(high);
    low = f64x2.neg(low);
    if (withMean) {
      for (let level = levels; level < levels + step; level += 4)
        inline.always(accumulate(sums + load<usize>(level), gap, high, low));
      continue;
    }
    const sum = f64x2.add(total, high);
    totalLow = f64x2.add(totalLow, f64x2.add(inline.always(sumError(total, high, sum)), low));
    total = sum;
    if ((combination & 31) !== 0) continue;
    total = f64x2.add(sum, totalLow);
    totalLow = inline.always(sumError(sum, totalLow, total));
  }
  if (!withMean) inline.always(storeMean(record, total, totalLow, mean, meanLow));
}
