// Sweeps over the combinations of levels, for a panel of four columns. A vector has four doubles for each level.
// The largest effect, the "lead", is eliminated: each of its levels takes the weighted mean of what the rest leave.
import { accumulate, productError, productLow, sumError } from "../algebra/extended";

/** Where each lead level's combinations start. */
let starts: usize = 0;
/** For each combination, the byte in a vector of its level of each of the `width` other effects. */
let others: usize = 0;
let width = 0;
/** Each combination's weight and that number's low part. With 0 for a list, they are 1 and 0. */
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
  for (let first = 0; first < leads; first += STRETCH)
    multiplyStretch(out, x, first, min(leads, first + STRETCH));
}

/** The common cases get copies of the loops, from which the compiler drops what they do not need. */
function multiplyStretch(out: usize, x: usize, first: i32, last: i32): void {
  if (width > 2) inline.always(multiplyLevels(out, x, first, last, width, weights !== 0));
  else if (weights !== 0 && width === 2) inline.always(multiplyLevels(out, x, first, last, 2, true));
  else if (weights !== 0) inline.always(multiplyLevels(out, x, first, last, 1, true));
  else if (width === 2) inline.always(multiplyLevels(out, x, first, last, 2, false));
  else inline.always(multiplyLevels(out, x, first, last, 1, false));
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

/** Adds weight × (a, b) to each of a combination's levels. */
function spread(out: usize, levels: usize, count: i32, a: v128, b: v128): void {
  inline.always(addAt(out + load<usize>(levels), a, b));
  if (count > 1) inline.always(addAt(out + load<usize>(levels, 4), a, b));
  if (count > 2) {
    for (let level = levels + 8; level < levels + (usize(count) << 2); level += 4)
      inline.always(addAt(out + load<usize>(level), a, b));
  }
}

function weigh(value: v128, weight: usize, weighted: bool): v128 {
  return weighted ? f64x2.mul(value, v128.load64_splat(weight)) : value;
}

function multiplyLevels(out: usize, x: usize, first: i32, last: i32, count: i32, weighted: bool): void {
  const step = usize(count) << 2;
  for (let lead = usize(first); lead < usize(last); lead++) {
    const from = load<usize>(starts + (lead << 2));
    const to = load<usize>(starts + (lead << 2), 4);
    if (to - from < 2) continue;
    const begin = others + from * step;
    const end = others + to * step;
    const firstWeight = weights + (from << 3);
    let a = f64x2.splat(0);
    let b = a;
    let total = weighted ? 0.0 : f64(to - from);
    for (let levels = begin, weight = firstWeight; levels < end; levels += step, weight += 8) {
      a = f64x2.add(a, inline.always(weigh(inline.always(sumOver(x, levels, count)), weight, weighted)));
      b = f64x2.add(b, inline.always(weigh(inline.always(sumOver(x + 16, levels, count)), weight, weighted)));
      if (weighted) total += load<f64>(weight);
    }
    a = f64x2.div(a, f64x2.splat(total));
    b = f64x2.div(b, f64x2.splat(total));
    for (let levels = begin, weight = firstWeight; levels < end; levels += step, weight += 8) {
      const c = inline.always(
        weigh(f64x2.sub(inline.always(sumOver(x, levels, count)), a), weight, weighted),
      );
      const d = inline.always(
        weigh(f64x2.sub(inline.always(sumOver(x + 16, levels, count)), b), weight, weighted),
      );
      inline.always(spread(out, levels, count, c, d));
    }
  }
}

/** Copies the other levels' sums for a panel, whose records follow the lead's, as high parts and low parts. */
function copySums(sums: usize, recordBytes: usize, rest: i32, highs: usize, lowParts: usize): void {
  for (let half: usize = 0; half < usize(rest) << 1; half++) {
    const from = sums + (half >> 1) * recordBytes + ((half & 1) << 5);
    v128.store(highs + (half << 4), v128.load(from));
    v128.store(lowParts + (half << 4), v128.load(from, 16));
  }
}

const SQUARES = memory.data(32, 16);

/**
 * The start of a solve, in plain doubles: the others' residual when the lead's levels take their means and all other
 * effects are 0. Returns the address of the sum of squares that those means explain in each column.
 */
export function start(
  records: usize,
  recordBytes: usize,
  panel: usize,
  leads: i32,
  rest: i32,
  residual: usize,
  spare: usize,
): usize {
  copySums(records + usize(leads) * recordBytes + panel, recordBytes, rest, residual, spare);
  memory.fill(SQUARES, 0, 32);
  for (let first = 0; first < leads; first += STRETCH)
    startStretch(records, recordBytes, panel, first, min(leads, first + STRETCH), residual);
  return SQUARES;
}

function startStretch(
  records: usize,
  recordBytes: usize,
  panel: usize,
  first: i32,
  last: i32,
  out: usize,
): void {
  const count = width;
  const step = usize(count) << 2;
  const weighted = weights !== 0;
  for (let lead = usize(first); lead < usize(last); lead++) {
    const sums = records + lead * recordBytes + panel;
    const total = f64x2.neg(v128.load64_splat(records + lead * recordBytes, 8));
    const a = f64x2.div(v128.load(sums), total);
    const b = f64x2.div(v128.load(sums, 32), total);
    inline.always(
      addAt(SQUARES, f64x2.mul(f64x2.neg(a), v128.load(sums)), f64x2.mul(f64x2.neg(b), v128.load(sums, 32))),
    );
    const to = load<usize>(starts + (lead << 2), 4);
    for (let combination = load<usize>(starts + (lead << 2)); combination < to; combination++) {
      const weight = weights + (combination << 3);
      const c = inline.always(weigh(a, weight, weighted));
      inline.always(
        spread(out, others + combination * step, count, c, inline.always(weigh(b, weight, weighted))),
      );
    }
  }
}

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
  copySums(records + usize(leads) * recordBytes + panel, recordBytes, rest, residual, residualLows);
  const gap = residualLows - residual;
  for (let lead: usize = 0; lead < usize(leads); lead++) {
    const record = records + lead * recordBytes;
    for (let half: usize = 0; half < 32; half += 16) {
      const at = (lead << 5) + half;
      settleLevel(
        lead,
        record,
        record + panel + 2 * half,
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
  lead: usize,
  record: usize,
  sums: usize,
  x: usize,
  mean: usize,
  meanLow: usize,
  residual: usize,
  gap: usize,
): void {
  const from = load<usize>(starts + (lead << 2));
  const to = load<usize>(starts + (lead << 2), 4);
  // The lead's sum loses w × (the other effects), and gives the mean. The others' sums lose w × (all the effects).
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
