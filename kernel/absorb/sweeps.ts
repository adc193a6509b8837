// Sweeps over the combinations of levels, for a panel of four columns. A vector has four doubles for each level.
// The largest effect, the "lead", is eliminated: each of its levels takes the weighted mean of what the rest leave.
import { accumulate, productError, productLow, sumError } from "../algebra/extended";

/** Where each lead level's combinations start. */
let starts: usize = 0;
/** For each combination, the byte in a vector of its level of each of the `width` other effects. */
let others: usize = 0;
let width = 0;
/** Each combination's weight, and its low part unless `lows` is 0. */
let weights: usize = 0;
let lows: usize = 0;

export function useGraph(
  startList: usize,
  otherList: usize,
  otherCount: i32,
  weightList: usize,
  lowList: usize,
): void {
  starts = startList;
  others = otherList;
  width = otherCount;
  weights = weightList;
  lows = lowList;
}

/** Levels to a call. The engine optimises a function between calls, never during one. */
const STRETCH = 256;

/** out += C x, where C = A₂₂ − A₂₁ A₁₁⁻¹ A₁₂ is what is left of DᵀWD once the lead is eliminated. */
export function multiply(out: usize, x: usize, leads: i32): void {
  for (let first = 0; first < leads; first += STRETCH) {
    const last = min(leads, first + STRETCH);
    if (width === 1) multiplyOne(out, x, first, last);
    else if (width === 2) multiplyTwo(out, x, first, last);
    else multiplyLevels(out, x, first, last, width);
  }
}

function multiplyOne(out: usize, x: usize, first: i32, last: i32): void {
  inline.always(multiplyLevels(out, x, first, last, 1));
}

function multiplyTwo(out: usize, x: usize, first: i32, last: i32): void {
  inline.always(multiplyLevels(out, x, first, last, 2));
}

/** The sum of two columns of `x` over a combination's levels. */
function sumOver(x: usize, levels: usize, count: i32): v128 {
  let sum = v128.load(x + load<usize>(levels));
  if (count > 1) sum = f64x2.add(sum, v128.load(x + load<usize>(levels, 4)));
  if (count > 2) {
    for (let at = levels + 8; at < levels + (usize(count) << 2); at += 4)
      sum = f64x2.add(sum, v128.load(x + load<usize>(at)));
  }
  return sum;
}

function addAt(at: usize, a: v128, b: v128): void {
  v128.store(at, f64x2.add(v128.load(at), a));
  v128.store(at, f64x2.add(v128.load(at, 16), b), 16);
}

function multiplyLevels(out: usize, x: usize, first: i32, last: i32, count: i32): void {
  const step = usize(count) << 2;
  for (let lead = usize(first); lead < usize(last); lead++) {
    const from = load<usize>(starts + (lead << 2));
    const to = load<usize>(starts + (lead << 2), 4);
    if (to - from < 2) continue;
    const begin = weights + (from << 3);
    const end = weights + (to << 3);
    const firstLevels = others + from * step;
    let a = f64x2.splat(0);
    let b = a;
    let total = a;
    for (let at = begin, levels = firstLevels; at < end; at += 8, levels += step) {
      const weight = v128.load64_splat(at);
      a = f64x2.add(a, f64x2.mul(weight, inline.always(sumOver(x, levels, count))));
      b = f64x2.add(b, f64x2.mul(weight, inline.always(sumOver(x + 16, levels, count))));
      total = f64x2.add(total, weight);
    }
    a = f64x2.div(a, total);
    b = f64x2.div(b, total);
    for (let at = begin, levels = firstLevels; at < end; at += 8, levels += step) {
      const weight = v128.load64_splat(at);
      const c = f64x2.mul(weight, f64x2.sub(inline.always(sumOver(x, levels, count)), a));
      const d = f64x2.mul(weight, f64x2.sub(inline.always(sumOver(x + 16, levels, count)), b));
      inline.always(addAt(out + load<usize>(levels), c, d));
      if (count > 1) inline.always(addAt(out + load<usize>(levels, 4), c, d));
      if (count > 2) {
        for (let level = levels + 8; level < levels + step; level += 4)
          inline.always(addAt(out + load<usize>(level), c, d));
      }
    }
  }
}

