// Sweeps over the combinations in plain doubles.
import { copySums, others, starts, weights, width } from "./graph";

/** Levels to a call. The engine optimises a function between calls, never during one. */
const STRETCH = 256;

/** out += C x, where C = A₂₂ − A₂₁ A₁₁⁻¹ A₁₂ is what is left of DᵀWD once the major is eliminated. */
export function multiply(out: usize, x: usize, majors: i32): void {
  for (let first = 0; first < majors; first += STRETCH)
    multiplyStretch(out, x, first, min(majors, first + STRETCH));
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

/** Adds four columns to each of a combination's levels. */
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
  for (let major = usize(first); major < usize(last); major++) {
    const from = load<usize>(starts + (major << 2));
    const to = load<usize>(starts + (major << 2), 4);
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

const SQUARES = memory.data(32, 16);

/**
 * The start of a solve, in plain doubles: the others' residual when the major's levels take their means and all other
 * effects are 0. Returns the address of the sum of squares that those means explain in each column.
 */
export function start(
  records: usize,
  recordBytes: usize,
  bundle: usize,
  majors: i32,
  rest: i32,
  residual: usize,
  spare: usize,
): usize {
  copySums(records + usize(majors) * recordBytes + bundle, recordBytes, rest, residual, spare);
  memory.fill(SQUARES, 0, 32);
  for (let first = 0; first < majors; first += STRETCH)
    startStretch(records, recordBytes, bundle, first, min(majors, first + STRETCH), residual);
  return SQUARES;
}

function startStretch(
  records: usize,
  recordBytes: usize,
  bundle: usize,
  first: i32,
  last: i32,
  out: usize,
): void {
  const count = width;
  const step = usize(count) << 2;
  const weighted = weights !== 0;
  for (let major = usize(first); major < usize(last); major++) {
    const sums = records + major * recordBytes + bundle;
    const total = f64x2.neg(v128.load64_splat(records + major * recordBytes, 8));
    const a = f64x2.div(v128.load(sums), total);
    const b = f64x2.div(v128.load(sums, 32), total);
    inline.always(
      addAt(SQUARES, f64x2.mul(f64x2.neg(a), v128.load(sums)), f64x2.mul(f64x2.neg(b), v128.load(sums, 32))),
    );
    const to = load<usize>(starts + (major << 2), 4);
    for (let combination = load<usize>(starts + (major << 2)); combination < to; combination++) {
      const weight = weights + (combination << 3);
      const c = inline.always(weigh(a, weight, weighted));
      inline.always(
        spread(out, others + combination * step, count, c, inline.always(weigh(b, weight, weighted))),
      );
    }
  }
}
