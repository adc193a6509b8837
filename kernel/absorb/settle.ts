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
    const at = major << 5;
    settleLevel(major, records + major * recordBytes, bundle, x, means + at, meanLows + at, residual, gap);
  }
}

/** The common cases get copies of the loops, from which the compiler drops what they do not need. */
function settleLevel(
  major: usize,
  record: usize,
  bundle: usize,
  x: usize,
  mean: usize,
  meanLow: usize,
  residual: usize,
  gap: usize,
): void {
  const from = load<usize>(starts + (major << 2));
  const to = load<usize>(starts + (major << 2), 4);
  if (weights !== 0 || width > 2) {
    inline.always(findMeans(from, to, x, record, bundle, mean, meanLow, width, weights !== 0));
    inline.always(takeFitted(from, to, x, mean, meanLow, residual, gap, width, weights !== 0));
  } else if (width === 2) {
    inline.always(findMeans(from, to, x, record, bundle, mean, meanLow, 2, false));
    inline.always(takeFitted(from, to, x, mean, meanLow, residual, gap, 2, false));
  } else {
    inline.always(findMeans(from, to, x, record, bundle, mean, meanLow, 1, false));
    inline.always(takeFitted(from, to, x, mean, meanLow, residual, gap, 1, false));
  }
}

/** The major level's sums lose w × (the other effects), and what is left gives its means. */
function findMeans(
  from: usize,
  to: usize,
  x: usize,
  record: usize,
  bundle: usize,
  mean: usize,
  meanLow: usize,
  count: i32,
  weighted: bool,
): void {
  const step = usize(count) << 2;
  const first = others + from * step;
  for (let half: usize = 0; half < 32; half += 16) {
    let total = v128.load(record + bundle + 2 * half);
    let totalLow = v128.load(record + bundle + 2 * half, 16);
    for (let combination = from, levels = first; combination < to; combination++, levels += step) {
      let high = v128.load(x + half + load<usize>(levels));
      let low = f64x2.splat(0);
      for (let level = levels + 4; count > 1 && level < levels + step; level += 4) {
        const value = v128.load(x + half + load<usize>(level));
        const sum = f64x2.add(high, value);
        low = f64x2.add(low, inline.always(sumError(high, value, sum)));
        high = sum;
      }
      if (weighted) {
        low = inline.always(weightedLow(high, low, combination));
        high = f64x2.mul(high, v128.load64_splat(weights + (combination << 3)));
      }
      const sum = f64x2.sub(total, high);
      totalLow = f64x2.add(totalLow, f64x2.sub(inline.always(sumError(total, f64x2.neg(high), sum)), low));
      total = sum;
      // The low part is carried now and then, or a long sum would lose digits.
      if (((combination - from) & 15) !== 15) continue;
      total = f64x2.add(sum, totalLow);
      totalLow = inline.always(sumError(sum, totalLow, total));
    }
    inline.always(storeMean(record, total, totalLow, mean + half, meanLow + half));
  }
}

/** The other levels' sums lose w × (all the effects). */
function takeFitted(
  from: usize,
  to: usize,
  x: usize,
  mean: usize,
  meanLow: usize,
  residual: usize,
  gap: usize,
  count: i32,
  weighted: bool,
): void {
  const step = usize(count) << 2;
  for (
    let combination = from, levels = others + from * step;
    combination < to;
    combination++, levels += step
  ) {
    inline.always(takeHalf(combination, levels, x, mean, meanLow, residual, gap, count, weighted));
    inline.always(
      takeHalf(combination, levels, x + 16, mean + 16, meanLow + 16, residual + 16, gap, count, weighted),
    );
  }
}

function takeHalf(
  combination: usize,
  levels: usize,
  x: usize,
  mean: usize,
  meanLow: usize,
  residual: usize,
  gap: usize,
  count: i32,
  weighted: bool,
): void {
  const end = levels + (usize(count) << 2);
  let high = v128.load(mean);
  let low = v128.load(meanLow);
  let level = levels;
  do {
    const value = v128.load(x + load<usize>(level));
    const sum = f64x2.add(high, value);
    low = f64x2.add(low, inline.always(sumError(high, value, sum)));
    high = sum;
    level += 4;
  } while (count > 1 && level < end);
  if (weighted) {
    low = inline.always(weightedLow(high, low, combination));
    high = f64x2.mul(high, v128.load64_splat(weights + (combination << 3)));
  }
  level = levels;
  do {
    inline.always(accumulate(residual + load<usize>(level), gap, f64x2.neg(high), f64x2.neg(low)));
    level += 4;
  } while (count > 1 && level < end);
}

/** The low part of (high + low) × a combination's weight. */
function weightedLow(high: v128, low: v128, combination: usize): v128 {
  const weight = v128.load64_splat(weights + (combination << 3));
  const weightLow = lows === 0 ? f64x2.splat(0) : v128.load64_splat(lows + (combination << 3));
  return inline.always(productLow(high, low, weight, weightLow, f64x2.mul(high, weight)));
}