/** Stores (high + low) / the record's weight, as an extended number. */
function storeMean(record: usize, high: v128, low: v128, highOut: usize, lowOut: usize): void {
  const weight = v128.load64_splat(record, 8);
  const mean = f64x2.div(f64x2.add(high, low), weight);
  const product = f64x2.mul(mean, weight);
  const error = f64x2.add(
    productError(mean, weight, product),
    f64x2.mul(mean, v128.load64_splat(record, 24)),
  );
  const remainder = f64x2.add(f64x2.sub(high, product), f64x2.sub(low, error));
  v128.store(highOut, mean);
  v128.store(lowOut, f64x2.div(remainder, weight));
}

/** The effects of levels that stand alone: their means. `panel` is the byte of the panel's sums in a record. */
export function settleAlone(
  records: usize,
  recordBytes: usize,
  panel: usize,
  levels: i32,
  means: usize,
  meanLows: usize,
): void {
  for (let half: usize = 0; half < usize(levels) << 1; half++) {
    const record = records + (half >> 1) * recordBytes;
    const sums = record + panel + ((half & 1) << 5);
    storeMean(record, v128.load(sums), v128.load(sums, 16), means + (half << 4), meanLows + (half << 4));
  }
}

/**
 * Given the other effects `x`, finds the lead's effects (`means`) and the others' residual DᵀW(X − Dα), both in
 * extended arithmetic. The other levels' records follow the lead's.
 */
export function settle(
  records: usize,
  recordBytes: usize,
  panel: usize,
  leads: i32,
  rest: i32,
  x: usize,
  means: usize,
  meanLows: usize,
  residual: usize,
  residualLows: usize,
): void {
  const gap = residualLows - residual;
  for (let half: usize = 0; half < usize(rest) << 1; half++) {
    const sums = records + (usize(leads) + (half >> 1)) * recordBytes + panel + ((half & 1) << 5);
    v128.store(residual + (half << 4), v128.load(sums));
    v128.store(residualLows + (half << 4), v128.load(sums, 16));
  }
  for (let lead: usize = 0; lead < usize(leads); lead++) {
    const record = records + lead * recordBytes;
    for (let half: usize = 0; half < 32; half += 16) {
      const at = (lead << 5) + half;
      const sums = record + panel + 2 * half;
      settleLevel(lead, record, sums, x + half, means + at, meanLows + at, residual + half, gap);
    }
  }
}

function settleLevel(
  lead: usize,
  record: usize,
  sums: usize,
  x: usize,
  mean: usize,
  meanLow: usize,
  residual: usize,
  gap: usize,
): void {
  const step = usize(width) << 2;
  const from = load<usize>(starts + (lead << 2));
  const to = load<usize>(starts + (lead << 2), 4);
  let total = v128.load(sums);
  let totalLow = v128.load(sums, 16);
  // The first round takes w × (other effects) from the lead's sum; the second takes w × (all effects) from the others'.
  let startHigh = f64x2.splat(0);
  let startLow = startHigh;
  for (let round = 0; round < 2; round++) {
    for (let combination = from; combination < to; combination++) {
      const levels = others + combination * step;
      let high = startHigh;
      let low = startLow;
      for (let level = levels; level < levels + step; level += 4) {
        const value = v128.load(x + load<usize>(level));
        const sum = f64x2.sub(high, value);
        low = f64x2.add(low, inline.always(sumError(high, f64x2.neg(value), sum)));
        high = sum;
      }
      if (lows !== 0 || load<f64>(weights + (combination << 3)) !== 1) {
        const weight = v128.load64_splat(weights + (combination << 3));
        const weightLow = lows === 0 ? f64x2.splat(0) : v128.load64_splat(lows + (combination << 3));
        const product = f64x2.mul(high, weight);
        low = inline.always(productLow(high, low, weight, weightLow, product));
        high = product;
      }
      if (round === 0) {
        const sum = f64x2.add(total, high);
        const error = f64x2.add(inline.always(sumError(total, high, sum)), f64x2.add(totalLow, low));
        total = f64x2.add(sum, error);
        totalLow = f64x2.sub(error, f64x2.sub(total, sum));
      } else {
        for (let level = levels; level < levels + step; level += 4)
          inline.always(accumulate(residual + load<usize>(level), gap, high, low));
      }
    }
    if (round === 1) break;
    storeMean(record, total, totalLow, mean, meanLow);
    startHigh = f64x2.neg(v128.load(mean));
    startLow = f64x2.neg(v128.load(meanLow));
  }
}
